"""Fits a look to paintings, finished videos or an anchor picture. Only this part of looks needs torch."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from anygame_sdk.config import Config
from anygame_sdk.extras import require_extra
from anygame_server.backend import Example, OnDraft, Progress


def fit_look(
    examples: Sequence[Example],
    out: Path,
    progress: Progress,
    *,
    anchor: Path | None = None,
    base: str | Path | None = None,
    config: Config | None = None,
    on_draft: OnDraft | None = None,
) -> list[str]:
    """Write a look to `out` and return notes on it. An anchor with no pictures restyles `base`."""
    require_extra("Fitting a look", "train")
    from anygame_server.fitting.fitter import Fitter

    return Fitter(examples, out, progress, config or Config(), on_draft).run(anchor, base)
