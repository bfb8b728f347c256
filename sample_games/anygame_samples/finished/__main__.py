"""`python -m anygame_samples.finished`: render a sample's clip in finished art."""

from __future__ import annotations

from pathlib import Path

import click
from rich.progress import track

from anygame_cli._options import overwrite_option
from anygame_samples.finished import FinishedPass
from anygame_samples.finished.style import style_names
from anygame_sdk.clip import open_clip
from anygame_sdk.errors import AnygameError
from anygame_sdk.video import write_pictures
from anygame_sdk.video.writing import claim_pictures


@click.command()
@click.argument("path", metavar="CLIP", type=click.Path(path_type=Path))
@click.option("-o", "--output", required=True, metavar="VIDEO|FOLDER", help="An .mp4, or a folder for PNGs.")
@click.option("--scale", type=click.IntRange(1, 8), default=1, help="A multiple of the clip's size.")
@click.option("--style", type=click.Choice(style_names()), default="storybook", show_default=True)
@overwrite_option
def main(path: Path, output: str, scale: int, style: str, overwrite: bool) -> None:
    """Render CLIP, recorded from a sample game, without its effects or HUD. Needs the gl extra."""
    try:
        with (
            claim_pictures(output, [path], overwrite=overwrite),
            open_clip(path) as clip,
            FinishedPass(scale, style) as finished,
        ):
            if clip.damage:
                click.echo(f"Warning: {path} {clip.damage}", err=True)
            write_pictures(output, map(finished.render, track(clip, "Finishing")), clip.times)
        click.echo(f"Wrote {output}")
    except AnygameError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
