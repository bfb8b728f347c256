"""A clip as one sequence in the authors' folder layout."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from PIL import Image

from anygame_sdk.errors import ConfigError
from anygame_sdk.frame import Array, Frame
from anygame_sdk.outputs import all_ours, whole_folder
from anygame_server.framediffuser.gbuffer import PASSES, TARGET, Conventions, frame_passes

CONVENTIONS_FILE = "conventions.json"
_VERSION = 1


def layout_files(folder: Path, *, with_target: bool) -> list[str]:
    """Globs for what an export replaces, to claim `folder` with. A user may bring the finished pictures."""
    *passes, target = (f"{name}/{name}_[0-9]*.png" for name in (*PASSES, TARGET))
    return [CONVENTIONS_FILE, *passes, *[target] * (with_target or all_ours(folder, [target]))]


def export_layout(frames: Iterable[tuple[Frame, Array | None]], folder: Path) -> int:
    """Write each frame with its finished picture, if it has one. Returns how many had."""
    conventions, finished = Conventions(), 0
    with whole_folder(folder) as root:
        text = json.dumps({"version": _VERSION, **conventions.model_dump()}, indent=2)
        (root / CONVENTIONS_FILE).write_text(text + "\n", "utf-8")
        for number, (frame, target) in enumerate(frames):
            finished += target is not None
            for name, values in _pictures(frame, target, conventions).items():
                (root / name).mkdir(exist_ok=True)
                image = Image.fromarray(values.squeeze(-1) if values.shape[-1] == 1 else values)
                image.save(root / name / f"{name}_{number:04d}.png", compress_level=1)
    return finished


def stated_conventions(paths: Iterable[Path]) -> Conventions | None:
    """How the exported sequences in these folders hold normals and depth, or None if there are none."""
    places = [f"{'*/' * depth}{CONVENTIONS_FILE}" for depth in range(3)]  # as deep as train/SEQUENCE/
    found = {_read(file): file for path in paths if path.is_dir() for at in places for file in path.glob(at)}
    if len(found) > 1:
        raise ConfigError(f"{' and '.join(map(str, found.values()))} disagree. Export those clips again.")
    return next(iter(found), None)


def _read(path: Path) -> Conventions:
    try:
        values = json.loads(path.read_bytes())
        if values.pop("version") != _VERSION:
            raise ConfigError(f"{path} was written by a newer anygame. Upgrade to read it.")
        return Conventions.model_validate(values)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise ConfigError(f"{path} is damaged. Export the clip again.") from None


def _pictures(frame: Frame, target: Array | None, conventions: Conventions) -> Mapping[str, Array]:
    return frame_passes(frame, conventions) | ({} if target is None else {TARGET: target})
