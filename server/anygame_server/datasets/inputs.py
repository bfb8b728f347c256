"""The user's clips and footage, and the files that lie beside them."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from anygame_sdk.clip import Clip
from anygame_sdk.config import Config, load_config
from anygame_sdk.video import open_pictures
from anygame_sdk.video.reading import Video, is_video, picture_files
from anygame_sdk.video.targets import target_fault
from anygame_server.datasets.box_files import read_boxes
from anygame_server.datasets.store import FPS, HEADER_FILE, DatasetError
from anygame_server.timeline import Timeline

_VIDEOS = (".mp4", ".mov", ".m4v", ".mkv", ".webm", ".avi")
_TARGETS = (*(f".target{suffix}" for suffix in _VIDEOS), ".target")
_BOXES = (".boxes.csv", ".boxes.txt")
_SIDECARS = (*_TARGETS, *_BOXES, ".toml", ".input.txt")


@dataclass(frozen=True)
class Input:
    path: Path
    source: str  # games or footage
    game: str
    ticks: int  # its length in frames at 24 a second
    digest: str  # of all its files
    partner: Path | None = None  # a clip's finished pictures, or a video's boxes
    config_path: Path | None = None
    note: str = ""

    def config(self) -> Config | None:
        return load_config(self.config_path) if self.config_path else None


def shown_frames(times: Sequence[float], start: int = 0, frames: int | None = None) -> list[int]:
    """The frames to show at 24 a second, chosen as the restyler chooses them."""
    return Timeline.of(times, FPS).shown[start:][:frames].tolist()


def find_inputs(paths: Iterable[Path]) -> tuple[Input, ...]:
    """Each clip or video, named or within a named folder, once. The order of `paths` makes no difference."""
    found = {each.digest: each for each in map(_examined, _files(paths))}
    return tuple(sorted(found.values(), key=lambda each: (each.game, each.digest)))


def _files(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.exists():
            raise DatasetError(f"There is no {path}. Give clips, videos, or folders of them.")
        if path.name.lower().endswith(_SIDECARS):  # as `videos/*` names them
            continue
        files = [*_within(path)] if path.is_dir() else [path]
        if not files:
            raise DatasetError(f"{path} holds no clips (.agr) and no videos ({', '.join(_VIDEOS)}).")
        yield from (file for file in files if not file.name.lower().endswith(_SIDECARS))


def _within(folder: Path) -> Iterator[Path]:
    """A paired set is passed over, since it may be the one that is being built."""
    if (folder / HEADER_FILE).exists():
        return
    for path in sorted(folder.glob("[!.]*")):
        if path.is_dir() and not path.is_symlink():
            yield from _within(path)
        elif path.suffix.lower() in (".agr", *_VIDEOS):
            yield path


def _examined(path: Path) -> Input:
    try:
        return _footage(path) if is_video(path) else clip_input(path)
    except OSError as error:
        raise DatasetError(f"Cannot read {error.filename}: {error.strerror}.") from None


def _footage(path: Path) -> Input:
    video, boxes, config = Video(path), _beside(path, _BOXES), _config_beside(path)
    if boxes:
        read_boxes(boxes, len(video))
    ticks = len(shown_frames(video.times))
    return Input(path, "footage", path.stem, ticks, _digest(path, boxes, config), boxes, config)


def clip_input(path: Path, target: Path | None = None) -> Input:
    target, config = target or _beside(path, _TARGETS), _config_beside(path)
    with Clip(path) as clip:
        note = clip.damage or ""
        if target and (fault := target_fault(open_pictures(target), clip)):
            raise DatasetError(fault)
        if not target and "target" not in clip[0].stored:
            note = note or f"has no {path.stem}.target.mp4 beside it, so the game's own art is the target."
        game, ticks = clip.game or path.stem, len(shown_frames(clip.times))
    return Input(path, "games", game, ticks, _digest(path, target, config), target, config, note)


def _config_beside(path: Path) -> Path | None:
    if config := _beside(path, [".toml"]):
        load_config(config)  # so that a mistake shows before any long work
    return config


def _beside(path: Path, suffixes: Sequence[str]) -> Path | None:
    return next(
        (place for suffix in suffixes if (place := path.with_name(path.stem + suffix)).exists()), None
    )


def _digest(*paths: Path | None) -> str:
    digest = hashlib.sha256()
    for path in filter(None, paths):
        for part in picture_files(path) if path.is_dir() else [path]:
            with part.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]
