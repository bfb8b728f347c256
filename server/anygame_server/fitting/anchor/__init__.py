"""Gives a look the palette and brushwork of any artwork."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from anygame_sdk.config import Config
from anygame_sdk.extras import require_extra
from anygame_sdk.frame import Frame
from anygame_sdk.looks.look import Look
from anygame_sdk.video.pictures import read_picture
from anygame_server.backend import Progress


def apply_anchor(
    look: Look,
    anchor: Path,
    frames: Sequence[Frame],
    config: Config,
    progress: Progress,
    on_draft: Callable[[Look], None] | None = None,
    *,
    effort: float = 1.0,
) -> tuple[Look, list[str]]:
    """The look repainted after `anchor`, and notes. What `frames` show gets most of the work.

    `on_draft` is given whole looks along the way. `effort` scales the number of optimisation steps.
    """
    picture = read_picture(anchor, name="The anchor picture")
    require_extra("An anchor picture", "train")
    from anygame_server.fitting.anchor.repainting import repaint

    return repaint(look, picture, frames, config, progress, on_draft or (lambda draft: None), effort)
