"""A stage's input or output as bytes, the same in the ledger and over gRPC."""

from typing import Any

import msgspec

from redraft_core.records import Failure


class Packed(msgspec.Struct, array_like=True):
    failed: bool
    packed: bytes

    @classmethod
    def of(cls, item: Any) -> "Packed":
        return cls(isinstance(item, Failure), msgspec.msgpack.encode(item))

    def unpack(self, expected: type) -> Any:
        return msgspec.msgpack.decode(self.packed, type=Failure if self.failed else expected)
