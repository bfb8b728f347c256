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
_WITH_CTRL = {"F8": "8", "F9": "9"}  # a laptop's function keys may need fn


class Hotkeys:
    """Calls a key's action for each press, and `on_idle` whenever the game looks for events or waits."""

    def __init__(self, actions: Mapping[str, Callable[[], None]], on_idle: Callable[[], None]) -> None:
        digits = {_WITH_CTRL[name]: action for name, action in actions.items()}
        names = {name: getattr(pygame, f"K_{name}") for name in (*actions, *digits)}
        self._actions = {names[name]: action for name, action in {**actions, **digits}.items()}
        self._scancodes = {key: getattr(pygame, f"KSCAN_{name}") for name, key in names.items()}
        self._digits = {names[name] for name in digits}
        self._on_idle = on_idle
        self._down: dict[int, bool] = {}  # whether each key that is down is ours
        self._game_reads_events = False
        self._real_get, self._real_poll = pygame.event.get, pygame.event.poll
        self._real_wait, self._real_pump = pygame.event.wait, pygame.event.pump
        self._real_pressed, self._real_mods = pygame.key.get_pressed, pygame.key.get_mods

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
                self._set(key, pressed[key], self._real_mods())

    def _is_ours(self, key: int, modifiers: int) -> bool:
        """A digit is, from a press with Ctrl until its release. Ctrl with Alt is AltGr, which types."""
        with_ctrl = bool(modifiers & pygame.KMOD_CTRL) and not modifiers & pygame.KMOD_ALT
        return self._down.get(key, with_ctrl or key not in self._digits)

    def _set(self, key: int, down: bool, modifiers: int) -> None:
        if not down:
            self._down.pop(key, None)
        elif key not in self._down:
            self._down[key] = self._is_ours(key, modifiers)
            if self._down[key]:
                self._actions[key]()

    def _swallow(self, event: pygame.event.Event) -> bool:
        if event.type == pygame.TEXTINPUT:  # X11 types the digit despite Ctrl
            return any(self._down.get(key) and getattr(event, "text", "") == chr(key) for key in self._digits)
        if event.type not in (pygame.KEYDOWN, pygame.KEYUP) or getattr(event, "key", 0) not in [
            *self._actions
        ]:
            return False
        modifiers = getattr(event, "mod", 0)
        is_ours = self._is_ours(event.key, modifiers)
        self._set(event.key, event.type == pygame.KEYDOWN, modifiers)
        if pygame.event.get_blocked(pygame.KEYUP):
            self._down.pop(event.key, None)
        return is_ours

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
            ours = [key for key in self._actions if pressed[key] and self._is_ours(key, self._real_mods())]
            if not ours:
                return pressed
            by_scancode = list(tuple.__iter__(pressed))
            for key in ours:
                by_scancode[self._scancodes[key]] = False
            return type(pressed)(by_scancode)

        return keys
