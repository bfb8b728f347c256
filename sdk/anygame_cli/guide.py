"""`agr guide`: the page that a user hands to their coding agent."""

from __future__ import annotations

from pathlib import Path

import click

_EXAMPLES = """\b
Examples:
  agr guide
  agr guide >> AGENTS.md
"""
_PACKAGE = Path(__file__).parent
_PAGES = (_PACKAGE / "agents.md", _PACKAGE.parents[1] / "docs" / "agents.md")  # in a wheel, and in a checkout


@click.command("guide", epilog=_EXAMPLES)
def command() -> None:
    """Print a page that tells a coding agent how to write a game that captures well."""
    click.echo(next(page for page in _PAGES if page.is_file()).read_text(encoding="utf-8"), nl=False)
