"""The look renderer as a backend of the service."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.casting import Bearings, KindCasting, MaterialCasting
from anygame_sdk.looks.library import DEFAULT, bundled_names, open_look
from anygame_sdk.looks.look import Look
from anygame_sdk.looks.painter import Painter
from anygame_server.backend import Options

#: The share of a job with an anchor picture that passes before its first frame.
_ANCHOR_SHARE = 0.6


class LookRenderer:
    passes = frozenset({"material", "scenery_depth"})

    def __init__(self, options: Options) -> None:
        if options.prompt or options.caption or options.settings:
            raise LookError(
                "A look is not a diffusion model and takes no prompt, model or settings. "
                "Choose a look, fit one, or name another --backend."
            )
        self._options = options
        self._notes: list[str] = []
        self._wear(open_look(options.look))

    def _wear(self, look: Look) -> None:
        self._look = look
        self._painter = Painter(look)
        self._bearings = Bearings()
        self._kinds = KindCasting(look, self._options.config)
        self._materials = MaterialCasting(look, self._options.config)

    def render(self, frame: Frame) -> Array:
        self._kinds.watch(frame)
        grounds, parts = self._materials.watch(frame), self._kinds.parts
        frame = self._bearings.turn(frame, parts, side_on=self._materials.side_on)
        return self._painter.paint(frame, grounds, parts)

    def render_clip(self, frames: Sequence[Frame]) -> Iterator[Array]:
        anchor, config = self._options.anchor, self._options.config
        if anchor:
            from anygame_server.fitting.anchor import apply_anchor  # play should not load PyAV

            look, self._notes = apply_anchor(self._look, anchor, frames, config, self._anchor_progress)
            self._wear(look)
        materials: set[str] = set()
        for frame in frames:  # settle the casting first, so that no kind changes its subject on screen
            self._kinds.watch(frame)
            self._materials.setting.watch(frame)
            materials.update(material.name for material in frame.materials)
        self._notes += _absent(config.casting.kinds, self._kinds.parts, "kind")
        self._notes += _absent(config.casting.materials, materials, "material")
        return map(self.render, frames)

    def _anchor_progress(self, stage: str, share: float) -> None:
        self._options.progress(stage, _ANCHOR_SHARE * share)

    def take_notes(self) -> list[str]:
        notes, self._notes = self._notes, []
        return self._kinds.take_notes() + self._materials.take_notes() + notes


def bundled_looks() -> list[str]:
    return sorted(bundled_names(), key=lambda name: name != DEFAULT)


def _absent(cast: Iterable[str], present: Iterable[str], what: str) -> list[str]:
    """A note for each name in agr.toml's casting that the clip lacks, which may be a slip of the keys."""
    known = {part.casefold() for name in present for part in (name, name.partition(".")[0])}
    return [
        f"agr.toml casts '{name}', but this clip has no such {what}"
        for name in cast
        if name.casefold() not in known
    ]


def open_live(options: Options) -> LookRenderer:
    if options.anchor:
        raise LookError(
            "An anchor picture takes too long to apply during play. "
            "Make a look with `agr fit CLIP --anchor IMAGE -o FILE.look`, and play that."
        )
    return LookRenderer(options)


open_offline = check_options = LookRenderer
