"""Input files for a Godot game."""

from __future__ import annotations

import difflib
from typing import Any

from anygame_sdk.errors import ConfigError
from anygame_sdk.play.input_file import BUTTONS, InputFile

_SPECIAL = 1 << 22  # Godot numbers the keys that type nothing from here
_IN_ORDER = (
    "escape tab backtab backspace return kp_enter insert delete pause print sysreq clear home end left up "
    "right down pageup pagedown shift ctrl meta alt capslock numlock scrolllock "
    "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12"
)
_ALIASES = {"esc": "escape", "enter": "return", "del": "delete", "spacebar": "space"}
_ALIASES |= {side + name: name for side in "lr" for name in ("shift", "ctrl", "alt")}
_CODES = {name: _SPECIAL + number for number, name in enumerate(_IN_ORDER.split(), 1)}
_CODES |= {f"kp{digit}": _SPECIAL + 0x86 + digit for digit in range(10)}
_CODES |= {"space": 32, "comma": 44, "minus": 45, "period": 46, "slash": 47, "semicolon": 59, "equals": 61}
_VERBS = ("down", "up", "move", "press", "release", "wheel", "quit")


def key_code(name: str) -> int:
    """Godot's code for a key, but lower case for a letter, as an input file's are."""
    plain = name.lower().removeprefix("key_").removeprefix("k_")
    plain = _ALIASES.get(plain, plain)
    if plain in _CODES or len(plain) == 1:
        return _CODES.get(plain) or ord(plain)
    near = difflib.get_close_matches(plain[:40], _CODES, n=1)
    advice = f"did you mean '{near[0]}'?" if near else "use a name such as a, 7, space, return, left or f1."
    raise ValueError(f"{name!r:.40} is not a key; {advice}")


def actions_for_addon(script: InputFile) -> list[list[Any]]:
    """Each as replay.gd takes it: the frame, the verb, and its values."""
    actions = []
    for frame, _, verb, values in script.actions:
        if verb not in _VERBS or (verb in ("press", "release") and values[0] not in BUTTONS.values()):
            raise ConfigError(
                f"The input file's '{verb}' at frame {frame} is for pygame. A Godot game takes keys, the "
                "left, middle and right buttons, move, drag, wheel and quit."
            )
        if verb in ("down", "up") and values[0] < _SPECIAL:
            letter = chr(values[0])
            values = (ord(letter.upper()[0]), values[1] if len(values) > 1 else letter)
        actions.append([frame, verb, *values])
    return actions
