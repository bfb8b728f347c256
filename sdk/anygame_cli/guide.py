"""`agr guide`: the page and the skill that a user hands to their coding agent."""

from __future__ import annotations

from pathlib import Path

import click

from anygame_cli._options import PATH, overwrite_option
from anygame_sdk.art_making.skill import install_skill, skill_text

_EXAMPLES = """\b
Examples:
  agr guide
  agr guide >> AGENTS.md
  agr guide --install             (then ask your agent to draw the game's art)
  agr guide --install my_game
"""
_PACKAGE = Path(__file__).parent
_PAGES = (_PACKAGE / "agents.md", _PACKAGE.parents[1] / "docs" / "agents.md")  # in a wheel, and in a checkout


@click.command("guide", epilog=_EXAMPLES)
@click.option(
    "--install",
    "project",
    is_flag=False,
    flag_value=".",
    type=PATH,
    metavar="[FOLDER]",
    help="Install the skill of drawing a game's art, in this project or in FOLDER.",
)
@click.option("--skill", is_flag=True, help="Print that skill, for an agent that installs none.")
@overwrite_option
def command(project: Path | None, skill: bool, overwrite: bool) -> None:
    """Tell a coding agent how to write a game that captures well, or teach it to draw the art."""
    if project is not None:
        click.echo("\n".join(f"Wrote {path}" for path in install_skill(project, overwrite=overwrite)))
    elif skill:
        click.echo(skill_text(), nl=False)
    else:
        click.echo(next(page for page in _PAGES if page.is_file()).read_text(encoding="utf-8"), nl=False)
