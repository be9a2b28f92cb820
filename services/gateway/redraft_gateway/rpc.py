"""The same calls as the REST API, over gRPC."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from typing import Any

import grpc
import structlog
from pydantic.alias_generators import to_snake

from redraft_core.errors import RedraftError
from redraft_gateway import connections, messages
from redraft_gateway.bodies import MAX_PAIR_BYTES
from redraft_gateway.metrics import Metrics
from redraft_gateway.operations import observe
from redraft_gateway.problems import INTERNAL, status_of
from redraft_gateway.service import SMALL_BODY_BYTES, TEACHER_HEADER, Service, in_turns
from redraft_gateway.spools import body_too_large
from redraft_gateway.threads import in_thread
from redraft_jobs.access import Caller
from redraft_jobs.batches import DEFAULT_PAGE
from redraft_jobs.errors import TooSlow
from redraft_jobs.rpc import after_reply, bearer_token, receive, refuse, serving_rpc
from redraft_jobs.tracing import REQUEST_ID_HEADER, Trace, tracing
from redraft_proto.v1 import gateway_pb2 as calls
from redraft_proto.v1 import records_pb2

SERVICE = calls.DESCRIPTOR.services_by_name["Redraft"]
MESSAGE_SECONDS = 20.0
SUBMISSION_SECONDS = 120.0
# An ordinary essay's result is encoded in about the time that handing it to a thread would take.
_SHORT_PAIR_CHARACTERS = 20_000

logger = structlog.get_logger(__name__)


class _Call:
    """One call, from its key to its reply. The methods with capitals are the service's."""

    # Set once the call is allowed.
    caller: Caller

    def __init__(self, service: Service, context: Any) -> None:
        self._service = service
        self._context = context
        self.batch_id = ""

    async def Analyze(self) -> bytes:
        async with self._service.shares.analyses.take(self.caller):
            pair = messages.pair(await self._request(records_pb2.Pair))
            seconds = self._context.time_remaining()
            result = await self._service.analyze(self.caller, pair, seconds)
            if len(pair.old) + len(pair.new) <= _SHORT_PAIR_CHARACTERS:
                return messages.encode(records_pb2.Result, result)
            return await in_thread(messages.encode, records_pb2.Result, result)

    async def SubmitBatch(self) -> bytes:
        async with AsyncExitStack() as room:
            await room.enter_async_context(self._service.room_for(self.caller, None))
            content = await receive(self._context, SUBMISSION_SECONDS)
            if len(content) <= SMALL_BODY_BYTES:
                await room.aclose()
            # Each form of a large batch is let go as soon as the next is made.
            held = [await in_thread(messages.decode, calls.SubmitBatchRequest, content)]
            del content
            batch = await self._service.submit(
                self.caller, lambda: messages.batch(held.pop()), held[0].idempotency_key
            )
        return messages.encode(calls.Batch, batch)

    async def GetBatch(self) -> bytes:
        await self._request(calls.BatchRef)
        return messages.encode(calls.Batch, await self._service.batch(self.caller, self.batch_id))

    async def ListBatches(self) -> bytes:
        request = await self._request(calls.ListBatchesRequest)
        wanted, limit = messages.batch_filter(request), request.limit or DEFAULT_PAGE
        page = await self._service.batches(self.caller, wanted, limit, request.cursor)
        listed = [messages.fields(batch) for batch in page.batches]
        return calls.BatchPage(batches=listed, next_cursor=page.next_cursor).SerializeToString()

    async def FindPairs(self) -> bytes:
        request = await self._request(calls.FindPairsRequest)
        page = await self._service.find_pairs(self.caller, request.name, request.cursor)
        found = [messages.fields(match) for match in page.pairs]
        return calls.MatchPage(pairs=found, next_cursor=page.next_cursor).SerializeToString()

    async def StreamResults(self) -> None:
        shares = self._service.shares
        async with shares.streams.take(self.caller):
            request = await self._request(calls.ResultsRequest)
            wanted = (self.batch_id, request.offset, request.partial)
            pages = map(messages.encode_outcomes, await self._service.results(self.caller, *wanted))
            async for page in in_turns(shares.reads, self.caller, pages):
                for message in page:
                    async with _unless_stalled():
                        await self._context.write(message)

    async def GetReview(self) -> bytes:
        request = await self._request(calls.PositionRef)
        stored = await self._service.review(self.caller, self.batch_id, request.position)
        return messages.encode(calls.VersionedReview, stored)

    async def SetReview(self) -> bytes:
        request = await self._request(calls.SetReviewRequest)
        await self._service.batch(self.caller, self.batch_id)
        async with self._service.shares.messages.take(self.caller):
            review = await in_thread(messages.review, request)
        stored = await self._service.set_review(
            self.caller, self.batch_id, request.position, review, request.version
        )
        return messages.encode(calls.VersionedReview, stored)

    async def RenameBatch(self) -> bytes:
        request = await self._request(calls.RenameRequest)
        batch = await self._service.rename(self.caller, self.batch_id, request.title)
        return messages.encode(calls.Batch, batch)

    async def CancelBatch(self) -> bytes:
        await self._request(calls.BatchRef)
        return messages.encode(calls.Batch, await self._service.cancel(self.caller, self.batch_id))

    async def DeleteBatch(self) -> bytes:
        await self._request(calls.BatchRef)
        return _erased(await self._service.delete(self.caller, self.batch_id))

    async def ErasePair(self) -> bytes:
        request = await self._request(calls.PairRef)
        return _erased(await self._service.erase_pair(self.caller, self.batch_id, request.pair_id))

    async def ErasePosition(self) -> bytes:
        request = await self._request(calls.PositionRef)
        erased = await self._service.erase_position(self.caller, self.batch_id, request.position)
        return _erased(erased)

    async def EraseStudent(self) -> bytes:
        request = await self._request(calls.StudentRef)
        return _erased(await self._service.erase_student(self.caller, request.student_id))

    async def _request(self, kind: Any) -> Any:
        async with self._service.shares.messages.take(self.caller):
            content = await receive(self._context, MESSAGE_SECONDS)
        if len(content) > MAX_PAIR_BYTES:
            del content
            raise body_too_large(MAX_PAIR_BYTES)
        request = messages.decode(kind, content)
        self.batch_id = getattr(request, "batch_id", "")
        return request


def _erased(count: int) -> bytes:
    return calls.Erased(erased=count).SerializeToString()


@asynccontextmanager
async def _unless_stalled() -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(connections.STALL_SECONDS):
            yield
    except TimeoutError:
        raise TooSlow("request_timeout", "The stream was left waiting for too long.") from None


def serving_gateway_rpc(
    service: Service, metrics: Metrics, host: str, port: int
) -> AbstractAsyncContextManager[int]:
    @asynccontextmanager
    async def calling(name: str, context: Any) -> AsyncIterator[_Call]:
        """Checks the key, and turns errors into statuses."""
        began, code, call = time.perf_counter(), grpc.StatusCode.CANCELLED, _Call(service, context)
        metadata = context.invocation_metadata() or ()
        teachers = [value for key, value in metadata if key == TEACHER_HEADER]
        trace, refusal = Trace.of(dict(metadata)), None
        # As a trailer, since a client does not retry a call whose headers it has had.
        echo = (REQUEST_ID_HEADER, str(trace.request_id))
        context.set_trailing_metadata([echo])
        with tracing(trace):
            try:
                key = bearer_token(context)
                async with service.call(to_snake(name), key, teachers) as call.caller:
                    yield call
                code = grpc.StatusCode.OK
            except Exception as raised:
                error = raised if isinstance(raised, RedraftError) else INTERNAL
                if error is INTERNAL:
                    logger.error("call_failed", call=name, exc_info=raised)
                # A copy, since the original's frames hold the request.
                refusal = type(error)(error.code, error.message)
                code = status_of(refusal).grpc
            finally:
                after_reply(observe, metrics, name, code.name, began, call.batch_id)
        if refusal:
            trailers = [(key.lower(), value) for key, value in status_of(refusal).headers.items()]
            await refuse(context, code, refusal, echo, *trailers)

    def handler(name: str) -> Callable[[Any, Any], Awaitable[bytes | None]]:
        async def handle(_requests: Any, context: Any) -> bytes | None:
            async with calling(name, context) as call:
                return await getattr(call, name)()

        return handle

    @asynccontextmanager
    async def reflecting(context: Any) -> AsyncIterator[None]:
        async with (
            calling("Reflection", context) as call,
            service.shares.reflections.take(call.caller),
            _unless_stalled(),
        ):
            yield

    methods = {
        method.name: grpc.stream_stream_rpc_method_handler(handler(method.name))
        if method.server_streaming
        else grpc.stream_unary_rpc_method_handler(handler(method.name))
        for method in SERVICE.methods
    }
    settings, is_ready = service.settings, service.readiness.is_ready
    certificate, key = settings.tls_cert, settings.tls_key
    tls = (certificate, key) if certificate and key else None
    return serving_rpc(
        {SERVICE.full_name: methods}, reflecting, is_ready, host, port, tls, settings.max_body_bytes
    )
