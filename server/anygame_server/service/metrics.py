"""Prometheus metrics, counted from the server's events. No label holds a client's own text."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    start_http_server,
)

from anygame_sdk.errors import ServerError
from anygame_server.service import live, logs

#: Gives `Jobs.figures`.
Figures = Callable[[], Mapping[str, int]]

_STATES = ("queued", "running", "done", "failed", "cancelled")
_SECONDS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 20)


@contextmanager
def exported(port: int, jobs: Figures) -> Iterator[None]:
    """Answer scrapes for the block, on loopback only."""
    metrics = _Metrics(jobs)
    try:
        server, _ = start_http_server(port, "127.0.0.1", metrics.registry)
    except OSError as error:
        raise ServerError(
            f"Cannot serve metrics on port {port}: {error.strerror}. Choose another with --metrics-port."
        ) from None
    with server, logs.listening(metrics.count):
        try:
            yield
        finally:
            server.shutdown()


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
