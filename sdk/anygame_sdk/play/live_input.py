"""Live play as actions, and the input file that saves them."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

import pygame
from pygame.event import Event

from anygame_sdk.play.devices import Devices
from anygame_sdk.play.input_file import BUTTONS, VERSION, Action
from anygame_sdk.play.keys import key_name, typed_text
from anygame_sdk.play.trouble import Trouble

_LATE_FRAMES_A_LINE = 30
_BUTTON_NAMES = {number: name for name, number in BUTTONS.items()}


def as_actions(events: list[Event], devices: Devices) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """The verb and values for each real event. Each must be applied to `devices` before the next is taken."""
    typed = None  # the text of the last key, which `devices` has already sent as TEXTINPUT
    dx = dy = 0
    for event, following in zip(events, [*events[1:], None], strict=False):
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


class InputSaver:
    """Writes an input file as play goes on. Nothing is written until there is a frame to replay."""

    def __init__(self, path: Path, seed: int, epoch: int, trouble: Trouble) -> None:
        self.path = path
        self._trouble = trouble
        self._lines = [f"version {VERSION}", f"seed {seed}", f"epoch {epoch}", "exact"]
        self._late: dict[int, int] = {}
        self._file: TextIO | None = None
        self._failed = False

    def add(self, action: Action) -> None:
        when = f"{action.frame}+{action.poll}" if action.poll else str(action.frame)
        self._lines.append(" ".join([when, action.verb, *_words(action)]))

    def add_late(self, frame: int, milliseconds: int) -> None:
        self._late[frame] = milliseconds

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
        try:
            self._file = self._file or self.path.open("w", encoding="utf-8")
            self._file.write("\n".join(lines) + "\n")
            (self._file.close if close else self._file.flush)()
        except OSError as error:
            self._failed = True
            self._trouble.report(f"Cannot save the input to {self.path}: {error.strerror}.")


def _words(action: Action) -> list[str]:
    match action.verb, action.values:
        case (("down" | "up"), (code, *text)):
            return [key_name(code), *map(json.dumps, text)]
        case (("press" | "release"), (button,)):
            return [_BUTTON_NAMES.get(button, str(button))]
        case "event", (kind, attributes):
            name = pygame.event.event_name(kind).upper()
            known = getattr(pygame.constants, name, None) == kind
            return [name if known else str(kind), json.dumps(attributes, default=lambda _: None)]
        case _:
            return [json.dumps(value) for value in action.values]
