"""Declaring options once for several commands."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

from anygame_sdk.cli._jobs import split_pair

Decorator = Callable[[Any], Any]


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


licence_option = click.option(
    "--accept-licence", "--accept-license", "accepted", is_flag=True, help="Accept H3's licence."
)
