"""Capture must not change, break or slowly fill the game that it watches."""

import gc
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pygame
import pytest
from pygame.draw import circle

from anygame_sdk import patches
from anygame_sdk.errors import CaptureError
from anygame_sdk.sources.hints import HintValues
from anygame_sdk.sources.motion import MotionTracker
from anygame_sdk.sources.pygame import capture as pygame_capture
from anygame_sdk.sources.pygame.observe import sites
from anygame_sdk.sources.pygame.passes import materials, replay
from support.capture import BLUE, GRASS, RED, WHITE, Actor, Enemy, Rig, block, kinds, rigged


def medley(screen):
    image, keyed = block((20, 20), (200, 0, 0, 100)), pygame.Surface((20, 20))
    keyed.fill(BLUE, (5, 5, 9, 9))
    keyed.set_colorkey((0, 0, 0), pygame.RLEACCEL)
    results = [
        screen.fill(GRASS),
        screen.fill("red", (-5, 200, 20, 20)),
        screen.fill((9, 9, 9), None, pygame.BLEND_RGB_ADD),
        screen.blit(image, (-3.7, 10.2)),
        screen.blit(source=keyed, dest=pygame.Rect(40, 40, 1, 1), area=(-2, 2, 50, 9)),
        screen.blit(pygame.transform.rotozoom(image, 20, 1.5), pygame.Vector2(90, 90)),
        screen.blit(pygame.Surface((0, 0)), (5, 5)),
        screen.blit(screen, (200, 0), (0, 0, 30, 30)),
        screen.blits([(image, (60, 60)), (keyed, (70, 70), (0, 0, 9, 9))]),
        screen.blits(iter([(image, (160, 60))]), doreturn=False),
        screen.blit(pygame.font.Font(None, 20).render("", True, WHITE), (0, 0)),
        screen.set_at((3, 3), 0xFF00FF),
        pygame.draw.rect(screen, BLUE, ((100, 10), (30, 30)), border_top_left_radius=9),
        pygame.draw.rect(screen, BLUE, (100, 100, 0, 0)),
        pygame.draw.circle(screen, BLUE, (100, 100), 0),
        pygame.draw.aalines(screen, WHITE, False, [(0, 0), pygame.Vector2(50, 80), [400, 9]]),
        pygame.draw.arc(screen, pygame.Color("gold"), (150, 150, 50, 50), 0, 2, 3),
        pygame.draw.polygon(screen, RED, [(300, 200), (350, 220), (280, 260)], width=2),
    ]
    if hasattr(screen, "fblits"):
        results.append(screen.fblits([(image, (10, 150)), (image, (20, 160))]))
    return results, pygame.image.tobytes(screen, "RGB"), [s.get_locked() for s in (screen, image)]


def test_pixels_and_results_are_the_same(screen):
    expected = medley(screen)
    with rigged() as rig:
        for _ in range(3):
            assert medley(screen) == expected
            rig.shoot()
        assert rig.capture.take_notes() == []


def test_pygame_s_errors_reach_the_game(rig):
    with pytest.raises(TypeError):
        rig.screen.blit("no surface", (0, 0))
    with pytest.raises(ValueError):
        pygame.draw.polygon(rig.screen, RED, [(0, 0)])


def test_uninstall_restores_everything(screen):
    def functions():
        return dict(vars(pygame.Surface)), dict(vars(pygame.draw)), pygame.font.Font.render, circle

    before = functions()
    with rigged():
        assert functions() != before
    assert functions() == before


def test_a_name_imported_before_capture_is_seen(rig):
    rig.screen.fill(GRASS)
    for enemy in [Enemy(50, 50)]:
        circle(rig.screen, RED, (enemy.x, enemy.y), 9)
    assert kinds(rig.shoot()) == ["Enemy"]


def test_a_python_that_cannot_be_wrapped_is_refused(screen, monkeypatch):
    monkeypatch.setattr(patches, "_assign", lambda *args: None)
    with pytest.raises(CaptureError, match="CPython"):
        Rig().capture.install()
    assert not hasattr(pygame.draw.circle, "__wrapped__")


@pytest.mark.parametrize(
    ("holder", "name"), [(sites, "inputs_of"), (materials.Materials, "layout"), (replay, "layer")]
)
def test_a_fault_gives_a_note_and_a_whole_picture(rig, monkeypatch, holder, name):
    def draw(screen, n):
        screen.fill(GRASS)
        Enemy(50, 50).draw(screen)
        screen.blit(rig.font.render("Score", True, WHITE), (0, 0))

    with monkeypatch.context() as patch:
        patch.setattr(holder, name, lambda *args: 1 / 0)
        draw(rig.screen, 0)
        assert rig.shoot().passes["hud"][..., 3].min() == 255
    assert "ZeroDivisionError" in rig.capture.take_notes()[0]
    assert kinds(rig.play(draw, 1)[0]) == ["Enemy"]


def test_paused_drawing_is_unseen(rig):
    rig.screen.fill(GRASS)
    with rig.capture.paused():
        Enemy(50, 50).draw(rig.screen)
        rig.screen.fill(GRASS)
    assert rig.shoot().entities == ()


def test_the_game_s_objects_die_and_its_properties_are_left_alone(rig):
    class Shy(Actor):
        reads = 0

        @property
        def kind(self):
            Shy.reads += 1

    group = pygame.sprite.Group(Shy(50, 50))
    references = [weakref.ref(thing) for thing in (group.sprites()[0], group.sprites()[0].image)]
    rig.screen.fill(GRASS)
    group.draw(rig.screen)
    frame = rig.shoot()
    group.empty()
    assert [reference() for reference in references] == [None, None]
    assert (kinds(frame), Shy.reads) == (["Shy"], 0)


@pytest.mark.parametrize("wipes", [True, False])
def test_memory_is_flat(rig, wipes, monkeypatch):
    monkeypatch.setattr(pygame_capture, "_MAX_STALE", 100)
    image = block((20, 20), RED)

    def objects_after(frames):
        for n in range(frames):
            if wipes:
                rig.screen.fill(GRASS)
            for actor in [Actor(n % 300, 50, pygame.transform.flip(image, True, False)) for _ in range(4)]:
                rig.screen.blit(actor.image, actor.rect)
            for shot in [{"x": n % 300, "y": 99}]:
                circle(rig.screen, BLUE, (shot["x"], shot["y"]), 5)
            rig.screen.blit(rig.font.render(str(rig.count), True, WHITE), (0, 0))
            rig.capture.snapshot(rig.count, rig.count / 2)
            rig.count += 1
        gc.collect()
        return len(gc.get_objects())

    settled, later = map(objects_after, (100, 700))  # from one line, for another would have groups of its own
    assert later - settled < (300 if wipes else 1000)


def test_passes_can_be_read_from_several_threads(rig):
    frames = []
    for n in range(8):
        medley(rig.screen)
        Enemy(50 + n, 200).draw(rig.screen)
        frames.append((rig.capture.snapshot(n, n / 60), rig.pixels()))
    with ThreadPoolExecutor(4) as pool:
        finals = list(pool.map(lambda pair: pair[0].passes["final"], frames * 2))
    for final, (_, pixels) in zip(finals, frames * 2, strict=True):
        assert np.abs(final.astype(int) - pixels).max() <= 3
    assert rig.capture.take_notes() == []


@pytest.mark.parametrize(
    ("example", "expected"), [("aliens", {"Player", "Alien"}), ("chimp", {"Chimp", "Fist"})]
)
def test_pygame_s_examples(example, expected):
    script = Path(__file__).with_name("play_example.py")
    output = subprocess.run([sys.executable, script, example], capture_output=True, text=True, check=True)
    found = set(output.stdout.splitlines()[-1].split())
    assert expected | {"hud"} <= found <= expected | {"hud", "Bomb", "Explosion"}


def test_motion_is_tracked_and_forgotten():
    tracker = MotionTracker()
    assert tracker.update(1, (0, 0, 0), 0) == ((0, 0, 0), 0)
    assert tracker.update(1, (3, 0, 4), 0.5) == ((6, 0, 8), 5)
    assert tracker.update(1, (3, 0, 4), 0.5) == ((6, 0, 8), 5)
    tracker.sweep(60)
    assert tracker.update(1, (9, 9, 9), 60) == ((0, 0, 0), 0)


def test_a_deleted_pixel_array_releases_its_surface(rig):
    image = pygame.Surface((20, 20))
    for enemy in [Enemy(50, 50)]:
        view = pygame.surfarray.pixels3d(image)
        pygame.draw.circle(rig.screen, RED, (enemy.x, enemy.y), 9)
        del view
        assert not image.get_locked()


def test_a_game_s_own_locals_are_left_alone(rig):
    for enemy in [Enemy(50, 50)]:
        mine = locals()
        pygame.draw.circle(rig.screen, RED, (enemy.x, enemy.y), 9)
        assert mine["enemy"] is enemy


def test_the_collector_and_the_switch_interval_stay_the_game_s(screen):
    usual = gc.get_threshold(), gc.isenabled(), gc.get_freeze_count(), sys.getswitchinterval()
    crowd = pygame.sprite.Group(Actor(n, n % 200, block((8, 8), RED)) for n in range(300))
    with rigged() as rig:
        for n in range(3):
            screen.fill(GRASS)
            crowd.draw(screen)
            assert len(rig.capture.snapshot(n, n / 60).entities) == 300
            assert (
                gc.get_threshold(),
                gc.isenabled(),
                gc.get_freeze_count(),
                sys.getswitchinterval(),
            ) == usual


def test_a_sprite_that_is_redrawn_or_clipped_is_seen_as_it_is(rig):
    image, enemy = block((20, 20), RED), Enemy(0, 0)

    def draw(screen, n):
        screen.set_clip(None)
        screen.fill(GRASS)
        screen.set_clip((0, 0, 110, 240) if n == 2 else None)
        if n == 4:
            image.fill((0, 0, 0, 0), (0, 0, 20, 15))
        with rig.capture.entity(enemy, HintValues()):
            screen.blit(image, (100.9, 50)).move_ip(7, 7)

    frames = rig.play(draw, 6)
    assert {frame.entities[0].box for frame in frames} == {(100, 50, 20, 20)}
    assert [np.count_nonzero(frame.passes["instance"]) for frame in frames] == [400, 400, 200, 400, 100, 100]


def test_a_point_that_cannot_be_compared_is_drawn_again_and_again(rig):
    class Point(list):
        def __eq__(self, other):
            return self[0] == other.x

    def draw(screen, n):
        screen.fill(GRASS)
        for point in (Point([50, 50]), np.array([90, 50])):
            circle(screen, RED, point, 9)

    assert len(rig.play(draw, 3)[-1].drawing) == 3
