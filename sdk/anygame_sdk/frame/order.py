"""Which effects, or parts of the HUD, a game drew beneath its entities or beneath scenery."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import table as forms
from anygame_sdk.frame.boxes import overlapping
from anygame_sdk.frame.strokes import LAYERS
from anygame_sdk.frame.table import StrokeTable
from anygame_sdk.frame.values import Array


class Order(NamedTuple):
    """Places in a layer."""

    beneath: frozenset[int] = frozenset()  # entities are drawn over these
    covered: frozenset[int] = frozenset()  # opaque scenery is drawn on these
    hidden: frozenset[int] = frozenset()  # and a filled rect of it on all of these


def order_of(table: StrokeTable, layer: str) -> Order:
    """A stroke drawn among the entities is beneath them if its own entity is later.

    One that has no entity is beneath them if it touches a later one, unless it is text.
    """
    rows = table.rows
    own, entities, scenery = (
        np.flatnonzero(rows["layer"] == LAYERS.index(name)) for name in (layer, "entities", "scenery")
    )
    if not own.size or own[0] > max(entities.max(initial=-1), scenery.max(initial=-1)):
        return Order()
    beneath = own < (entities[0] if entities.size else 0)
    if (own[~beneath] < entities.max(initial=-1)).any():
        # Each entity stands where its body does, or else at its first stroke.
        ranked = entities[np.argsort(rows["flags"][entities] & forms.BODY == 0, kind="stable")]
        ids, firsts = np.unique(rows["entity"][ranked], return_index=True)
        owners = rows["entity"][own]
        found = ids.searchsorted(owners).clip(None, len(ids) - 1)
        is_owned = (ids[found] == owners) & (owners > 0)
        beneath |= is_owned & (own < ranked[firsts[found]])
        loose = np.flatnonzero(~beneath & ~is_owned & (rows["form"][own] != forms.TEXT))
        beneath[loose[_under(rows, own[loose], entities)[0]]] = True
    if own[0] > scenery.max(initial=-1):
        return Order(frozenset(np.flatnonzero(beneath).tolist()))
    scenery = scenery[(scenery > own[0]) & (rows["alpha"][scenery] == 255) & (rows["blend"][scenery] == 0)]
    covered, covers = _under(rows, own, scenery)
    low, high = rows["box"][own[covered]].astype(np.int64), rows["box"][covers].astype(np.int64)
    is_inside = (low[:, :2] >= high[:, :2]) & (low[:, :2] + low[:, 2:] <= high[:, :2] + high[:, 2:])
    hidden = covered[is_inside.all(axis=1) & _are_blocks(table)[covers]] if covers.size else covered
    return Order(*(frozenset(places.tolist()) for places in (np.flatnonzero(beneath), covered, hidden)))


def _under(rows: Array, lower: Array, upper: Array) -> tuple[Array, Array]:
    """For each row of `upper` that is drawn over one of `lower`: the place in `lower`, and that row."""
    these, those = overlapping(rows["box"][lower], rows["box"][upper])
    later = upper[those] > lower[these]
    return these[later], upper[those[later]]


def _are_blocks(table: StrokeTable) -> Array:
    """For each row, whether it is a filled rect with no clip. A shape's first number is its width."""
    counts = table.rows["count"].astype(np.int64)
    widths = np.append(table.numbers, 0)[counts.cumsum() - counts]
    is_rect = (table.rows["form"] == forms.RECT) & (table.rows["flags"] & (forms.CLIPPED | forms.MOVED) == 0)
    return is_rect & ((counts == 0) | (widths == 0))
