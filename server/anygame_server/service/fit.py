"""The Fit job: clips and their paintings, finished pictures or anchor in, a look out."""

from __future__ import annotations

import shutil
from contextlib import ExitStack
from pathlib import Path

from PIL import Image

from anygame_sdk.client.clip_limits import open_limited
from anygame_sdk.frame import Array
from anygame_sdk.proto.render_pb2 import Draft, FitRequest, Job
from anygame_server.runner.work import Reporter
from anygame_server.service import registry
from anygame_server.service.blobs import Blobs
from anygame_server.service.styles import config_of
from anygame_server.service.targets import example_of


def fit(request: FitRequest, blobs: Blobs, scratch: Path, reporter: Reporter) -> Job:
    """The job's look, its notes and its last preview."""
    anchor = blobs.path(request.anchor) if request.HasField("anchor") else None
    base = blobs.path(request.base_file) if request.HasField("base_file") else request.base_name or None
    out, preview = scratch / "fitted.look", scratch / "preview.png"

    def show(look: Path, picture: Array) -> None:
        Image.fromarray(picture).save(preview, compress_level=1)
        kept = [blobs.keep_briefly(shutil.copyfile(file, scratch / "draft")) for file in (look, preview)]
        reporter.publish(draft=Draft(look=kept[0], preview=kept[1]))

    with ExitStack() as stack:
        clips = [
            stack.enter_context(open_limited(blobs.path(e.clip), config_of(request), reporter.progress))
            for e in request.examples
        ]
        examples, notes = [], []
        for number, (given, clip) in enumerate(zip(request.examples, clips, strict=True), 1):
            name = f"clip {number}" if len(clips) > 1 else "the clip"
            example, remarks = example_of(given, clip, blobs, name, anchored=anchor is not None)
            examples.append(example)
            notes += remarks
        notes += registry.fitter()(
            examples, out, reporter.progress, anchor=anchor, base=base, config=clips[0].config, on_draft=show
        )
    look = blobs.keep(out)
    draft = Draft(look=look, preview=blobs.keep(preview)) if preview.exists() else None
    return Job(results=[look], notes=notes, draft=draft)
