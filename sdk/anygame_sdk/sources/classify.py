"""Evidence gives a layer: each sign adds its weights, and the heaviest layer wins. See docs/capture.md."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

from anygame_sdk.frame.evidence import Evidence
from anygame_sdk.frame.strokes import LAYERS
from anygame_sdk.names import NameTable

#: Names are only priors: a thing that moves and roams outweighs any of them.
NAMES = {
    #                               scenery, entities, effects, hud
    "named like scenery":           (12, 0, 0, 0),
    "named like an actor":          (0, 10, 0, 0),
    "named like an effect":         (0, 0, 12, 0),
    "named like HUD":               (0, 0, 0, 12),
    "drawn with the map":           (7, 0, 0, 0),
}  # fmt: skip
WEIGHTS = NAMES | {
    # What the code is like
    "an object with a body":        (0, 5, 0, 0),
    "has hit points":               (0, 4, 0, 0),
    "built by its own function":    (0, 6, 0, 0),
    "counted out":                  (0, -7, 0, 0),
    "accompanies an entity":        (-6, -30, 8, 0),
    # How it looks
    "no body":                      (0, -30, 0, 0),
    "only an outline":              (0, -9, 3, 0),
    "text":                         (-30, 0, 0, 6),
    "a speck":                      (0, -10, 4, 0),
    "light":                        (0, 0, 9, 0),
    "faint":                        (0, 0, 4, 2),
    "a glow":                       (0, 0, 2, 0),
    "a cloud of puffs":             (0, -9, 3, 0),
    "labelled":                     (0, 0, 0, 7),
    "paves the ground":             (8, 0, 0, 0),
    "recedes like a road":          (14, 0, 0, 0),
    "pieces on a board":            (0, 16, 0, 0),
    # How it behaves
    "moves":                        (0, 6, 0, 0),
    "roams":                        (0, 8, 0, 0),
    "darts":                        (0, 10, 0, 0),
    "fades away":                   (0, -6, 6, 0),
    "comes in bursts":              (0, -6, 4, 0),
    "floats":                       (0, 0, 9, 0),
    # What frames it
    "on a panel":                   (0, -20, 0, 9),
    "beside a caption":             (0, -20, 0, 9),
    # Where and when it is drawn, which counts only if the signs above have not made it an entity
    "the backdrop":                 (30, 0, 0, 0),
    "a stretch of land":            (12, 0, 0, 0),
    "a path":                       (12, 0, 0, 0),
    "crosses the field":            (8, 0, 0, 0),
    "a marking":                    (4, 0, 0, 0),
    "beneath the entities":         (3, 0, 0, 0),
    "among the entities":           (0, 0, 1, 0),
    "above the entities":           (0, 0, 0, 3),
    "many":                         (4, 0, 0, 0),
    "long":                         (4, 0, 0, 0),
    "a mark":                       (0, 0, 4, 0),
    "close to an entity":           (0, 0, 7, 0),
    "a row of icons":               (0, 0, 9, 0),
    "in a fixed place":             (0, 0, 0, 3),
    "behind text":                  (0, 0, 0, 9),
    "a readout at the edge":        (0, 0, 0, 14),
    "stands out from the ground":   (0, 9, 0, 0),
}  # fmt: skip
_TIES = (2, 3, 0, 1)  # effects first: they stay as the game drew them
_SPREAD = 3.0  # a lead of this much weight makes a layer e times as likely


class Verdict(NamedTuple):
    layer: str
    confidence: float  # 0 to 1
    reasons: tuple[str, ...]  # the strongest first


def classify(evidence: Evidence, overrides: NameTable[str]) -> Verdict:
    """`overrides` is the [layers] table, by name. Only a hint that is not of an entity outranks it."""
    if evidence.hint in (None, "entities"):
        for name, layer in [(name, overrides.get(name)) for name in evidence.names]:
            if layer in LAYERS:
                return Verdict(layer, 1.0, (f"{name} is under [layers]",))
    if evidence.hint:
        return Verdict(evidence.hint, 1.0, ("a hint",))
    mixed = evidence.namer and overrides.get(*spellings(evidence.namer)) == "mixed"
    return weigh(evidence.signs.difference(NAMES) if mixed else evidence.signs)


@lru_cache(maxsize=4096)
def weigh(signs: frozenset[str]) -> Verdict:
    """A sign that this version does not know weighs nothing."""
    known = sorted(signs & WEIGHTS.keys())
    scores = [sum(WEIGHTS[sign][n] for sign in known) for n in range(len(LAYERS))]
    best, rival = sorted(_TIES, key=lambda n: -scores[n])[:2]
    odds = sum(math.exp((score - scores[best]) / _SPREAD) for score in scores)
    leads = {sign: WEIGHTS[sign][best] - WEIGHTS[sign][rival] for sign in known}
    reasons = sorted((sign for sign in known if leads[sign] > 0), key=lambda sign: -leads[sign])
    return Verdict(LAYERS[best], 1 / odds, tuple(reasons))


def spellings(function: str) -> tuple[str, ...]:
    """The names by which [layers] may list `Shop.draw`: that, `draw` and `Shop`."""
    *outer, name = function.split(".")
    return tuple(dict.fromkeys((function, name, *(each for each in outer[-1:] if each != "<locals>"))))
