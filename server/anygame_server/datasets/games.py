"""Frames and targets from the user's recordings, the samples and the scripted blockouts."""

from __future__ import annotations

import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal

from anygame_sdk.clip import Clip, ClipWriter
from anygame_sdk.config import Config
from anygame_sdk.frame import Array
from anygame_sdk.lazy import Lazy
from anygame_sdk.looks.format import modelled_names, open_look
from anygame_sdk.video import open_pictures
from anygame_server.captions.phrases import noun, with_article
from anygame_server.datasets.inputs import Input, shown_frames
from anygame_server.datasets.recipe import PairOrder
from anygame_server.datasets.store import Dataset, DatasetError
from anygame_server.datasets.take import Take, Unusable

#: The seconds of autopilot play within which a stretch of each sample starts.
_SKIPS = {"tower_defense": (20, 200), "survivor": (10, 150), "kart": (4, 60)}
_SHAPES: tuple[Literal["box", "cylinder", "sphere"], ...] = ("box", "cylinder", "sphere")
_EXTRAS = (
    "an archer",
    "a wizard",
    "a merchant",
    "a giant spider",
    "a robot",
    "a dragon",
    "a pirate",
    "a boar",
)
_ART = "polished video game art"


@contextmanager
def recorded(order: PairOrder, origin: Input, dataset: Dataset) -> Iterator[Take]:
    """With no finished pictures, the game's own are the target and its flat colours stand for coarse art."""
    with Clip(origin.path, origin.config()) as clip:
        places = shown_frames(clip.times, order.start, dataset.frames)
        name = "target" if "target" in clip[places[0]].stored else "color"

        def stored(place: int) -> Array:
            if name not in (frame := clip[place]).passes:
                raise Unusable("some frames have no target")
            return frame.passes[name]

        yield Take(
            Lazy(clip.__getitem__, places),
            Lazy(open_pictures(origin.partner).__getitem__ if origin.partner else stored, places),
            clip.config,
            clip.config.caption.art or _ART,
            _EXTRAS,
            coarse="color" if origin.partner or name == "target" else "basecolor",
            details={"file": origin.path.name, "first_frame": places[0]},
        )


@contextmanager
def sample(order: PairOrder, dataset: Dataset) -> Iterator[Take]:
    rng = random.Random(order.seed)
    style, skip = rng.choice(modelled_names()), rng.randint(*_SKIPS[order.game])
    arguments = [
        "--autopilot",
        f"--skip={skip}",
        *[f"--track={rng.randrange(1000)}"] * (order.game == "kart"),
    ]
    with dataset.workspace(order.index) as folder:
        played, picked, finished = folder / "played.agr", folder / "picked.agr", folder / "finished"
        options = ["--headless", f"--seed={order.seed}", f"--seconds={dataset.frames / dataset.fps + 0.1}"]
        _run("anygame_cli", "record", order.game, f"--output={played}", *options, "--", *arguments)
        _pick(played, picked, dataset.frames)
        with Clip(picked) as clip:
            scale = max(
                *(round(wanted / has) for wanted, has in zip(dataset.size, clip.size, strict=True)), 1
            )
            options = [f"--output={finished}", f"--style={style}", f"--scale={scale}"]
            _run("anygame_samples.finished", picked.absolute(), *options)
            config, extras = _cast(clip.config, style)
            details = {"style": style, "arguments": arguments}
            yield Take(clip, open_pictures(finished), config, style, extras, details=details)


@contextmanager
def blockout(order: PairOrder, dataset: Dataset) -> Iterator[Take]:
    rng = random.Random(order.seed)
    style, shape = rng.choice(modelled_names()), rng.choice(_SHAPES)
    with dataset.workspace(order.index) as folder:
        path, (width, height) = folder / "crowd.agr", dataset.size
        options = [f"--seed={order.start}", f"--size={width}x{height}", f"--frames={dataset.frames}"]
        _run("anygame_samples.crowd", f"--output={path}", *options, f"--shape={shape}", f"--style={style}")
        with Clip(path) as clip:
            config, extras = _cast(clip.config, style)
            targets = Lazy(lambda frame: frame.stored["target"], clip)
            details = {"style": style, "shape": shape, "camera": clip.game.removeprefix("crowd-")}
            config = replace(config, caption=replace(config.caption, shape=shape))
            yield Take(clip, targets, config, style, extras, keeps_colors=True, details=details)


def _pick(played: Path, picked: Path, frames: int) -> None:
    """Only the frames that a pair shows are worth finishing."""
    with Clip(played) as clip, ClipWriter(picked, config=clip.config, game=clip.game) as writer:
        for index, place in enumerate(shown_frames(clip.times, 0, frames)):
            writer.write(replace(clip[place], index=index))


def _cast(config: Config, style: str) -> tuple[Config, list[str]]:
    """Descriptions of what a style really draws, such as an ant for a goblin, and its other characters."""
    subjects = open_look(style).subjects.values()
    words = {subject.name: with_article(noun(subject.name) or subject.name.lower()) for subject in subjects}
    played = {kind: words[subject.name] for subject in subjects for kind in subject.aliases}
    extras = [words[subject.name] for subject in subjects if subject.role in ("hero", "enemy")]
    return replace(config, descriptions=words | played), extras


def _run(module: str, *arguments: object) -> None:
    """In a process of its own: a game takes over the one that it runs in, and the samples sit above us."""
    command = [sys.executable, "-P", "-X", "utf8", "-m", module, *map(str, arguments)]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        cause = "\n".join(done.stderr.strip().splitlines()[-5:]) or f"It ended with code {done.returncode}."
        raise DatasetError(f"{module} failed. Finished pairs are kept: run it again to go on.\n{cause}")
