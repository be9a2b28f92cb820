"""Turning a missing optional dependency into an error that names its extra."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from redraft_core.errors import SetupError


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wraps the imports of a feature that the base install lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SetupError(
            "missing_extra",
            f"This needs Redraft's `{extra}` extra ({error.name} is not installed). "
            # This interpreter's pip takes the installed Redraft, however that was installed.
            f"Run: {shlex.quote(sys.executable)} -m pip install 'redraft[{extra}]'",
        ) from error
