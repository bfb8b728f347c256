"""A Live stream that can never stall the game: all that may take long happens on other threads."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Collection
from pathlib import Path

from anygame_sdk.client.address import Address
from anygame_sdk.client.embedded import EmbeddedServer
from anygame_sdk.client.pacing import FramePacer
from anygame_sdk.client.stream import LiveStream
from anygame_sdk.client.style import ArtDirection, check_style, make_style
from anygame_sdk.clip.codec import encode_config
from anygame_sdk.config import Config
from anygame_sdk.errors import AnygameError, ServerError
from anygame_sdk.frame import STORED_PASSES, Frame
from anygame_sdk.looks.locating import name_or_file
from anygame_sdk.proto.render_pb2 import LiveChange, LiveResponse, Style
from anygame_sdk.styler import Styled

_RETRY_SECONDS = 0.5
_SILENT_SECONDS = 5.0
_MAX_FRUITLESS_STARTS = 3  # of the embedded server, in a row, without a picture
_MAX_NOTES = 1000
_LOAD_SECONDS = 120.0


class LiveClient:
    """A `Styler` that sends frames to a server. Without `server`, it starts an embedded one."""

    def __init__(
        self,
        *,
        server: str | None = None,
        look: str | Path | None = None,
        backend: str = "look",
        config: Config,
        direction: ArtDirection | None = None,
    ) -> None:
        self.error: str | None = None  # a lasting refusal, after which no pictures come until a `change`
        self.trouble: str | None = None  # a passing fault, also noted, until the server answers again
        self.looks: tuple[str, ...] = ()  # the server's bundled ones, its default first
        self._remote = None if server is None else Address.parse(server)
        self._look, self._backend, self._config = name_or_file(look), backend, config
        direction = direction or ArtDirection()
        self._direction, self._models = (direction, {}) if self._remote else direction.as_operator(backend)
        self._pacer = FramePacer()
        self._notes: deque[str] = deque(maxlen=_MAX_NOTES)
        self._settled = threading.Event()  # ready, refused or closed
        self._closed = threading.Event()
        self._lock = threading.Lock()  # so that nothing starts after close
        self._stream: LiveStream | None = None
        self._embedded: EmbeddedServer | None = None
        self._start()

    def submit(self, frame: Frame) -> None:
        self._pacer.put(frame)

    def latest(self) -> Styled | None:
        """The newest picture, or None before the first and while there is no connection."""
        return self._pacer.latest

    @property
    def passes(self) -> Collection[str]:
        """The stored passes that the server reads: all of them, until it has said."""
        stream = self._stream
        return stream.ready.passes if stream and stream.ready else STORED_PASSES

    @property
    def dropped(self) -> int:
        """How many submitted frames will never get a picture."""
        return self._pacer.dropped

    @property
    def patience(self) -> float:
        return self._pacer.patience

    def take_notes(self) -> list[str]:
        """Lines for the user since the last call: the casting, and trouble with the connection."""
        if self._pacer.unanswered_seconds() > _SILENT_SECONDS + self.patience:
            self._note_trouble(
                "The server has stopped answering. Styled play resumes when it does."
                if self.latest()
                else "The server has not sent its first picture yet. Styled play begins when it does."
            )
        return [self._notes.popleft() for _ in range(len(self._notes))]

    def wait_ready(self, timeout: float) -> None:
        """Wait up to `timeout` seconds for the server to accept the stream."""
        if not self._settled.wait(timeout):
            raise ServerError(self.trouble or f"The server was not ready after {timeout:g} seconds.")
        if self.error or self._closed.is_set():
            raise ServerError(self.error or "The connection is closed.")

    def change(self, *, look: str | Path | None = None, config: Config | None = None) -> bool:
        """It waits for the server, and returns False if that is out of reach for now."""
        from anygame_sdk.client.channel import PassingError, explained

        if self.error:
            return self._start_again(look or self._look, config or self._config)
        stream = self._stream
        if stream is None or stream.ready is None:
            return False
        try:
            with explained(stream.address):
                style = Style()  # the look's file may have been spoiled since the server took it
                new = look and make_style(stream.stub, look, self._backend, None, self._direction)
                style.CopyFrom(new or stream.style)
                style.config = encode_config(config or self._config)
                request = LiveChange(stream=stream.ready.stream, style=style)
                stream.ready = stream.stub.ChangeLive(request, timeout=_LOAD_SECONDS)
        except (PassingError, ValueError):  # gRPC raises ValueError on a channel that has just closed
            return False
        stream.style, self._look, self._config = style, look or self._look, config or self._config
        self._pacer.repeat()
        return stream is self._stream

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            if stream := self._stream:
                stream.cancel()
        self._stop_embedded()
        self._settled.set()
        self._thread.join(timeout=0.5)

    def __enter__(self) -> LiveClient:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self) -> None:
        self._fruitless_starts = 0
        self._settled.clear()
        self._thread = threading.Thread(target=self._run, name="anygame-live", daemon=True)
        self._thread.start()

    def _start_again(self, look: str | Path | None, config: Config) -> bool:
        """After a refusal there is no good style to keep, so the new one stands even if it is refused too."""
        self._thread.join()
        self._look, self._config = look, config
        self._start()
        self._settled.wait()
        if self.error:
            raise ServerError(self.error)
        return True

    def _run(self) -> None:
        try:
            while not self._closed.is_set():
                self._attempt()
                self._closed.wait(_RETRY_SECONDS)
        except Exception as error:
            if not self._closed.is_set():
                known = isinstance(error, AnygameError)
                self.error = str(error) if known else f"Live styling failed with {error!r}."
        finally:
            self._stop_embedded()
            self._settled.set()

    def _attempt(self) -> None:
        """One stream, from connecting to its end. Returns if another is worth trying."""
        check_style(self._look, self._direction)
        embedded = None if self._remote else self._start_embedded()
        from anygame_sdk.client.channel import PassingError  # gRPC loads while the server starts

        try:
            if address := embedded.address if embedded else self._remote:
                self._converse(address)
        except PassingError as error:
            if embedded and self._fruitless_starts >= _MAX_FRUITLESS_STARTS:
                raise ServerError(f"The embedded server keeps stopping: {embedded.last_words()}") from None
            self._note_trouble("The embedded server stopped. Starting another." if embedded else str(error))
        finally:
            self._stream = None
            self._pacer.end_stream()
            self._stop_embedded()

    def _converse(self, address: Address) -> None:
        from anygame_sdk.client.channel import open_stub

        with open_stub(address) as stub:
            style = make_style(stub, self._look, self._backend, self._config, self._direction)
            with self._lock:
                if self._closed.is_set():
                    return
                stream = self._stream = LiveStream(stub, address, style, self._pacer, self._notes.append)
            for response in stream:
                self._receive(response)

    def _receive(self, response: LiveResponse) -> None:
        if self.trouble:
            self.trouble = None
            self._notes.append("The server is answering.")
        self._notes.extend(response.notes)
        if response.HasField("ready"):
            self.error, self.looks = None, tuple(response.ready.looks)
        if response.HasField("picture"):
            self._fruitless_starts = 0
        self._settled.set()

    def _note_trouble(self, line: str) -> None:
        if line != self.trouble and not self._closed.is_set():
            self.trouble = line
            self._notes.append(line)

    def _start_embedded(self) -> EmbeddedServer | None:
        with self._lock:
            if not self._closed.is_set():
                self._fruitless_starts += 1
                self._embedded = EmbeddedServer(beside_game=True, models=self._models)
            return self._embedded

    def _stop_embedded(self) -> None:
        with self._lock:
            if self._embedded:
                self._embedded.stop()
            self._embedded = None
