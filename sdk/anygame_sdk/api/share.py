"""A clip and its restyled videos as a web page and a GIF."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from anygame_sdk import share
from anygame_sdk.api import Receipt, config_in
from anygame_sdk.api.saved import config_for_clip
from anygame_sdk.clip import Clip
from anygame_sdk.restyling import OnProgress


def share_page(
    clip: str | Path,
    videos: Sequence[str | Path],
    output: str | Path,
    *,
    title: str | None = None,
    names: Sequence[str] = (),
    passes: Sequence[str] = ("primitive", "depth", "normal"),
    start: float = 0,
    seconds: float | None = None,
    gif_mb: float = 8,
    force: bool = False,
    config: str | Path | None = None,
    overwrite: bool = False,
    on_progress: OnProgress = lambda stage, share: None,
    on_note: Callable[[str], None] = lambda note: None,
) -> Receipt:
    """Write a before/after web page and a GIF, as `agr share` does. Raises AnygameError.

    Args:
        videos: Outputs of `restyle`, or any videos or folders with a picture for each of the clip's frames.
        output: A new or empty folder, or an earlier page to replace.
        title: The page's heading. By default the game's name.
        names: What to call each video, in order. By default its look, or its file's name.
        passes: The passes that the page offers.
        start: Seconds to leave out at the beginning.
        seconds: How many to show. By default all the rest.
        gif_mb: The most that the GIF may take, in megabytes.
        force: Accept a video that was restyled from another recording.
        clip, config, overwrite, on_progress, on_note: As for `restyle`.
    """
    path, files, config = Path(clip), [*map(Path, videos)], config_for_clip(config, clip, on_note)
    with (
        share.claim_folder(Path(output), [path, *files, config], overwrite=overwrite),
        Clip(path, config_in(config), on_progress) as frames,
    ):
        if frames.damage:
            on_note(f"Warning: {path} {frames.damage}")
        looks = share.look_views(frames, files, names, force=force)
        views = looks + share.pass_views(frames, passes)
        excerpt = share.choose_excerpt(frames, [look.size for look in looks], start, seconds)
        title = title or share.game_title(frames)
        notes = share.write_folder(Path(output), title, excerpt, views, int(gif_mb * 1e6), on_progress)
    return Receipt(list(notes), [Path(output)])
