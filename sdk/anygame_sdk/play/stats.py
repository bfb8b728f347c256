"""How well a preview kept up."""

from __future__ import annotations

import time
from collections import Counter


class Stats:
    """Counts game frames and styled pictures by the real clock, in flat memory."""

    def __init__(self) -> None:
        self.frames = 0
        self.styled = 0  # distinct game frames shown styled
        self.same_frame = 0  # of those, at their own flip
        self._first = self._last = 0.0
        self._latencies: Counter[float] = Counter()  # milliseconds, to one decimal place

    def count_frame(self) -> None:
        self._last = time.perf_counter()
        if self.frames == 0:
            self._first = self._last
        self.frames += 1

    def count_styled(self, submitted_at: float, same_frame: bool = False) -> None:
        self.same_frame += same_frame
        self.styled += 1
        self._latencies[round((time.perf_counter() - submitted_at) * 1000, 1)] += 1

    def summary(self) -> dict[str, float | None]:
        """What `--stats` writes. Latency runs from a frame's flip until its styled picture is first shown."""
        seconds = self._last - self._first
        game_fps = (self.frames - 1) / seconds if seconds else 0.0
        return {
            "game_fps": round(game_fps, 2),
            "styled_fps": round(game_fps * self.styled / max(self.frames, 1), 2),
            "dropped": max(self.frames - self.styled, 0),
            "latency_p95_ms": self._latency(0.95),
            "frames": self.frames,
            "styled_frames": self.styled,
            "same_frame": self.same_frame,
        }

    def _latency(self, share: float) -> float | None:
        seen = 0
        for milliseconds, count in sorted(self._latencies.items()):
            seen += count
            if seen >= share * self.styled:
                return milliseconds
        return None
