"""Each pane of a split screen is a game of its own."""

from dataclasses import replace

import numpy as np
import pygame
import pytest

from anygame_sdk import open_clip
from anygame_sdk.clip import ClipWriter
from anygame_sdk.config import Config
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.renderer import LookRenderer
from support.capture import GRASS, RED, rigged, window

SIZE, STEP, COUNT = (320, 200), 2, 12
PANES = pygame.Rect(0, 0, 160, 200), pygame.Rect(160, 0, 160, 200)


class Enemy:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def draw(self, surface, left, camera):
        pygame.draw.rect(surface, RED, (left + self.x - camera, self.y, 24, 24))


def draw_background(surface, left, camera):
    surface.fill(GRASS)
    pygame.draw.rect(surface, (170, 140, 90), (left - camera - 500, 20, 1400, 40))
    for x in range(-200, 400, 90):
        pygame.draw.rect(surface, (50, 90, 190), (left + x - camera, 165, 50, 30))


def play(how, enemies):
    def draw(screen, n):
        for pane, camera in zip(PANES, (STEP * n, -STEP * n), strict=True):
            surface, left = (screen.subsurface(pane), 0) if how == "subsurface" else (screen, pane.x)
            surface.set_clip(None if how == "subsurface" else pane)
            draw_background(surface, left, camera)
            for enemy in enemies:
                enemy.draw(surface, left, camera)
        screen.set_clip(None)

    with window(SIZE), rigged() as rig:
        return rig.play(draw, COUNT)


def pictures(frames):
    return [
        each[..., :3].astype(int)
        for each in LookRenderer(open_look("storybook"), Config()).render_clip(frames)
    ]


@pytest.mark.parametrize("how", ["subsurface", "clip"])
def test_each_pane_has_its_own_camera_and_its_own_entities(how, tmp_path):
    writer = ClipWriter(tmp_path / "a.agr", config=Config(), game="split")
    for frame in play(how, [Enemy(70, 28)]):
        writer.write(frame)
    writer.close()
    with open_clip(tmp_path / "a.agr") as clip:
        last, far = clip[-1], STEP * (COUNT - 1)
        assert last.camera.panes == ((tuple(PANES[0]), (far, 0)), (tuple(PANES[1]), (-far, 0)))
        assert [(each.box[0], each.velocity[0]) for each in last.entities] == [(70 - far, 0), (230 + far, 0)]
        assert len({each.id for frame in clip for each in frame.entities}) == 2


def test_ground_moves_with_its_pane_and_art_stays_within_it():
    frames = play("subsurface", [Enemy(70, 28), Enemy(160, 100)])
    styled, bare = pictures(frames), pictures([replace(frame, entities=()) for frame in frames])
    for left, way in (50, 1), (210, -1):
        now = bare[-1][70:130, left : left + 60]
        errors = [np.abs(now - bare[-5][70:130, left + by : left + by + 60]).mean() for by in (-8, 0, 8)]
        assert np.argmin(errors) == 1 + way
    art = np.abs(styled[-1] - bare[-1]).max(axis=2) > 60
    assert (
        min(art[28:52, x : x + 24].mean() for x in (48, 252)) > 0.4
    )  # though the next pane's road is drawn later
    assert art[100:124, 150:160].any()
    assert not art[100:124, 160:170].any()
