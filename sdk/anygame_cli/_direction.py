"""The options that direct a backend, which `agr restyle` and `agr preview` share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from anygame_cli._options import anchor_option, settings_option, together

if TYPE_CHECKING:
    from anygame_sdk.client.style import ArtDirection

direction_options = together(
    click.option(
        "--prompt",
        default="",
        metavar="TEXT",
        help="A style in words. With a look, they choose the look, setting and cast.",
    ),
    anchor_option,
    click.option(
        "--model",
        default="",
        metavar="FOLDER|NAME",
        help="A diffusion backend's weights: a folder or a hub id or, with --server, one of its models.",
    ),
    settings_option("steps=20", "One of the backend's settings, such as steps=20. Repeat it for more."),
)


def take_direction(options: dict[str, Any]) -> ArtDirection:
    """Remove these options from a command's own."""
    from anygame_sdk.client.style import ArtDirection

    anchor: Path | None = options.pop("anchor")
    return ArtDirection(
        prompt=options.pop("prompt"),
        anchor=anchor and anchor.absolute(),  # a game changes the working directory
        model=options.pop("model"),
        settings=options.pop("settings"),
    )
