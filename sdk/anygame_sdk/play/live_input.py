"""Live play as actions, and the input file that saves them."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, BinaryIO

import pygame
from pygame.event import Event

from anygame_sdk.errors import AnygameError
from anygame_sdk.messages import Faults
from anygame_sdk.outputs import growing_file
from anygame_sdk.play.devices import Devices
from anygame_sdk.play.input_file import BUTTONS, STATES, VERSION, Action
from anygame_sdk.play.keys import key_name, locks_in, typed_text

_LATE_FRAMES_A_LINE = 30
_BUTTON_NAMES = {number: name for name, number in BUTTONS.items()}


def as_actions(events: list[Event], devices: Devices) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """The verb and values for each real event. Each must be applied to `devices` before the next is taken."""
    typed = None  # the text of the last key, which `devices` has already sent as TEXTINPUT
    dx = dy = 0
    for event, following in zip(events, [*events[1:], None], strict=False):
        is_key = event.type in (pygame.KEYDOWN, pygame.KEYUP)
        if is_key and (locks := locks_in(getattr(event, "mod", devices.modifiers))) != devices.locks:
            yield "locks", locks
        match event.type:
            case pygame.KEYDOWN:
                typed = event.unicode
                usual = typed == typed_text(event.key, devices.modifiers)
                yield "down", (event.key,) if usual else (event.key, typed)
            case pygame.KEYUP:
                yield "up", (event.key,)
            case pygame.TEXTINPUT:
                if event.text != typed:
                    yield "text", (event.text,)
                typed = None
            case pygame.MOUSEMOTION:
                dx, dy = dx + event.rel[0], dy + event.rel[1]
                if following is None or following.type != pygame.MOUSEMOTION:
                    usual = (devices.position[0] + dx, devices.position[1] + dy) == event.pos
                    yield "move", event.pos if usual else (*event.pos, dx, dy)
                    dx = dy = 0
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP:
                if event.pos != devices.position:
                    yield "move", event.pos
                if event.button not in (pygame.BUTTON_WHEELUP, pygame.BUTTON_WHEELDOWN):
                    yield "press" if event.type == pygame.MOUSEBUTTONDOWN else "release", (event.button,)
            case pygame.MOUSEWHEEL:
                yield "wheel", (event.y, event.x) if event.x else (event.y,)
            case pygame.QUIT:
                yield "quit", ()
            case _:
                yield "event", (event.type, event.dict)


class RealState:
    """What the real devices say when asked, but send no plain event for. Make it before `Devices.install`."""

    def __init__(self) -> None:
        self._modifiers = pygame.key.get_mods
        self._focus = (pygame.key.get_focused, pygame.mouse.get_focused, pygame.display.get_active)

    def changes(self, devices: Devices) -> Iterator[tuple[str, tuple[Any, ...]]]:
        if (locks := locks_in(self._modifiers())) != devices.locks:
            yield "locks", locks
        focus = tuple(name for name, has in zip(STATES["focus"], self._focus, strict=True) if has())
        if focus != devices.focus:
            yield "focus", focus


class InputSaver:
    """Writes an input file as play goes on, from its first frame. It holds every key, so it is private."""

    def __init__(self, path: Path, seed: int, epoch: float, faults: Faults) -> None:
        self.path = path
        self._faults = faults
        self._lines = [f"version {VERSION}", f"seed {seed}", f"epoch {epoch:.3f}", "exact"]
        self._late: dict[int, int] = {}
        self._file: BinaryIO | None = None
        self._open = ExitStack()
        self._failed = False

    def add(self, action: Action) -> None:
        when = f"{action.frame}+{action.poll}" if action.poll else str(action.frame)
        self._lines.append(" ".join([when, action.verb, *_words(action)]))

    def add_late(self, frame: int, milliseconds: int) -> None:
        self._late[frame] = milliseconds

    def add_slow(self, frame: int, poll: int, milliseconds: int) -> None:
        self._lines.append(f"{frame} slow {poll} {milliseconds}")

    def end_frame(self, frames: int) -> None:
        if self._late and frames - min(self._late) >= _LATE_FRAMES_A_LINE:
            self._gather_late()
        self._flush()

    def close(self, frames: int) -> None:
        if frames:
            self._gather_late()
            self._lines.append(f"{frames} end")
            self._flush(close=True)

    def _gather_late(self) -> None:
        if self._late:
            frames = range(min(self._late), max(self._late) + 1)
            self._lines.append(f"{frames[0]} late " + " ".join(str(self._late.get(n, 0)) for n in frames))
            self._late.clear()

    def _flush(self, close: bool = False) -> None:
        lines, self._lines = self._lines, []
        if self._failed or not lines:
            return
        text = ("\n".join(lines) + "\n").encode()
        try:
            if self._file is None:
                self._file = self._open.enter_context(growing_file(self.path, private=True, start=text))
            else:
                self._file.write(text)
            (self._open.close if close else self._file.flush)()
        except (OSError, AnygameError) as error:
            self._failed = True
            with suppress(OSError, AnygameError):
                self._open.close()
            self._faults.report(f"Cannot save the input to {self.path}: {error}")


def _words(action: Action) -> list[str]:
    match action.verb, action.values:
        case (("down" | "up"), (code, *text)):
            return [key_name(code), *map(json.dumps, text)]
        case (("press" | "release"), (button,)):
            return [_BUTTON_NAMES.get(button, str(button))]
        case (("locks" | "focus"), names):
            return list(names)
        case "event", (kind, attributes):
            name = pygame.event.event_name(kind).upper()
            known = getattr(pygame.constants, name, None) == kind
            return [name if known else str(kind), json.dumps(attributes, default=lambda _: None)]
        case _:
            return [json.dumps(value) for value in action.values]
