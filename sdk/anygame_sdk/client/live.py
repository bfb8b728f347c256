"""A Live stream that can never stall the game: all that may wait happens on other threads."""

from __future__ import annotations

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

from anygame_sdk.client.address import Address
from anygame_sdk.client.embedded import EmbeddedServer
from anygame_sdk.client.style import make_style, name_or_file
from anygame_sdk.client.window import Styled, Window
from anygame_sdk.clip.codec import encode_frame
from anygame_sdk.clip.pixels import PICTURE, decode_pixels
from anygame_sdk.config import Config
from anygame_sdk.errors import AnygameError, ServerError
from anygame_sdk.frame import Frame
from anygame_sdk.proto.render_pb2 import LiveOpen, LiveRequest, LiveResponse

_RETRY_SECONDS = 0.5
_SILENT_SECONDS = 5.0
_MAX_FRUITLESS_STARTS = 3  # of the embedded server, in a row, without a picture
_MAX_NOTES = 1000


class LiveClient:
    """Sends frames to a server and keeps the newest picture. Without `server`, it starts an embedded one."""

    def __init__(
        self,
        *,
        server: str | None = None,
        look: str | Path | None = None,
        backend: str = "look",
        config: Config,
    ) -> None:
        self.error: str | None = None  # a lasting refusal, after which no more pictures come
        self.trouble: str | None = None  # a passing fault, also noted, until the server answers again
        self._remote = None if server is None else Address.parse(server)
        self._look, self._backend, self._config = name_or_file(look), backend, config
        self._window = Window()
        self._notes: deque[str] = deque(maxlen=_MAX_NOTES)
        self._skipped_a_frame = False
        self._settled = threading.Event()  # ready, refused or closed
        self._closed = threading.Event()
        self._lock = threading.Lock()  # so that nothing starts after close
        self._cancel: Callable[[], object] = lambda: None
        self._embedded: EmbeddedServer | None = None
        self._fruitless_starts = 0
        self._thread = threading.Thread(target=self._run, name="anygame-live", daemon=True)
        self._thread.start()

    def submit(self, frame: Frame) -> None:
        """Offer a frame. It replaces one that is still waiting."""
        self._window.put(frame)

    def latest(self) -> Styled | None:
        """The newest picture, or None before the first and while there is no connection."""
        return self._window.latest

    @property
    def dropped(self) -> int:
        """How many submitted frames will never get a picture."""
        return self._window.dropped

    def take_notes(self) -> list[str]:
        """Lines for the user since the last call: the casting, and trouble with the connection."""
        if self._window.unanswered_seconds() > _SILENT_SECONDS:
            self._note_trouble("The server has stopped answering. Styled play resumes when it does.")
        return [self._notes.popleft() for _ in range(len(self._notes))]

    def wait_ready(self, timeout: float) -> None:
        """Wait up to `timeout` seconds for the server to accept the stream."""
        if not self._settled.wait(timeout):
            raise ServerError(self.trouble or f"The server was not ready after {timeout:g} seconds.")
        if self.error or self._closed.is_set():
            raise ServerError(self.error or "The connection is closed.")

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            self._cancel()
        self._stop_embedded()
        self._settled.set()
        self._thread.join(timeout=0.5)

    def __enter__(self) -> LiveClient:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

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
        embedded = None if self._remote else self._start_embedded()
        from anygame_sdk.client.channel import PassingError  # gRPC loads while the server starts

        try:
            if address := embedded.address if embedded else self._remote:
                self._stream(address)
        except PassingError as error:
            if embedded and self._fruitless_starts >= _MAX_FRUITLESS_STARTS:
                raise ServerError(f"The embedded server keeps stopping: {embedded.last_words()}") from None
            self._note_trouble("The embedded server stopped. Starting another." if embedded else str(error))
        finally:
            self._window.end_stream()
            self._stop_embedded()

    def _stream(self, address: Address) -> None:
        from anygame_sdk.client.channel import open_stub

        wanted: queue.SimpleQueue[frozenset[str]] = queue.SimpleQueue()
        with open_stub(address) as stub:
            style = make_style(stub, self._look, self._backend, self._config)
            opening = LiveOpen(style=style, raw_pictures=address.is_loopback)
            with self._lock:
                if self._closed.is_set():
                    return
                responses = stub.Live(self._requests(opening, wanted, self._window.stream))
                self._cancel = responses.cancel
            try:
                for response in responses:
                    if response.HasField("ready"):
                        wanted.put(frozenset(response.ready.passes))
                    self._receive(response)
            finally:
                wanted.put(frozenset())  # frees the sender if the server never got ready

    def _requests(
        self, opening: LiveOpen, wanted: queue.SimpleQueue[frozenset[str]], stream: int
    ) -> Iterator[LiveRequest]:
        """Runs on gRPC's sending thread."""
        yield LiveRequest(open=opening)
        passes = wanted.get()
        while submitted := self._window.take(stream):
            request = LiveRequest()
            request.frame.sequence = submitted.sequence
            try:
                encode_frame(submitted.frame, request.frame.frame, passes)
            except Exception as error:
                self._window.give_up(submitted)
                if not self._skipped_a_frame:
                    self._notes.append(f"Frame {submitted.frame.index} cannot be styled: {error}.")
                self._skipped_a_frame = True
            else:
                yield request

    def _receive(self, response: LiveResponse) -> None:
        if self.trouble:
            self.trouble = None
            self._notes.append("The server is answering.")
        self._notes.extend(response.notes)
        if response.HasField("picture"):
            answer = response.picture
            self._window.settle(answer.sequence, decode_pixels(answer.pixels, PICTURE), answer.render_seconds)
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
                self._embedded = EmbeddedServer(beside_game=True)
            return self._embedded

    def _stop_embedded(self) -> None:
        with self._lock:
            if self._embedded:
                self._embedded.stop()
            self._embedded = None
