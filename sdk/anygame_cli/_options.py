"""Declaring options once for several commands."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import click

from anygame_cli._jobs import split_pair
from anygame_sdk.sizes import Size, parse_size

Decorator = Callable[[Any], Any]

_PAIR_SIDES = range(16, 4097)
_PAIR_WIDEST = 4


def together(*options: Decorator) -> Decorator:
    """One decorator for several options, which the help lists in this order."""

    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def settings_option(example: str, text: str) -> Decorator:
    """`--set NAME=VALUE`, repeated, as the dictionary `settings`."""

    def parse(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
        pairs = (split_pair(value, "NAME=VALUE", example) for value in values)
        return {name.lower().replace("-", "_"): value for name, value in pairs}

    return click.option("--set", "settings", multiple=True, callback=parse, metavar="NAME=VALUE", help=text)


def finite(_: click.Context, __: click.Parameter, value: float | None) -> float | None:
    """A callback for a float, since nan passes any range."""
    if value is not None and not math.isfinite(value):
        raise click.BadParameter(f"give a number, not {value}.")
    return value


def _pair_size(_: click.Context, __: click.Parameter, text: str) -> Size:
    size = parse_size(text) or (0, 0)
    if all(side in _PAIR_SIDES for side in size) and max(size) <= _PAIR_WIDEST * min(size):
        return size
    raise click.BadParameter(
        f"give WIDTHxHEIGHT, such as 672x384, not {text!r}. Each side is from {_PAIR_SIDES[0]} to "
        f"{_PAIR_SIDES[-1]}, and at most {_PAIR_WIDEST} times the other."
    )


pair_size_option = click.option(
    "--size", default="1344x768", callback=_pair_size, show_default=True, metavar="WxH"
)
overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Replace files that anygame did not write, or that were changed since."
)
licence_option = click.option(
    "--accept-licence", "--accept-license", "accepted", is_flag=True, help="Accept H3's licence."
)
