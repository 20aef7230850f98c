"""Services' logs: a line of JSON for each entry. No entry may name a hidden card."""

import logging
import traceback

import structlog

from parlour._amqp.bus import silence_amqp_logs


def configure_logging(service: str) -> None:
    stamped: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
    ]
    as_json = structlog.processors.JSONRenderer(ensure_ascii=False)
    structlog.configure(
        processors=[*stamped, as_json],
        cache_logger_on_first_use=True,
        logger_factory=structlog.WriteLoggerFactory(),
    )
    handler = logging.StreamHandler()
    chain: list[structlog.typing.Processor] = [*stamped, structlog.processors.format_exc_info]
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(as_json, foreign_pre_chain=chain))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    silence_amqp_logs()
    structlog.contextvars.bind_contextvars(service=service)


def fault_location(error: BaseException) -> str:
    """Return an exception's type and place, but not its message, which may name a hidden card."""
    frames = traceback.extract_tb(error.__traceback__)
    return f"{type(error).__name__} at " + " > ".join(f"{f.name}:{f.lineno}" for f in frames)
