"""Services log a line of JSON for each thing that happens, and never a card."""

import logging
import traceback

import structlog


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
    quieten_amqp()
    structlog.contextvars.bind_contextvars(service=service)


def quieten_amqp() -> None:
    """The bus reports a lost connection itself, and aiormq's own logs can hold bodies."""
    for name in ("aiormq", "aio_pika"):
        logging.getLogger(name).setLevel(logging.CRITICAL)


def whereabouts(error: BaseException) -> str:
    """An exception's type and place, without its message, which may name a hidden card."""
    frames = traceback.extract_tb(error.__traceback__)
    return f"{type(error).__name__} at " + " > ".join(f"{f.name}:{f.lineno}" for f in frames)
