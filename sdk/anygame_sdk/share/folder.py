"""The whole preview folder, within itch.io's limits, and only where it destroys nothing."""

from __future__ import annotations

import os
from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from anygame_sdk.outputs import Claim, OutputError, claim, refuse_inputs, whole_folder
from anygame_sdk.share.boxes import write_boxes
from anygame_sdk.share.excerpt import Excerpt, ShareError
from anygame_sdk.share.gif import GifPictures, gif_seconds, write_gif
from anygame_sdk.share.page import MARK, write_page
from anygame_sdk.share.scaling import Scaler
from anygame_sdk.share.stacked_videos import bit_rate, plan_stacks, write_stacked_videos
from anygame_sdk.share.views import PageView

MAX_VIEWS = 24
# itch.io takes 200 MB in a file and 500 MB in all. The rest is for the page and the stills.
_FILE_BYTES, _FOLDER_BYTES = 190_000_000, 480_000_000
_SHARP_RATE = 2_000_000  # bits a second, below which busy play blurs
_AT_ONCE = 6  # videos that are encoded together, each taking up to 100 MB
_THUMBNAIL = (224, 126)
_OURS = ["index.html", "preview.gif", "poster.jpg"] + [
    name.format("[0-9]" * digits)
    for name in ("view-{}.mp4", "view-{}.jpg", "boxes-{}.js")
    for digits in (1, 2, 3, 4)
]


def claim_folder(
    folder: Path, inputs: Sequence[Path | None], *, overwrite: bool = False
) -> AbstractContextManager[Claim]:
    """The folder is for publishing, so without `overwrite` it must be new, empty or an earlier preview."""
    refuse_inputs(folder, *inputs)
    real = Path(os.path.realpath(folder))  # where the files would land, even by way of `absent/..`
    try:
        if not overwrite and any(real.glob("[!.]*")) and not _is_our_page(real / "index.html"):
            raise OutputError(
                f"{folder} has files that `agr share` did not write, so it is left alone. "
                f"Name a new folder, such as {folder / 'preview'}, or write among them with --overwrite."
            )
    except OSError as error:
        raise OutputError(f"Cannot write a preview into {folder}: {error.strerror}. Name a folder.") from None
    return claim(folder, inputs=inputs, overwrite=overwrite, names=_OURS)


def write_folder(
    folder: Path,
    title: str,
    excerpt: Excerpt,
    views: Sequence[PageView],
    gif_bytes: int,
    report: Callable[[str, float], None],
) -> list[str]:
    """Replace a preview's files in a folder that `claim_folder` holds. Returns lines for the user.

    `views` has the looks first. `gif_bytes` is the most that the GIF may take, and `report` is told each
    stage and its share from 0 to 1.
    """
    if len(views) > MAX_VIEWS:
        raise ShareError(f"A preview holds {MAX_VIEWS} videos and passes, and this has {len(views)}.")
    looks = [view for view in views if view.is_look]
    stacks = plan_stacks(views, excerpt.size)
    with whole_folder(folder) as scratch:
        summary = write_boxes(scratch, excerpt, partial(report, "Reading the entities"))
        room = (_FOLDER_BYTES - summary.written - gif_bytes) // len(stacks)
        rate = bit_rate(excerpt, min(room, _FILE_BYTES))
        busiest = _busiest(excerpt, summary.counts, gif_seconds(excerpt, len(looks)))
        shown = GifPictures(excerpt, [look.name for look in looks], busiest)
        for first in range(0, len(stacks), _AT_ONCE):
            group = stacks[first : first + _AT_ONCE]
            stage = "Encoding" if group == stacks else f"Encoding {first + len(group)} of {len(stacks)}"
            with closing(
                write_stacked_videos(scratch, excerpt, group, rate, partial(report, stage))
            ) as written:
                for place, game, pictures in written:
                    shown.offer(place, game, pictures)
                    for number in pictures if place == busiest else ():
                        still = Image.fromarray(Scaler(excerpt.size).rgb(pictures[number]))
                        ImageOps.fit(still, _THUMBNAIL).save(scratch / f"view-{number}.jpg", quality=85)
        gif = scratch / "preview.gif"
        width, height = write_gif(gif, shown, gif_bytes, partial(report, "Making the GIF"))
        write_page(scratch / "index.html", title, excerpt, views, summary)
        sizes = {file.name: file.stat().st_size / 1e6 for file in scratch.iterdir()}
    blurred = "The videos are compressed hard to fit itch.io. For sharper ones, choose a part with --seconds."
    return [
        *[blurred] * (rate < _SHARP_RATE),
        f"Wrote {folder} ({sum(sizes.values()):.1f} MB, {excerpt.seconds:.1f} s of play).",
        f'  Its title is "{title}", and its looks are {", ".join(look.name for look in looks)}.',
        f"  Open {folder / 'index.html'}, or zip the folder's contents for itch.io.",
        f"  For chat: {folder / gif.name} ({width}x{height}, {sizes[gif.name]:.1f} MB)",
    ]


def _is_our_page(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return MARK.encode() in file.read(1024)


def _busiest(excerpt: Excerpt, counts: Sequence[int], seconds: float) -> int:
    """Where the `seconds` with the most entities in view begin, so that a GIF is not of the title screen."""
    starts = np.array(excerpt.starts)
    seen = np.concatenate([[0], np.cumsum(np.array(counts) * np.diff(starts))])
    places = np.arange(max(bisect_left(excerpt.starts, excerpt.starts[-1] - seconds * 1000), 1))
    return int(np.argmax(np.interp(starts[places] + seconds * 1000, starts, seen) - seen[places]))
