"""From a clip and its renderer to a file, in a user's process and on a server alike."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from anygame_sdk.clip import Clip, Playback
from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes.colors import Overlay
from anygame_sdk.video.writing import is_video_output, write_pictures

#: Told a stage's name and a share from 0 to 1.
OnProgress = Callable[[str, float], None]


class Meter:
    """The backend reports its work and the job counts pictures. Whichever is ahead is shown."""

    def __init__(self, progress: OnProgress) -> None:
        self._progress, self.share = progress, 0.0

    def report(self, stage: str, share: float) -> None:
        self.share = max(self.share, share)
        self._progress(stage, self.share)


class Overlays:
    """Puts the game's effects and HUD back on top of a backend's pictures."""

    def __init__(self, *, bgrx: bool = False) -> None:
        self._bgrx, self._last = bgrx, dict[str, Overlay]()

    def over(self, frame: Frame, picture: Array) -> Array:
        for place, name in enumerate(name for name in ("effects", "hud") if name in frame.stored):
            if name not in self._last or self._last[name].layer is not frame.stored[name]:
                self._last[name] = Overlay(frame.stored[name], bgrx=self._bgrx)
            picture = picture if place or self._bgrx else picture.copy()
            self._last[name].lay(picture)
        return picture


def write_restyled(
    out: str | Path,
    clip: Clip,
    render_clip: Callable[[Sequence[Frame]], Iterable[Array]],
    tags: Mapping[str, str],
    meter: Meter,
    length: int | None = None,
    *,
    bgrx: bool = False,
    has_hud: Callable[[Frame], bool] = lambda frame: False,
) -> None:
    """Write the clip, or its first `length` frames, as `render_clip` gives them, under effects and HUD.

    Its pictures are RGB or, with `bgrx`, BGRX ones that may be drawn on. `has_hud` says of a frame
    whether its picture already has effects and HUD.
    """
    frames, overlays = Playback(clip, length), Overlays(bgrx=bgrx)

    def finished() -> Iterator[Array]:
        meter.report("Preparing", 0.0)
        pictures = render_clip(frames)
        prepared = meter.share  # by a backend that works before its first picture, as on an anchor
        for done, (frame, picture) in enumerate(zip(frames, pictures, strict=True), 1):
            yield picture if has_hud(frame) else overlays.over(frame, picture)
            meter.report("Restyling", prepared + (1 - prepared) * done / len(frames))

    write_pictures(
        out, finished(), clip.times[:length], size=clip.size, metadata=tags, sound=clip.sound, bgrx=bgrx
    )


def output_tags(backend: str, clip_sha256: str, bundled_look: str | None) -> dict[str, str]:
    """What a restyled video or picture says of its making."""
    tags = {"comment": f"Restyled by anygame with the {backend} backend", "anygame_backend": backend}
    return (
        tags
        | {"anygame_clip": clip_sha256}
        | ({"anygame_look": bundled_look.lower()} if bundled_look else {})
    )


def import_notes(clip: Clip, out: str | Path) -> Iterator[str]:
    """What only importing a video can tell of it, and whether sound was left behind."""
    if clip.imported and clip.damage:
        yield f"The video {clip.damage}"
    if clip.imported and not clip[0].kinds:
        yield "No entities were found in the video. Give each kind one flat, saturated colour."
    if clip.sound and not is_video_output(out):
        source = "video" if clip.imported else "game"
        yield f"A folder of pictures has no sound. Write an .mp4 to keep the {source}'s."
