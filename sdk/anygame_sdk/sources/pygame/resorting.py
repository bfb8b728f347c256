"""Sorts a recorded frame's strokes into other layers, and tracks those that become entities."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from pygame import Rect

from anygame_sdk.frame import Array, Entity, Frame, Material
from anygame_sdk.frame.evidence import Evidence, Origin
from anygame_sdk.frame.strokes import LAYERS
from anygame_sdk.frame.table import BODY, StrokeTable
from anygame_sdk.names import with_class
from anygame_sdk.recent import Recent
from anygame_sdk.sources.pygame.observe.groups import Group, Source
from anygame_sdk.sources.pygame.observe.owners import Owner, Owners
from anygame_sdk.sources.pygame.observe.sites import Site
from anygame_sdk.sources.pygame.passes.origins import SITE_TRAITS
from anygame_sdk.sources.pygame.passes.revived import ListedMaterials, figure_of, revived
from anygame_sdk.sources.pygame.reclassify import Reclassifier
from anygame_sdk.sources.pygame.sorting import Sorted, Sorter, by_layer
from anygame_sdk.sources.pygame.strokes import EFFECTS, ENTITY, HUD, SCENERY, Stroke
from anygame_sdk.sources.pygame.track.entities import EntityBuilder, set_visible
from anygame_sdk.sources.pygame.track.identities import Identities

_REMEMBERED_OWNERS = 1 << 15


class Resorted(NamedTuple):
    rows: Array
    entities: tuple[Entity, ...]


class Resorter:
    """Is given a clip's frames in order. `highest` is of its ids, and `materials` are all that it has."""

    def __init__(self, verdicts: Reclassifier, highest: int, materials: tuple[Material, ...]) -> None:
        rules, self._verdicts = verdicts.before, verdicts  # renames are applied afterwards, to all alike
        self.materials = ListedMaterials(materials, rules.materials, growing=True)
        self._clock = Owners(rules)
        self._sorter = Sorter(self._clock, Identities(), rules, [])
        self._entities = EntityBuilder(rules, [])
        self._entities._count = highest
        self._owners: Recent[int, Owner] = Recent(_REMEMBERED_OWNERS)
        self._sites: dict[int, Site] = {}
        self._groups: dict[Any, Group] = {}
        self._sources: dict[Any, Source] = {}

    def sort(self, frame: Frame, table: StrokeTable, count: int) -> Resorted | None:
        """`count` is the frame's place in its clip. None if it stays as it is."""
        assert table.marks is not None
        strokes, window, self._clock.frame = revived(table, count), Rect((0, 0), frame.size), count
        origins = [table.origins[place] for place in table.marks[:, 0].tolist()]
        ids = dict(zip(strokes, table.rows["entity"].tolist(), strict=True))
        bodies = {strokes[n] for n in np.flatnonzero(table.rows["flags"] & BODY)}
        before = _parts(strokes, ids)
        menu = self._relayer(strokes, origins)
        parts = _parts(strokes, ids)
        gone = {ids[body] for body in bodies if body.layer != ENTITY} | (before.keys() - parts.keys())
        kept = {e.id: replace(e) for e in frame.entities if e.id not in gone}
        parts = {id: own for id, own in parts.items() if id in kept}
        loose = self._adopt(strokes, origins, table.marks[:, 1].tolist(), kept, ids)
        found = self._sorter.figures(loose, window) if loose else []
        if menu and not found:
            return None
        old = [figure_of(id, next((s for s in own if s in bodies), own[0]), own) for id, own in parts.items()]
        for figure in old:
            if figure.parts != before.get(id := figure.track.id):
                kept[id].box, kept[id].appearance = (*figure.box.topleft, *figure.box.size), 0
        result = by_layer(strokes, old + found)
        found = [figure for figure in result.figures if figure.track.id not in parts]
        for entity in self._entities.build(found, frame.camera.offset, count, frame.time):
            entity.appearance *= -1  # unlike any that was recorded
            kept[entity.id] = entity
        drawn = [kept.pop(figure.track.id) for figure in result.figures]
        set_visible(tuple(drawn), result, window)
        entities = (*kept.values(), *drawn)
        for order, entity in enumerate(entities):
            entity.order = order
        rows = self._rows(table.rows, result, window, {s: id for s, id in ids.items() if id in parts}, bodies)
        return None if np.array_equal(rows, table.rows) else Resorted(rows, entities)

    def _relayer(self, strokes: list[Stroke], origins: list[Origin | None]) -> bool:
        """Give each stroke its new layer. Returns whether the frame was a menu, and so all HUD."""
        changes, recorded = self._verdicts.changes, self._verdicts.recorded
        known = [(stroke, origin) for stroke, origin in zip(strokes, origins, strict=True) if origin]
        menu = all(stroke.layer == HUD for stroke in strokes) and any(
            recorded[origin][0] == SCENERY and not stroke.text for stroke, origin in known
        )
        for stroke, origin in known:
            layer, told = changes.get(origin) or recorded[origin]
            if origin in changes or menu or (stroke.layer, layer) == (HUD, EFFECTS):  # it lay on the HUD
                stroke.layer = HUD if layer == SCENERY and stroke.text and not told else layer
        return menu

    def _adopt(
        self, strokes: list[Stroke], origins: list[Origin | None], numbers: list[int],
        kept: dict[int, Entity], ids: dict[Stroke, int],
    ) -> list[Stroke]:  # fmt: skip
        """The strokes that may make new entities, with their sources. The rest of their owners' go along."""
        loose = []
        for stroke, origin, number in zip(strokes, origins, numbers, strict=True):
            if stroke.layer == ENTITY and ids[stroke] not in kept:
                stroke.layer = EFFECTS  # unless it proves to be part of a figure
                if origin is not None and stroke.ground is None:
                    loose.append(stroke)
                    stroke.source = self._source(origin)
                    if number and "owned" in origin.traits:
                        kind = stroke.source.group.code.name
                        owner = self._owners.get(number) or Owner(
                            with_class(kind)[1], "value" in origin.traits
                        )
                        owner.kind = kind
                        self._owners.put(number, owner)
        for stroke, number in zip(strokes, numbers, strict=True):
            stroke.owner = self._owners.get(number) if ids[stroke] not in kept else None
        return loose

    def _source(self, origin: Origin) -> Source:
        told, traits = (
            (self._verdicts.changes.get(origin) or self._verdicts.recorded[origin])[1],
            origin.traits,
        )
        name = origin.names[0] if origin.names and "detail" not in traits else origin.evidence.name
        if (key := (origin.line, origin.group, name, told, traits)) not in self._sources:
            site = Site(subject=name)
            for trait in traits.intersection(SITE_TRAITS):
                setattr(site, trait, True)
            site = self._sites.setdefault(origin.line, site)
            group = Group(Evidence(name), site, "owned" in traits, "named" in traits, layer=ENTITY, told=told)
            host = self._groups.setdefault(origin.group, group)
            group = replace(group, host=host, strokes=[]) if "detail" in traits else host
            self._sources[key] = Source(site, group, ENTITY, told)
        return self._sources[key]

    def _rows(
        self, before: Array, result: Sorted, window: Rect, ids: dict[Stroke, int], bodies: set[Stroke]
    ) -> Array:
        """`ids` are of the entities that were recorded and remain."""
        rows, strokes, layers = before.copy(), result.strokes, result.layers
        bodies, ids = result.bodies | bodies.intersection(ids), ids | result.companions | result.ids
        rows["layer"] = [LAYERS.index(layers[stroke]) for stroke in strokes]
        rows["entity"] = [ids.get(s, 0) if layers[s] in (ENTITY, EFFECTS) else 0 for s in strokes]
        rows["flags"] = rows["flags"] & (0xFF ^ BODY) | [BODY * (stroke in bodies) for stroke in strokes]
        rows["material"][rows["layer"] != 0] = -1
        joined = np.flatnonzero((rows["layer"] == 0) & (before["layer"] != 0)).tolist()
        paints = dict(self.materials.layout([strokes[n] for n in joined], window.size).paints)
        rows["material"][joined] = [p if type(p := paints.get(strokes[n])) is int else -1 for n in joined]
        return rows


def _parts(strokes: list[Stroke], ids: dict[Stroke, int]) -> dict[int, list[Stroke]]:
    parts = defaultdict(list)
    for stroke in strokes:
        if stroke.layer == ENTITY and ids[stroke]:
            parts[ids[stroke]].append(stroke)
    return parts
