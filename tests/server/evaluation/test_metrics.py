"""The arithmetic, on cases small enough to work out on paper. Every box is 10 pixels square."""

import numpy as np
import pytest

from anygame_server.evaluation import Detections, tracks
from anygame_server.evaluation.boxes import touching
from anygame_server.evaluation.histories import read_histories
from anygame_server.evaluation.matching import match, match_frames
from anygame_server.evaluation.metrics import entity_scores
from anygame_server.evaluation.presence import Presence
from anygame_server.evaluation.tracks import link


def boxes(lefts, side=10):
    return np.array([(x, 0, x + side, side) for x in lefts], np.float32).reshape(-1, 4)


def present(places, hidden=(), side=10):
    """`places` maps ids to their boxes' left edges."""
    ids = np.array(list(places), int)
    kinds, shown = np.full(len(ids), "A", object), np.where(np.isin(ids, hidden), 0.2, 1)
    return Presence(np.arange(len(ids)), ids, kinds, boxes(places.values(), side), shown, ids % 2 == 0)


def found(lefts, scores=1.0, kinds="A", side=10):
    each = boxes(lefts, side)
    scores, kinds = np.broadcast_to(scores, len(each)), np.broadcast_to(np.array(kinds, object), len(each))
    return Detections(each, (each[:, :2] + each[:, 2:]) / 2, scores, kinds)


def scores(entities, video, frames=24, fps=24, times=None, studied=(), flat=lambda i: ()):
    """`entities` and `video` say what frame i has: a `Presence` or places, and `Detections` or left edges."""
    times = np.arange(frames) / fps if times is None else times
    here = [
        each if isinstance(each, Presence) else present(each) for each in map(entities, range(len(times)))
    ]
    seen = [each if isinstance(each, Detections) else found(each) for each in map(video, range(len(times)))]
    matches = match_frames(
        times, here, [np.isin(each.ids, flat(i)) for i, each in enumerate(here)], seen, studied
    )
    return entity_scores(matches, read_histories(matches))


def test_the_main_scores():
    # Entity 1 is found throughout, 2 pixels off, and is flat in 6 frames. Entity 2 is found from frame 18.
    # Entity 3 is never found. A ghost shows in 10 frames.
    result = scores(
        lambda i: {1: 0, 2: 100, 3: 200},
        lambda i: [2] + [100] * (i >= 18) + [300] * (i < 10),
        flat=lambda i: [1] * (i < 6),
    )
    assert result["temporal_match"] == pytest.approx((1 + 6 / 24 + 0) / 3)
    assert result["position_match"] == pytest.approx((24 * (1 - 2 / 50**0.5) + 6) / 30)
    assert result["unrendered_rate"] == pytest.approx(6 / 72)
    assert result["hallucination_rate"] == pytest.approx(10 / 40)
    assert result["on_time"] == result["never_appears"] == pytest.approx(1 / 3)
    assert result["missed_count_changes"] is None
    assert result["temporal_match_moving"] == pytest.approx(6 / 24)
    assert (result["temporal_match_small"], result["temporal_match_large"]) == (
        result["temporal_match"],
        None,
    )


@pytest.mark.parametrize(
    ("left", "side", "pairs"),
    [(5.3, 10, 1), (5.5, 10, 0), (8.9, 2, 1), (9.1, 2, 0)],
    ids=["IoU 0.307", "IoU 0.290", "centroid inside", "centroid outside"],
)
def test_a_pair_needs_overlap_or_a_centroid_within_half_the_box(left, side, pairs):
    assert len(match(present({1: 0}), found([left], side=side))[0]) == pairs


@pytest.mark.parametrize(("count", "others"), [(0, 5), (5, 0), (150, 200), (200, 150)])
def test_a_crowd_is_paired_as_a_full_table_would_pair_it(count, others, monkeypatch):
    random = np.random.default_rng(0)
    one, other = (
        np.sort(random.integers(0, 30, (n, 2, 2)) + random.integers(0, 200, (n, 1, 2)), 1)
        for n in (count, others)
    )
    meet = ((one[:, None, 0] <= other[:, 1]) & (one[:, None, 1] >= other[:, 0])).all(-1)
    rows, columns = touching(one.reshape(-1, 4), other.reshape(-1, 4))
    assert np.array_equal((rows, columns), np.nonzero(meet))
    worth = random.uniform(-0.2, 1, len(rows))
    by_table = tracks.best_pairs(rows, columns, worth, meet.shape)
    monkeypatch.setattr(tracks, "_LARGEST_TABLE", 0)
    assert np.array_equal(tracks.best_pairs(rows, columns, worth, meet.shape), by_table)


def test_matching_is_one_to_one_and_best_overall():
    # Greedily, entity 1 would take the detection at 3, and leave entity 2 with none.
    rows, columns, _ = match(present({1: 2, 2: 7}), found([3, -2]))
    assert dict(zip(rows, columns, strict=True)) == {0: 1, 1: 0}
    assert len(match(present({1: 0, 2: 1}), found([0]))[0]) == 1


@pytest.mark.parametrize(("fps", "last_on_time"), [(24, 4), (60, 10), (30, 5), (12, 2)])
def test_the_onset_tolerance_is_scaled_from_24_fps(fps, last_on_time):
    for delay, expected in ((last_on_time, 1), (last_on_time + 1, 0)):
        result = scores(lambda i: {1: 0}, lambda i, delay=delay: [0] * (i >= delay), 2 * fps, fps)
        assert (result["on_time"], result["never_appears"]) == (expected, 0)


def test_uneven_frames_are_judged_by_game_time():
    stalled = np.cumsum([0, 0.3, *[1 / 60] * 40])
    assert scores(lambda i: {1: 0}, lambda i: [0] * (i >= 1), times=stalled)["on_time"] == 0
    assert scores(lambda i: {1: 0}, lambda i: [0] * (i >= 1), 42, 60)["on_time"] == 1


def test_an_onset_takes_two_frames_in_a_row():
    result = scores(lambda i: {1: 0}, lambda i: [0] * (i % 2))
    assert (result["never_appears"], result["temporal_match"]) == (1, 0.5)


@pytest.mark.parametrize(("fps", "least"), [(24, 12), (60, 30)])
def test_short_lived_entities_are_scored_apart(fps, least):
    def run(life):
        return scores(
            lambda i: {1: 0} | ({2: 50} if i < life else {}), lambda i: [0] + [50] * (i < 3), fps, fps
        )

    short, lasting = run(least - 1), run(least)
    assert (short["temporal_match"], short["hallucination_rate"]) == (1, 0)
    assert short["short_lived_match"] == pytest.approx(3 / (least - 1))
    assert (lasting["temporal_match"], lasting["short_lived_match"]) == (
        pytest.approx((1 + 3 / least) / 2),
        None,
    )


def test_calibration_frames_count_for_nothing():
    result = scores(lambda i: {1: 0}, lambda i: [99] if i < 8 else [0], studied=range(8))
    assert (result["temporal_match"], result["hallucination_rate"], result["on_time"]) == (1, 0, 1)
    assert scores(lambda i: {1: 0}, lambda i: [0] * (i < 8), studied=range(8))["never_appears"] == 1


def test_a_hidden_entity_is_neither_owed_nor_a_hallucination():
    for video in ([0], [0, 50]):
        result = scores(lambda i: present({1: 0, 2: 50}, hidden=[2]), lambda i, video=video: video)
        assert (result["temporal_match"], result["hallucination_rate"], result["hidden_share"]) == (1, 0, 0.5)


@pytest.mark.parametrize(("delay", "missed"), [(0, 0), (60, 0), (61, 0.5), (999, 0.5)])
def test_a_jump_must_be_caught_up_with_in_60_frames(delay, missed):
    # Two jumps: frames 10 and 16, and frames 30 and 30. Frames 0 and 50 bring none.
    arrivals = {1: 0, 2: 0, 3: 10, 4: 16, 5: 30, 6: 30, 7: 50}
    shown = arrivals | {4: 16 + delay, 7: 999}
    result = scores(
        lambda i: {id: 50 * id for id, first in arrivals.items() if i >= first},
        lambda i: [50 * id for id, first in shown.items() if i >= first],
        frames=90,
    )
    assert result["missed_count_changes"] == missed


@pytest.mark.parametrize(("extra", "lingers"), [(4, 0), (5, 1)])
def test_frames_after_an_exit_or_before_an_entry_count_against_a_track(extra, lingers):
    def entity(i):
        return {1: 0} if 10 <= i < 30 else {}

    late = scores(entity, lambda i: [0] * (10 <= i < 30 + extra), 48)
    early = scores(entity, lambda i: [0] * (10 - extra <= i < 30), 48)
    assert late["temporal_match"] == early["temporal_match"] == pytest.approx(20 / (20 + extra))
    assert late["hallucination_rate"] == pytest.approx(extra / (20 + extra))
    assert (late["lingering_rate"], late["on_time"]) == (lingers, 1)
    assert (early["lingering_rate"], early["on_time"]) == (0, 1 - lingers)


def test_swaps_are_traded_tracks_or_changed_kinds_and_not_gaps():
    def crossing(i):
        return {1: 2 * i, 2: 47 - 2 * i, 3: 200, 4: 300}

    assert scores(crossing, lambda i: crossing(i).values())["identity_swaps"] == 0
    # In the video, two of different kinds bounce apart instead of passing.
    bounced = scores(crossing, lambda i: found(sorted(crossing(i).values()), kinds=["A", "B", "A", "A"]))
    assert bounced["identity_swaps"] == 0.5
    assert scores(lambda i: {1: 0}, lambda i: found([0], kinds="AB"[i // 20]), 40)["identity_swaps"] == 1
    assert scores(lambda i: {1: 0}, lambda i: [0] * (i // 12 != 1), 36)["identity_swaps"] == 0


def test_an_unsure_detection_counts_only_near_a_sure_one_of_its_track():
    video = [found([0, 100], [0.9 if i == 8 else 0.3, 0.3]) for i in range(18)]
    tracks = np.array(link(np.arange(18) / 20, video))
    assert np.flatnonzero(tracks[:, 0] >= 0).tolist() == list(range(3, 14))
    assert (tracks[:, 1] == -1).all()


def test_with_nothing_to_score_every_score_is_undefined():
    assert set(scores(lambda i: {}, lambda i: []).values()) == {None}
    assert scores(lambda i: {1: 0}, lambda i: [0], frames=1, studied=[0])["temporal_match"] is None
    assert scores(lambda i: {1: 0}, lambda i: [0], times=np.zeros(5))["temporal_match"] is None
