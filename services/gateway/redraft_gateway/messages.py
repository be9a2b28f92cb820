"""Between gRPC's messages and our records."""

from typing import Any

import msgspec
from google.protobuf.message import DecodeError, Message
from google.protobuf.unknown_fields import UnknownFieldSet

from redraft_core.errors import InputError
from redraft_core.records import Comment, Failure, Pair, Review
from redraft_gateway.bodies import check_comment_count, parse_metadata
from redraft_gateway.service import outcomes
from redraft_jobs.batches import BatchFilter
from redraft_jobs.reviews import check_review_size
from redraft_jobs.submission import Submission
from redraft_proto.v1 import gateway_pb2, records_pb2


def decode(kind: Any, content: bytes) -> Any:
    try:
        message = kind.FromString(content)
    except DecodeError:
        raise InputError("invalid_request", f"The message is no {kind.DESCRIPTOR.name}.") from None
    _refuse_unknown_fields(message, "")
    return message


def pair(message: records_pb2.Pair, where: str = "") -> Pair:
    _refuse_unknown_fields(message, where)
    student_id = _given(message, "student_id")
    metadata, comments = _metadata(message, where), _comments(message.comments, where + "comments")
    return Pair(message.id, message.old, message.new, student_id, metadata, comments)


def review(request: gateway_pb2.SetReviewRequest) -> Review:
    # Or else a caller who forgot it would remove the review.
    if not request.HasField("review"):
        raise InputError("invalid_request", "review is required; an empty one removes it.")
    check_review_size(request.review.ByteSize())
    try:
        return msgspec.convert(_plain(request.review, "review."), Review)
    except msgspec.ValidationError as error:
        raise InputError("invalid_request", f"review is unusable: {str(error)[:300]}.") from None


def batch(request: gateway_pb2.SubmitBatchRequest) -> Submission:
    pairs = (pair(each, f"pairs[{at}].") for at, each in enumerate(request.pairs))
    return Submission(pairs, _metadata(request, ""), _given(request, "reference"))


def batch_filter(request: gateway_pb2.ListBatchesRequest) -> BatchFilter:
    return BatchFilter(*(_given(request, field) for field in BatchFilter.__struct_fields__))


def fields(struct: msgspec.Struct) -> dict[str, Any]:
    """A record, a batch or a match as the arguments of its message."""
    named = msgspec.to_builtins(struct)
    if (metadata := named.pop("metadata", None)) is not None:
        named["metadata_json"] = msgspec.json.encode(metadata).decode()
    return named


def encode(kind: Any, struct: msgspec.Struct) -> bytes:
    return kind(**fields(struct)).SerializeToString()


def encode_outcomes(records: list[bytes]) -> list[bytes]:
    kinds: list[dict[str, Any]] = [
        {"failure" if isinstance(outcome, Failure) else "result": fields(outcome)}
        for outcome in outcomes(records)
    ]
    return [records_pb2.Outcome(**kind).SerializeToString() for kind in kinds]


def _given(message: Any, field: str) -> str | None:
    return getattr(message, field) if message.HasField(field) else None


def _comments(listed: Any, field: str) -> list[Comment]:
    check_comment_count(len(listed), field)
    return [Comment(**_plain(each, f"{field}[{at}].")) for at, each in enumerate(listed)]


def _plain(value: Any, where: str) -> Any:
    """A message as the built-in values of its record. Optional fields that are unset stay out."""
    if isinstance(value, int | str):
        return value
    if not isinstance(value, Message):
        return [_plain(each, f"{where[:-1]}[{at}].") for at, each in enumerate(value)]
    _refuse_unknown_fields(value, where)
    return {
        field.name: _plain(getattr(value, field.name), f"{where}{field.name}.")
        for field in value.DESCRIPTOR.fields
        if not field.has_presence or value.HasField(field.name)
    }


def _metadata(message: Any, where: str) -> dict[str, Any] | None:
    content = message.metadata_json.strip().encode() or b"null"
    return parse_metadata(content, where + "metadata_json")


def _refuse_unknown_fields(message: Any, where: str) -> None:
    unknown: Any = UnknownFieldSet(message)
    if len(unknown):
        raise InputError("invalid_request", f"Unknown field {where}{unknown[0].field_number}.")
