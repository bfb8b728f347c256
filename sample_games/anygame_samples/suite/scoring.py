"""Scores a renderer's videos. Each result is kept beside its case, under a digest of what was scored."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from anygame_samples.suite.cases import CLIP, FRAMES, TRUTH, SuiteCase, SuiteError
from anygame_sdk import open_clip
from anygame_sdk.video import open_pictures
from anygame_sdk.video.reading import picture_files
from anygame_server import evaluation

_SUFFIXES = (".mp4", "", ".mov", ".mkv", ".webm")  # none is a folder of pictures


def find_videos(cases: Sequence[SuiteCase], renders: Path) -> list[Path]:
    """A video for each case. All are checked here, so that a long run does not fail at its last."""
    found = {
        case.name: next((path for end in _SUFFIXES if (path := renders / (case.name + end)).exists()), None)
        for case in cases
    }
    if missing := [name for name, path in found.items() if path is None]:
        raise SuiteError(
            f"{renders} has no video for: {', '.join(missing)}. Name each after its case, as "
            f"{missing[0]}.mp4 or a folder {missing[0]}, or choose cases with --only."
        )
    videos = [path for path in found.values() if path]
    for video in videos:
        if (length := len(open_pictures(video))) != FRAMES:
            raise SuiteError(f"{video} has {length} frames and its clip has {FRAMES}. Render it again.")
    return videos


def score(
    case: SuiteCase, suite: Path, video: Path, *, psnr: bool = False, stills: bool = True
) -> evaluation.Case:
    folder = suite / case.name
    result = _result(folder, video, folder / TRUTH if psnr else None, stills)
    return evaluation.Case(case.name, case.genre, result, floor=_result(folder, folder / TRUTH, None, False))


def _result(folder: Path, video: Path, truth: Path | None, stills: bool) -> evaluation.Result:
    files = [
        folder / CLIP,
        *(picture_files(video) if video.is_dir() else [video]),
        *([truth] if truth else []),
    ]
    kept = folder / "scores" / f"{_digest(files)}{'-stills' * stills}.json"
    if not kept.exists():
        with open_clip(folder / CLIP) as clip:
            true_pictures = open_pictures(truth) if truth else None
            evaluation.evaluate(clip, open_pictures(video), truth=true_pictures, stills=stills).save(kept)
    return evaluation.Result.load(kept)


def _digest(files: list[Path]) -> str:
    digest = hashlib.sha256(version("anygame").encode())  # another release may have another detector
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:24]
