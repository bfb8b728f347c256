"""Finds a subject's outline in a freehand picture by a graph cut, which follows the painter's edges."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from anygame_sdk.frame import Array

_UNIT = 40  # capacities are whole numbers
_SMOOTHNESS = 0.09  # the cost of cutting where there is no edge, for each pixel of the picture's side


def cut_out(picture: Array, odds: Array) -> Array:
    """Where the subject is, given RGB (3, y, x) and the log odds (y, x) that each pixel is part of it."""
    nodes = np.arange(odds.size).reshape(odds.shape)
    source, sink = odds.size, odds.size + 1
    starts, ends, prices = [], [], []
    for one, other in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        contrast = sum((plane[one] - plane[other]) ** 2 for plane in picture)
        price = _SMOOTHNESS * len(odds) * (np.exp(-contrast / 0.012) + 0.03)
        starts += [nodes[one], nodes[other]]
        ends += [nodes[other], nodes[one]]
        prices += [price, price]
    starts.append(np.where(odds > 0, source, nodes))
    ends.append(np.where(odds > 0, nodes, sink))
    prices.append(np.abs(odds))
    rows, columns, capacities = (
        np.concatenate([a.ravel() for a in arrays]) for arrays in (starts, ends, prices)
    )
    links = rows.astype(np.int32), columns.astype(np.int32)
    graph = sparse.csr_array(((capacities * _UNIT).astype(np.int32), links), (sink + 1,) * 2)
    spare = graph - csgraph.maximum_flow(graph, source, sink).flow
    return np.isin(nodes, csgraph.breadth_first_order(spare > 0, source, return_predecessors=False))
