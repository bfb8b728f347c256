"""The look that a game ships in: its files read, and its cast settled."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from anygame_sdk.config import Config
from anygame_sdk.config.values import settings_in
from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.art.values import UserArt
from anygame_sdk.looks.casting import Caster, Choices
from anygame_sdk.looks.casting.stored import stored_choices
from anygame_sdk.looks.format import find_look, look_path
from anygame_sdk.looks.format.art import packing
from anygame_sdk.looks.format.store import read_parts
from anygame_sdk.looks.locating import name_or_file
from anygame_sdk.looks.renderer import LookRenderer
from anygame_sdk.play.local_styler import LocalStyler
from anygame_sdk.play.shipped import PREPARED, SETTINGS, TENSORS, VERSION
from anygame_sdk.shipping import Progress

_MAX_REHEARSED = 320  # frames


@dataclass
class Styling:
    """Raises LookError at once if the look cannot be opened, or `config` names art that does not exist."""

    source: str | Path | None  # the look's name or file
    art: UserArt
    config: Config
    prompt: str
    choices: Choices | None

    def __post_init__(self) -> None:
        self.look = find_look(self.source).with_art(self.art)
        self._prepared = b""
        self.cast = Caster(self.look, self.config, self.prompt, self.choices).cast

    def settle(self, frames: Sequence[Frame]) -> None:
        """Cast as `agr cast` does. Frames that show no entity, as a menu's do, leave it all to play."""
        renderer = LookRenderer(self.look, self.config, self.prompt, self.choices, hud=True)
        if renderer.cast_clip(frames).kinds and renderer.choices.place:
            self.choices = stored_choices(json.loads(json.dumps(asdict(renderer.choices))))

    def rehearse(self, frames: Sequence[Frame], progress: Progress) -> None:
        """Play `frames` as the shipped game will, to learn its Cast and to finish its art."""
        look = self.look.with_prepared(None)
        styler = LocalStyler(look, self.config, threads=False, prompt=self.prompt, choices=self.choices)
        for index in range(0, len(frames), len(frames) // _MAX_REHEARSED + 1):
            progress("Finishing the art", index / len(frames))
            styler.submit(frames[index])
            styler.latest()
            if styler.error:
                raise LookError(styler.error)
        self._prepared = look.prepared.data()
        cast, parts = styler.cast or self.cast, styler.choices.parts if styler.choices else {}
        unseen = {kind: part.art for kind, part in parts.items() if kind not in cast.kinds}
        self.cast = replace(cast, kinds={**cast.kinds, **unseen})

    def write(self, folder: Path) -> None:
        """The files that `play.shipped` reads."""
        manifest, tensors = read_parts(look_path(name_or_file(self.source)))
        arrays: dict[str, Array] = tensors | (packing.packed(self.look.art) if self.look.art else {})
        settings: dict[str, Any] = {
            "version": VERSION,
            "cast": self.choices and asdict(self.choices),
            "prompt": self.prompt,
            "config": settings_in(self.config),
            "threads": self.cast.view == "3d",
            "look": manifest,
        }
        (folder / SETTINGS).parent.mkdir(exist_ok=True)
        (folder / SETTINGS).write_text(json.dumps(settings, indent=1), "utf-8")
        (folder / PREPARED).write_bytes(self._prepared)
        np.savez(folder / TENSORS, **arrays)  # type: ignore[arg-type]
