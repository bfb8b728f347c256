import math
import random
from dataclasses import replace
from itertools import groupby

import pygame
import pytest

import anygame_sdk as agr
from anygame_sdk.clip.codec import decode_frame, encode_frame
from anygame_sdk.frame import Entity, Frame
from anygame_sdk.proto import frame_pb2
from anygame_sdk.sources.motion import MotionTracker
from anygame_sdk.sources.states import StateTracker
from support.capture import window
from support.frames import make_frame
from support.fuzzing import clip_bytes, with_entities


def follow(path, tints=(), hints=None, is_3d=False):
    """The entity in each frame, for a body of 32 pixels that is drawn at whole pixels."""
    motion, states, seen = MotionTracker(), StateTracker(), []
    for index, (x, y) in enumerate(path):
        entity = Entity(1, "Hero", (0, 0, 32, 32), position=(round(x), round(y), 0), size=(32, 32, 0))
        entity.velocity, _ = motion.update(1, entity.position, index / 60)
        entity.tint = (255, 0, 0, 200 * (index in tints))
        hint = (hints or {}).get(index)
        states.fill([entity], index / 60, hint and {1: hint}, is_3d=is_3d)
        seen.append(entity)
    return seen


def story(entities):
    return [state for state, _ in groupby(entity.state for entity in entities)]


def hop(thrust, gravity, up=-1):
    return [(0, up * (thrust * t - gravity * t * t / 2)) for t in range(round(2 * thrust / gravity))]


REST = [(0, 0)] * 30


def test_a_slow_walk_is_one_move():
    seen = follow([*REST, *[(t / 7, 0) for t in range(70)], *[(10, 0)] * 30])
    assert story(seen) == ["idle", "move", "idle"]
    assert (seen[60].age, seen[60].state_age) == pytest.approx((1, 26 / 60))


def test_a_blink_is_one_hurt():
    seen = follow(REST * 3, tints={t for t in range(10, 50) if t // 5 % 2 == 0})
    assert story(seen) == ["idle", "hurt", "idle"]


def test_a_hint_wins_at_once_and_ends_at_once():
    seen = follow(REST, tints=range(8, 14), hints=dict.fromkeys(range(10, 15), "attack"))
    assert [each.state for each in seen[9:16]] == ["hurt", *["attack"] * 5, "idle"]


@pytest.mark.parametrize(("thrust", "gravity"), [(10, 0.5), (16, 1), (7, 0.2), (20, 0.8)])
@pytest.mark.parametrize("is_3d", [False, True])
def test_after_one_arc_a_jump_is_known_from_its_start(thrust, gravity, is_3d):
    arc = hop(thrust, gravity, 1 if is_3d else -1)
    seen = follow([*REST, *arc, *REST, *arc, *REST], is_3d=is_3d)
    assert story(seen) == ["idle", "move", "jump", "idle", "jump", "idle"]


def test_walking_bouncing_and_bobbing_are_no_jumps():
    rng, y, walk = random.Random(1), 0.0, []
    for _ in range(300):
        pace = rng.choice([-4, -2.5, 0, 2.5, 4])
        walk += [(0, y := y + pace) for _ in range(rng.randint(2, 40))]
    bounce, bob = (
        [(t, abs(t % 40 - 20) * 5) for t in range(200)],
        [(0, 60 * math.sin(t / 9)) for t in range(200)],
    )
    assert not any("jump" in story(follow(path)) for path in (walk, bounce, bob))


def without_ages(frame):
    encode_frame(frame, message := frame_pb2.Frame())
    return with_entities(message, lambda e: [e.ClearField(name) for name in ("state", "state_age", "age")])


def test_an_older_clip_has_states_from_motion_and_ages_from_first_sight(tmp_path):
    still, walker, struck = (Entity(id, "Orc", (0, 0, 4, 4)) for id in (1, 2, 3))
    cast = still, replace(walker, velocity=(9, 0, 0)), replace(struck, tint=(255, 0, 0, 99))
    frames = [replace(make_frame(n), time=n / 2, entities=cast[: n + 1]) for n in range(4)]
    (tmp_path / "old.agr").write_bytes(clip_bytes([without_ages(frame) for frame in frames]))
    with agr.open_clip(tmp_path / "old.agr") as clip:
        assert [(e.state, e.age) for e in clip[3].entities] == [("idle", 1.5), ("move", 1.0), ("hurt", 0.5)]
        assert [e.age for e in clip[1].entities] == [0.5, 0.0]
    assert min(e.age for e in decode_frame(without_ages(frames[1])).entities) >= 60


def test_a_session_gives_presented_frames_their_ages_and_title(tmp_path):
    walker = Entity(1, "Orc", (0, 0, 4, 4), velocity=(9, 0, 0))
    with window(), agr.Session(record=tmp_path / "run.agr") as session:
        for title in ("pygame window", "Orcs", "é" * 300):
            pygame.display.set_caption(title)
            session.present(lambda index, time: Frame(index, time, (16, 16), {}, (walker,)))
            pygame.display.flip()
    with agr.open_clip(tmp_path / "run.agr") as clip:
        assert [frame.title for frame in clip] == ["", "Orcs", "é" * 200]
        assert [(f.entities[0].state, f.entities[0].age) for f in clip] == [("move", t) for t in clip.times]


def test_an_unknown_state_is_a_warning_that_lists_the_states(tmp_path):
    with window(), agr.Session(record=tmp_path / "run.agr") as session:
        session.entity("orc", state="attack")
        with pytest.warns(RuntimeWarning, match="state='dance': it must be one of idle, move, jump"):
            session.entity("orc", state="dance")
