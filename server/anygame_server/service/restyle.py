"""The Restyle job: a clip in, an mp4 or PNGs out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from anygame_sdk.clip import Clip
from anygame_sdk.errors import ServerError
from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes import over
from anygame_sdk.outputs import frame_file
from anygame_sdk.proto.render_pb2 import Job, RestyleRequest
from anygame_sdk.video import write_pictures
from anygame_sdk.video.keyframes import write_keyframes
from anygame_server.backend import ClipRenderer, KeyframeRenderer, Options, Progress
from anygame_server.runner.work import Reporter
from anygame_server.service import limits, registry
from anygame_server.service.blobs import Blobs
from anygame_server.service.result_keys import work_key
from anygame_server.service.styles import Files, config_of, options_with
from anygame_server.service.workspaces import workspace


def restyle(
    request: RestyleRequest, settings: Mapping[str, object], blobs: Blobs, scratch: Path, reporter: Reporter
) -> Job:
    """The job's results and last notes."""
    as_video = request.output == RestyleRequest.OUTPUT_MP4
    out = scratch / ("styled.mp4" if as_video else "styled")
    places, notes = write_restyled(request, settings, blobs, out, reporter)
    files = [out] if as_video else [out / frame_file(index) for index in places]
    return Job(results=map(blobs.keep, files), notes=notes, frames=places if request.keyframes else ())


def write_restyled(
    request: RestyleRequest,
    settings: Mapping[str, object],
    files: Files,
    out: Path,
    reporter: Reporter,
    length: int | None = None,
) -> tuple[Sequence[int], list[str]]:
    """Restyle a clip, or its first `length` frames, to a new file or folder. Returns the frames and notes."""
    style, backend = request.style, request.style.backend
    with (
        limits.open_clip(files.path(request.clip), config_of(style), reporter.progress) as clip,
        workspace(work_key(request, settings)) as folder,
    ):
        frames, times, meter = clip[:length], clip.times[:length], _Meter(reporter.progress)
        renderer: ClipRenderer | None = None
        reporter.publish(notes=clip.idle_entries)

        def news() -> list[str]:
            notes = renderer.take_notes() if renderer else []
            return [note for note in notes if note not in clip.idle_entries]

        def heard(stage: str, share: float) -> None:
            """A warning about the prompt is of little use after an hour's work."""
            reporter.publish(notes=news())
            meter.report(stage, share)

        options = replace(options_with(style, clip.config, files, settings), progress=heard, workspace=folder)
        renderer, tags = registry.open_offline(backend, options), _tags(request, options)
        if not request.keyframes:
            pictures = _finished(renderer, frames, meter)
            write_pictures(out, pictures, times, size=clip.size, metadata=tags, sound=clip.sound)
            places: Sequence[int] = range(len(frames))
        elif isinstance(renderer, KeyframeRenderer):
            chosen = renderer.render_keyframes(frames, request.keyframes)
            places = write_keyframes(out, ((i, _dressed(clip[i], p)) for i, p in chosen), times, tags)
        else:
            raise ServerError(f"The {backend} backend restyles whole clips. Leave out --keyframes.")
        as_video = request.output == RestyleRequest.OUTPUT_MP4
        return places, [*_import_notes(clip, as_video), *news()]


class _Meter:
    """The backend reports its work and the job counts pictures. Whichever is ahead is shown."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self.share = progress, 0.0

    def report(self, stage: str, share: float) -> None:
        self.share = max(self.share, share)
        self._progress(stage, self.share)


def _tags(request: RestyleRequest, options: Options) -> dict[str, str]:
    backend = request.style.backend
    tags = registry.metadata(backend) | {"anygame_clip": request.clip.sha256}
    if not isinstance(options.look, Path) and (looks := registry.bundled_looks(backend)):
        tags["anygame_look"] = (options.look or looks[0]).lower()
    return tags


def _import_notes(clip: Clip, as_video: bool) -> Iterator[str]:
    """What the client cannot tell of a video without importing it too."""
    if not clip.imported:
        return
    if clip.damage:
        yield f"The video {clip.damage}"
    if not clip[0].kinds:
        yield "No entities were found in the video. Give each kind one flat, saturated colour."
    if clip.sound and not as_video:
        yield "A folder of pictures has no sound. Write an .mp4 to keep the video's."


def _finished(renderer: ClipRenderer, frames: Sequence[Frame], meter: _Meter) -> Iterator[Array]:
    meter.report("Preparing", 0.0)
    pictures = renderer.render_clip(frames)
    prepared = meter.share  # by a backend that works before its first picture is asked for, as on an anchor
    for done, (frame, picture) in enumerate(zip(frames, pictures, strict=True), 1):
        yield _dressed(frame, picture)
        meter.report("Restyling", prepared + (1 - prepared) * done / len(frames))


def _dressed(frame: Frame, picture: Array) -> Array:
    """A backend's picture with the game's effects and HUD back on top."""
    layers = [frame.stored[name] for name in ("effects", "hud") if name in frame.stored]
    return over(registry.checked(picture, frame.size), *layers)
