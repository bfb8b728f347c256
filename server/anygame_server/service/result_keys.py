"""Hashes that are equal when two requests would give the same result."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import cache
from pathlib import Path

from google.protobuf.message import Message

import anygame_sdk
import anygame_server
from anygame_sdk.client.style import names_weights
from anygame_sdk.proto.render_pb2 import Blob, FitRequest, RestyleRequest
from anygame_server.service.store import Request


def result_key(request: Request, settings: Mapping[str, object]) -> str:
    """Covers the request's files and words, the model, and anygame's own code and looks."""
    return _digest(type(request).__name__, _bare(request), _model(settings), _code())


def work_key(request: RestyleRequest, settings: Mapping[str, object]) -> str:
    """For unfinished work, which suits either kind of output and is worth keeping through an upgrade."""
    request = deepcopy(request)
    request.ClearField("output")
    return _digest(_bare(request), _model(settings))


def blobs_in(message: Message) -> Iterator[Blob]:
    if isinstance(message, Blob):
        yield message
    for field, value in message.ListFields():
        if field.message_type:
            for part in [value] if isinstance(value, Message) else value:
                yield from blobs_in(part)


def _bare(request: Request) -> bytes:
    """Without what the resolved settings say better, or what says nothing of the result."""
    request = deepcopy(request)
    request.ClearField("submission")
    if not isinstance(request, FitRequest):
        request.style.SetInParent()
        request.style.ClearField("settings")
        request.style.ClearField("model")
    return request.SerializeToString(deterministic=True)


def _model(settings: Mapping[str, object]) -> object:
    """Weights that were trained again under the same name are another model."""
    telling = sorted((name, str(value)) for name, value in settings.items() if name != "accept_licence")
    return telling, [_stamps(Path(value)) for name, value in telling if value and names_weights(name)]


@cache
def _code() -> str:
    """A checkout changes without a new version number, so its files' dates stand for the version."""
    folders = [Path(package.__path__[0]) for package in (anygame_sdk, anygame_server)]
    return _digest(*(_stamps(folder) for folder in folders))


def _stamps(path: Path) -> list[tuple[str, int, int]]:
    """The name, size and date of a file, or of every file in a folder."""
    files, stamps = [str(path)] if os.path.isfile(path) else [], []
    for folder, inner, names in os.walk(path):
        inner[:] = [name for name in inner if name != "__pycache__" and not name.startswith(".")]
        files += [os.path.join(folder, name) for name in names]
    for file in sorted(files):
        with suppress(OSError):  # a broken link
            status = os.stat(file)
            stamps.append((file, status.st_size, status.st_mtime_ns))
    return stamps


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
