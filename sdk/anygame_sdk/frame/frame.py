"""One moment of a game: its drawing, passes, entities and camera."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from anygame_sdk.frame.drawing import Drawing, DrawnPasses
from anygame_sdk.frame.evidence import Evidence
from anygame_sdk.frame.values import Array, Camera, Entity, Material


@dataclass(eq=False)
class Frame:
    """What one `display.flip` showed. A frame renders alone, without those before it."""

    index: int
    time: float  # game seconds since the first frame
    size: tuple[int, int]  # width, height
    stored: Mapping[str, Array] = field(repr=False)  # some of STORED_PASSES; may compute each on first use
    entities: tuple[Entity, ...] = ()  # in draw order
    camera: Camera = field(default_factory=Camera)
    kinds: tuple[str, ...] = ()  # every kind so far, by first appearance: a kind's index never changes
    materials: tuple[Material, ...] = (Material("ground"),)  # likewise
    title: str = ""  # the window's caption, or "" if it is not known
    _derived: dict[str, Array] = field(default_factory=dict, init=False, repr=False)
    _drawing: Drawing | None = field(default=None, init=False, repr=False)

    @property
    def passes(self) -> Mapping[str, Array]:
        """Every stored or derived pass by name, each computed on first use."""
        from anygame_sdk.frame.passes import Passes  # loads Pillow

        return Passes(self, self._derived)

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        """What capture observed of each group of strokes in it. Empty unless it is of a pygame game."""
        return self.stored.evidence() if isinstance(self.stored, DrawnPasses) else ()

    def has_strokes(self, layer: str) -> bool:
        """Whether a layer's strokes are known. If not, `drawing` cuts it out of the passes, slowly."""
        return isinstance(self.stored, DrawnPasses) and self.stored.has_strokes(layer)

    @property
    def drawing(self) -> Drawing:
        """What the game drew, back to front, made on first use.

        A layer whose strokes are not known is cut out of the passes.
        """
        if self._drawing is None:
            self._drawing = (
                self.stored.drawing(self) if isinstance(self.stored, DrawnPasses) else Drawing(self)
            )
        return self._drawing
