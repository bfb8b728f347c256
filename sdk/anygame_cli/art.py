"""`agr art`. Each subcommand is the `command` of the module `art_<name>`, loaded on demand."""

from __future__ import annotations

import click

from anygame_cli._groups import LazyGroup

_EXAMPLES = """\b
Examples:
  agr art list shark
  agr art brief run.agr --prompt "a bakery at war"
  agr art proof run.agr -o proof.png
  agr art generate run.agr --prompt "a bakery at war, in gouache" --provider openai
"""


@click.group(
    "art",
    cls=LazyGroup,
    sections={"Commands": ("list", "brief", "proof", "generate", "pack")},
    prefix="art_",
    epilog=_EXAMPLES,
)
def command() -> None:
    """Find art for a game, or have a coding agent or an image model make it."""
