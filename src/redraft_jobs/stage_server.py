"""A stage's own gRPC call, written once for any stage."""

import asyncio
import hmac
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from itertools import takewhile
from typing import Any

import grpc
import msgspec
import structlog

from redraft_core.errors import SetupError
from redraft_core.stage import STAGE_NAMES, Stage, StageName
from redraft_jobs.errors import Unauthenticated
from redraft_jobs.gatherer import Gatherer
from redraft_jobs.roster import edition_of
from redraft_jobs.rpc import Guard, after_reply, bearer_token, receive, refuse, serving_rpc
from redraft_jobs.settings import MEBIBYTE, Settings
from redraft_jobs.tracing import Trace, tracing
from redraft_jobs.wire import Packed
from redraft_proto.v1 import stages_pb2

MAX_STAGE_MESSAGE_BYTES = 128 * MEBIBYTE
# Workers come and go by address, so their certificate bears this name instead.
STAGE_TLS_NAME = "redraft-stage"
_MESSAGE_SECONDS = 60

logger = structlog.get_logger(__name__)


def service_name(stage: StageName) -> str:
    return stages_pb2.DESCRIPTOR.services_by_name[stage.title()].full_name


def _run_handler(
    stage: Stage, held: Sequence[Stage], gatherer: Gatherer, guard: Guard
) -> grpc.RpcMethodHandler:
    by_name = {other.name: other for other in held}
    later = STAGE_NAMES[STAGE_NAMES.index(stage.name) :]
    onward = [by_name[name] for name in takewhile(by_name.__contains__, later)]

    async def answer(request: stages_pb2.StageRequest) -> bytes:
        stages = onward if request.run_on else [stage]
        item = Packed(request.item.failed, request.item.packed).unpack(stage.takes)
        # A caller that hangs up cancels this wait, and with it the order.
        [output] = await asyncio.wrap_future(gatherer.order(stages, [item], request.tenant))
        packed = Packed.of(output)
        names = [each.name for each in stages]
        after_reply(logger.info, "pair_done", stages=names, failed=packed.failed)
        fields = msgspec.structs.asdict(packed)
        return stages_pb2.StageReply(item=fields, stages_run=len(stages)).SerializeToString()

    async def run(_requests: Any, context: Any) -> bytes | None:
        async with guard(context):
            try:
                message = await receive(context, _MESSAGE_SECONDS)
                request = stages_pb2.StageRequest.FromString(message)
                if request.edition == edition_of(stage):
                    return await answer(request)
            except Exception as error:
                # Left to gRPC, the exception's message would go to the log and the caller.
                logger.error("stage_call_failed", stage=stage.name, exc_info=error)
                await context.abort(grpc.StatusCode.INTERNAL, f"The {stage.name} failed.")
            await context.abort(
                grpc.StatusCode.FAILED_PRECONDITION, "This worker has another edition."
            )
        return None

    return grpc.stream_unary_rpc_method_handler(run)


def serving_stages(
    stages: Sequence[Stage],
    gatherer: Gatherer,
    is_ready: Callable[[], Awaitable[bool]],
    secret: str,
    host: str,
    port: int,
    settings: Settings,
) -> AbstractAsyncContextManager[int]:
    @asynccontextmanager
    async def guard(context: Any) -> AsyncIterator[None]:
        if not hmac.compare_digest((bearer_token(context) or "").encode(), secret.encode()):
            stranger = Unauthenticated("unauthorized", "Stages answer only to their gateway.")
            await refuse(context, grpc.StatusCode.UNAUTHENTICATED, stranger)
        with tracing(Trace.of(dict(context.invocation_metadata()))):
            yield

    services = {
        service_name(stage.name): {"Run": _run_handler(stage, stages, gatherer, guard)}
        for stage in stages
    }
    certificate, key = settings.stage_tls_cert, settings.stage_tls_key
    if certificate and not key:
        raise SetupError("bad_setting", "A worker with a certificate needs REDRAFT_STAGE_TLS_KEY.")
    tls = (certificate, key) if certificate and key else None
    return serving_rpc(services, guard, is_ready, host, port, tls, MAX_STAGE_MESSAGE_BYTES)
