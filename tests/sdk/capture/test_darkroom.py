"""A frame packed in a child process has the bytes that it would have had here, whatever befalls the child."""

import gc
import math
import pickle
import sys
from itertools import product

import numpy as np
import psutil
import pygame
import pytest

import anygame_sdk as agr
from anygame_sdk.capture import darkroom, parcels
from anygame_sdk.capture.hints import Manner
from anygame_sdk.capture.stored import Stored
from anygame_sdk.clip.packing import PassPacker
from anygame_sdk.proto import frame_pb2
from support import truth
from support.capture import GRASS, RED, WHITE
from support.servers import eventually


def packed(packer, frame):
    packer.pack(frame, out := frame_pb2.Frame())
    return out


def assert_travels(sender, stored):
    parcel = pickle.loads(pickle.dumps(sender.wrap(stored.scene), pickle.HIGHEST_PROTOCOL))
    there = Stored(parcels.unwrap(parcel), pytest.fail, {})
    assert list(there) == list(stored)
    for name in stored:
        assert np.array_equal(there[name], stored[name]), name


def play(rig, n=0):
    rig.screen.fill(GRASS)
    player = pygame.Rect(20 + n, 100, 20, 20)
    pygame.draw.rect(rig.screen, RED, player)
    rig.screen.blit(rig.font.render(f"Score {n}", True, WHITE), (5, 5))
    return rig.capture.snapshot(n, n / 60)


def children():
    return [child for child in psutil.Process().children() if darkroom.__name__ in child.cmdline()]


@pytest.fixture
def room(monkeypatch):
    monkeypatch.setattr(darkroom, "_PATIENCE_SECONDS", 0)
    monkeypatch.setattr(darkroom, "_ANSWER_SECONDS", 60)
    room = darkroom.Darkroom()
    yield room
    room.close()
    assert not children()


def moved_out(room, rig):
    """Whether a frame's passes were left undrawn in this process."""
    packed(room, frame := play(rig))
    return not frame.stored._made


@pytest.mark.parametrize("name", truth.names())
def test_every_way_of_drawing_travels(name, tmp_path, monkeypatch):
    frames = []
    monkeypatch.setattr(truth, "FRAMES", 8)
    monkeypatch.setattr("anygame_sdk.clip.ClipWriter.write", lambda _, frame: frames.append(frame))
    truth.play(truth.GAMES / f"{name}.py", tmp_path / "run.agr")
    sender, scenes = parcels.Sender(), [f.stored for f in frames if isinstance(f.stored, Stored)]
    assert scenes
    for stored in scenes[-3:]:
        assert_travels(sender, stored)


@pytest.mark.parametrize("side", [13, 90])
def test_every_kind_of_surface_travels(rig, side):
    random = np.random.default_rng(0)
    forms = [(0, 8), (0, 16), (0, 24), (0, 32), (pygame.SRCALPHA, 16), (pygame.SRCALPHA, 32)]
    for form, keyed, alpha in product(forms, (False, True), ("unset", None, 90, 255)):
        image = pygame.Surface((side, side), *form)
        if form[1] == 8:
            image.set_palette(random.integers(256, size=(256, 3)).tolist())
        image.get_buffer().write(random.bytes(image.get_pitch() * side))
        if keyed:
            image.fill(RED, (2, 2, 6, 6))
            image.set_colorkey(RED, pygame.RLEACCEL * (alpha == 255))
        if alpha != "unset":
            image.set_alpha(alpha)
        rig.screen.fill(GRASS)
        with rig.capture.entity("hero", Manner("hero")):
            rig.screen.blit(image, (20, 20))
        with rig.capture.effects():
            rig.screen.blit(image, (25, 25))
        try:
            assert_travels(parcels.Sender(), rig.capture.snapshot(0, 0).stored)
        except pickle.PicklingError:  # it is then packed where it is
            assert form[1] == 16


def test_a_picture_that_would_arrive_changed_is_refused(rig):
    image = pygame.Surface((8, 8), 0, 8)
    image.set_palette([RED, RED])
    image.fill(1, (0, 0, 4, 4))
    image.set_colorkey(1)
    rig.screen.fill(GRASS)
    rig.screen.blit(image, (9, 9))
    with pytest.raises(pickle.PicklingError):
        parcels.Sender().wrap(rig.shoot().stored.scene)


def test_the_games_own_numbers_travel_without_their_classes(rig):
    class Metres(float):
        pass

    rig.screen.fill(GRASS)
    with rig.capture.effects():
        pygame.draw.circle(rig.screen, RED, (Metres(40.7), np.float64(50.2)), Metres(10.5), np.int64(3))
        pygame.draw.lines(rig.screen, WHITE, True, list(np.array([[5.0, 5], [90, 20], [60, 70]])))
    assert_travels(parcels.Sender(), rig.shoot().stored)


def test_a_picture_travels_once_and_is_dropped_with_the_games(rig):
    sender, image = parcels.Sender(), pygame.Surface((100, 100))
    parcels._received.clear()

    def send(image):
        rig.screen.fill(GRASS)
        rig.screen.blit(image, (9, 9))
        parcel = pickle.loads(pickle.dumps(sender.wrap(rig.shoot().stored.scene), pickle.HIGHEST_PROTOCOL))
        parcels.unwrap(parcel)
        gc.collect(0)
        return len(parcel.pictures)

    assert [send(image) for _ in range(3)] == [1, 0, 0]
    for _ in range(30):
        send(pygame.Surface((100, 100)))
    assert len(parcels._received) < 10


@pytest.mark.parametrize("fate", ["killed", "stopped"])
def test_a_child_packs_the_same_bytes_and_losing_it_loses_no_frame(rig, room, monkeypatch, fate):
    eventually(lambda: moved_out(room, rig))
    for n in range(6):
        if n == 3 and fate == "killed":
            children()[0].kill()
        elif n == 3:
            children()[0].suspend()
            monkeypatch.setattr(darkroom, "_ANSWER_SECONDS", 0.1)
        frame = play(rig, n)
        assert packed(room, frame) == packed(PassPacker(), frame)
    assert not moved_out(room, rig) and not children()


def test_no_child_starts_for_quick_frames_or_in_a_frozen_game(rig, room, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert not moved_out(darkroom.Darkroom(), rig) and not children()
    monkeypatch.setattr(darkroom, "_PATIENCE_SECONDS", 0.4)
    monkeypatch.setattr(darkroom, "perf_counter", lambda: 0.0)
    assert not any(moved_out(room, rig) for _ in range(5)) and not children()


def test_a_recording_has_the_same_passes_and_leaves_no_child(tmp_path, monkeypatch):
    answers, ask = [], darkroom.Darkroom._from_child

    def once_ready(room, *frame):
        answers.append(eventually(lambda: ask(room, *frame)))
        return answers[-1]

    game = truth.GAMES / f"{truth.names()[0]}.py"
    monkeypatch.setattr(darkroom, "_PATIENCE_SECONDS", math.inf)
    truth.play(game, tmp_path / "here.agr")
    monkeypatch.setattr(darkroom, "_PATIENCE_SECONDS", 0)
    monkeypatch.setattr(darkroom, "_ANSWER_SECONDS", 60)
    monkeypatch.setattr(darkroom.Darkroom, "_from_child", once_ready)
    truth.play(game, tmp_path / "there.agr")
    here, there = (agr.open_clip(tmp_path / name) for name in ("here.agr", "there.agr"))
    with here, there:
        assert len(answers) == len(there) == len(here) and not children()
        for ours, theirs in zip(here, there, strict=True):
            assert packed(PassPacker(), ours) == packed(PassPacker(), theirs)
