"""`agr guide`: the page and the skill that a user hands to their coding agent."""

from __future__ import annotations

import codecs
from pathlib import Path

import click

from anygame_cli._options import PATH, overwrite_option
from anygame_sdk.art_making.skill import install_skill, skill_text
from anygame_sdk.outputs import explained

_EXAMPLES = """\b
Examples:
  agr guide
  agr guide --append AGENTS.md
  agr guide --install             (then ask your agent to draw the game's art)
  agr guide --install my_game
"""
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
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
@click.option("--append", type=PATH, metavar="FILE", help="Add the page to FILE, in that file's encoding.")
@click.option("--skill", is_flag=True, help="Print that skill, for an agent that installs none.")
@overwrite_option
def command(project: Path | None, append: Path | None, skill: bool, overwrite: bool) -> None:
    """Tell a coding agent how to write a game that captures well, or teach it to draw the art."""
    if project is not None:
        click.echo("\n".join(f"Wrote {path}" for path in install_skill(project, overwrite=overwrite)))
        if append is None:
            return
    text = skill_text() if skill else next(filter(Path.is_file, _PAGES)).read_text(encoding="utf-8")
    if append is None:
        click.echo(text, nl=False)
    else:
        click.echo(f"Added it to {append}" if _append(text, append) else f"{append} has it already")


def _append(text: str, path: Path) -> bool:
    """False if it is there. Windows PowerShell's `>>` would add UTF-16 to a file in any encoding."""
    with explained(path):
        before = path.read_bytes() if path.exists() else b""
        encoding = _UTF_16.get(before[:2], "utf-8")
        old = before.decode(encoding, "replace")
        if text in old.replace("\r\n", "\n"):
            return False
        if old.strip("\ufeff"):
            text = ("\n" if old.endswith("\n") else "\n\n") + text
        with path.open("a", encoding=encoding, newline="\r\n" if "\r\n" in old else "\n") as file:
            file.write(text)
    return True
