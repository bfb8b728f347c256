"""Live streams: the newest frame in, its picture out."""

from __future__ import annotations

import gc
import logging
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import chain
from typing import NamedTuple

import grpc

from anygame_sdk.client.clip_limits import FrameLimits
from anygame_sdk.client.spool import TOKEN_BYTES, Spool
from anygame_sdk.client.wire import FrameReceiver, encode_picture
from anygame_sdk.clip.pixels import FrameError
from anygame_sdk.config import Config
from anygame_sdk.errors import ServerError
from anygame_sdk.frame import Frame
from anygame_sdk.proto.render_pb2 import LiveChange, LiveReady, LiveRequest, LiveResponse, Style
from anygame_server import logs
from anygame_server.backend import FrameRenderer, has_hud
from anygame_server.service import registry
from anygame_server.service.blobs import Blobs
from anygame_server.service.limits import BusyError
from anygame_server.service.models import Models
from anygame_server.service.styles import config_of, options_of

#: At Python's own threshold, a crowd's entities bring on a full collection, and a stutter, every few seconds.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000

_streams: dict[str, _Stream] = {}


def stream(requests: Iterator[LiveRequest], blobs: Blobs, models: Models) -> Iterator[LiveResponse]:
    first = next(requests, LiveRequest())
    if not first.HasField("open"):
        raise ServerError("A Live stream must begin with `open`.")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    live = _Stream(first.open.style, blobs, models)
    _streams[live.name] = live
    logs.event("live_opened", backend=live.backend, streams=count())
    try:
        ready, frame_spool, picture_spool = live.ready(), None, None
        with ExitStack() as names, suppress(grpc.RpcError):
            if len(token := first.open.spool_token) == TOKEN_BYTES:
                with suppress(OSError):  # without a temporary folder, everything goes in messages
                    offers = [names.enter_context(Spool.offered(token)) for _ in range(2)]
                    (frame_spool, ready.frame_spool), (picture_spool, ready.picture_spool) = offers
            yield LiveResponse(ready=ready, notes=live.renderer.take_notes())
            reply = next(requests, LiveRequest())
            if not reply.spools_opened:
                frame_spool = picture_spool = None
            requests = chain([reply], requests)
        for arrival in _Newest(live.receive(requests, FrameReceiver(frame_spool, drawing=ready.drawing))):
            yield live.answer(arrival, picture_spool, raw=first.open.raw_pictures)
    finally:
        del _streams[live.name]
        live.end()


def count() -> int:
    return len(_streams)


def change(request: LiveChange) -> LiveReady:
    live = _streams.get(request.stream)
    if live is None:
        raise BusyError("That live stream has ended. Open another.")
    gc.collect()  # what is left of earlier renderers
    live.change(request.style)
    return live.ready()


class _Arrival(NamedTuple):
    sequence: int
    frame: Frame
    at: float


class _Stream:
    def __init__(self, style: Style, blobs: Blobs, models: Models) -> None:
        self.name = secrets.token_hex(16)
        self.backend, self._blobs, self._models = registry.backend_name(style.backend), blobs, models
        self._newest: Frame | None = None
        self._changing = threading.Lock()
        self.renderer = self._open(style)
        self._passes = self.renderer.passes

    def ready(self) -> LiveReady:
        looks, drawing = registry.bundled_looks(self.backend), registry.find(self.backend).drawing
        return LiveReady(passes=sorted(self._passes), looks=looks, stream=self.name, drawing=drawing)

    def change(self, style: Style) -> None:
        """The new renderer takes over once its slow first frame is behind it, and has not failed."""
        with self._changing:
            renderer = self._open(style)
            if (frame := self._newest) is not None:
                registry.checked(renderer.render(frame), frame.size)
            self.renderer, self._passes = renderer, renderer.passes

    def end(self) -> None:
        """Frees the renderer now. Cycles hold it, and the collector might not come for hours."""
        del self.renderer
        self._newest = None
        gc.collect()

    def receive(self, requests: Iterator[LiveRequest], receiver: FrameReceiver) -> Iterator[_Arrival]:
        limits = FrameLimits()
        for request in requests:
            if request.HasField("frame"):
                limits.check(request.frame.frame)
                try:
                    frame = self._newest = receiver.decode(request.frame, self._passes)
                except FrameError as error:
                    raise ServerError(f"Frame {request.frame.frame.index} is malformed: {error}.") from None
                yield _Arrival(request.frame.sequence, frame, time.perf_counter())

    def answer(self, arrival: _Arrival, spool: Spool | None, *, raw: bool) -> LiveResponse:
        renderer, started = self.renderer, time.perf_counter()
        picture = registry.checked(renderer.render(arrival.frame), arrival.frame.size)
        response = LiveResponse(notes=renderer.take_notes())
        encode_picture(picture, response.picture, spool, raw=raw)
        response.picture.sequence = arrival.sequence
        response.picture.has_hud = has_hud(renderer, arrival.frame)
        waited = response.picture.waited_seconds = started - arrival.at
        took = response.picture.render_seconds = time.perf_counter() - started
        logs.event("frame", logging.NOTSET, backend=self.backend, render_seconds=took, waited_seconds=waited)
        return response

    def _open(self, style: Style) -> FrameRenderer:
        style.backend = self.backend
        options = options_of(style, config_of(style) or Config(), self._blobs, self._models)
        return registry.open_live(self.backend, options)


class _Newest:
    """Reads frames as fast as they arrive, and yields only the latest each time it is asked."""

    def __init__(self, arrivals: Iterator[_Arrival]) -> None:
        self._changed = threading.Condition()
        self._arrival: _Arrival | None = None
        self._ended = False
        self._failure: Exception | None = None
        threading.Thread(target=self._read, args=(arrivals,), name="anygame-live", daemon=True).start()

    def __iter__(self) -> Iterator[_Arrival]:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._arrival is not None or self._ended)
                arrival, self._arrival = self._arrival, None
            if arrival is None:
                break
            yield arrival
        if self._failure is not None:
            raise self._failure

    def _read(self, arrivals: Iterator[_Arrival]) -> None:
        try:
            with suppress(grpc.RpcError):  # the client has gone
                for arrival in arrivals:
                    with self._changed:
                        self._arrival = arrival
                        self._changed.notify()
        except Exception as error:
            self._failure = error
        finally:
            with self._changed:
                self._ended = True
                self._changed.notify()
