"""What a set is made of, and the order for each of its pairs. One recipe always gives the same orders."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count, cycle
from typing import Any

from anygame_server.datasets.inputs import Input
from anygame_server.datasets.store import DatasetError, Split

SOURCES = ("games", "blockouts", "footage")
SAMPLES = ("tower_defense", "survivor", "kart")
DETECTOR = "facebook/detr-resnet-50"
_SPLITS: tuple[Split, ...] = ("train", "validation")
_SEEDS = 2**31


@dataclass(frozen=True)
class DatasetRecipe:
    seed: int = 0
    mix: tuple[float, ...] = (31, 38, 31)  # by source
    validation: float = 0.1  # the share of each source's pairs
    hold_out: tuple[str, ...] = ()  # the games for validation, in place of a seeded choice
    samples: tuple[str, ...] = SAMPLES
    blockouts: bool = True
    detector: str = DETECTOR
    inputs: tuple[Input, ...] = ()
    template: str | None = None  # the text of the user's own

    def settings(self) -> dict[str, Any]:
        """What a resumed run must repeat. Inputs count by their contents, so they may move."""
        return asdict(self) | {"inputs": [f"{each.game} {each.digest}" for each in self.inputs]}


@dataclass(frozen=True)
class PairOrder:
    """All that is needed to make one pair."""

    index: int
    source: str
    game: str
    split: Split
    seed: int
    turn: int  # how many orders of its source and split came before
    input: Input | None = None
    start: int = 0  # the first frame in an input, at 24 a second; or the number of a blockout's script
    detector: str = DETECTOR
    template: str = ""


_Stretch = tuple[str, Input | None, int]  # a game, and where in which input


def plan(recipe: DatasetRecipe, frames: int, pairs: int) -> list[PairOrder]:
    """Up to `pairs` orders. A longer plan starts with a shorter one, so a set can grow."""
    streams = _streams(recipe, frames)
    weights = dict(zip(SOURCES, recipe.mix, strict=True))
    shares = {"train": 1 - recipe.validation, "validation": recipe.validation}
    made, orders = Counter[object](), list[PairOrder]()
    while len(orders) < pairs:
        sources = [name for name in SOURCES if weights[name] and (name, "train") in streams]
        if not sources:
            break
        source = min(sources, key=lambda name: (made[name] + 0.5) / weights[name])
        splits = [split for split in _SPLITS if shares[split] and (source, split) in streams]
        split = min(splits, key=lambda name: (made[source, name] + 0.5) / shares[name])
        if (stretch := next(streams[source, split], None)) is None:
            del streams[source, split]
            continue
        game, origin, start = stretch
        seed = random.Random(f"{recipe.seed} {len(orders)}").randrange(_SEEDS)
        order = PairOrder(len(orders), source, game, split, seed, made[source, split], origin, start)
        orders.append(replace(order, detector=recipe.detector, template=recipe.template or ""))
        made.update([source, (source, split)])
    return orders


def _streams(recipe: DatasetRecipe, frames: int) -> dict[tuple[str, Split], Iterator[_Stretch]]:
    games: dict[str, dict[str, list[Input | None]]] = {"games": {}, "footage": {}}
    for name in recipe.samples:
        games["games"][name] = [None]
    for each in recipe.inputs:
        if each.ticks >= frames:
            games[each.source].setdefault(each.game, []).append(each)
    held_out = _held_out(recipe, games)
    streams: dict[tuple[str, Split], Iterator[_Stretch]] = {}
    for split in _SPLITS:
        for source, origins in games.items():
            chosen = sorted(name for name in origins if (name in held_out) == (split == "validation"))
            streams[source, split] = _in_turn(
                [_stretches(name, origins[name], recipe, frames) for name in chosen]
            )
        if recipe.blockouts:
            streams["blockouts", split] = _scripts(recipe.seed, split)
    return streams


def _held_out(recipe: DatasetRecipe, games: Mapping[str, Mapping[str, object]]) -> set[str]:
    known = sorted(name for names in games.values() for name in names)
    if unknown := [name for name in recipe.hold_out if name not in known]:
        raise DatasetError(f"There is no game {unknown[0]!r} to hold out. The games are: {', '.join(known)}.")
    held_out = set(recipe.hold_out)
    for source, names in games.items():
        if names and held_out.issuperset(names):
            raise DatasetError(f"That holds out all of the {source}. Leave at least one for training.")
        if recipe.validation and len(names) > 1 and held_out.isdisjoint(names):
            wanted = min(max(round(recipe.validation * len(names)), 1), len(names) - 1)
            held_out.update(random.Random(f"{recipe.seed} {source}").sample(sorted(names), wanted))
    return held_out


def _scripts(seed: int, split: Split) -> Iterator[_Stretch]:
    """Each script is a game of its own, and odd ones are for validation."""
    first = 2 * random.Random(f"{seed} scripts").randrange(_SEEDS // 4) + _SPLITS.index(split)
    return ((f"crowd-{number}", None, number) for number in count(first, 2))


def _stretches(
    game: str, origins: Sequence[Input | None], recipe: DatasetRecipe, frames: int
) -> Iterator[_Stretch]:
    """An input's stretches overlap by half, and each is used once. A sample can be played without end."""
    stretches: list[_Stretch] = [
        (game, each, start)
        for each in origins
        if each
        for start in range(0, each.ticks - frames + 1, max(frames // 2, 1))
    ]
    random.Random(f"{recipe.seed} {game}").shuffle(stretches)
    yield from stretches
    if None in origins:
        yield from cycle([(game, None, 0)])


def _in_turn(streams: list[Iterator[_Stretch]]) -> Iterator[_Stretch]:
    while streams:
        for stream in list(streams):
            if stretch := next(stream, None):
                yield stretch
            else:
                streams.remove(stream)
