"""Input files: a game's keys and mouse, frame by frame, as text. docs/formats.md describes the format."""

from __future__ import annotations

import difflib
import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from anygame_sdk.config import read_text
from anygame_sdk.errors import ConfigError
from anygame_sdk.sources.pygame import import_pygame

VERSION = 2
MAX_BYTES = 32 << 20  # about seven hours of constant mouse movement
MAX_ACTIONS = 2_000_000
MAX_LINE = 100_000  # characters
MAX_SEED = 2**32 - 1
DEFAULT_EPOCH = 1_700_000_000

BUTTONS = {"left": 1, "middle": 2, "right": 3}
STATES = {"locks": ("caps", "num", "scroll", "altgr"), "focus": ("keys", "mouse", "visible")}

_MAX_FRAME = 10**9
_MAX_DELAY = 10**11  # milliseconds; a laptop may sleep in mid-play
_MAX_PIXEL = 100_000
_MAX_DRAG_FRAMES = 10_000
_USAGE = {
    "key": "key space",
    "hold": "hold left 30",
    "down": "down left",
    "up": "up left",
    "type": 'type "Ada"',
    "move": "move 320 180",
    "click": "click 320 180 [right]",
    "drag": "drag 100 100 300 200 [FRAMES]",
    "press": "press left",
    "release": "release left",
    "wheel": "wheel -1",
    "quit": "quit",
    "end": "end",
    "late": "late 8",
    "slow": "slow 12 100",
    "locks": "locks [caps] [num] [scroll] [altgr]",
    "focus": "focus [keys] [mouse] [visible]",
    "text": 'text "a"',
    "resize": "resize 800 600",
    "event": "event WINDOWFOCUSLOST {}",
}
_WORD = re.compile(r'"(?:[^"\\]|\\.)*+"?|\{(?:.*\}|.*)|#.*|[^\s,()#]+')

KeyCode = Callable[[str], int]  # raises ValueError for a name that is no key


class Action(NamedTuple):
    """One thing that the player did, such as down, move or quit. `Devices.apply` knows them all."""

    frame: int
    poll: int  # how many times the game had already looked for events during that frame
    verb: str
    values: tuple[Any, ...] = ()


@dataclass
class InputFile:
    actions: list[Action] = field(default_factory=list)  # in the order that they happen
    seed: int | None = None
    version: int = VERSION
    epoch: float = DEFAULT_EPOCH  # what the game's time.time() starts from
    exact: bool = False  # saved from live play, so each action waits for its very poll
    late: dict[int, int] = field(default_factory=dict)  # frame -> milliseconds that live play fell behind
    slow: dict[tuple[int, int], int] = field(default_factory=dict)  # the same, by frame and poll of the clock
    end: int | None = None  # the number of frames to play


def load_input(path: Path, key_code: KeyCode | None = None) -> InputFile:
    return parse_input(read_text(path, MAX_BYTES), str(path), key_code)


def parse_input(text: str, source: str = "input", key_code: KeyCode | None = None) -> InputFile:
    """Keys are pygame's, unless `key_code` numbers them for another engine."""
    if key_code is None:
        from anygame_sdk.play import keys

        key_code = keys.key_code
    result = InputFile()
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        try:
            if len(line) > MAX_LINE:
                raise ValueError(f"it is over the limit of {MAX_LINE:,} characters. Is this the right file?")
            words = [word for word in _WORD.findall(line.strip()) if not word.startswith("#")]
            if words and words[0].lower().rstrip(":") in ("version", "seed", "epoch", "exact"):
                _read_setting(result, words[0].lower().rstrip(":"), [w for w in words[1:] if w != "="])
            elif words:
                _read_line(result, words, key_code)
        except ValueError as error:
            raise ConfigError(f"{source}, line {number} ({line.strip()!r:.80}): {error}") from None
    result.actions.sort(key=lambda action: (action.frame, action.poll))
    return result


def _read_setting(result: InputFile, name: str, words: list[str]) -> None:
    if len(words) != (name != "exact"):
        raise ValueError(
            "write exact on its own." if name == "exact" else f"write one number, as in: {name} 1"
        )
    if name == "exact":
        result.exact = True
    elif name == "seed":
        result.seed = _whole(words[0], "the seed", 0, MAX_SEED)
    elif name == "epoch":
        seconds, fraction = re.split(r"(?=\.\d{1,3}$)|$", words[0], maxsplit=1)
        result.epoch = _whole(seconds, "the epoch", 0, 2**33) + float(fraction or 0)
    elif words[0] in map(str, range(1, VERSION + 1)):
        result.version = int(words[0])
    else:
        raise ValueError(
            f"this anygame reads versions 1 to {VERSION}. Upgrade anygame, or write: version {VERSION}"
        )


def _read_line(result: InputFile, words: list[str], key_code: KeyCode) -> None:
    when = re.fullmatch(r"(\d{1,9})(?:\+(\d{1,12}))?:?", words[0])
    if when is None or len(words) < 2:
        raise ValueError("start with a whole frame number, then an action, as in: 30 key space")
    frame, poll, verb = int(when[1]), int(when[2] or 0), words[1].lower()
    if verb not in _USAGE:
        near = difflib.get_close_matches(verb[:40], _USAGE, n=1)
        advice = f"did you mean '{near[0]}'?" if near else f"use one of {', '.join(list(_USAGE)[:13])}."
        raise ValueError(f"{words[1]!r:.40} is not an action; {advice}")
    if verb == "late":
        for after, word in enumerate(words[2:]):
            result.late[frame + after] = _whole(word, "the delay", 0, _MAX_DELAY)
    elif verb == "slow" and len(words) == 4:
        poll = _whole(words[2], "the poll", 1, _MAX_DELAY)
        result.slow[frame, poll] = _whole(words[3], "the delay", 0, _MAX_DELAY)
    elif verb == "end" and len(words) == 2:
        result.end = _whole(when[1], "the last frame", 1, _MAX_FRAME)
    else:
        for after, name, values in _expand(verb, words[2:], frame, key_code):
            result.actions.append(Action(frame + after, 0 if after else poll, name, values))
    if len(result.actions) + len(result.late) + len(result.slow) > MAX_ACTIONS:
        raise ValueError(f"the file is over the limit of {MAX_ACTIONS:,} actions. Shorten it.")


def _expand(
    verb: str, words: list[str], frame: int, key_code: KeyCode
) -> Iterator[tuple[int, str, tuple[Any, ...]]]:
    """The simple actions that a line stands for, each with the number of frames until it happens."""
    match verb, words:
        case ("key", [name]) | ("hold", [name, _]):
            codes = [key_code(part) for part in (name.split("+") if len(name) > 1 else [name])]
            frames = _whole(words[1], "the number of frames", 1, _MAX_FRAME) if verb == "hold" else 1
            yield from ((0, "down", (code,)) for code in codes)
            yield from ((frames, "up", (code,)) for code in reversed(codes))
        case (("down" | "up"), [name]):
            yield 0, verb, (key_code(name),)
        case "down", [name, text] if text.startswith('"'):
            yield 0, verb, (key_code(name), _text(text))
        case "type", [text]:
            for after, letter in enumerate(_text(text)):
                yield after, "down", (ord(letter.lower()[0]), letter)
                yield after + 1, "up", (ord(letter.lower()[0]),)
        case "text", [text]:
            yield 0, verb, (_text(text),)
        case ("move", [_, _] | [_, _, _, _]) | ("wheel", [_] | [_, _]):
            yield 0, verb, _pixels(words)
        case "resize", [_, _]:
            yield 0, verb, tuple(_whole(word, "a window's side", 1, 16384) for word in words)
        case "click", [_, _] | [_, _, _]:
            button = _button(words[2] if len(words) == 3 else "left")
            yield from ((0, "move", _pixels(words[:2])), (0, "press", button), (1, "release", button))
        case "drag", [_, _, _, _] | [_, _, _, _, _]:
            frames = _whole(words[4], "the number of frames", 1, _MAX_DRAG_FRAMES) if len(words) == 5 else 10
            yield from _drag(_pixels(words[:4]), frames)
        case (("press" | "release"), [] | [_]):
            yield 0, verb, _button(words[0] if words else "left")
        case "event", [name, attributes]:
            yield 0, verb, (_event_type(name), _attributes(attributes))
        case (("locks" | "focus"), _) if all(word.lower() in STATES[verb] for word in words):
            yield 0, verb, tuple(name for name in STATES[verb] if name in map(str.lower, words))
        case "quit", []:
            yield 0, verb, ()
        case _:
            raise ValueError(f"write it as in: {frame} {_USAGE[verb]}")


def _drag(ends: tuple[int, ...], frames: int) -> Iterator[tuple[int, str, tuple[Any, ...]]]:
    x0, y0, x1, y1 = ends
    yield from ((0, "move", (x0, y0)), (0, "press", (1,)))
    for step in range(1, frames + 1):
        yield step, "move", (round(x0 + (x1 - x0) * step / frames), round(y0 + (y1 - y0) * step / frames))
    yield frames + 1, "release", (1,)


def _whole(word: str, what: str, low: int, high: int) -> int:
    if not re.fullmatch(r"[-+]?\d{1,12}", word) or not low <= int(word) <= high:
        raise ValueError(f"{what} must be a whole number from {low} to {high}, not {word!r:.40}.")
    return int(word)


def _pixels(words: list[str]) -> tuple[int, ...]:
    return tuple(_whole(word, "a position or distance", -_MAX_PIXEL, _MAX_PIXEL) for word in words)


def _button(word: str) -> tuple[int]:
    if word.lower() in BUTTONS:
        return (BUTTONS[word.lower()],)
    if word.isdecimal():
        return (_whole(word, "a mouse button", 1, 255),)
    raise ValueError(f"{word!r:.40} is not a mouse button; use left, middle or right.")


def _text(word: str) -> str:
    if not word.startswith('"') and not word.isalnum():
        raise ValueError(f'put {word!r:.40} in straight double quotes, as in "Ada".')
    try:
        return str(json.loads(word)) if word.startswith('"') else word
    except json.JSONDecodeError:
        raise ValueError("close the text's quotes, and write a backslash as two.") from None


def _event_type(word: str) -> int:
    pygame = import_pygame()
    number = int(word) if word.isdecimal() else getattr(pygame.constants, word.upper(), None)
    if not isinstance(number, int) or not 0 < number < pygame.NUMEVENTS:
        raise ValueError(f"{word!r:.40} is not a pygame event; use a name such as WINDOWFOCUSLOST.")
    return number


def _attributes(word: str) -> dict[str, Any]:
    try:
        attributes = json.loads(word).items()
    except (json.JSONDecodeError, AttributeError, RecursionError):
        raise ValueError('an event\'s attributes must be a JSON object, such as {"button": 0}.') from None
    if any(name == "type" for name, _ in attributes):
        raise ValueError('an event\'s type goes before its attributes. Leave "type" out of them.')
    return {name: tuple(value) if isinstance(value, list) else value for name, value in attributes}
