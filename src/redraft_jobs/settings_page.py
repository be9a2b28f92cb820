"""Writes docs/settings.md from the types: `python -m redraft_jobs.settings_page`."""

from redraft_jobs.settings import Settings, variable

_HEAD = """\
# Settings

Settings are environment variables. An empty one counts as unset, and the service logs a warning
for a `REDRAFT_*` name that it does not know. Give a deployment's gateway and workers the same
values. Addresses and ports are options of `redraft serve`, `gateway` and `worker`.

This page is written by `python -m redraft_jobs.settings_page > docs/settings.md`.

| Variable | Default | Meaning |
|---|---|---|
"""


def settings_page() -> str:
    rows = []
    for name, field in Settings.model_fields.items():
        default = "" if field.default is None or field.default_factory else f"`{field.default}`"
        rows.append(f"| `{variable(name)}` | {default} | {field.description} |\n")
    return _HEAD + "".join(rows)


if __name__ == "__main__":
    print(settings_page(), end="")
