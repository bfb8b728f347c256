"""Prometheus metrics, counted from the server's events. No label holds a client's own text."""

from __future__ import annotations

import hmac
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from typing import Any

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    MetricsHandler,
    ProcessCollector,
)

from anygame_sdk.client import secret_files
from anygame_sdk.client.invites import code
from anygame_sdk.errors import ServerError
from anygame_sdk.private import write_private
from anygame_server import logs
from anygame_server.service import live
from anygame_server.service.identity import own_keys

#: Gives `Jobs.figures`.
Figures = Callable[[], Mapping[str, int]]

_STATES = ("queued", "running", "done", "failed", "cancelled")
_SECONDS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 20)
_SCRAPE_SECONDS = 10
_REFUSED = "Send `Authorization: Bearer TOKEN`, with the token in the file that `agr serve` names"


def token_file() -> Path:
    return secret_files.folder() / "metrics.token"


@contextmanager
def exported(port: int, jobs: Figures) -> Iterator[None]:
    """Answer scrapes that have the token in `token_file`, for the block, on loopback only."""
    metrics, expected = _Metrics(jobs), f"Bearer {_token()}".encode()

    class Handler(MetricsHandler):
        registry, timeout = metrics.registry, _SCRAPE_SECONDS

        def do_GET(self) -> None:
            if hmac.compare_digest(self.headers.get("Authorization", "").encode(errors="replace"), expected):
                super().do_GET()
            else:
                self.send_error(401, explain=_REFUSED)

    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    except OSError as error:
        raise ServerError(
            f"Cannot serve metrics on port {port}: {error.strerror}. Choose another with --metrics-port."
        ) from None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server, logs.listening(metrics.count):
        try:
            yield
        finally:
            server.shutdown()


def _token() -> str:
    """It opens nothing else, since a scraper sends it in the clear to whatever holds the port."""
    token = code(hmac.digest(own_keys().access.token.encode(), b"metrics", "sha256"))
    with secret_files.writing(token_file()):
        write_private(token_file(), token)
    return token


class _Metrics:
    def __init__(self, jobs: Figures) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        ours: dict[str, Any] = {"namespace": "anygame", "registry": self.registry}
        timed: dict[str, Any] = {"labelnames": ["backend"], "buckets": _SECONDS, **ours}
        self._calls = Counter("calls", "Calls that have ended.", ["method", "status"], **ours)
        self._rendering = Histogram("live_render_seconds", "Rendering a live frame.", **timed)
        self._waiting = Histogram("live_wait_seconds", "A live frame's wait for its turn.", **timed)
        Gauge("live_streams", "Live streams that are open.", **ours).set_function(live.count)
        states = Gauge("jobs", "Jobs that the server knows.", ["state"], **ours)
        gauges = {state: states.labels(state) for state in _STATES}
        gauges["store_bytes"] = Gauge("store_bytes", "Uploads and results on disk.", **ours)
        gauges["workers"] = Gauge("workers", "Worker processes that have run a job.", **ours)
        for figure, gauge in gauges.items():
            gauge.set_function(partial(lambda figure: jobs()[figure], figure))

    def count(self, event: str, fields: Mapping[str, Any]) -> None:
        if event == "call":
            self._calls.labels(fields["method"], fields["status"]).inc()
        elif event == "frame":
            self._rendering.labels(fields["backend"]).observe(fields["render_seconds"])
            self._waiting.labels(fields["backend"]).observe(fields["waited_seconds"])
