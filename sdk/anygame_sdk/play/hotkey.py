"""The preview's keys, which the game never sees, and the moments when a game sits waiting."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping
from typing import Any

import pygame

from anygame_sdk.patches import Patches

_SLICE_MS = 20  # a wait is cut into slices this long, with a chance to repaint after each
_LONG_WAIT_MS = 100


class Hotkeys:
    """Calls a key's action for each press, and `on_idle` whenever the game looks for events or waits."""

    def __init__(self, actions: Mapping[str, Callable[[], None]], on_idle: Callable[[], None]) -> None:
        self._actions = {getattr(pygame, f"K_{name}"): action for name, action in actions.items()}
        self._scancodes = [getattr(pygame, f"KSCAN_{name}") for name in actions]
        self._on_idle = on_idle
        self._down = dict.fromkeys(self._actions, False)
        self._game_reads_events = False
        self._real_get, self._real_poll = pygame.event.get, pygame.event.poll
        self._real_wait, self._real_pump = pygame.event.wait, pygame.event.pump
        self._real_pressed = pygame.key.get_pressed

    def install(self, patches: Patches) -> None:
        for name in ("get", "poll", "wait", "pump"):
            patches.set(pygame.event, name, getattr(self, f"_{name}"))
        for name in ("get_pressed", "get_just_pressed", "get_just_released"):
            patches.set(pygame.key, name, self._hiding(getattr(pygame.key, name, None)))
        for name in ("wait", "delay"):
            patches.set(pygame.time, name, self._sliced(getattr(pygame.time, name)))

    def check(self) -> None:
        """Look at the keyboard itself, for a game that never takes key events from the queue."""
        if not self._game_reads_events and pygame.display.get_init():
            pressed = self._real_pressed()
            for key in self._actions:
                self._set(key, pressed[key])

    def _set(self, key: int, down: bool) -> None:
        if down and not self._down[key]:
            self._actions[key]()
        self._down[key] = down

    def _swallow(self, event: pygame.event.Event) -> bool:
        if event.type not in (pygame.KEYDOWN, pygame.KEYUP) or getattr(event, "key", 0) not in [
            *self._actions
        ]:
            return False
        self._set(event.key, event.type == pygame.KEYDOWN)
        if pygame.event.get_blocked(pygame.KEYUP):
            self._down[event.key] = False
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

    def _hiding(self, real: Any) -> Callable[[], Any]:
        def keys() -> Any:
            pressed = real()
            if not any(pressed[key] for key in self._actions):
                return pressed
            by_scancode = list(tuple.__iter__(pressed))
            for scancode in self._scancodes:
                by_scancode[scancode] = False
            return type(pressed)(by_scancode)

        return keys
