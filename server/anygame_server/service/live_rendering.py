"""The part of a live stream that runs beside its renderer, which may be in a worker process.

It opens the spools itself, so that on one machine no pixel passes through the server.
"""

from __future__ import annotations

import gc
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress

from anygame_sdk.client.spool import TOKEN_BYTES, Spool
from anygame_sdk.client.wire import FrameReceiver, encode_picture
from anygame_sdk.clip.pixels import FrameError
from anygame_sdk.errors import ServerError
from anygame_sdk.frame import Frame
from anygame_sdk.proto.render_pb2 import LiveFrame, LiveReady, LiveResponse
from anygame_server.backend import Backend, FrameRenderer, Options, has_hud
from anygame_server.service import registry

#: At Python's own threshold, a crowd's entities bring on a full collection, and a stutter, every few seconds.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000

_streams: dict[str, _Rendering] = {}


def begin(name: str, backend: str, declared: Backend, options: Options, token: bytes) -> LiveResponse:
    """Open the stream `name`. With a client's `token`, it offers spools."""
    registry.BACKENDS[backend] = declared  # a worker knows those that its server was given
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    rendering = _streams[name] = _Rendering(name, backend, options)
    ready = rendering.ready()
    if len(token) == TOKEN_BYTES:
        with suppress(OSError):  # without a temporary folder, everything goes in messages
            offers = [rendering.spool_names.enter_context(Spool.offered(token)) for _ in range(2)]
            (frames, ready.frame_spool), (pictures, ready.picture_spool) = offers
            rendering.spools = frames, pictures
    return LiveResponse(ready=ready, notes=rendering.renderer.take_notes())


def settle_spools(name: str, opened: bool) -> None:
    """Once the client has said whether it could open them."""
    rendering = _streams[name]
    rendering.spool_names.close()
    if not opened:
        rendering.spools = None, None
    rendering.receiver = FrameReceiver(rendering.spools[0], drawing=registry.find(rendering.backend).drawing)


def answer(name: str, messages: Sequence[LiveFrame], raw: bool) -> LiveResponse:
    """The picture of the last of `messages`. The rest are only read, since later frames refer to them."""
    rendering = _streams[name]
    renderer = rendering.renderer
    for message in messages:
        try:
            frame = rendering.newest = rendering.receiver.decode(message, renderer.passes)
        except FrameError as error:
            raise ServerError(f"Frame {message.frame.index} is malformed: {error}.") from None
    picture = registry.checked(renderer.render(frame), frame.size)
    response = LiveResponse(notes=renderer.take_notes())
    encode_picture(picture, response.picture, rendering.spools[1], raw=raw)
    response.picture.sequence = message.sequence
    response.picture.has_hud = has_hud(renderer, frame)
    return response


def begin_change(name: str, options: Options) -> None:
    """Load another renderer on a thread, while frames go on."""
    rendering = _streams[name]
    change = rendering.change = Future()
    change.set_running_or_notify_cancel()
    threading.Thread(
        target=rendering.load, args=(options, change), name="anygame-change", daemon=True
    ).start()


def end_change(name: str) -> LiveReady | None:
    """None until the new renderer has painted its slow first frame. Then it takes over, unless it failed."""
    rendering = _streams[name]
    if not rendering.change.done():
        return None
    change, rendering.change = rendering.change, Future()
    rendering.renderer = change.result()
    return rendering.ready()


def end(name: str) -> bool:
    """Frees the renderer now: cycles hold it, and the collector might not come for hours.

    Returns whether a change is still loading.
    """
    is_loading = False
    if rendering := _streams.pop(name, None):
        rendering.spool_names.close()
        is_loading = rendering.change.running()
        del rendering.renderer, rendering
    gc.collect()
    return is_loading


class _Rendering:
    receiver: FrameReceiver

    def __init__(self, name: str, backend: str, options: Options) -> None:
        self.name, self.backend = name, backend
        self.renderer = registry.open_live(backend, options)
        self.spools: tuple[Spool | None, Spool | None] = None, None  # for frames, and for pictures
        self.spool_names = ExitStack()
        self.newest: Frame | None = None
        self.change: Future[FrameRenderer] = Future()

    def ready(self) -> LiveReady:
        looks, drawing = registry.bundled_looks(self.backend), registry.find(self.backend).drawing
        return LiveReady(passes=sorted(self.renderer.passes), looks=looks, stream=self.name, drawing=drawing)

    def load(self, options: Options, change: Future[FrameRenderer]) -> None:
        gc.collect()  # what is left of earlier renderers
        try:
            renderer = registry.open_live(self.backend, options)
            if (frame := self.newest) is not None:
                registry.checked(renderer.render(frame), frame.size)
        except (Exception, SystemExit) as error:
            change.set_exception(error)
        else:
            change.set_result(renderer)
