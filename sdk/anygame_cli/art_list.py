"""`agr art list`: search the library of drawings."""

from __future__ import annotations

import json
from dataclasses import asdict

import click

import anygame_sdk
from anygame_cli._terminal import table

_EXAMPLES = """\b
Examples:
  agr art list
  agr art list shark
  agr art list underwater enemy --json
"""
_TAGS = 6  # that the table shows


@click.command("list", epilog=_EXAMPLES)
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
def command(words: tuple[str, ...], as_json: bool) -> None:
    """List the library's drawings, or those that answer to every WORD: a name, tag, role or setting."""
    found = anygame_sdk.find_art(" ".join(words))
    if as_json:
        click.echo(json.dumps({"drawings": [asdict(entry) for entry in found]}, indent=2))
    elif found:
        rows = [(each.name, each.role, " ".join(each.views), " ".join(each.tags[:_TAGS])) for each in found]
        click.echo(table([("DRAWING", "ROLE", "VIEWS", "TAGS"), *rows]))
        click.echo(f'\nCast one in agr.toml, under [casting.kinds]: Enemy = "{found[0].name}"')
    else:
        click.echo("No drawing answers to that. Try a broader word, or `agr art list` for them all.")
