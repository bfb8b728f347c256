"""`agr art`. Each subcommand is the `command` of the module `art_<name>`, loaded on demand."""

from __future__ import annotations

import click

from anygame_cli._groups import LazyGroup

_EXAMPLES = """\b
Examples:
  agr art list shark
"""


@click.group("art", cls=LazyGroup, names=("list",), prefix="art_", epilog=_EXAMPLES)
def command() -> None:
    """Find art for a game's kinds."""
