"""Finds the frame and the thing that each of a clip's problems is about."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from anygame_sdk.editing.stills import Reading
from anygame_sdk.editing.things import Thing, Things
from anygame_sdk.names import printable

_QUOTED = 60  # characters of a name that a problem has
_WORD = re.compile(r"""['"]([\w.-]{3,60})['"]""")


@dataclass(frozen=True)
class Problem:
    text: str
    frame: int | None = None  # one that shows `thing`
    thing: Thing | None = None


def located(texts: tuple[str, ...], reading: Reading) -> list[Problem]:
    """A problem is about the first thing that it quotes, or else names at all, or else quotes with a slip."""
    seen: dict[str, tuple[int, Thing]] = {}
    for place, thing in _sightings(reading) if texts else ():
        for name in filter(None, [thing.kind, thing.material, thing.group, *thing.words]):
            if name not in seen or (name == thing.kind and place == reading.clearest.get(name)):
                seen[name] = place, thing
    problems = []
    for text in texts:
        ranks = {name: rank for name, (_, thing) in seen.items() if (rank := _mention(name, thing, text))}
        misspelt = (near for word in _WORD.findall(text) for near in get_close_matches(word, seen, 1, 0.8))
        about = min(ranks, key=ranks.__getitem__) if ranks else next(misspelt, "")
        problems.append(Problem(text, *seen[about]) if about else Problem(text))
    return problems


def _sightings(reading: Reading) -> Iterator[tuple[int, Thing]]:
    """Those of the busiest frames first, since they are of play and not of a menu."""
    for place, frame in sorted(reading.samples.items(), key=lambda each: -len(each[1].entities)):
        yield from ((place, thing) for thing in Things(frame, reading.clip.verdicts).all)


def _mention(name: str, thing: Thing, text: str) -> tuple[int, int] | None:
    shown = re.escape(printable(name[:_QUOTED]))
    if quoted := re.search(f"'{shown}'|\"{shown}\"", text):
        return 0, quoted.start()
    bare = name in (thing.kind, thing.group) and re.search(rf"(?:, |kind |misjudged ){shown}[,. ]", text)
    return (1, bare.start()) if bare else None
