"""`python -m anygame_samples.crowd`: write a scripted crowd scene as a clip."""

from __future__ import annotations

from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import click
from rich.progress import track

from anygame_cli._options import overwrite_option, pair_size_option
from anygame_samples.crowd import RIGS, Script
from anygame_samples.crowd.solids import SHAPES
from anygame_samples.finished import FinishedPass
from anygame_samples.finished.style import style_names
from anygame_sdk.clip import ClipWriter
from anygame_sdk.errors import AnygameError
from anygame_sdk.outputs import claim, whole_file


@click.command(epilog="Example: python -m anygame_samples.crowd -o crowd.agr --seed 3 --style clay")
@click.option("-o", "--output", required=True, metavar="CLIP", type=click.Path(path_type=Path))
@click.option("--seed", type=int, default=0, show_default=True, help="Decides all that is not given.")
@click.option("--camera", type=click.Choice(list(RIGS)))
@click.option("--height", type=click.IntRange(20, 600), help="The protagonist's, in pixels at 768 rows.")
@pair_size_option
@click.option("--frames", type=click.IntRange(1, 14_400), default=124, show_default=True, help="24 a second.")
@click.option("--shape", type=click.Choice(SHAPES), default="box", show_default=True)
@click.option("--style", type=click.Choice(style_names()), help="Also store the finished pass, as `target`.")
@overwrite_option
def main(
    output: Path, seed: int, camera: str | None, height: int | None, size: tuple[int, int], frames: int,
    shape: str, style: str | None, overwrite: bool,
) -> None:  # fmt: skip
    """Write a blockout of groups that grow and shrink around a blue protagonist. Needs the gl extra."""
    script = Script(seed, camera, height, size[0] / size[1])
    try:
        from anygame_samples.crowd.blockout import config_of, film  # its error names the missing extra

        with claim(output, overwrite=overwrite), ExitStack() as stack:
            scratch = stack.enter_context(whole_file(output))
            clip = stack.enter_context(
                ClipWriter(scratch, config=config_of(script), game=f"crowd-{script.camera}")
            )
            finished = stack.enter_context(FinishedPass(style=style)) if style else None
            filmed = stack.enter_context(closing(film(script, size, frames, shape)))
            for frame in track(filmed, "Filming", frames):
                target = {"target": finished.render(frame)} if finished else {}
                clip.write(replace(frame, stored={**frame.stored, **target}))
    except AnygameError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Wrote {output}: {script.camera} camera, {', '.join(kind.name for kind in script.kinds)}.")


if __name__ == "__main__":
    main()
