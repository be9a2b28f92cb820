"""An outcome from its JSON."""

import msgspec

from redraft_core.records import Failure, Outcome, Result


class _Probe(msgspec.Struct):
    error: object = None


def outcome_from_json(record: str | bytes) -> Outcome:
    """Skimming it for an error first is faster than decoding it into dictionaries."""
    if msgspec.json.decode(record, type=_Probe).error:
        return msgspec.json.decode(record, type=Failure)
    return msgspec.json.decode(record, type=Result)
