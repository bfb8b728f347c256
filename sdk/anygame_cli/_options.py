"""Declaring options once for several commands."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from anygame_sdk.sizes import Size, parse_size

Decorator = Callable[[Any], Any]
PATH = click.Path(path_type=Path)

_PAIR_SIDES = range(16, 4097)
_PAIR_WIDEST = 4


def together(*options: Decorator) -> Decorator:
    """One decorator for several options, which the help lists in this order."""

    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def pairs_option(
    flag: str, name: str, form: str, example: str, text: str, *, as_names: bool = False
) -> Decorator:
    """An option such as `--set NAME=VALUE`, repeated, as a dictionary. `as_names` snake-cases its keys."""

    def split(pair: str) -> tuple[str, str]:
        key, _, value = (part.strip() for part in pair.partition("="))
        if not key or not value:
            raise click.BadParameter(f"{pair!r} is not {form}. Write it as in {example}.")
        return (
            (key.lower().replace("-", "_"), value)
            if as_names
            else (key, value.encode(errors="replace").decode())
        )

    return click.option(
        flag,
        name,
        multiple=True,
        callback=lambda _, __, pairs: dict(map(split, pairs)),
        metavar=form,
        help=text,
    )


recast_option = click.option(
    "--recast", is_flag=True, help="Cast afresh, and not as the game's last preview did."
)


def settings_option(example: str, text: str) -> Decorator:
    return pairs_option("--set", "settings", "NAME=VALUE", example, text, as_names=True)


def finite(_: click.Context, __: click.Parameter, value: float | None) -> float | None:
    """A callback for a float, since nan passes any range."""
    if value is not None and not math.isfinite(value):
        raise click.BadParameter(f"give a number, not {value}.")
    return value


def size_option(example: str, fits: Callable[[Size], bool] = bool, rule: str = "", **more: Any) -> Decorator:
    """`--size WxH`. `rule` says in words which sizes `fits` takes."""

    def parse(_: click.Context, __: click.Parameter, text: str | None) -> Size | None:
        size = parse_size(text or "")
        if text is None or (size and fits(size)):
            return size
        raise click.BadParameter(f"give WIDTHxHEIGHT, such as {example}, not {text!r}. {rule}".strip())

    return click.option("--size", callback=parse, metavar="WxH", **more)


pair_size_option = size_option(
    "672x384",
    lambda size: all(side in _PAIR_SIDES for side in size) and max(size) <= _PAIR_WIDEST * min(size),
    f"Each side is from {_PAIR_SIDES[0]} to {_PAIR_SIDES[-1]}, and at most {_PAIR_WIDEST} times the other.",
    default="1344x768",
    show_default=True,
)
overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Replace files that anygame did not write, or that were changed since."
)
licence_option = click.option(
    "--accept-licence", "--accept-license", "accepted", is_flag=True, help="Accept H3's licence."
)
anchor_option = click.option(
    "--anchor",
    type=PATH,
    metavar="IMAGE",
    help="Artwork to follow: any picture for a look, or a styled first frame for a diffusion backend.",
)
config_option = click.option(
    "--config",
    "config_path",
    type=PATH,
    metavar="FILE",
    help="An agr.toml to use in place of the clip's own.",
)
look_option = click.option(
    "--look", metavar="NAME|FILE", help="A bundled look or a .look file.  [default: storybook]"
)
art_option = click.option(
    "--art",
    type=PATH,
    metavar="FOLDER",
    help="Your own pictures, named for what they play.  [default: agr-art beside the game or clip]",
)
target_option = click.option(
    "--target",
    "targets",
    multiple=True,
    type=PATH,
    metavar="VIDEO|FOLDER",
    help="The finished pictures, for clips without a target pass; one for each CLIP.",
)
describe_option = pairs_option(
    "--describe",
    "descriptions",
    "KIND=TEXT",
    '"Goblin=a cave troll"',
    "What a kind or a material is, as under [descriptions] in agr.toml. Repeat it for more.",
)


template_option = click.option(
    "--template",
    "template_path",
    type=PATH,
    metavar="FILE",
    help="Your own sentences for captions. `agr caption --show-template` prints one to start from.",
)
