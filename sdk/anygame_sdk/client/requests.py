"""Restyle, Fit and Draw requests: the checks that come before any upload, and the uploads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from anygame_sdk.client.clip_limits import check_clip_limits
from anygame_sdk.client.paintings import read_paintings
from anygame_sdk.client.style import ArtDirection, check_clip_count, check_style, make_style
from anygame_sdk.client.transfer import ANSWER_SECONDS, upload
from anygame_sdk.clip import check_clip
from anygame_sdk.clip.codec import encode_config
from anygame_sdk.config import Config
from anygame_sdk.errors import LookError
from anygame_sdk.file_limits import PICTURE, UPLOAD
from anygame_sdk.proto.render_pb2 import (
    Blob,
    DrawRequest,
    Example,
    FitRequest,
    Job,
    RestyleRequest,
    Submission,
)
from anygame_sdk.restyling import OnProgress
from anygame_sdk.video.pictures import read_picture
from anygame_sdk.video.reading import open_pictures, picture_files

if TYPE_CHECKING:
    from anygame_sdk.proto.render_pb2_grpc import RenderStub


@dataclass(frozen=True)
class RestyleSubmission:
    clip: Path
    look: str | Path | None  # from `name_or_file`
    backend: str
    direction: ArtDirection
    config: Config | None
    keyframes: int
    as_video: bool

    def check(self) -> list[str]:
        """Refuse a bad file by its name, which the server could not. Returns notes."""
        check_style(self.look, self.direction)
        UPLOAD.check(self.clip)
        if self.direction.anchor:
            read_picture(self.direction.anchor)
        return _damage_notes([self.clip])

    def submit(self, stub: RenderStub, submission: Submission, report: OnProgress) -> Job:
        request = RestyleRequest(
            style=make_style(stub, self.look, self.backend, self.config, self.direction),
            clip=_upload(stub, self.clip, report),
            output=RestyleRequest.OUTPUT_MP4 if self.as_video else RestyleRequest.OUTPUT_PNGS,
            keyframes=self.keyframes,
            submission=submission,
        )
        return stub.Restyle(request, timeout=ANSWER_SECONDS)


@dataclass(frozen=True)
class FitSubmission:
    clips: Sequence[Path]
    targets: Sequence[Path]
    paintings: Sequence[tuple[int, Path]]
    anchor: Path | None
    look: str | Path | None
    config: Config | None

    def check(self) -> list[str]:
        clips, targets = len(self.clips), len(self.targets)
        if self.paintings and targets:
            raise LookError("Give --paint or --target, not both: a target already shows every frame.")
        if self.paintings and clips != 1:
            raise LookError(f"--paint numbers the frames of one clip, and there are {clips}. Give one clip.")
        if targets and targets != clips:
            raise LookError(f"There are {targets} targets for {clips} clips. Give one for each.")
        check_clip_count(clips)
        check_style(self.look, ArtDirection(anchor=self.anchor))
        UPLOAD.check(*self.clips, *self.targets)
        for folder in filter(Path.is_dir, self.targets):
            PICTURE.check(*picture_files(folder))
        for target in self.targets:
            open_pictures(target)
        if self.anchor:
            read_picture(self.anchor)
        read_paintings(self.paintings)
        return _damage_notes(self.clips)

    def submit(self, stub: RenderStub, submission: Submission, report: OnProgress) -> Job:
        request = FitRequest(
            config=None if self.config is None else encode_config(self.config),
            anchor=upload(stub, self.anchor) if self.anchor else None,
            base_name=self.look if isinstance(self.look, str) else None,
            base_file=upload(stub, self.look) if isinstance(self.look, Path) else None,
            submission=submission,
        )
        for index, path in enumerate(self.clips):
            example = _target(stub, self.targets[index], report) if self.targets else Example()
            example.clip.CopyFrom(_upload(stub, path, report))
            for frame, file in self.paintings:
                example.paintings.add(frame=frame, picture=upload(stub, file))
            request.examples.append(example)
        return stub.Fit(request, timeout=ANSWER_SECONDS)


@dataclass(frozen=True)
class DrawSubmission:
    backend: str
    direction: ArtDirection
    references: Sequence[Path]
    size: tuple[int, int]
    seed: int

    def check(self) -> list[str]:
        check_style(None, self.direction)
        return []

    def submit(self, stub: RenderStub, submission: Submission, report: OnProgress) -> Job:
        request = DrawRequest(
            style=make_style(stub, None, self.backend, None, self.direction),
            references=[upload(stub, path) for path in self.references],
            width=self.size[0],
            height=self.size[1],
            seed=self.seed,
            submission=submission,
        )
        return stub.Draw(request, timeout=ANSWER_SECONDS)


def _damage_notes(paths: Sequence[Path]) -> list[str]:
    """Also refuses a file that is not a clip, or that a server would refuse."""
    notes = [f"{path} {damage}" for path in paths if (damage := check_clip(path))]
    for path in filter(Path.is_file, paths):
        check_clip_limits(path)
    return notes


def _upload(stub: RenderStub, path: Path, report: OnProgress) -> Blob:
    return upload(stub, path, partial(report, "Uploading"))


def _target(stub: RenderStub, path: Path, report: OnProgress) -> Example:
    if not path.is_dir():
        return Example(target_video=_upload(stub, path, report))
    example, files = Example(), picture_files(path)
    for index, file in enumerate(files):
        report("Uploading", index / len(files))
        example.target_pictures.append(upload(stub, file))
    return example
