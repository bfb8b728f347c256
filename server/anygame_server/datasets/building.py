"""Building a whole set, and the account of what is in it."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from anygame_sdk.errors import MissingExtraError
from anygame_server.backend import Progress
from anygame_server.datasets.inputs import clip_input
from anygame_server.datasets.making import make_pair
from anygame_server.datasets.recipe import SOURCES, DatasetRecipe, PairOrder, plan
from anygame_server.datasets.store import FPS, Dataset, DatasetError, create_dataset


def as_installed(recipe: DatasetRecipe) -> tuple[DatasetRecipe, list[str]]:
    """The recipe without the sources that need a missing extra, and a line on each."""
    games, blockouts, footage = recipe.mix
    unboxed = any(each.source == "footage" and not each.partner for each in recipe.inputs)
    if footage and unboxed and not (find_spec("transformers") and find_spec("torch")):
        raise MissingExtraError("Finding the boxes in footage", "diffusion")
    notes = []
    missing = [extra for extra, name in (("gl", "moderngl"), ("pygame-ce", "pygame")) if not find_spec(name)]
    if missing and games and recipe.samples:
        notes.append(f"No samples. {MissingExtraError('Playing them', ','.join(missing))}")
        recipe = replace(recipe, samples=())
    if "gl" in missing and blockouts:
        notes.append(f"No blockouts. {MissingExtraError('Drawing them', 'gl')}")
        recipe = replace(recipe, blockouts=False)
    return recipe, notes


def build(dataset: Dataset, orders: Sequence[PairOrder], progress: Progress) -> None:
    """Make the pairs that are not there yet."""
    waiting = [order for order in orders if not dataset.has(order.index)]
    for done, order in enumerate(waiting):

        def on_share(share: float, done: int = done, order: PairOrder = order) -> None:
            progress(f"Pair {order.index + 1} of {len(orders)}: {order.game}", (done + share) / len(waiting))

        on_share(0.0)
        make_pair(dataset, order, on_share)


def from_clips(
    folder: Path, clips: Mapping[Path, Path | None], *, frames: int, size: tuple[int, int], progress: Progress
) -> tuple[Dataset, list[str]]:
    """A set of every stretch of these clips, each with its finished pictures or None, and notes on it."""
    inputs = tuple(clip_input(path, target) for path, target in clips.items())
    recipe = DatasetRecipe(mix=(1, 0, 0), samples=(), inputs=inputs)
    orders = plan(recipe, frames, sys.maxsize)
    notes = list(shortfalls(recipe, orders, frames, len(orders)))
    if not orders:
        raise DatasetError(" ".join([*notes, "Record a longer clip."]))
    dataset = create_dataset(folder, frames=frames, size=size, recipe=recipe.settings())
    build(dataset, orders, progress)
    return dataset, notes


def shortfalls(recipe: DatasetRecipe, orders: Sequence[PairOrder], frames: int, wanted: int) -> Iterator[str]:
    """Where a plan departs from what was asked for, and why."""
    for each in recipe.inputs:
        if each.ticks < frames:
            yield f"{each.path} is left out: it has {each.ticks} frames at {FPS} a second, not {frames}."
        elif each.note:
            yield f"{each.path} {each.note}"
    counts = Counter(order.source for order in orders)
    for source, weight in zip(SOURCES, recipe.mix, strict=True):
        due = wanted * weight / sum(recipe.mix)
        if source != "blockouts" and counts[source] <= due - 1:
            what = "videos of real scenes" if source == "footage" else "recorded clips"
            enough = f"enough {source} for {counts[source]} of" if counts[source] else f"no {source} for"
            rest = "Other sources make up the rest. " * (len(orders) == wanted)
            yield f"There is {enough} the {round(due)} pairs that the mix asks for. {rest}Give more {what}."
        own = [order for order in orders if order.source == source]
        if recipe.validation * len(own) >= 1 and all(order.split == "train" for order in own):
            yield f"The {source} have no validation pairs, because no game may be on both sides. Add another."


def account(dataset: Dataset) -> Iterator[str]:
    """A table of what the set holds, and the stretches that were of no use."""
    pairs = dataset.pairs()
    yield f"{'source':10} {'pairs':>6} {'share':>6} {'train':>6} {'validation':>11}  held out"
    for source in SOURCES:
        own = [pair for pair in pairs if pair.source == source]
        held = [pair.game for pair in own if pair.split == "validation"]
        names = sorted(set(held))
        games = ", ".join(names) if len(names) < 4 else f"{len(names)} games"
        share = len(own) / max(len(pairs), 1)
        counts = f"{len(own):6} {share:6.0%} {len(own) - len(held):6} {len(held):11}"
        yield f"{source:10} {counts}  {games}".rstrip()
    for reason, count in Counter(dataset.skipped()).items():
        yield f"Skipped {count} of {reason or 'your choosing'}."
