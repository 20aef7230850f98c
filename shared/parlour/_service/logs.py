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
    structlog.configure(
        processors=[*stamped, structlog.processors.JSONRenderer(ensure_ascii=False)],
        cache_logger_on_first_use=True,
        logger_factory=structlog.WriteLoggerFactory(),
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processor=structlog.processors.JSONRenderer(ensure_ascii=False),
            foreign_pre_chain=[*stamped, structlog.processors.format_exc_info],
        )
    )
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    silence_amqp_logs()
    structlog.contextvars.bind_contextvars(service=service)


def fault_location(error: BaseException) -> str:
    """Return an exception's type and place, but not its message, which may name a hidden card."""
    frames = traceback.extract_tb(error.__traceback__)
    return f"{type(error).__name__} at " + " > ".join(f"{f.name}:{f.lineno}" for f in frames)
