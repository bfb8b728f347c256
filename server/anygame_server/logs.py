"""The server's log: one JSON object a line, so that nothing a client writes can pass for another line."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime

Listener = Callable[[str, Mapping[str, object]], None]

_listeners: list[Listener] = []
_log = logging.getLogger("anygame_server")
_MAX_CHARACTERS = 600


def event(name: str, level: int = logging.INFO, /, **fields: object) -> None:
    """Say that something happened. Only listeners hear of it at the level NOTSET. Never pass a token."""
    for listener in _listeners:
        listener(name, fields)
    _log.log(level, name, extra={"fields": fields})


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


@contextmanager
def to_stderr(level: str) -> Iterator[None]:
    """For the block, write this server's events from `level` up, and libraries' warnings."""
    handler, root, before = logging.StreamHandler(), logging.getLogger(), _log.level
    handler.setFormatter(_Json())
    root.addHandler(handler)
    _log.setLevel(level.upper())
    logging.captureWarnings(True)
    try:
        yield
    finally:
        logging.captureWarnings(False)
        _log.setLevel(before)
        root.removeHandler(handler)


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": record.getMessage(),
        }
        for name, value in getattr(record, "fields", {}).items():
            line[name] = value[:_MAX_CHARACTERS] if isinstance(value, str) else value
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)
