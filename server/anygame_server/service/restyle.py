"""The Restyle job: a clip in, an mp4 or PNGs out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from anygame_sdk.client.clip_limits import open_limited
from anygame_sdk.errors import ServerError
from anygame_sdk.frame import Array, Frame
from anygame_sdk.outputs import frame_file
from anygame_sdk.proto.render_pb2 import Job, RestyleRequest
from anygame_sdk.restyling import Meter, Overlays, import_notes, output_tags, write_restyled
from anygame_sdk.video.keyframes import write_keyframes
from anygame_server.backend import ClipRenderer, KeyframeRenderer, Options, has_hud
from anygame_server.runner.work import Reporter
from anygame_server.service import registry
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
    places, notes = run_request(request, settings, blobs, out, reporter)
    files = [out] if as_video else [out / frame_file(index) for index in places]
    return Job(results=map(blobs.keep, files), notes=notes, frames=places if request.keyframes else ())


def run_request(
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
        open_limited(files.path(request.clip), config_of(style), reporter.progress) as clip,
        workspace(work_key(request, settings)) as folder,
    ):
        meter = Meter(reporter.progress)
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
        renderer, tags = registry.open_offline(backend, options), tags_of(request, options)
        places: Sequence[int] = range(len(clip))[:length]
        if not request.keyframes:
            write_restyled(
                out,
                clip,
                partial(_checked, renderer),
                tags,
                meter,
                length,
                has_hud=partial(has_hud, renderer),
            )
        elif isinstance(renderer, KeyframeRenderer):
            chosen = renderer.render_keyframes(clip[:length], request.keyframes)
            dressed = ((i, Overlays().over(clip[i], registry.checked(p, clip[i].size))) for i, p in chosen)
            places = write_keyframes(out, dressed, clip.times[:length], tags)
        else:
            raise ServerError(f"The {backend} backend restyles whole clips. Leave out --keyframes.")
        return places, [*import_notes(clip, out), *news()]


def _checked(renderer: ClipRenderer, frames: Sequence[Frame]) -> Iterator[Array]:
    pairs = zip(frames, renderer.render_clip(frames), strict=True)
    return (registry.checked(picture, frame.size) for frame, picture in pairs)


def tags_of(request: RestyleRequest, options: Options) -> dict[str, str]:
    backend, looks = request.style.backend, registry.bundled_looks(request.style.backend)
    look = (options.look or looks[0]) if looks and not isinstance(options.look, Path) else None
    return output_tags(backend, request.clip.sha256, look) | dict(registry.find(backend).tags)
