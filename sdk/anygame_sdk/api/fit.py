"""A look from painted frames, finished pictures or an anchor picture."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from anygame_sdk.api import Receipt, config_in
from anygame_sdk.api.drafts import Drafts
from anygame_sdk.api.saved import config_for_clip
from anygame_sdk.api.submitting import Submitting
from anygame_sdk.looks.locating import look_file
from anygame_sdk.outputs import claim
from anygame_sdk.proto.render_pb2 import Job
from anygame_sdk.restyling import OnProgress
from anygame_sdk.video import open_pictures

Paths = str | Path | Sequence[str | Path]


def fit(
    clips: Paths,
    output: str | Path,
    *,
    paintings: Mapping[int, str | Path] | None = None,
    targets: Paths = (),
    anchor: str | Path | None = None,
    look: str | Path | None = None,
    config: str | Path | None = None,
    overwrite: bool = False,
    server: str | None = None,
    detach: bool = False,
    fresh: bool = False,
    on_progress: OnProgress = lambda stage, share: None,
    on_note: Callable[[str], None] | None = None,
    on_job: Callable[[Job], None] = lambda job: None,
    keep_job: Callable[[BaseException], bool] = lambda error: False,
) -> Receipt:
    """Learn a look, as a job on a server that has the 'train' extra. Raises AnygameError.

    A preview picture appears beside the look as it goes. On KeyboardInterrupt the best draft is the output.
    With no paintings, targets or anchor, it learns from the clips' target passes.

    Args:
        clips: An .agr file or a blockout video, or several.
        output: The .look file to write.
        paintings: Your repaints of one clip's frames, by frame number from 0.
        targets: The finished pictures: a video or a folder for each clip.
        anchor: Artwork to follow.
        look: The look that `anchor` alone repaints, and that lends what no picture shows.
        config, overwrite, server, detach, fresh, on_progress, on_note, on_job, keep_job: As for `restyle`.
    """
    clips, targets, notes = _listed(clips), _listed(targets), list[str]()
    if clips and len({config_for_clip(config, clip) for clip in clips}) == 1:
        config = config_for_clip(config, clips[0], on_note or notes.append)
    corrections = config_in(config)
    for target in filter(os.path.exists, targets):  # such as a licence that bars training on it
        for notice in sorted(set(open_pictures(target).tagged("anygame_notice"))):
            (on_note or notes.append)(f"{target}: {''.join(filter(str.isprintable, notice))}")
    inputs = [*clips, *(paintings or {}).values(), *targets, anchor, look_file(look), config]
    drafts, job = Drafts(output, inputs), Submitting(output, server, detach, fresh, on_job, keep_job)
    with claim(output, inputs=inputs, overwrite=overwrite), job.connected({}) as client, drafts:
        notes += client.fit(
            clips,
            output,
            targets=targets,
            paintings=paintings,
            anchor=anchor,
            look=look,
            config=corrections,
            on_progress=on_progress,
            on_draft=drafts.take,
        )
    return job.receipt(notes, drafts.preview)


def _listed(paths: Paths) -> Sequence[str | Path]:
    return [paths] if isinstance(paths, str | Path) else list(paths)
