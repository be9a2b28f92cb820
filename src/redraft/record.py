"""A result as Python users get it."""

from typing import Any

import msgspec

from redraft_core.records import Failure, Outcome, Result


class Record(dict[str, Any]):
    """The same record as the JSON output. In a notebook it shows as a report."""

    @classmethod
    def of(cls, outcome: Outcome) -> "Record":
        return cls(msgspec.to_builtins(outcome))

    def typed(self) -> Outcome:
        if "error" in self:
            return msgspec.convert(self, Failure)
        return msgspec.convert(self, Result)

    def _repr_html_(self) -> str:
        from redraft_documents.reports.notebook import notebook_html

        return notebook_html(self.typed())
