"""Planted faults, through the real detector. Each must move its own score, and leave the others alone."""

import math
from dataclasses import replace

import numpy as np
import pytest

from support import pasture
from support.frames import write_clip
from support.pasture import FRAMES, HERO, LATECOMER, SLIME, TREE, WAVE, moved, paint

pytest.importorskip("torch")

from anygame_sdk import open_clip
from anygame_sdk.frame.passes import over
from anygame_server.evaluation import evaluate

PERFECT = {
    "temporal_match": 1,
    "position_match": 0.94,
    "unrendered_rate": 0,
    "hallucination_rate": 0,
    "on_time": 1,
    "never_appears": 0,
    "missed_count_changes": 0,
    "lingering_rate": None,
    "identity_swaps": 0,
}


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = write_clip(tmp_path_factory.mktemp("faults") / "pasture.agr", map(pasture.frame, range(FRAMES)))
    with open_clip(path) as clip:
        yield clip


def scored(clip, change=lambda entities, index: entities, flat=()):
    return evaluate(clip, [paint(change(frame.entities, frame.index), frame.index, flat) for frame in clip])


def expect(result, **changed):
    for name, value in (PERFECT | changed).items():
        assert result.scores[name] == pytest.approx(value, abs=0.04 if name == "position_match" else 0.01), (
            name
        )


def entity_frames(result, ids=pasture.CAST):
    """How many scored frames these entities are in, all told."""
    frames = set(range(FRAMES)) - set(result.calibration_frames)
    return sum(index >= pasture.CAST[id][2] for id in ids for index in frames)


def test_a_true_video_scores_full_marks(clip):
    result = scored(clip)
    expect(result)
    assert len(result.calibration_frames) == 12
    assert not result.notes


def test_removed_entities_never_appear_even_one_that_stands_still_or_is_alone_of_its_kind(clip):
    result = scored(clip, lambda entities, _: [e for e in entities if e.id not in (HERO, TREE, SLIME)])
    expect(result, temporal_match=0.7, never_appears=0.3, on_time=0.7)
    assert {entity.id for entity in result.entities[:3]} == {HERO, TREE, SLIME}
    assert result.entities[0].worst.note == "missing"


def test_an_entity_ten_frames_late_is_not_on_time(clip):
    result = scored(clip, lambda entities, index: [e for e in entities if e.id != LATECOMER or index >= 30])
    lost = len(set(range(20, 30)) - set(result.calibration_frames)) / entity_frames(result, [LATECOMER])
    expect(result, on_time=0.9, temporal_match=1 - lost / 10)
    assert (result.entities[0].id, result.entities[0].arrival) == (LATECOMER, 20)
    assert result.entities[0].onset == min(set(range(30, 33)) - set(result.calibration_frames))


@pytest.mark.parametrize(("ids", "shift"), [((HERO, SLIME), (8, 0)), (tuple(pasture.CAST), (-4, 6))])
def test_a_steady_shift_lowers_position_and_is_not_learned_away(clip, ids, shift):
    result = scored(clip, lambda entities, _: [moved(e, *shift) if e.id in ids else e for e in entities])
    shares = {id: entity_frames(result, [id]) / entity_frames(result) for id in pasture.CAST}
    unmoved = PERFECT["position_match"] * sum(shares[id] for id in shares if id not in ids)
    cost_of_a_pixel = sum(shares[id] * math.sqrt(2) / pasture.CAST[id][1] for id in ids)
    distance = (unmoved + sum(shares[id] for id in ids) - result.scores["position_match"]) / cost_of_a_pixel
    assert distance == pytest.approx(math.hypot(*shift), abs=2)  # half of one of the detector's cells
    expect(result, position_match=result.scores["position_match"])


def test_an_entity_left_flat_is_unrendered_and_still_found(clip):
    result = scored(clip, flat=[SLIME])
    expect(result, unrendered_rate=entity_frames(result, [SLIME]) / entity_frames(result))


def test_a_ghost_that_is_in_every_frame_is_a_hallucination(clip):
    def haunted(entities, _):
        return [*entities, replace(entities[3], box=(140, 130, 20, 20))]

    result = scored(clip, haunted)
    ghosts = FRAMES - len(result.calibration_frames)
    expect(result, hallucination_rate=ghosts / (ghosts + entity_frames(result)))
    assert result.worst_frames[0].note == "1 with no entity"


def test_a_dropped_wave_is_a_missed_count_change(clip):
    result = scored(clip, lambda entities, _: [e for e in entities if e.id not in WAVE])
    expect(result, missed_count_changes=1, temporal_match=0.7, never_appears=0.3, on_time=0.7)


def another_game(index):
    picture = paint([moved(e, 0, 14) for e in pasture.frame(FRAMES - 1 - index).entities[3:]], index)
    return np.rot90(picture)[..., ::-1].copy()


@pytest.mark.parametrize(
    "picture",
    [
        another_game,
        lambda index: np.array(pasture.ground()),
        lambda index: np.random.default_rng(0).integers(0, 256, (90, 160, 3), np.uint8),
        lambda index: np.zeros((8, 8, 3), np.uint8),
    ],
    ids=["another game", "bare ground", "still noise", "black"],
)
def test_an_unrelated_video_scores_near_zero(clip, picture):
    result = evaluate(clip, [picture(index) for index in range(FRAMES)], stills=False)
    assert result.scores["temporal_match"] < 0.05
    assert result.scores["never_appears"] >= 0.9
    assert result.scores["unrendered_rate"] == 0


def test_health_bars_are_no_sign_of_the_entities_under_them(tmp_path):
    frames = [pasture.frame(index) for index in range(0, FRAMES, 4)]
    for frame in frames:
        bars = frame.stored["effects"] = np.zeros((160, 256, 4), np.uint8)
        for x, y, width, _ in (entity.box for entity in frame.entities):
            bars[y - 2 : y + 3, x : x + width] = (255, 0, 255, 255)
    with open_clip(write_clip(tmp_path / "bars.agr", frames)) as clip:
        result = evaluate(clip, [over(paint([], 0), frame.stored["effects"]) for frame in frames])
    assert result.scores["temporal_match"] < 0.05
