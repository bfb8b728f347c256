"""The settings: the places that a 2D game can be set in, as data."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anygame_sdk.frame import Rgb


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    views: tuple[str, ...]  # "top" or "side", the likelier first
    tags: tuple[str, ...]  # single lower-case words that suggest it, its own names first
    colors: tuple[Rgb, ...]  # those that games fill such a place with


def _color(text: str) -> Rgb:
    red, green, blue = bytes.fromhex(text.removeprefix("#"))
    return red, green, blue


def _setting(name: str, table: dict[str, Any]) -> Setting:
    colors = tuple(map(_color, table["colors"].split()))
    return Setting(name, tuple(table["views"].split()), tuple(table["tags"].split()), colors)


_TABLES = tomllib.loads(Path(__file__).with_name("settings.toml").read_text(encoding="utf-8"))
SETTINGS: dict[str, Setting] = {name: _setting(name, table) for name, table in _TABLES.items()}
