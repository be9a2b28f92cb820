"""PERSUADE: school essays whose argumentative spans experts labelled."""

import csv
import gzip
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from redraft_core.bundle import Source
from redraft_core.errors import InputError
from redraft_core.roles import SUPPORT, Role
from redraft_training.corpora.gold import DATA
from redraft_training.corpora.role_essays import RoleEssay, RoleSpan

URL = "https://github.com/scrosseye/persuade_corpus_2.0"
SOURCE = Source(
    "PERSUADE", "Crossley, Baffour, Tian, Picou, Benner and Boser (2022)", "CC BY-NC-SA 4.0", URL
)
FOLDS = 3
SUPPORT_LABELS = DATA / "support-model-labelled.csv"

# Its "Evidence" takes in the reasoning too.
_ROLES: dict[str, tuple[Role, ...]] = {
    "Position": ("thesis",),
    "Claim": ("claim",),
    "Counterclaim": ("counterclaim",),
    "Rebuttal": ("rebuttal",),
    "Evidence": SUPPORT,
    "Lead": ("lead",),
    "Concluding Statement": ("conclusion",),
    "Unannotated": ("other",),
}


class _Span(msgspec.Struct):
    start: int
    end: int
    label: str
    effectiveness: str = ""


class _Essay(msgspec.Struct):
    id: str
    text: str
    spans: list[_Span]
    topic: str = ""
    fold: int = 0


def read_persuade(path: Path) -> list[RoleEssay]:
    """The makers' CSV, with a row for each span, or JSON Lines with an essay a line; or gzipped."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
        try:
            found = _from_csv(lines) if ".csv" in path.suffixes else _from_json(lines)
            essays = [_essay(essay) for essay in found]
        except KeyError as error:
            raise _not_persuade(path, f"{error} is a missing column or an unknown label") from error
        except (ValueError, TypeError, OSError, csv.Error) as error:
            raise _not_persuade(path, str(error)) from error
    if not essays:
        raise _not_persuade(path, "it has no essays")
    return essays


def _not_persuade(path: Path, cause: str) -> InputError:
    return InputError("bad_corpus", f"{path} is not PERSUADE ({URL}): {cause}.")


def _from_json(lines: Iterator[str]) -> list[_Essay]:
    return [msgspec.json.decode(line, type=_Essay) for line in lines if line.strip()]


def _from_csv(lines: Iterator[str]) -> list[_Essay]:
    """Streamed, since each row repeats its whole essay. The prompts are dealt into folds."""
    essays: dict[str, _Essay] = {}
    for row in csv.DictReader(lines):
        name = row["essay_id_comp"]
        if name not in essays:
            essays[name] = _Essay(name, row["full_text"], [], row.get("prompt_name", ""))
        start, end = (int(float(row[f"discourse_{edge}"])) for edge in ("start", "end"))
        rating = row.get("discourse_effectiveness", "")
        essays[name].spans.append(_Span(start, end, row["discourse_type"], rating))
    topics = sorted({essay.topic for essay in essays.values()})
    for essay in essays.values():
        essay.fold = topics.index(essay.topic) % FOLDS
    return list(essays.values())


def _essay(essay: _Essay) -> RoleEssay:
    spans = [RoleSpan(s.start, s.end, _ROLES[s.label], s.effectiveness) for s in essay.spans]
    return RoleEssay(essay.id, essay.text, spans, essay.topic, essay.fold)


def with_support_labels(essays: Sequence[RoleEssay]) -> list[RoleEssay]:
    """Those that have sentences model-labelled as evidence or reasoning, with these spans alone."""
    spans: dict[str, list[RoleSpan]] = {}
    for row in csv.DictReader(SUPPORT_LABELS.read_text("utf-8").splitlines()):
        role = msgspec.convert(row["role"], Role)
        spans.setdefault(row["essay"], []).append(
            RoleSpan(int(row["start"]), int(row["end"]), (role,))
        )
    return [msgspec.structs.replace(e, spans=spans[e.id]) for e in essays if e.id in spans]
