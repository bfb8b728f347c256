"""Keys and mouse buttons by the names that input files use."""

from __future__ import annotations

import difflib
from collections.abc import Collection
from typing import Any, Self

import pygame

MODIFIERS = {
    pygame.K_LSHIFT: pygame.KMOD_LSHIFT,
    pygame.K_RSHIFT: pygame.KMOD_RSHIFT,
    pygame.K_LCTRL: pygame.KMOD_LCTRL,
    pygame.K_RCTRL: pygame.KMOD_RCTRL,
    pygame.K_LALT: pygame.KMOD_LALT,
    pygame.K_RALT: pygame.KMOD_RALT,
    pygame.K_LGUI: pygame.KMOD_LGUI,
    pygame.K_RGUI: pygame.KMOD_RGUI,
}
LOCKS = {"caps": pygame.KMOD_CAPS, "num": pygame.KMOD_NUM, "scroll": 0x8000, "altgr": pygame.KMOD_MODE}

_CONSTANTS: dict[str, Any] = vars(pygame.constants)
_CODES = {name[2:].lower(): code for name, code in _CONSTANTS.items() if name.startswith("K_")}
_NAMES = {code: name for name, code in sorted(_CODES.items(), reverse=True)}
_SCANCODES = {code: _CONSTANTS.get(f"KSCAN_{name.upper()}", 0) for code, name in _NAMES.items()}
_CODES |= {
    "enter": pygame.K_RETURN,
    "esc": pygame.K_ESCAPE,
    "shift": pygame.K_LSHIFT,
    "ctrl": pygame.K_LCTRL,
    "alt": pygame.K_LALT,
    "del": pygame.K_DELETE,
    "spacebar": pygame.K_SPACE,
}
_SHIFTED = dict(zip("`1234567890-=[]\\;',./", '~!@#$%^&*()_+{}|:"<>?', strict=True))


def key_code(name: str) -> int:
    """The key called `name`: pygame's constant with or without K_, a character, or code:NUMBER."""
    plain = name.lower().removeprefix("k_")
    if plain in _CODES:
        return int(_CODES[plain])
    if len(plain) == 1:
        return ord(plain)
    if plain.startswith("code:") and plain[5:].isdecimal() and len(plain) <= 15:
        return int(plain[5:])
    near = difflib.get_close_matches(plain[:40], _CODES, n=1)
    advice = f"did you mean '{near[0]}'?" if near else "use a name such as a, 7, space, return, left or f1."
    raise ValueError(f"{name!r:.40} is not a key; {advice}")


def key_name(code: int) -> str:
    return _NAMES.get(code, f"code:{code}")


def scancode(code: int) -> int:
    return int(_SCANCODES.get(code, 0))


def typed_text(code: int, modifiers: int) -> str:
    """What the key types on a US keyboard."""
    if not 0 < code < 128:
        return ""
    text = _SHIFTED.get(chr(code), chr(code).upper()) if modifiers & pygame.KMOD_SHIFT else chr(code)
    return text.swapcase() if modifiers & pygame.KMOD_CAPS else text


def locks_in(modifiers: int) -> tuple[str, ...]:
    return tuple(name for name, flag in LOCKS.items() if modifiers & flag)


class PressedKeys(tuple[bool, ...]):
    """Like the result of `pygame.key.get_pressed`: indexed by key code, though it holds scancodes."""

    _codes: frozenset[int]

    def __new__(cls, codes: Collection[int] = ()) -> Self:
        flags = [False] * 512
        for code in codes:
            flags[scancode(code)] = True
        keys = super().__new__(cls, flags)
        keys._codes = frozenset(codes)
        return keys

    def __getitem__(self, code: Any) -> Any:
        return code in self._codes

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._codes,)
