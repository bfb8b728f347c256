"""Each group of strokes in a clip, with its layer and the reasons for that."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from anygame_sdk.errors import ClipError
from anygame_sdk.frame.evidence import Origin
from anygame_sdk.names import NameTable, nearest, printable
from anygame_sdk.sources.classify import spellings
from anygame_sdk.sources.pygame.reclassify import Reclassifier

_SURE = 0.6  # a verdict of less confidence is doubtful
_PASSING = 0.1  # of the frames that have its name: a verdict that held for fewer was only a first guess


class GroupTally:
    """Groups of one name and layer count as one, with the evidence that most frames had."""

    def __init__(self, verdicts: Reclassifier) -> None:
        self._verdict = cache(verdicts.verdict)
        self._origins: Counter[Origin] = Counter()
        self._frames: Counter[tuple[str, str]] = Counter()

    def add(self, origins: Sequence[Origin]) -> None:
        """Count one frame's."""
        self._origins.update(origins)
        self._frames.update({self._key(origin) for origin in origins})

    def summary(self) -> list[dict[str, Any]]:
        """Entities first, and then the least sure."""
        alike: dict[tuple[str, str], list[Origin]] = defaultdict(list)
        most: dict[str, int] = defaultdict(int)
        for origin in sorted(
            self._origins, key=lambda o: (-self._origins[o], o.line, sorted(o.evidence.signs))
        ):
            alike[key := self._key(origin)].append(origin)
            most[key[0]] = max(most[key[0]], self._frames[key])
        groups = []
        for (name, layer), origins in alike.items():
            verdict, frames = self._verdict(origins[0]), self._frames[name, layer]
            doubtful = verdict.confidence < _SURE and frames >= _PASSING * most[name]
            groups.append({
                "name": name, "layer": layer, "confidence": round(verdict.confidence, 2), "frames": frames,
                "reasons": list(verdict.reasons),
                "other_signs": sorted(origins[0].evidence.signs.difference(verdict.reasons)),
                "names": list(dict.fromkeys(each for origin in origins for each in origin.names)),
                "functions": list(dict.fromkeys(each for origin in origins for each in origin.functions)),
                "notable": layer == "entities" or doubtful,
            })  # fmt: skip
        return sorted(groups, key=lambda group: (group["layer"] != "entities", group["confidence"]))

    def _key(self, origin: Origin) -> tuple[str, str]:
        return "baked backdrop" if "baked" in origin.traits else origin.evidence.name, self._verdict(
            origin
        ).layer


def named(groups: list[dict[str, Any]], name: str, path: Path) -> list[dict[str, Any]]:
    """Those of a summary's groups that go by `name`, as under [layers], or all if it is empty."""
    if not groups:
        raise ClipError(f"{path} has no evidence. Only `agr record` of a 2D pygame game stores it.")
    table = NameTable({name: True})
    found = [
        group
        for group in groups
        if not name
        or table.get(group["name"], *group["names"], *(n for f in group["functions"] for n in spellings(f)))
    ]
    if not found:
        near = ", ".join(nearest(name, table.seen))
        raise ClipError(printable(f'Nothing in {path} goes by "{name}". Try {near or "--why alone"}.'))
    return found
