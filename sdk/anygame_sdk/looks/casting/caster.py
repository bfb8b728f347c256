"""Watches a game's frames, and says what its Cast is so far."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from anygame_sdk.frame import Frame
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.casting.kinds import KindCasting
from anygame_sdk.looks.casting.materials import MaterialCasting
from anygame_sdk.looks.look import Look

if TYPE_CHECKING:
    from anygame_sdk.config import Config


class Caster:
    """Casts one game in `look`, with the corrections in `config`, which is its `agr.toml`.

    Raises LookError if `config` names art that the look lacks.
    """

    def __init__(self, look: Look, config: Config) -> None:
        self._config = config
        self._kinds = KindCasting(look, config)
        self._materials = MaterialCasting(look, config, self._kinds.setting)
        self._problems: tuple[str, ...] = ()
        self._notes: list[str] = []
        self.cast = Cast()  # as `watch` last gave it

    def watch(self, frame: Frame) -> Cast:
        """The Cast for `frame`, the game's next. It is the same object for as long as nothing changes."""
        self._kinds.watch(frame)
        self._materials.watch(frame)
        cast = Cast(
            "space" if self._kinds.setting.in_space else "meadow",
            "3d" if frame.camera.is_3d else "side" if self._materials.side_on else "top",
            self._kinds.parts,
            self._materials.grounds,
            self._problems,
        )
        if cast != self.cast:
            self.cast = cast
        return self.cast

    def read_ahead(self, frames: Iterable[Frame]) -> None:
        """See a whole clip's `frames` before watching them, so that no subject or view changes on screen."""
        materials: set[str] = set()
        for frame in frames:
            self._kinds.watch(frame)
            materials.update(material.name for material in frame.materials)
        self._notes = _absent(self._config.casting.kinds, self._kinds.parts, "kind")
        self._notes += _absent(self._config.casting.materials, materials, "material")
        self._problems = tuple(self._notes)

    def take_notes(self) -> list[str]:
        """A line for the user on each choice and problem since the last call."""
        notes, self._notes = self._notes, []
        return self._kinds.take_notes() + self._materials.take_notes() + notes


def _absent(cast: Iterable[str], present: Iterable[str], what: str) -> list[str]:
    """A note for each name in agr.toml's casting that the clip lacks, which may be a slip of the keys."""
    known = {part.casefold() for name in present for part in (name, name.partition(".")[0])}
    return [
        f"agr.toml casts '{name}', but this clip has no such {what}"
        for name in cast
        if name.casefold() not in known
    ]
