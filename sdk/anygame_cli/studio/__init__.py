"""`agr studio`: a page to see and change a game's cast."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

import anygame_sdk
from anygame_cli._jobs import terminate_as_interrupt
from anygame_cli._options import PATH, art_option, finite, look_option, overwrite_option
from anygame_cli._progress import job_progress
from anygame_cli._terminal import say

_EXAMPLES = """\b
Examples:
  agr studio game.py                  (play for 15 seconds, then the page opens)
  agr studio game.py --input run.input.txt
  agr studio run.agr
  agr studio tower_defense -- --skip 40
"""


@click.command("studio", epilog=_EXAMPLES)
@click.argument("target", metavar="GAME|CLIP")
@click.argument("args", metavar="[-- ARGS...]", nargs=-1)
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: a free one]")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@look_option
@art_option
@click.option("--config", type=PATH, metavar="FILE", help="Change this in place of agr.toml.")
@click.option(
    "--seconds", type=click.FloatRange(0.1), callback=finite, metavar="S", help="The take's length."
)
@click.option(
    "--input", "script", type=PATH, metavar="FILE", help="Replay these keys and clicks as the take."
)
@click.option("--headless", is_flag=True, help="Record the take with no window.")
@overwrite_option
def command(
    target: str,
    port: int,
    no_browser: bool,
    look: str | None,
    art: Path | None,
    config: Path | None,
    overwrite: bool,
    **take: Any,
) -> None:
    """See and change the cast in a browser.

    A GAME is recorded for a short take first. Changes are saved to agr.toml and agr-art, beside the game or
    the CLIP, and a running preview follows them.
    """
    import webbrowser

    from anygame_cli.studio.server import Studio
    from anygame_cli.studio.takes import Takes, is_clip

    if is_clip(target) and any(take.values()):
        raise click.UsageError("--seconds, --input, --headless and a game's own options are not for a clip.")
    takes = None if is_clip(target) else Takes(target, config, **take)
    with Studio(port) as studio:
        clip = takes.record() if takes else Path(target).expanduser()
        with job_progress("The studio", "Cancelled.") as bar:
            config, art = (takes.config, art or takes.art) if takes else (config, art)
            editor = anygame_sdk.Editor(clip, config=config, art=art, look=look, on_progress=bar)
        say(f"Changes are saved to {editor.config_file} and {editor.art_folder}. Ctrl-C closes the studio.")
        with editor, suppress(KeyboardInterrupt), terminate_as_interrupt():
            thread = studio.start(editor, takes, overwrite)
            click.echo(studio.address)
            if not no_browser:
                webbrowser.open(studio.address)
            while thread.is_alive():
                thread.join(0.5)  # in short turns, because Ctrl-C does not end a wait on Windows
