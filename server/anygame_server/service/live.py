"""Live streams: the newest frame in, its picture out."""

from __future__ import annotations

import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import chain
from typing import TypeVar

import grpc

from anygame_sdk.client.clip_limits import FrameLimits
from anygame_sdk.config import Config
from anygame_sdk.errors import ServerError
from anygame_sdk.proto.render_pb2 import LiveChange, LiveFrame, LiveReady, LiveRequest, LiveResponse, Style
from anygame_server import logs
from anygame_server.backend import Options
from anygame_server.runner.work import Unfinished
from anygame_server.service import live_rendering, registry
from anygame_server.service.blobs import Blobs
from anygame_server.service.limits import BusyError
from anygame_server.service.live_workers import LiveWorkers, Seat, hung
from anygame_server.service.models import Models
from anygame_server.service.styles import config_of, options_of

#: Past either of these, a client's frames are left unread until the renderer catches up.
_MAX_WAITING, _MAX_WAITING_BYTES = 256, 32 << 20
_CHANGE_POLL_SECONDS = 0.02

_Result = TypeVar("_Result")
_streams: dict[str, _Stream] = {}


def stream(
    requests: Iterator[LiveRequest],
    blobs: Blobs,
    models: Models,
    workers: LiveWorkers,
    is_wanted: Callable[[], bool],
) -> Iterator[LiveResponse]:
    first = next(requests, LiveRequest())
    if not first.HasField("open"):
        raise ServerError("A Live stream must begin with `open`.")
    backend = registry.backend_name(first.open.style.backend)

    def options_in(style: Style) -> Options:
        style.backend = backend
        return options_of(style, config_of(style) or Config(), blobs, models)

    options = options_in(first.open.style)
    if not registry.is_light(backend):  # a mistake is no reason to unload another model
        registry.check_options(backend, options)
    with workers.seat(backend, options.settings, is_wanted) as seat:
        live = _Stream(backend, seat, options_in)
        try:
            yield live.begin(options, first.open.spool_token)
            reply = LiveRequest()
            with suppress(grpc.RpcError):  # the client has gone
                reply = next(requests, reply)
            live.settle_spools(reply.spools_opened)
            with closing(_Arrivals(chain([reply], requests))) as arrivals:
                for messages, arrived in arrivals:
                    yield live.answer(messages, arrived, raw=first.open.raw_pictures)
        finally:
            live.end()


def count() -> int:
    return len(_streams)


def change(request: LiveChange) -> LiveReady:
    live = _streams.get(request.stream)
    if live is None:
        raise _ended()
    return live.change(request.style)


def _ended() -> BusyError:
    return BusyError("That live stream has ended. Open another.")


class _Stream:
    """The server's side of a stream. `live_rendering` has the renderer's, which it reaches through `seat`."""

    def __init__(self, backend: str, seat: Seat, options_in: Callable[[Style], Options]) -> None:
        self._name = secrets.token_hex(16)
        self._backend, self._seat, self._options_in = backend, seat, options_in
        self._changing, self._ending = threading.Lock(), threading.Lock()

    def begin(self, options: Options, token: bytes) -> LiveResponse:
        declared = registry.find(self._backend)
        work = partial(live_rendering.begin, self._name, self._backend, declared, options, token)
        response = self._seat.call(work, self._seat.patience.loading)
        _streams[self._name] = self
        logs.event("live_opened", backend=self._backend, streams=count())
        return response

    def settle_spools(self, opened: bool) -> None:
        self._call(partial(live_rendering.settle_spools, self._name, opened))

    def answer(self, messages: list[LiveFrame], arrived: float, *, raw: bool) -> LiveResponse:
        started = time.perf_counter()
        response = self._call(partial(live_rendering.answer, self._name, messages, raw))
        waited = response.picture.waited_seconds = started - arrived
        took = response.picture.render_seconds = time.perf_counter() - started
        logs.event("frame", logging.NOTSET, backend=self._backend, render_seconds=took, waited_seconds=waited)
        return response

    def change(self, style: Style) -> LiveReady:
        options, seconds = self._options_in(style), self._seat.patience.loading
        with self._changing, self._seat.alone():
            self._call_if_open(partial(live_rendering.begin_change, self._name, options))
            deadline = time.monotonic() + seconds
            while (ready := self._call_if_open(partial(live_rendering.end_change, self._name))) is None:
                if time.monotonic() > deadline:
                    self._seat.retire(failure := hung(self._backend, seconds))
                    raise failure
                time.sleep(_CHANGE_POLL_SECONDS)
            return ready

    def end(self) -> None:
        with self._ending:
            _streams.pop(self._name, None)
        with suppress(ServerError, Unfinished):  # its worker has gone already
            if self._call(partial(live_rendering.end, self._name)):
                self._seat.retire()

    def _call(self, work: Callable[[], _Result]) -> _Result:
        return self._seat.call(work, self._seat.patience.frame)

    def _call_if_open(self, work: Callable[[], _Result]) -> _Result:
        """For another thread than the stream's, whose worker may soon be another stream's."""
        with self._ending:
            if self._name not in _streams:
                raise _ended()
            return self._call(work)


class _Arrivals:
    """Reads frames as fast as they arrive. Yields those that are waiting, and when the last one came."""

    def __init__(self, requests: Iterator[LiveRequest]) -> None:
        self._changed = threading.Condition()
        self._waiting: list[LiveFrame] = []
        self._bytes, self._arrived, self._ended = 0, 0.0, False
        self._failure: Exception | None = None
        threading.Thread(target=self._read, args=(requests,), name="anygame-live", daemon=True).start()

    def __iter__(self) -> Iterator[tuple[list[LiveFrame], float]]:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._ended)
                messages, arrived, self._waiting, self._bytes = self._waiting, self._arrived, [], 0
                self._changed.notify_all()
            if not messages:
                break
            yield messages, arrived
        if self._failure is not None:
            raise self._failure

    def close(self) -> None:
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def _read(self, requests: Iterator[LiveRequest]) -> None:
        limits = FrameLimits()
        try:
            with suppress(grpc.RpcError):  # the client has gone
                for request in requests:
                    if request.HasField("frame"):
                        limits.check(request.frame.frame)
                        if not self._add(request.frame):
                            break
        except Exception as error:
            self._failure = error
        finally:
            self.close()

    def _add(self, message: LiveFrame) -> bool:
        """Returns once there is room for another, and whether one is wanted."""
        with self._changed:
            self._bytes += (
                message.ByteSize() if self._waiting else 0
            )  # measuring takes time, and most are alone
            self._waiting.append(message)
            self._arrived = time.perf_counter()
            self._changed.notify_all()
            self._changed.wait_for(
                lambda: (
                    self._ended or (len(self._waiting) < _MAX_WAITING and self._bytes < _MAX_WAITING_BYTES)
                )
            )
            return not self._ended
