"""Learns a subject for each kind in the finished pictures.

Entities overlap, so the kinds are learned in rounds: each round peels the others off every sighting, as
the last round knew them, and trusts a pixel less the more doubtful they are.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from anygame_sdk.looks.look import REACH, Look, Subject
from anygame_server.backend import Progress
from anygame_server.fitting.backdrops import is_side_view
from anygame_server.fitting.plates import Plate
from anygame_server.fitting.selections import FrameSelection
from anygame_server.fitting.subjects.cutouts import Cutter
from anygame_server.fitting.subjects.learner import Learned, learn
from anygame_server.fitting.subjects.matting import matted
from anygame_server.fitting.subjects.pose_models import (
    PoseModel,
    assumed_pose_model,
    find_pose_model,
    with_freehand,
)
from anygame_server.fitting.subjects.sightings import SightedKind, choose_sightings
from anygame_server.fitting.subjects.turning import turning_kinds, unmirrored_kinds

#: Each round's solver steps, and whether it looks again at how each kind moves.
_PAINTED_ROUNDS = ((2, False), (3, True), (4, True), (8, True))
_FILMED_ROUNDS = ((1, False), (3, True), (7, False))
_LEAST_ART = 0.01  # the share of its cell that a subject must cover; with less, it was left unpainted


class FittedSubjects(NamedTuple):
    subjects: dict[str, Subject]
    notes: list[str]
    final: bool


def fit_subjects(
    selections: Sequence[FrameSelection], plates: Sequence[Plate], look: Look, progress: Progress
) -> Iterator[FittedSubjects]:
    """The subjects after each round. `look` paints the scenery that lies behind them."""
    kinds = choose_sightings(selections)
    turning = {kind for selection in selections for kind in turning_kinds(selection.example.frames)}
    cutter = Cutter(selections, plates, look, kinds, lambda share: progress("", 0.1 * share))
    rounds = _PAINTED_ROUNDS if all(selection.painted for selection in selections) else _FILMED_ROUNDS
    pose_models = {name: assumed_pose_model(name in turning) for name in kinds}
    mirrored = _mirrored(selections, kinds)
    learned: dict[str, Learned] = {}

    def report(number: int, share: float) -> None:
        progress("", 0.1 + 0.9 * (number + share) / len(rounds))

    for number, (steps, judges) in enumerate(rounds):
        cutouts = cutter.cut({name: one.cell for name, one in learned.items()}, partial(report, number, 0))
        for name, kind in kinds.items():
            report(number, 0.2)
            cutouts[name] = matted(cutouts[name], outlined=pose_models[name].freehand or kind.in_3d)
            if judges:
                pose_models[name] = find_pose_model(kind, cutouts[name], name in turning)
        pose_models = with_freehand(pose_models, kinds)
        for done, (name, kind) in enumerate(kinds.items()):
            tick = partial(report, number, 0.3 + 0.7 * done / len(kinds))
            learned[name] = learn(kind, cutouts.pop(name), pose_models[name], steps, tick)
        shown = {
            name: one.both_ways() if name in mirrored else one.subject
            for name, one in learned.items()
            if _has_art(one.subject)
        }
        yield FittedSubjects(
            shown,
            [_note(shown[name], kinds[name], pose_models[name]) for name in shown],
            number == len(rounds) - 1,
        )


def _mirrored(selections: Sequence[FrameSelection], kinds: Mapping[str, SightedKind]) -> set[str]:
    """The actors of a painted side view, unless the game mirrors them itself or keeps them one way round."""
    examples = [each.example for each in selections if each.painted]
    if not any(is_side_view(each.frames[index]) for each in examples for index in each.paintings):
        return set()
    actors = {name for name, kind in kinds.items() if kind.traits.role in ("hero", "enemy", "vehicle")}
    return actors.difference(*(unmirrored_kinds(each.frames) for each in examples))


def _has_art(subject: Subject) -> bool:
    return (subject.sheet[:, 0, ..., 3] > 128).mean() * (subject.reach / REACH) ** 2 > _LEAST_ART


def _note(subject: Subject, kind: SightedKind, pose_model: PoseModel) -> str:
    facings, phases = subject.sheet.shape[:2]
    ways = (
        ["turns"] * subject.turns
        + ["faces left and right" if facings == 2 else "has facings"] * (facings > 1)
        + ["walks"] * (phases > 1)
    )
    count = len(kind.sightings)
    source = f"{'the best of ' * (pose_model.freehand and count > 1)}{count} sighting{'s' * (count > 1)}"
    return f"subject {subject.name}: {', '.join(ways) or 'one picture'}, from {source}"
