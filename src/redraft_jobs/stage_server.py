"""A stage's own gRPC call, written once for any stage."""

import hmac
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from itertools import takewhile
from typing import Any

import grpc
import msgspec
import structlog

from redraft_core.errors import SetupError
from redraft_core.stage import STAGE_NAMES, Stage, StageName
from redraft_jobs.errors import Unauthenticated
from redraft_jobs.roster import edition_of
from redraft_jobs.rpc import serving_rpc
from redraft_jobs.settings import MEBIBYTE, Settings
from redraft_jobs.wire import Packed
from redraft_proto.v1 import stages_pb2, stages_pb2_grpc

MAX_STAGE_MESSAGE_BYTES = 128 * MEBIBYTE
# Workers come and go by address, so their certificate bears this name instead.
STAGE_TLS_NAME = "redraft-stage"

logger = structlog.get_logger(__name__)


def service_name(stage: StageName) -> str:
    return stages_pb2.DESCRIPTOR.services_by_name[stage.title()].full_name


class _StageServicer:
    def __init__(
        self, stage: Stage, held: Sequence[Stage], run: Callable[[Stage, Any], Any]
    ) -> None:
        self._stage = stage
        by_name = {other.name: other for other in held}
        onward = STAGE_NAMES[STAGE_NAMES.index(stage.name) :]
        self._onward = [by_name[name] for name in takewhile(by_name.__contains__, onward)]
        self._run = run

    def Run(self, request: stages_pb2.StageRequest, context: Any) -> stages_pb2.StageReply:
        if request.edition != edition_of(self._stage):
            context.abort(grpc.StatusCode.FAILED_PRECONDITION, "This worker has another edition.")
        stages = self._onward if request.run_on else [self._stage]
        try:
            item = Packed(request.item.failed, request.item.packed).unpack(self._stage.takes)
            for stage in stages:
                item = self._run(stage, item)
            output = Packed.of(item)
        except Exception as error:
            # Left to gRPC, the exception's message would go to the log and the caller.
            logger.error("stage_call_failed", stage=self._stage.name, exc_info=error)
            context.abort(grpc.StatusCode.INTERNAL, f"The {self._stage.name} failed.")
        return stages_pb2.StageReply(item=msgspec.structs.asdict(output), stages_run=len(stages))


def serving_stages(
    stages: Sequence[Stage],
    run: Callable[[Stage, Any], Any],
    secret: str,
    host: str,
    port: int,
    settings: Settings,
) -> AbstractContextManager[int]:
    def register(server: grpc.Server) -> list[str]:
        for stage in stages:
            add = getattr(stages_pb2_grpc, f"add_{stage.name.title()}Servicer_to_server")
            add(_StageServicer(stage, stages, run), server)
        return [service_name(stage.name) for stage in stages]

    def check_key(key: str | None) -> None:
        if not hmac.compare_digest((key or "").encode(), secret.encode()):
            raise Unauthenticated("unauthorized", "Stages answer only to their gateway.")

    certificate, key = settings.stage_tls_cert, settings.stage_tls_key
    if certificate and not key:
        raise SetupError("bad_setting", "A worker with a certificate needs REDRAFT_STAGE_TLS_KEY.")
    tls = (certificate, key) if certificate and key else None
    return serving_rpc(register, check_key, host, port, tls, MAX_STAGE_MESSAGE_BYTES)
