"""One JSON object a line, on standard error, from our code and our libraries alike."""

import logging

import structlog


def log_as_json(process: str) -> None:
    """JSON escapes every control character, so no user's text can forge a line."""
    common: list[structlog.typing.Processor] = [
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        lambda _, __, event: {**event, "process": process},
        structlog.processors.format_exc_info,
    ]
    structlog.configure(
        processors=[*common, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=lambda *_: logging.getLogger("talehost"),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processor=structlog.processors.JSONRenderer(), foreign_pre_chain=common
        )
    )
    handler.addFilter(lambda it: it.name == "talehost" or it.levelno >= logging.WARNING)
    logging.basicConfig(handlers=[handler])
    logging.getLogger("talehost").setLevel(logging.INFO)
    logging.getLogger("rq.worker").setLevel(logging.WARNING)
