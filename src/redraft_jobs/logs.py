"""One JSON object a line on standard error, for our own logs and our libraries'."""

import logging
import traceback

import structlog
from structlog.typing import EventDict, WrappedLogger

from redraft_jobs.settings import Settings, load_settings, warn_of_unknown_variables
from redraft_jobs.tracing import add_trace


def _exception_without_message(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
    """An exception's message may quote an essay, so only its type and frames are kept."""
    raised = event.pop("exc_info", None)
    error = raised[1] if isinstance(raised, tuple) else raised
    if isinstance(error, BaseException):
        event["error"] = type(error).__name__
        event["frames"] = [
            f"{frame.filename}:{frame.lineno} in {frame.name}"
            for frame in traceback.extract_tb(error.__traceback__)
        ]
    return event


def configure_logging(level: str) -> None:
    stamp: list[structlog.typing.Processor] = [
        structlog.stdlib.add_log_level,
        structlog.stdlib.add_logger_name,
        structlog.processors.TimeStamper("iso"),
        add_trace,
    ]
    structlog.configure(
        processors=[
            structlog.stdlib.filter_by_level,
            *stamp,
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
        ],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.stdlib.BoundLogger,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=stamp,
            processors=[
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                _exception_without_message,
                structlog.processors.JSONRenderer(),
            ],
        )
    )
    # Libraries stay at warnings: below that some of them log URLs and parameters.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for ours in ("redraft_jobs", "redraft_gateway"):
        logging.getLogger(ours).setLevel(level.upper())


def start_process() -> Settings:
    """What every service process does first: read its settings and set up its log."""
    settings = load_settings()
    configure_logging(settings.log_level)
    warn_of_unknown_variables()
    return settings
