"""The keyboard and mouse as the game sees them: made only of actions, whether live or replayed."""

from __future__ import annotations

from typing import Any

import pygame
from pygame.event import Event

from anygame_sdk.patches import Patches
from anygame_sdk.play.input_file import STATES, Action
from anygame_sdk.play.keys import LOCKS, MODIFIERS, PressedKeys, scancode, typed_text

_POLLED_BUTTONS = (1, 2, 3, 6, 7)  # pygame numbers the side buttons after the wheel's 4 and 5


class Devices:
    """Turns actions into pygame's events, and answers the game's polling to match."""

    def __init__(self) -> None:
        self.position = (0, 0)
        self.locks: tuple[str, ...] = ()
        self.focus: tuple[str, ...] = STATES["focus"]
        self._moved = (0, 0)  # since the last mouse.get_rel
        self._keys: set[int] = set()
        self._pressed = PressedKeys()
        self._buttons: set[int] = set()
        self._just: dict[str, set[int]] = {verb: set() for verb in ("down", "up", "press", "release")}
        self._real_set_pos = pygame.mouse.set_pos

    @property
    def modifiers(self) -> int:
        return sum(MODIFIERS.get(code, 0) for code in self._keys) + sum(LOCKS[name] for name in self.locks)

    def install(self, patches: Patches) -> None:
        key, mouse, just = pygame.key, pygame.mouse, self._just
        patches.set(key, "get_pressed", lambda: self._pressed)
        patches.set(key, "get_just_pressed", lambda: PressedKeys(just["down"]))
        patches.set(key, "get_just_released", lambda: PressedKeys(just["up"]))
        patches.set(key, "get_mods", lambda: self.modifiers)
        patches.set(key, "get_focused", lambda: "keys" in self.focus)
        patches.set(mouse, "get_pos", lambda desktop=False: self.position)
        patches.set(mouse, "set_pos", self._set_pos)
        patches.set(mouse, "get_rel", self._get_rel)
        patches.set(
            mouse, "get_pressed", lambda num_buttons=3, desktop=False: _flags(self._buttons, num_buttons)
        )
        patches.set(mouse, "get_just_pressed", lambda: _flags(just["press"], 5))
        patches.set(mouse, "get_just_released", lambda: _flags(just["release"], 5))
        patches.set(mouse, "get_focused", lambda: "mouse" in self.focus)
        patches.set(
            pygame.display,
            "get_active",
            lambda: "visible" in self.focus and pygame.display.get_surface() is not None,
        )

    def end_frame(self) -> None:
        for codes in self._just.values():
            codes.clear()

    def apply(self, action: Action) -> list[Event]:
        """Change the polled state, and return the events that go with the change."""
        verb, values = action.verb, action.values
        if verb in self._just:
            self._just[verb].add(values[0])
        match verb:
            case "down" | "up":
                return self._key(verb == "down", *values)
            case "press" | "release":
                return [self._button(verb == "press", *values)]
            case "move":
                return [self._move(*values)]
            case "wheel":
                return self._wheel(*values)
            case "text":
                return [Event(pygame.TEXTINPUT, text=values[0], window=None)]
            case "resize":
                return _resize(*values)
            case "locks":
                self.locks = values
                return []
            case "focus":
                self.focus = values
                return []
            case "event":
                return [Event(values[0], dict(values[1]))]
            case _:
                return [Event(pygame.QUIT)]

    def _key(self, down: bool, code: int, text: str | None = None) -> list[Event]:
        (self._keys.add if down else self._keys.discard)(code)
        self._pressed = PressedKeys(self._keys)
        text = typed_text(code, self.modifiers) if text is None else text
        kind = pygame.KEYDOWN if down else pygame.KEYUP
        events = [
            Event(kind, key=code, mod=self.modifiers, unicode=text, scancode=scancode(code), window=None)
        ]
        if down and text and text.isprintable() and not self.modifiers & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
            events.append(Event(pygame.TEXTINPUT, text=text, window=None))
        return events

    def _button(self, down: bool, button: int) -> Event:
        (self._buttons.add if down else self._buttons.discard)(button)
        kind = pygame.MOUSEBUTTONDOWN if down else pygame.MOUSEBUTTONUP
        return Event(kind, pos=self.position, button=button, clicks=1, touch=False, window=None)

    def _move(self, x: int, y: int, *rel: int) -> Event:
        dx, dy = rel or (x - self.position[0], y - self.position[1])
        self.position, self._moved = (x, y), (self._moved[0] + dx, self._moved[1] + dy)
        buttons = tuple(map(int, _flags(self._buttons, 3)))
        return Event(pygame.MOUSEMOTION, pos=(x, y), rel=(dx, dy), buttons=buttons, touch=False, window=None)

    def _wheel(self, y: int, x: int = 0) -> list[Event]:
        turn = {"x": x, "y": y, "precise_x": float(x), "precise_y": float(y)}
        clicks = [self._button(down, 4 if y > 0 else 5) for down in (True, False)] if y else []
        return [*clicks, Event(pygame.MOUSEWHEEL, turn, flipped=False, touch=False, window=None)]

    def _get_rel(self) -> tuple[int, int]:
        moved, self._moved = self._moved, (0, 0)
        return moved

    def _set_pos(self, *position: Any) -> None:
        self._real_set_pos(*position)
        x, y = position if len(position) == 2 else position[0]
        self.position = (int(x), int(y))


def _flags(buttons: set[int], count: int) -> tuple[bool, ...]:
    return tuple(button in buttons for button in _POLLED_BUTTONS[:count])


def _resize(width: int, height: int) -> list[Event]:
    surface = pygame.display.get_surface()
    if surface is not None and surface.get_size() != (width, height):
        pygame.display.set_mode((width, height), surface.get_flags() & (pygame.RESIZABLE | pygame.NOFRAME))
    return []  # the saved play has the window's own events
