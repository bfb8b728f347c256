"""One Live stream: the newest frame in, its picture out."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import suppress

import grpc

from anygame_sdk.clip.codec import decode_frame
from anygame_sdk.clip.pixels import PICTURE, FrameError, encode_pixels
from anygame_sdk.config import Config
from anygame_sdk.errors import ServerError
from anygame_sdk.proto.render_pb2 import LiveFrame, LiveReady, LiveRequest, LiveResponse
from anygame_server.backend import FrameRenderer
from anygame_server.service import registry
from anygame_server.service.blobs import Blobs
from anygame_server.service.styles import config_of, options_of


def stream(requests: Iterator[LiveRequest], blobs: Blobs) -> Iterator[LiveResponse]:
    first = next(requests, LiveRequest())
    if not first.HasField("open"):
        raise ServerError("A Live stream must begin with `open`.")
    style = first.open.style
    renderer = registry.open_live(style.backend, options_of(style, config_of(style) or Config(), blobs))
    yield LiveResponse(ready=LiveReady(passes=sorted(renderer.passes)), notes=renderer.take_notes())
    for request in _Newest(requests):
        yield _answer(renderer, request, raw=first.open.raw_pictures)


def _answer(renderer: FrameRenderer, request: LiveFrame, *, raw: bool) -> LiveResponse:
    started = time.perf_counter()
    try:
        frame = decode_frame(request.frame)
    except FrameError as error:
        raise ServerError(f"Frame {request.frame.index} is malformed: {error}.") from None
    picture = registry.checked(renderer.render(frame), frame.size)
    response = LiveResponse(notes=renderer.take_notes())
    encode_pixels(picture, PICTURE, response.picture.pixels, raw=raw)
    response.picture.sequence = request.sequence
    response.picture.render_seconds = time.perf_counter() - started
    return response


class _Newest:
    """Reads a stream as fast as it arrives, and yields only the latest frame each time it is asked."""

    def __init__(self, requests: Iterator[LiveRequest]) -> None:
        self._changed = threading.Condition()
        self._frame: LiveFrame | None = None
        self._ended = False
        threading.Thread(target=self._read, args=(requests,), name="anygame-live", daemon=True).start()

    def __iter__(self) -> Iterator[LiveFrame]:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._frame is not None or self._ended)
                frame, self._frame = self._frame, None
            if frame is None:
                return
            yield frame

    def _read(self, requests: Iterator[LiveRequest]) -> None:
        try:
            with suppress(grpc.RpcError):  # the client has gone
                for request in requests:
                    with self._changed:
                        self._frame = request.frame
                        self._changed.notify()
        finally:
            with self._changed:
                self._ended = True
                self._changed.notify()
