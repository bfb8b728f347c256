"""A caption's sentences, with names to fill in: those of `template.toml`, or a user's own over them."""

from __future__ import annotations

import difflib
import string
import tomllib
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

from anygame_sdk.config import read_text
from anygame_sdk.config.schema import refuse_long_keys
from anygame_sdk.errors import ConfigError
from anygame_sdk.names import printable

OWN_TEXT = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
MAX_CHARACTERS = 20_000
MAX_USES = 8  # of one name in one line

_SHAPE = ("shape", "shapes")
_SUBJECT = ("subject", "description", "color", "motion", *_SHAPE)
#: What may be filled in, by line or by table.
_NAMES = {
    "caption": (
        *("definitions", "retentions", "shots", "setting", "style", "sound", "camera", "occlusion"),
        *("task", "picture", "opening", *_SHAPE),
    ),
    "occlusion": _SHAPE,
    "motion": (),
    "photoreal": ("style",),
    "lone": _SUBJECT,
    "group": _SUBJECT,
    "first_frame": ("subject",),
    "style": ("subject",),
}


class Template:
    """`text` is TOML, and `source` is what errors call it. Raises ConfigError."""

    def __init__(self, text: str = "", source: str = "The template") -> None:
        self.text = text
        self._lines = _lines(OWN_TEXT, source)
        for key, line in _lines(text, source).items():
            if key not in self._lines:
                raise ConfigError(f"{source} has '{printable(key[:60])}'. {_advice(key, self._lines)}")
            _check(line, _NAMES[key.partition(".")[0]], f"{source}: '{key}'")
            self._lines[key] = line

    def fill(self, key: str, **values: str) -> str:
        """In one pass, so that a `$` in a value stays as it is."""
        return string.Template(self._lines[key]).substitute(values)


def read_template(path: str | Path | None) -> Template:
    return Template(read_text(Path(path)), str(path)) if path else Template()


def _lines(text: str, source: str) -> dict[str, Any]:
    if len(text) > MAX_CHARACTERS:
        raise ConfigError(f"{source} has {len(text):,} characters. Shorten it to {MAX_CHARACTERS:,}.")
    refuse_long_keys(text, source)
    try:
        found = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ConfigError(
            f"{source} is not valid TOML: {error}. `agr caption --show-template` prints one to start from."
        ) from None
    if found.pop("version", 1) != 1:
        raise ConfigError(f"{source}: this anygame reads version 1. Upgrade anygame or write version = 1.")
    lines: dict[str, Any] = {}
    for key, value in found.items():
        lines |= {f"{key}.{k}": line for k, line in value.items()} if type(value) is dict else {key: value}
    return lines


def _check(line: object, names: Collection[str], where: str) -> None:
    if not isinstance(line, str):
        raise ConfigError(f"{where} should be text in quotes.")
    matches = [match for match in string.Template.pattern.finditer(line) if not match["escaped"]]
    for name, uses in Counter(match["named"] or match["braced"] for match in matches).items():
        if name is None:
            raise ConfigError(f"{where} has a $ with no name after it. Write $$ for a dollar sign.")
        if name not in names:
            raise ConfigError(f"{where} has ${name[:60]}. {_advice(name, names)}")
        if uses > MAX_USES:
            raise ConfigError(f"{where} has ${name} {uses} times. Use it up to {MAX_USES} times.")


def _advice(name: str, known: Collection[str]) -> str:
    near = difflib.get_close_matches(name[:60].lower(), known, 1)
    return f"Did you mean {near[0]}?" if near else f"Use one of: {', '.join(known)}."
