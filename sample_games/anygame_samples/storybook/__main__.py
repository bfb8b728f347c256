"""Records the samples, renders their finished pass, and fits `storybook` to the pairs."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click
from rich.progress import Progress, track

from anygame_samples.finished import FinishedPass
from anygame_samples.storybook.parade import flat_parade, solid_parades
from anygame_sdk import Frame
from anygame_sdk.clip import open_clip
from anygame_sdk.video import open_pictures, write_pictures
from anygame_server.backend import Example
from anygame_server.looks.fitting import fit_look

#: Benchmarks score on other seeds.
TRAINING_SEED = 1
#: Targets are rendered at twice the window's size, so that subjects stay sharp in games with large sprites.
_SCALE = 2
#: Each sample, the seconds of play to skip, and the frames to record. One frame in twenty is used.
_PLAY = (("tower_defense", 95, 900), ("survivor", 42, 900), ("kart", 0, 900))


@click.command()
@click.option("-o", "out", type=click.Path(dir_okay=False, path_type=Path), default="storybook.look")
def main(out: Path) -> None:
    """Fit the storybook look. Needs the gl and train extras, and pygame or pygame-ce."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        reels: dict[str, Sequence[Frame]] = {
            name: _play(name, skip, frames, folder) for name, skip, frames in _PLAY
        }
        reels |= {"parade": flat_parade(), **solid_parades()}
        examples = [_finish(frames, folder / name) for name, frames in reels.items()]
        with Progress() as bar:
            task = bar.add_task("Fitting", total=1)
            notes = fit_look(
                examples,
                out,
                lambda stage, done: bar.update(task, description=stage, completed=done),
                steps=6000,
            )
    click.echo("\n".join([*notes, f"Wrote {out} ({out.stat().st_size / 1e6:.1f} MB)."]))


def _play(sample: str, skip: int, frames: int, folder: Path) -> Sequence[Frame]:
    path = folder / f"{sample}.agr"
    options = f"--headless --seed {TRAINING_SEED} --frames {frames} -- --autopilot --skip {skip}"
    record = [sys.executable, "-m", "anygame_sdk.cli", "record", sample, "-o", str(path)]
    subprocess.run([*record, *options.split()], check=True, stdout=subprocess.DEVNULL)
    with open_clip(path) as clip:
        return [clip[index] for index in range(0, len(clip), 20)]


def _finish(frames: Sequence[Frame], folder: Path) -> Example:
    with FinishedPass(scale=_SCALE) as finished:
        pictures = (finished.render(frame) for frame in track(frames, f"Finishing {folder.name}"))
        write_pictures(folder, pictures, range(len(frames)))
    return Example(frames, open_pictures(folder))


if __name__ == "__main__":
    main()
