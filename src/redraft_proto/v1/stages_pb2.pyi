from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class StageItem(_message.Message):
    __slots__ = ("failed", "packed")
    FAILED_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    failed: bool
    packed: bytes
    def __init__(self, failed: _Optional[bool] = ..., packed: _Optional[bytes] = ...) -> None: ...

class StageRequest(_message.Message):
    __slots__ = ("edition", "item", "run_on", "tenant")
    EDITION_FIELD_NUMBER: _ClassVar[int]
    ITEM_FIELD_NUMBER: _ClassVar[int]
    RUN_ON_FIELD_NUMBER: _ClassVar[int]
    TENANT_FIELD_NUMBER: _ClassVar[int]
    edition: str
    item: StageItem
    run_on: bool
    tenant: str
    def __init__(self, edition: _Optional[str] = ..., item: _Optional[_Union[StageItem, _Mapping]] = ..., run_on: _Optional[bool] = ..., tenant: _Optional[str] = ...) -> None: ...

class StageReply(_message.Message):
    __slots__ = ("item", "stages_run")
    ITEM_FIELD_NUMBER: _ClassVar[int]
    STAGES_RUN_FIELD_NUMBER: _ClassVar[int]
    item: StageItem
    stages_run: int
    def __init__(self, item: _Optional[_Union[StageItem, _Mapping]] = ..., stages_run: _Optional[int] = ...) -> None: ...
