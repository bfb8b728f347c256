"""One batch job for each pair that a dataset still needs."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from anygame_server.cluster.batch_job import BatchJob
from anygame_server.datasets.making import make_pair
from anygame_server.datasets.recipe import PairOrder
from anygame_server.datasets.store import Dataset, loose_pairs
from anygame_server.runner.work import Reporter, RequiredModel


def pair_jobs(dataset: Dataset, orders: Sequence[PairOrder]) -> list[BatchJob]:
    """One for each pair that is not there yet."""
    return [
        BatchJob(
            number=order.index + 1,
            title=f"Pair {order.index + 1} of {len(orders)}: {order.game}",
            model=_detector(order),
            work=partial(_make, order, dataset.frames, dataset.size),
            receiving=partial(dataset.receiving, order.index),
        )
        for order in orders
        if not dataset.has(order.index)
    ]


def _detector(order: PairOrder) -> RequiredModel | None:
    detects = order.source == "footage" and not (order.input and order.input.partner)
    return RequiredModel(order.detector, (order.detector,)) if detects else None


def _make(
    order: PairOrder, frames: int, size: tuple[int, int], folder: Path, reporter: Reporter
) -> list[str]:
    make_pair(loose_pairs(folder, frames, size), order, partial(reporter.progress, ""))
    return []
