"""The preview's F8 key, which the game never sees, and the moments when a game sits waiting."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Any

import pygame

from anygame_sdk.play.patches import Patches

_SLICE_MS = 20  # a wait is cut into slices this long, with a chance to repaint after each
_LONG_WAIT_MS = 100


class Hotkey:
    """Calls `on_press` for each F8, and `on_idle` whenever the game looks for events or waits."""

    def __init__(self, on_press: Callable[[], None], on_idle: Callable[[], None]) -> None:
        self._on_press, self._on_idle = on_press, on_idle
        self._down = False
        self._game_reads_events = False
        self._real_get, self._real_poll = pygame.event.get, pygame.event.poll
        self._real_wait, self._real_pump = pygame.event.wait, pygame.event.pump
        self._real_pressed = pygame.key.get_pressed

    def install(self, patches: Patches) -> None:
        for name in ("get", "poll", "wait", "pump"):
            patches.set(pygame.event, name, getattr(self, f"_{name}"))
        for name in ("get_pressed", "get_just_pressed", "get_just_released"):
            patches.set(pygame.key, name, _without_f8(getattr(pygame.key, name, None)))
        for name in ("wait", "delay"):
            patches.set(pygame.time, name, self._sliced(getattr(pygame.time, name)))

    def check(self) -> None:
        """Look at the keyboard itself, for a game that never takes key events from the queue."""
        if not self._game_reads_events and pygame.display.get_init():
            self._set(self._real_pressed()[pygame.K_F8])

    def _set(self, down: bool) -> None:
        if down and not self._down:
            self._on_press()
        self._down = down

    def _swallow(self, event: pygame.event.Event) -> bool:
        if event.type not in (pygame.KEYDOWN, pygame.KEYUP) or getattr(event, "key", None) != pygame.K_F8:
            return False
        self._set(event.type == pygame.KEYDOWN)
        if pygame.event.get_blocked(pygame.KEYUP):
            self._down = False
        return True

    def _get(self, *args: Any, **kwargs: Any) -> list[pygame.event.Event]:
        self._game_reads_events |= not args and "eventtype" not in kwargs
        events = [event for event in self._real_get(*args, **kwargs) if not self._swallow(event)]
        self._on_idle()
        return events

    def _poll(self) -> pygame.event.Event:
        self._game_reads_events = True
        while self._swallow(event := self._real_poll()):
            pass
        self._on_idle()
        return event

    def _pump(self) -> None:
        self._real_pump()
        self._on_idle()

    def _wait(self, timeout: int = 0) -> pygame.event.Event:
        self._game_reads_events = True
        end = time.perf_counter() + timeout / 1000 if timeout else math.inf
        while (left := (end - time.perf_counter()) * 1000) > 0:
            event = self._real_wait(math.ceil(min(left, _SLICE_MS)))
            if event.type != pygame.NOEVENT and not self._swallow(event):
                return event
            self._on_idle()
        return pygame.event.Event(pygame.NOEVENT)

    def _sliced(self, real: Callable[[int], int]) -> Callable[[int], int]:
        def wait(milliseconds: int) -> int:
            if not isinstance(milliseconds, int) or milliseconds < _LONG_WAIT_MS:
                return real(milliseconds)
            start = time.perf_counter()
            while (waited := int((time.perf_counter() - start) * 1000)) < milliseconds:
                real(min(milliseconds - waited, _SLICE_MS))
                self._on_idle()
            return waited

        return wait


def _without_f8(real: Any) -> Callable[[], Any]:
    def keys() -> Any:
        pressed = real()
        if not pressed[pygame.K_F8]:
            return pressed
        by_scancode = list(tuple.__iter__(pressed))
        by_scancode[pygame.KSCAN_F8] = False
        return type(pressed)(by_scancode)

    return keys
