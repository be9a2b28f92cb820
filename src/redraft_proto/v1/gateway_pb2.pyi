from redraft_proto.v1 import records_pb2 as _records_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SubmitBatchRequest(_message.Message):
    __slots__ = ("pairs", "metadata_json", "idempotency_key", "reference")
    PAIRS_FIELD_NUMBER: _ClassVar[int]
    METADATA_JSON_FIELD_NUMBER: _ClassVar[int]
    IDEMPOTENCY_KEY_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    pairs: _containers.RepeatedCompositeFieldContainer[_records_pb2.Pair]
    metadata_json: str
    idempotency_key: str
    reference: str
    def __init__(self, pairs: _Optional[_Iterable[_Union[_records_pb2.Pair, _Mapping]]] = ..., metadata_json: _Optional[str] = ..., idempotency_key: _Optional[str] = ..., reference: _Optional[str] = ...) -> None: ...

class Counts(_message.Message):
    __slots__ = ("total", "succeeded", "failed")
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    SUCCEEDED_FIELD_NUMBER: _ClassVar[int]
    FAILED_FIELD_NUMBER: _ClassVar[int]
    total: int
    succeeded: int
    failed: int
    def __init__(self, total: _Optional[int] = ..., succeeded: _Optional[int] = ..., failed: _Optional[int] = ...) -> None: ...

class Batch(_message.Message):
    __slots__ = ("id", "status", "counts", "created_at", "finished_at", "expires_at", "metadata_json", "reference", "teacher")
    ID_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    CREATED_AT_FIELD_NUMBER: _ClassVar[int]
    FINISHED_AT_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_AT_FIELD_NUMBER: _ClassVar[int]
    METADATA_JSON_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    TEACHER_FIELD_NUMBER: _ClassVar[int]
    id: str
    status: str
    counts: Counts
    created_at: str
    finished_at: str
    expires_at: str
    metadata_json: str
    reference: str
    teacher: str
    def __init__(self, id: _Optional[str] = ..., status: _Optional[str] = ..., counts: _Optional[_Union[Counts, _Mapping]] = ..., created_at: _Optional[str] = ..., finished_at: _Optional[str] = ..., expires_at: _Optional[str] = ..., metadata_json: _Optional[str] = ..., reference: _Optional[str] = ..., teacher: _Optional[str] = ...) -> None: ...

class BatchRef(_message.Message):
    __slots__ = ("batch_id",)
    BATCH_ID_FIELD_NUMBER: _ClassVar[int]
    batch_id: str
    def __init__(self, batch_id: _Optional[str] = ...) -> None: ...

class RenameRequest(_message.Message):
    __slots__ = ("batch_id", "title")
    BATCH_ID_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    batch_id: str
    title: str
    def __init__(self, batch_id: _Optional[str] = ..., title: _Optional[str] = ...) -> None: ...

class ListBatchesRequest(_message.Message):
    __slots__ = ("limit", "cursor", "reference", "status", "student_id")
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    limit: int
    cursor: str
    reference: str
    status: str
    student_id: str
    def __init__(self, limit: _Optional[int] = ..., cursor: _Optional[str] = ..., reference: _Optional[str] = ..., status: _Optional[str] = ..., student_id: _Optional[str] = ...) -> None: ...

class BatchPage(_message.Message):
    __slots__ = ("batches", "next_cursor")
    BATCHES_FIELD_NUMBER: _ClassVar[int]
    NEXT_CURSOR_FIELD_NUMBER: _ClassVar[int]
    batches: _containers.RepeatedCompositeFieldContainer[Batch]
    next_cursor: str
    def __init__(self, batches: _Optional[_Iterable[_Union[Batch, _Mapping]]] = ..., next_cursor: _Optional[str] = ...) -> None: ...

class ResultsRequest(_message.Message):
    __slots__ = ("batch_id", "offset", "partial")
    BATCH_ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    PARTIAL_FIELD_NUMBER: _ClassVar[int]
    batch_id: str
    offset: int
    partial: bool
    def __init__(self, batch_id: _Optional[str] = ..., offset: _Optional[int] = ..., partial: _Optional[bool] = ...) -> None: ...

class PairRef(_message.Message):
    __slots__ = ("batch_id", "pair_id")
    BATCH_ID_FIELD_NUMBER: _ClassVar[int]
    PAIR_ID_FIELD_NUMBER: _ClassVar[int]
    batch_id: str
    pair_id: str
    def __init__(self, batch_id: _Optional[str] = ..., pair_id: _Optional[str] = ...) -> None: ...

class PositionRef(_message.Message):
    __slots__ = ("batch_id", "position")
    BATCH_ID_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    batch_id: str
    position: int
    def __init__(self, batch_id: _Optional[str] = ..., position: _Optional[int] = ...) -> None: ...

class VersionedReview(_message.Message):
    __slots__ = ("review", "version")
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    review: _records_pb2.Review
    version: str
    def __init__(self, review: _Optional[_Union[_records_pb2.Review, _Mapping]] = ..., version: _Optional[str] = ...) -> None: ...

class SetReviewRequest(_message.Message):
    __slots__ = ("batch_id", "position", "review", "version")
    BATCH_ID_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    batch_id: str
    position: int
    review: _records_pb2.Review
    version: str
    def __init__(self, batch_id: _Optional[str] = ..., position: _Optional[int] = ..., review: _Optional[_Union[_records_pb2.Review, _Mapping]] = ..., version: _Optional[str] = ...) -> None: ...

class StudentRef(_message.Message):
    __slots__ = ("student_id",)
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    student_id: str
    def __init__(self, student_id: _Optional[str] = ...) -> None: ...

class FindPairsRequest(_message.Message):
    __slots__ = ("name", "cursor")
    NAME_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    name: str
    cursor: str
    def __init__(self, name: _Optional[str] = ..., cursor: _Optional[str] = ...) -> None: ...

class Match(_message.Message):
    __slots__ = ("batch_id", "position", "id", "student", "student_id", "opening", "title", "created_at", "metadata_json")
    BATCH_ID_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    STUDENT_FIELD_NUMBER: _ClassVar[int]
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    OPENING_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    CREATED_AT_FIELD_NUMBER: _ClassVar[int]
    METADATA_JSON_FIELD_NUMBER: _ClassVar[int]
    batch_id: str
    position: int
    id: str
    student: str
    student_id: str
    opening: str
    title: str
    created_at: str
    metadata_json: str
    def __init__(self, batch_id: _Optional[str] = ..., position: _Optional[int] = ..., id: _Optional[str] = ..., student: _Optional[str] = ..., student_id: _Optional[str] = ..., opening: _Optional[str] = ..., title: _Optional[str] = ..., created_at: _Optional[str] = ..., metadata_json: _Optional[str] = ...) -> None: ...

class MatchPage(_message.Message):
    __slots__ = ("pairs", "next_cursor")
    PAIRS_FIELD_NUMBER: _ClassVar[int]
    NEXT_CURSOR_FIELD_NUMBER: _ClassVar[int]
    pairs: _containers.RepeatedCompositeFieldContainer[Match]
    next_cursor: str
    def __init__(self, pairs: _Optional[_Iterable[_Union[Match, _Mapping]]] = ..., next_cursor: _Optional[str] = ...) -> None: ...

class Erased(_message.Message):
    __slots__ = ("erased",)
    ERASED_FIELD_NUMBER: _ClassVar[int]
    erased: int
    def __init__(self, erased: _Optional[int] = ...) -> None: ...
