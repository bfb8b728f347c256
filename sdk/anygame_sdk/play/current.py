"""pygame has one display, so a process has one frame pipeline, which all of its sessions share."""

from __future__ import annotations

import atexit
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from anygame_sdk.play.pipeline import FramePipeline

pipeline: FramePipeline | None = None
_owner: object = None


def start(new: FramePipeline, owner: object) -> None:
    """Open a pipeline and share it, until its `owner` stops it or Python exits."""
    from anygame_sdk.patches import after_fork

    global pipeline, _owner
    new.open()
    after_fork(_forget)  # in a forked child, the clip and the window are still the parent's
    pipeline, _owner = new, owner
    atexit.register(stop, owner)


def stop(owner: object) -> None:
    """Close the pipeline, if it is `owner`'s."""
    if _owner is owner and (ending := pipeline) is not None:
        _forget()
        atexit.unregister(stop)
        ending.close()


def running_session() -> object:
    """The session or the command's run that is recording or showing this process's game, or None."""
    return _owner


def _forget() -> None:
    global pipeline, _owner
    pipeline = _owner = None
