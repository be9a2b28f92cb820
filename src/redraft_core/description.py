"""What a bundle's classifier was trained to read, so that the code can change around it."""

from typing import Literal, TypeVar

import msgspec

from redraft_core.bundle import Model
from redraft_core.cue_names import CUE_NAMES
from redraft_core.errors import SetupError

DESCRIPTION_FILE = "classifier.json"
JOIN_FILE = "join.json"

T = TypeVar("T")
Opinion = Literal["encoder", "cues", "crf", "roles"]


class Description(msgspec.Struct, forbid_unknown_fields=True):
    # How a revision becomes the encoder's input. Another way gets another name, beside this one.
    input: Literal["tagged-edits.v1"]
    # The cue network's inputs, in order.
    cues: list[str]

    def encode(self) -> bytes:
        return msgspec.json.encode(self)


class Join(msgspec.Struct):
    """How opinions of a purpose are weighed.

    A list of two lists is for added or deleted sentences, then for edited ones.
    """

    # The weight of each of `opinions`.
    weights: list[list[float]] = msgspec.field(name="trust")
    # Log-odds added to each purpose when choosing, so that rare ones are not always outvoted.
    class_biases: list[float] = msgspec.field(name="leanings")
    # Slope and intercept from the choice's log-odds to those of its being right.
    calibration: list[list[float]]
    # Format 1 does not name them.
    opinions: tuple[Opinion, ...] = ("encoder", "cues", "crf")


CURRENT = Description("tagged-edits.v1", list(CUE_NAMES))
# Format 1 has no such file. Cues are only ever appended, so its own are still the first.
_FORMAT_1 = Description("tagged-edits.v1", list(CUE_NAMES[:72]))


def describe(bundle: Model) -> Description:
    if DESCRIPTION_FILE not in bundle.files:
        return _FORMAT_1
    return read_json(bundle, DESCRIPTION_FILE, Description)


def read_json(bundle: Model, name: str, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(bundle.read(name), type=kind)
    except msgspec.DecodeError as error:
        raise _from_a_later_release(bundle, f"{name} does not fit ({error})") from error


def cue_columns(bundle: Model, cues: list[str]) -> list[int]:
    """Where the named cues lie in the labeler's table."""
    if unknown := sorted({*cues} - {*CUE_NAMES}):
        raise _from_a_later_release(bundle, f"it reads the unknown cue {unknown[0]}")
    return [CUE_NAMES.index(cue) for cue in cues]


def _from_a_later_release(bundle: Model, cause: str) -> SetupError:
    return SetupError(
        "bad_model", f"The model {bundle.id} is unusable: {cause}. Did a later Redraft make it?"
    )
