"""What a game drew in one frame."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from anygame_sdk.frame.boxes import overlapping
from anygame_sdk.frame.cutouts import cut_out
from anygame_sdk.frame.evidence import Evidence, Origin, distinct
from anygame_sdk.frame.order import Order, order_of
from anygame_sdk.frame.rows import BakedBackdrop, Part, TableReader
from anygame_sdk.frame.strokes import LAYERS, Blit, Polygon, Shape
from anygame_sdk.frame.table import StrokeTable
from anygame_sdk.frame.values import Array, Entity, NamedPasses

if TYPE_CHECKING:
    from anygame_sdk.frame.frame import Frame

_HIDING = 128  # the least alpha at which scenery covers an entity


@dataclass(frozen=True)
class ReadLayer:
    content: object = None
    parts: tuple[Part, ...] = ()
    by_content: Mapping[Hashable, Part] = field(default_factory=dict)


#: By name, each layer as it was last read. The frames of one clip or stream share this.
LastLayers = dict[str, ReadLayer]


class DrawnPasses(NamedPasses):
    """Stored passes that know the strokes behind them.

    A frame whose `stored` is replaced therefore loses its strokes, and never disagrees with its drawing.
    """

    last_layers: LastLayers | None = None

    def drawing(self, frame: Frame) -> Drawing:
        """What `frame.drawing` is. A source that has a quicker way than its tables gives a subclass."""
        return Drawing(frame)

    def tables(self) -> Sequence[StrokeTable]:
        """The strokes of the layers that are known."""
        raise NotImplementedError

    def has_strokes(self, layer: str) -> bool:
        return any(layer in table.layers for table in self.tables())

    def origins(self) -> Sequence[Origin]:
        """Those of its tables."""
        return [origin for table in self.tables() for origin in table.origins if origin]

    def evidence(self) -> tuple[Evidence, ...]:
        """Without hints of scenery, effects and the HUD, of which nothing is observed."""
        return distinct(o.evidence for o in self.origins() if o.evidence.hint in (None, "entities"))

    def shown(self, memory: dict[str, Any]) -> DrawnPasses:
        """These passes and strokes without what has yet to reach the window, as a clip stores them.

        A clip or a stream calls this for its frames in turn, with a `memory` for what has shown so far.
        """
        return self


class WrappedPasses(DrawnPasses):
    """The same passes and strokes as `passes`, for a subclass to change some of."""

    def __init__(self, passes: Mapping[str, Array]) -> None:
        self._passes = self._names = passes
        self.last_layers = passes.last_layers if isinstance(passes, DrawnPasses) else None

    def tables(self) -> Sequence[StrokeTable]:
        return self._passes.tables() if isinstance(self._passes, DrawnPasses) else ()

    def origins(self) -> Sequence[Origin]:
        return self._passes.origins() if isinstance(self._passes, DrawnPasses) else super().origins()

    def has_strokes(self, layer: str) -> bool:
        if isinstance(self._passes, DrawnPasses):
            return self._passes.has_strokes(layer)
        return super().has_strokes(layer)

    def evidence(self) -> tuple[Evidence, ...]:
        return self._passes.evidence() if isinstance(self._passes, DrawnPasses) else super().evidence()

    def __getitem__(self, name: str) -> Array:
        return self._passes[name]


@dataclass(frozen=True)
class EntityDrawing:
    """One entity's strokes, each back to front."""

    strokes: tuple[Shape | Blit, ...]  # its body, and its limbs, weapons and markers
    effects: tuple[Shape | Blit, ...]  # its bars, rings, glows and labels, which are in the effects layer

    @property
    def body(self) -> tuple[Shape | Blit, ...]:
        """All of `strokes`, if the source could not tell which are the body."""
        return tuple(stroke for stroke in self.strokes if stroke.body) or self.strokes

    @cached_property
    def outline(self) -> tuple[Polygon, ...]:
        """The edge of its body, whatever hides it: a polygon clockwise round each piece, the largest first.

        A hole is a polygon that runs anticlockwise. A closed shape counts as filled.
        """
        from anygame_sdk.frame.outlines import outline_of  # loads Pillow

        return outline_of(self.body)


class Drawing(Sequence[Shape | Blit]):
    """A frame's shapes, pictures and text, back to front. Nothing is read until it is asked for.

    A subclass may replace any of `layer`, `of`, `order`, `covers` and `parts`.
    The rest go on using the frame's tables.
    """

    def __init__(self, frame: Frame) -> None:
        self._frame = replace(frame)  # without this drawing, or only the collector could free the two
        last = frame.stored.last_layers if isinstance(frame.stored, DrawnPasses) else None
        self._last: LastLayers = {} if last is None else last
        self._layers: dict[str, tuple[Part, ...]] = {}
        self._entities: dict[int, EntityDrawing] = {}
        self._cutouts: dict[str, TableReader] = {}

    def layer(self, name: str) -> tuple[Part, ...]:
        """The `parts` of one layer. An unchanged layer is the last frame's tuple, with the same strokes."""
        if name not in self._layers and name in LAYERS:
            self._layers[name] = self._read_layer(name)
        return self._layers.get(name, ())

    def of(self, entity: Entity) -> EntityDrawing:
        """What was drawn for one of the frame's entities."""
        if entity.id not in self._entities:
            readers = self._readers("entities")
            own = opened(part for each in readers for part in each.values(each.of_entity(entity.id)))
            strokes = tuple(stroke for stroke in own if stroke.layer == "entities")
            effects = tuple(stroke for stroke in own if stroke.layer == "effects")
            self._entities[entity.id] = EntityDrawing(strokes, effects)
        return self._entities[entity.id]

    def evidence_of(self, thing: Entity | Part) -> Evidence | None:
        """What decided the layer of one of the frame's entities or `parts`, if that is known."""
        return self._evidence.get(thing.id if isinstance(thing, Entity) else thing)

    @cached_property
    def _evidence(self) -> dict[int | Part, Evidence]:
        found: dict[int | Part, Evidence] = {}
        for reader in self._stored:
            places = [] if (marks := reader.table.marks) is None else marks[:, 0].tolist()
            for part, place in zip(reader.values(np.arange(len(places))), places, strict=True):
                if origin := reader.table.origins[place]:
                    found[part] = origin.evidence
                    if part.entity and part.layer == "entities":
                        found.setdefault(part.entity, origin.evidence)
        return found

    def order(self, name: str) -> Order:
        """Which places in `layer(name)` have entities or scenery drawn over them."""
        tables = [reader.table for reader in self._stored if name in reader.table.layers]
        return order_of(tables[0], name) if tables else Order()

    @cached_property
    def covers(self) -> Mapping[int, tuple[Part, ...]]:
        """By entity id, the scenery that was drawn over it, as a wall is in an isometric view."""
        found: dict[int, list[Part]] = {}
        for reader in self._stored:
            rows, behind, over = reader.table.rows, reader.in_layer("entities"), reader.in_layer("scenery")
            behind = behind[rows["entity"][behind] > 0]
            over = over[(over > behind.min(initial=len(rows))) & (rows["alpha"][over] >= _HIDING)]
            if over.size:
                these, those = overlapping(rows["box"][behind], rows["box"][over])
                later = over[those] > behind[these]
                pairs = np.unique(over[those[later]] << 32 | rows["entity"][behind[these[later]]])
                indices, places = np.unique(pairs >> 32, return_inverse=True)
                parts = list(reader.values(indices))
                for id, place in zip((pairs & 0xFFFFFFFF).tolist(), places.tolist(), strict=True):
                    found.setdefault(id, []).append(parts[place])
        return {id: tuple(parts) for id, parts in found.items()}

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        """All strokes, with baked backdrops left closed, for a painter that keeps its pictures of them."""
        readers = self._readers(*LAYERS)
        return tuple(chain.from_iterable(each.values(np.arange(len(each.table.rows))) for each in readers))

    @cached_property
    def _strokes(self) -> tuple[Shape | Blit, ...]:
        return opened(self.parts)

    @cached_property
    def _stored(self) -> list[TableReader]:
        stored = self._frame.stored
        tables = stored.tables() if isinstance(stored, DrawnPasses) else ()
        return [TableReader(table, (0, 0, *self._frame.size)) for table in tables]

    def _readers(self, *layers: str) -> list[TableReader]:
        """The frame's tables in order, and one cut out of the passes for each of `layers` that they lack."""
        lacking = set(layers).difference(*(reader.table.layers for reader in self._stored))
        for name in lacking.difference(self._cutouts):
            self._cutouts[name] = TableReader(cut_out(self._frame, name), (0, 0, *self._frame.size))
        readers = [*self._stored, *(self._cutouts[name] for name in lacking)]
        return sorted(readers, key=lambda reader: LAYERS.index(reader.table.layers[0]))

    def _read_layer(self, name: str) -> tuple[Part, ...]:
        chosen = [(reader, reader.in_layer(name)) for reader in self._readers(name)]
        content = [reader.content(indices) for reader, indices in chosen if indices.size]
        last = self._last.get(name, ReadLayer())
        if content != last.content:
            keys: list[Hashable] = []
            made = dict(last.by_content)
            for reader, indices in chosen:
                keys += (own := list(reader.contents(indices)))
                new = [place for place, key in enumerate(own) if key not in made]
                made.update(zip([own[place] for place in new], reader.values(indices[new]), strict=True))
            parts = tuple(map(made.__getitem__, keys))
            last = self._last[name] = ReadLayer(content, parts, dict(zip(keys, parts, strict=True)))
        return last.parts

    def __len__(self) -> int:
        return len(self._strokes)

    def __getitem__(self, index: Any) -> Any:
        return self._strokes[index]

    def __iter__(self) -> Iterator[Shape | Blit]:
        return iter(self._strokes)


def opened(parts: Iterable[Part]) -> tuple[Shape | Blit, ...]:
    return tuple(
        stroke for part in parts for stroke in (part if isinstance(part, BakedBackdrop) else (part,))
    )
