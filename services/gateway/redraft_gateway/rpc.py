"""The same calls as the REST API, over gRPC."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import grpc
import msgspec
import structlog

from redraft_core.errors import RedraftError
from redraft_core.records import Failure, Pair
from redraft_gateway.bodies import parse_metadata
from redraft_gateway.metrics import Metrics
from redraft_gateway.operations import observe
from redraft_gateway.problems import INTERNAL, status_of
from redraft_gateway.service import Service
from redraft_jobs.batches import DEFAULT_PAGE
from redraft_jobs.rpc import bearer_token, refuse, serving_rpc
from redraft_proto.v1 import gateway_pb2, gateway_pb2_grpc, records_pb2

SERVICE_NAME = gateway_pb2.DESCRIPTOR.services_by_name["Redraft"].full_name

logger = structlog.get_logger(__name__)


def _fields(struct: msgspec.Struct) -> dict[str, Any]:
    """A record or a batch as the arguments of its message."""
    fields = msgspec.to_builtins(struct)
    if (metadata := fields.pop("metadata", None)) is not None:
        fields["metadata_json"] = msgspec.json.encode(metadata).decode()
    return fields


def _optional(message: Any, field: str) -> Any:
    return getattr(message, field) if message.HasField(field) else None


def _metadata(message: Any, where: str) -> dict[str, Any] | None:
    content = message.metadata_json.strip().encode() or b"null"
    return parse_metadata(content, where + "metadata_json")


def _pair(message: records_pb2.Pair, where: str = "") -> Pair:
    student_id = _optional(message, "student_id")
    return Pair(message.id, message.old, message.new, student_id, _metadata(message, where))


class _Servicer(gateway_pb2_grpc.RedraftServicer):
    def __init__(self, service: Service, metrics: Metrics) -> None:
        self._service = service
        self._metrics = metrics

    @contextmanager
    def _call(self, name: str, context: Any, batch_id: str = "") -> Iterator[str]:
        """Yields the tenant, and turns errors into statuses."""
        began, code = time.perf_counter(), grpc.StatusCode.OK
        try:
            yield self._service.authenticate(bearer_token(context.invocation_metadata()))
        except Exception as raised:
            error = raised if isinstance(raised, RedraftError) else INTERNAL
            if error is INTERNAL:
                logger.error("call_failed", call=name, exc_info=raised)
            status = status_of(error)
            code = status.grpc
            context.set_trailing_metadata([(k.lower(), v) for k, v in status.headers.items()])
            refuse(context, code, error)
        finally:
            observe(self._metrics, name, code.name, began, batch_id)

    def Analyze(self, request: records_pb2.Pair, context: Any) -> records_pb2.Result:
        with self._call("Analyze", context):
            result = self._service.analyze(_pair(request), context.time_remaining())
            return records_pb2.Result(**_fields(result))

    def SubmitBatch(
        self, request: gateway_pb2.SubmitBatchRequest, context: Any
    ) -> gateway_pb2.Batch:
        with self._call("SubmitBatch", context) as tenant:
            pairs = (_pair(pair, f"pairs[{at}].") for at, pair in enumerate(request.pairs))
            metadata = _metadata(request, "")
            batch = self._service.submit(tenant, pairs, metadata, request.idempotency_key)
            return gateway_pb2.Batch(**_fields(batch))

    def GetBatch(self, request: gateway_pb2.BatchRef, context: Any) -> gateway_pb2.Batch:
        with self._call("GetBatch", context, request.batch_id) as tenant:
            return gateway_pb2.Batch(**_fields(self._service.batch(tenant, request.batch_id)))

    def ListBatches(
        self, request: gateway_pb2.ListBatchesRequest, context: Any
    ) -> gateway_pb2.BatchPage:
        with self._call("ListBatches", context) as tenant:
            page = self._service.batches(tenant, request.limit or DEFAULT_PAGE, request.cursor)
            listed = [_fields(batch) for batch in page.batches]
            return gateway_pb2.BatchPage(batches=listed, next_cursor=page.next_cursor)

    def StreamResults(
        self, request: gateway_pb2.ResultsRequest, context: Any
    ) -> Iterator[records_pb2.Outcome]:
        with self._call("StreamResults", context, request.batch_id) as tenant:
            wanted = (request.batch_id, request.offset, request.partial)
            for outcome in self._service.outcomes(tenant, *wanted):
                kind = "failure" if isinstance(outcome, Failure) else "result"
                yield records_pb2.Outcome(**{kind: _fields(outcome)})

    def CancelBatch(self, request: gateway_pb2.BatchRef, context: Any) -> gateway_pb2.Batch:
        with self._call("CancelBatch", context, request.batch_id) as tenant:
            return gateway_pb2.Batch(**_fields(self._service.cancel(tenant, request.batch_id)))

    def DeleteBatch(self, request: gateway_pb2.BatchRef, context: Any) -> gateway_pb2.Erased:
        with self._call("DeleteBatch", context, request.batch_id) as tenant:
            return gateway_pb2.Erased(erased=self._service.delete(tenant, request.batch_id))

    def ErasePair(self, request: gateway_pb2.PairRef, context: Any) -> gateway_pb2.Erased:
        with self._call("ErasePair", context, request.batch_id) as tenant:
            erased = self._service.erase_pair(tenant, request.batch_id, request.pair_id)
            return gateway_pb2.Erased(erased=erased)

    def EraseStudent(self, request: gateway_pb2.StudentRef, context: Any) -> gateway_pb2.Erased:
        with self._call("EraseStudent", context) as tenant:
            erased = self._service.erase_student(tenant, request.student_id)
            return gateway_pb2.Erased(erased=erased)


def serving_gateway_rpc(
    service: Service, metrics: Metrics, host: str, port: int
) -> AbstractContextManager[int]:
    def register(server: grpc.Server) -> list[str]:
        gateway_pb2_grpc.add_RedraftServicer_to_server(_Servicer(service, metrics), server)
        return [SERVICE_NAME]

    settings = service.settings
    certificate, key = settings.tls_cert, settings.tls_key
    tls = (certificate, key) if certificate and key else None
    return serving_rpc(register, service.authenticate, host, port, tls, settings.max_body_bytes)
