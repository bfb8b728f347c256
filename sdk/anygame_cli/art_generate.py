"""`agr art generate`: a game's art from an image model."""

from __future__ import annotations

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import anygame_sdk
from anygame_cli._jobs import server_option
from anygame_cli._options import PATH, art_option, config_option, settings_option
from anygame_cli._progress import Bar, job_progress
from anygame_cli._terminal import say, shown

if TYPE_CHECKING:
    from anygame_sdk.art_making.generating import Purchase

_EXAMPLES = """Each picture is saved as it comes, so the same command goes on where it stopped.

\b
Examples:
  agr art generate run.agr --prompt "a bakery at war, in gouache" --provider openai
  agr art generate run.agr --prompt "a bakery at war, in gouache" --provider openai --redo Goblin
  agr art generate run.agr --prompt "paper cut-outs" --provider http://127.0.0.1:1234/v1 --yes
  agr art generate run.agr --prompt "paper cut-outs" --provider klein --server studio:7654
"""


@click.command("generate", epilog=_EXAMPLES)
@click.argument("clip", type=PATH)
@click.option("--prompt", required=True, metavar="TEXT", help="The theme and the style, in any words.")
@click.option(
    "--provider",
    metavar="openai|klein|URL",
    help="Who draws, and is sent the prompt, one frame, and each kind's name and picture.",
)
@click.option("--model", default="", metavar="NAME", help="The provider's model, if not the usual one.")
@settings_option("quality=low", "A field for each request, such as quality=low, or one of klein's settings.")
@click.option(
    "--key-env",
    default="",
    metavar="NAME",
    help="The environment variable that holds the key.  [default: OPENAI_API_KEY for openai, or else none]",
)
@server_option
@click.option(
    "--redo", multiple=True, metavar="NAME", help="Draw only this kind, material or `backdrop` again."
)
@click.option("--overwrite", is_flag=True, help="Draw everything again. Older files move to .generated.")
@click.option("-y", "--yes", is_flag=True, help="Buy the pictures without asking.")
@art_option
@config_option
def command(config_path: Path | None, yes: bool, **options: Any) -> None:
    """Have an image model draw CLIP's sprites, tiles and backdrop, in one style."""
    with ExitStack() as stack:
        bars: list[Bar] = []  # none until the question has been answered

        def confirm(purchase: Purchase) -> bool:
            count = f"{purchase.pictures} picture{'s' * (purchase.pictures > 1)}"
            say(f"This {'buys' if purchase.charges else 'asks for'} {count} from {purchase.provider}:")
            names = ["one that sets the style"] * (purchase.pictures > len(purchase.files))
            say("  " + ", ".join([*names, *(file.name for file in purchase.files)]))
            if purchase.charges and not yes:
                if not sys.stdin.isatty():
                    raise click.ClickException("Nothing was sent. Add --yes to buy them.")
                click.confirm("Go on?", abort=True, err=True)
            bars.append(stack.enter_context(job_progress("The art")))
            return True

        def report(stage: str, share: float) -> None:
            for bar in bars:
                bar(stage, share)

        made = anygame_sdk.generate_art(config=config_path, confirm=confirm, on_progress=report, **options)
    click.echo(shown("\n".join([*made.notes, *(f"Wrote {file}" for file in made.written)])))
    if made.failed:
        lines = [f"{name} was not drawn. {cause}" for name, cause in made.failed.items()]
        raise click.ClickException(shown("\n".join(lines)))
