from dataclasses import replace

from anygame_sdk.clip import frame_choice
from anygame_sdk.clip.frame_choice import choose_frames
from support.frames import make_frame

FRAME = make_frame()
KNIGHT, SLIME, TREE = FRAME.entities


def frames(*casts):
    return [replace(FRAME, entities=cast) for cast in casts]


def test_the_fewest_frames_that_show_every_kind():
    clip = frames((), (KNIGHT,), (TREE,), (KNIGHT, SLIME))
    assert choose_frames(clip).frames == [3, 2]
    assert sorted(choose_frames(clip, 4, fill=True).frames) == [1, 2, 3]
    assert choose_frames(clip, 1).kinds_left == ["Tree"]


def test_a_plain_view_is_preferred():
    spoiled = [{"tint": (255, 255, 255, 200)}, {"visible": 0.5}, {"box": (-5, 0, 10, 10)}, {"box": SLIME.box}]
    clip = frames(*((replace(KNIGHT, **change), SLIME) for change in [*spoiled, {}]))
    assert choose_frames(clip).frames == [4]


def test_a_kind_that_falls_between_samples_is_found(monkeypatch):
    monkeypatch.setattr(frame_choice, "MAX_SAMPLES", 3)
    assert choose_frames(frames(*[(KNIGHT,)] * 7, (KNIGHT, TREE), *[(KNIGHT,)] * 20)).frames == [7]
