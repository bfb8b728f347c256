"""Reading training frames from clips, and from folders in the authors' layout."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from anygame_sdk.clip import Clip, open_clip
from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.gbuffer import LookPasses
from anygame_sdk.looks.look import Look
from anygame_sdk.video.reading import PictureFiles, open_pictures
from anygame_sdk.video.targets import target_fault
from anygame_server.framediffuser.card import Card
from anygame_server.framediffuser.gbuffer import (
    PASSES,
    TARGET,
    frame_gbuffer,
    frame_motion,
    stored_gbuffer,
    stretched,
)
from anygame_server.training import TrainingError

_PAUSE = 4  # a gap of this many usual frame times ends a run
_NUMBERED = re.compile(r"(?!\.)(?:.*_)?([0-9]+)\.(?:png|jpe?g)", re.IGNORECASE)
_NO_TARGET = {
    "train": "Give its finished pictures with --target VIDEO|FOLDER.",
    "validation": "Make a folder to validate on with `agr export --layout framediffuser --target VIDEO`.",
}


@dataclass(frozen=True)
class FrameSource:
    path: Path  # a clip, or a folder in the authors' layout
    target: Path | None = None  # a clip's finished pictures, in place of its target pass
    look: Look | None = None  # whose unlit art stands for a clip's own passes


@dataclass(frozen=True)
class TrainingFrame:
    """One frame at the model's size."""

    gbuffer: Array
    target: Array  # uint8 (3, height, width)
    motion: Array | None  # the authors' layout has none
    time: float
    follows: bool  # it comes straight after the example before


def read_examples(
    source: FrameSource, card: Card, split: str = "train"
) -> Iterator[tuple[TrainingFrame, float]]:
    """Each frame that has a finished picture, with the share of the source read so far."""
    if not source.path.is_dir():
        with open_clip(source.path) as clip:
            yield from _clip_examples(clip, source, card, split)
        return
    if source.target:
        raise TrainingError(f"{source.path} is a folder with its own {TARGET} pictures. Leave out --target.")
    if source.look:
        raise TrainingError(
            f"{source.path} is a folder with its own passes. Give clips, or leave out --look."
        )
    root = source.path / split if (source.path / split).is_dir() else source.path
    sequences = [_files(folder) for folder in _sequence_folders(root)]
    total, done = sum(map(len, sequences)), 0
    for frames in sequences:
        for number, files in frames.items():
            done += 1
            yield _stored_example(files, card, number, follows=number - 1 in frames), done / total


def training_frame(frame: Frame, picture: Array, card: Card, *, follows: bool) -> TrainingFrame:
    gbuffer, motion = frame_gbuffer(frame, card.size, card.conventions), frame_motion(frame, card.size)
    return TrainingFrame(gbuffer, _planes(picture, card), motion, frame.time, follows)


def _clip_examples(
    clip: Clip, source: FrameSource, card: Card, split: str
) -> Iterator[tuple[TrainingFrame, float]]:
    pictures = _pictures(source.target, clip) if source.target else None
    if art := source.look and LookPasses(source.look, clip.config):
        art.read_ahead(clip)
    pause = _PAUSE * float(np.median(np.diff(clip.times))) if len(clip) > 1 else 0
    last = None
    for place, frame in enumerate(clip):
        picture = frame.stored.get("target") if pictures is None else pictures[place]
        if picture is None:
            continue
        follows = last is not None and frame.index == last.index + 1 and frame.time - last.time <= pause
        yield (
            training_frame(art.paint(frame) if art else frame, picture, card, follows=follows),
            (place + 1) / len(clip),
        )
        last = frame
    if last is None:
        raise TrainingError(f"{clip.path} has no target pass. {_NO_TARGET[split]}")


def _pictures(target: Path, clip: Clip) -> Sequence[Array]:
    pictures = open_pictures(target)
    if fault := target_fault(pictures, clip):
        raise TrainingError(fault)
    return pictures


def _sequence_folders(root: Path) -> list[Path]:
    folders = (
        [root] if (root / TARGET).is_dir() else sorted(path.parent for path in root.glob(f"*/{TARGET}/"))
    )
    if not folders:
        raise TrainingError(
            f"{root} has no {TARGET} folder. Give a clip, or a folder laid out as "
            f"train/[SEQUENCE/]PASS/PASS_0000.png with the passes {', '.join([TARGET, *PASSES])}."
        )
    return folders


def _files(folder: Path) -> dict[int, dict[str, Path]]:
    """Each frame's file for each pass, by ascending frame number."""
    found = {name: _numbered(folder / name) for name in (TARGET, *PASSES)}
    if not found[TARGET]:
        raise TrainingError(f"{folder / TARGET} is empty. Add pictures named like {TARGET}_0000.png.")
    for name, files in found.items():
        if (files or name != "Metallic") and (lacking := found[TARGET].keys() - files.keys()):
            raise TrainingError(
                f"{folder / name} has no picture for frame {min(lacking)}. "
                f"Add it, or remove that frame from {TARGET}."
            )
    return {n: {name: files[n] for name, files in found.items() if files} for n in sorted(found[TARGET])}


def _numbered(folder: Path) -> dict[int, Path]:
    files: dict[int, Path] = {}
    for path in sorted(folder.glob("*")):
        if (match := _NUMBERED.fullmatch(path.name)) and files.setdefault(int(match[1]), path) != path:
            raise TrainingError(
                f"{files[int(match[1])]} and {path.name} have the same frame number. "
                "Give each sequence a folder of its own."
            )
    return files


def _stored_example(files: Mapping[str, Path], card: Card, number: int, *, follows: bool) -> TrainingFrame:
    pictures = {name: PictureFiles([path], path.parent)[0] for name, path in files.items()}
    height, width = pictures["BaseColor"].shape[:2]
    passes = {"Metallic": np.zeros((height, width, 1), np.uint8)}
    for name, picture in pictures.items():
        grey = PASSES.get(name) == 1
        values = np.asarray(Image.fromarray(picture).convert("L"))[..., None] if grey else picture
        passes[name] = stretched(values, (width, height))
    gbuffer = stored_gbuffer(passes, passes[TARGET], card.size)
    return TrainingFrame(gbuffer, _planes(pictures[TARGET], card), None, number, follows)


def _planes(picture: Array, card: Card) -> Array:
    return stretched(picture, card.size, Image.Resampling.LANCZOS).transpose(2, 0, 1)
