"""Making one pair from its order. It depends on no other pair, so any process can make any."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial

from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes import view
from anygame_sdk.frame.passes.colors import muted_scenery
from anygame_sdk.lazy import Lazy
from anygame_sdk.video import VideoError
from anygame_server import captions
from anygame_server.captions.cast_words import NO_CAST, cast_of
from anygame_server.captions.phrases import kind_noun, with_article
from anygame_server.datasets import games
from anygame_server.datasets.footage.filming import footage
from anygame_server.datasets.recipe import PairOrder
from anygame_server.datasets.store import Dataset, Pair
from anygame_server.datasets.take import Take, Unusable, cropped, fitted

_MOST_ABSENT = 3
_FILMING = 0.6  # the share of a pair's time that passes before its videos are written


def make_pair(
    dataset: Dataset, order: PairOrder, on_share: Callable[[float], None] = lambda share: None
) -> None:
    """Add the pair to the set, or else the reason why its stretch is of no use."""
    try:
        with _open(order, dataset, lambda share: on_share(_FILMING * share)) as take:
            _write(dataset, order, take, lambda share: on_share(_FILMING + (1 - _FILMING) * share))
    except Unusable as reason:
        dataset.skip(order.index, f"{order.game}: {reason}")
    except VideoError as error:
        if not (order.input and order.input.path.exists()):
            raise
        dataset.skip(order.index, f"{order.game}: {str(error).rstrip('.')}")  # or it would stop every rerun


def _open(
    order: PairOrder, dataset: Dataset, on_share: Callable[[float], None]
) -> AbstractContextManager[Take]:
    if order.input is None:
        return games.sample(order, dataset) if order.source == "games" else games.blockout(order, dataset)
    if order.source == "games":
        return games.recorded(order, order.input, dataset)
    return footage(order, order.input, dataset, on_share)


def _write(dataset: Dataset, order: PairOrder, take: Take, on_share: Callable[[float], None]) -> None:
    rng = random.Random(f"{order.seed} caption")
    frames = Lazy(partial(cropped, shape=dataset.size), take.frames)
    cast = cast_of(take.frames, take.config) if take.is_game else NO_CAST
    legend = captions.survey(frames, take.config, cast=cast, spare=1)
    if not legend.colors:
        raise Unusable("no entity is in view")
    legend = legend if take.keeps_colors else legend.shuffled(rng)
    template = captions.Template(order.template)
    scene = captions.with_absentees(
        legend.scene(prompt=take.style), _absent(take, frames[-1], legend, rng), rng
    )
    details = take.details | {
        "colors": legend.colors,
        "absent": {
            each.color: each.description
            for each in scene.subjects
            if each.color not in legend.colors.values()
        },
    }
    pair = Pair(
        index=order.index,
        source=order.source,
        game=order.game,
        split=order.split,
        caption=captions.write_caption(scene, take.style, None, template).text,
        anchored_caption=captions.write_caption(scene, take.style, "first_frame", template).text,
        details=details,
    )
    # Drawn on whole frames, as for a restyle, since a cropped one has lost its camera and strokes.
    videos = {"primitive": Lazy(legend.reference, take.frames), "target": take.targets}
    if take.coarse:
        videos["coarse"] = Lazy(partial(view, name=take.coarse), frames)
        videos["semantic"] = Lazy(lambda frame: legend.reference(frame, muted_scenery(frame)), take.frames)
        videos["depth"] = Lazy(partial(view, name="depth"), frames)

    def sized(done: int, pictures: Sequence[Array]) -> Iterator[Array]:
        for index, picture in enumerate(pictures):
            on_share((done + index / len(pictures)) / len(videos))
            yield fitted(picture, dataset.size)

    dataset.add(pair, {name: sized(done, videos[name]) for done, name in enumerate(videos)})


def _absent(take: Take, last: Frame, legend: captions.Legend, rng: random.Random) -> list[str]:
    """A few characters that could be in this clip and are not: the game's own first, then others."""
    config = take.config
    own = [
        config.descriptions.get(kind) or with_article(words)
        for kind in last.kinds
        if kind not in legend.words and (words := kind_noun(kind, config))
    ]
    candidates = dict.fromkeys([*rng.sample(own, len(own)), *rng.sample(take.extras, len(take.extras))])
    seen = " ".join([*(each.description for each in legend.words.values()), *legend.words]).lower()
    unseen = [words for words in candidates if words.split()[-1].lower() not in seen]
    return unseen[: rng.randint(1, _MOST_ABSENT)]
