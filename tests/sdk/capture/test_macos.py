"""On macOS the window has an alpha channel, and so has every plain surface. SDL is made to do that here."""

import ctypes
import sys

import numpy as np
import pygame
import pytest

import anygame_sdk as agr
from anygame_sdk.looks.scenery.finished import painter
from anygame_sdk.play import current
from anygame_sdk.sources.pygame import native
from support.capture import BLUE, DIRT, GRASS, RED, Actor, Enemy, layer_at, material_at, rigged, window
from support.servers import eventually

SIZE = (640, 360)
ARGB8888, BLEND = 0x16362004, 1


class SdlSurface(ctypes.Structure):
    _fields_ = (("flags", ctypes.c_uint32), ("format", ctypes.c_void_p))


def give_the_window_alpha():
    size = pygame.display.get_surface().get_size()
    sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.display.__file__)
    sdl.SDL_GetWindowFromID.restype = sdl.SDL_AllocFormat.restype = ctypes.c_void_p
    sdl.SDL_GetWindowSurface.restype = ctypes.POINTER(SdlSurface)
    handle = next(filter(None, map(sdl.SDL_GetWindowFromID, range(100_000))))
    surface = sdl.SDL_GetWindowSurface(ctypes.c_void_p(handle))
    surface.contents.format = sdl.SDL_AllocFormat(ARGB8888)
    sdl.SDL_SetSurfaceBlendMode(surface, BLEND)
    screen = pygame.display.set_mode(size)  # it keeps the surface, and `convert` learns the format
    assert screen.get_flags() & pygame.SRCALPHA and pygame.Surface((1, 1)).convert().get_masks()[3]


@pytest.fixture
def rig():
    with window(SIZE):
        give_the_window_alpha()
        with rigged() as installed:
            yield installed


def keyed(surface):
    surface.set_colorkey((255, 0, 255))
    return surface


CANVASES = {
    "plain": lambda s: s,
    "converted": lambda s: s.convert(),
    "copied": lambda s: s.copy(),
    "keyed": keyed,
}


@pytest.mark.parametrize("made", CANVASES)
def test_a_letterboxed_canvas_keeps_its_entities(rig, made):
    canvas, enemy = CANVASES[made](pygame.Surface((160, 120))), Enemy(50, 50)

    def draw(screen, n):
        enemy.x = 50 + n
        canvas.fill(GRASS)
        enemy.draw(canvas)
        screen.fill((0, 0, 0))
        screen.blit(pygame.transform.scale(canvas, (480, 360)), (80, 0))

    frame = rig.play(draw, 4)[-1]
    assert [(e.kind, e.box) for e in frame.entities] == [("Enemy", (209, 120, 60, 60))]


def test_a_copy_of_a_loaded_backdrop_is_kept_under_what_is_drawn_on_it(rig):
    backdrop = pygame.image.frombytes(bytes(DIRT) * SIZE[0] * SIZE[1], SIZE, "RGB").convert()
    enemy = Enemy(50, 50)

    def draw(screen, n):
        canvas = backdrop.copy()
        enemy.draw(canvas)
        screen.blit(canvas, (0, 0))

    frame = rig.play(draw, 4)[-1]
    assert layer_at(frame, 50, 50) == "entity" and material_at(frame, 300, 300).color == DIRT


def test_alpha_that_a_plain_surface_does_not_use_hides_nothing(rig):
    image = pygame.Surface((20, 20))
    image.fill((*RED, 0))
    group = pygame.sprite.Group(Actor(50, 50, image))

    def draw(screen, n):
        screen.fill((*GRASS, 0))
        group.draw(screen)

    frame = rig.play(draw, 4)[-1]
    assert [(e.color, e.opacity) for e in frame.entities] == [(RED, 1)]
    assert material_at(frame, 300, 300).color == GRASS


def test_only_a_surface_that_shows_through_has_alpha(rig):
    holed = pygame.Surface((9, 9), pygame.SRCALPHA)
    holed.fill(BLUE)
    holed.set_at((4, 4), (0, 0, 0, 0))
    rig.screen.fill((*BLUE, 9))
    plain = [rig.screen, *(make(pygame.Surface((9, 9))) for make in CANVASES.values())]
    assert native.has_alpha(holed) and not any(map(native.has_alpha, plain))
    assert not holed.get_locked()


def styled_picture(monkeypatch, with_alpha):
    """What reaches the window of a small game, once no art is pending."""
    shown, enemy = [], Enemy(50, 50)
    monkeypatch.setattr(painter, "_SLICE", 60)  # so that no picture depends on how busy the machine is
    monkeypatch.setattr(pygame.display, "flip", lambda: shown.append(pygame.surfarray.array3d(screen)))

    def play():
        with session.scenery("grass"):
            screen.fill(GRASS)
        with session.entity(enemy, kind="Goblin", heading=0.0):
            enemy.draw(screen)
        with session.hud():
            (panel := pygame.Surface((90, 20))).set_alpha(128)
            screen.blit(panel, (4, 4))
            screen.blit(pygame.font.Font(None, 20).render("Score 7", True, "white"), (8, 8))
        own = screen.get_buffer().raw
        pygame.display.flip()
        assert screen.get_buffer().raw == own
        return not current.pipeline.preview.styler.latest().picture.pending

    with window((160, 120)):
        if with_alpha:
            give_the_window_alpha()
        screen = pygame.display.get_surface()
        with agr.Session(look="storybook", keys=False) as session:
            current.pipeline.now = lambda: 0.0  # art that moves stands still
            for _ in range(30):
                eventually(play)
    return shown[-1].astype(int)


def test_styled_play_looks_as_it_does_in_a_window_without_alpha(monkeypatch):
    usual, with_alpha = (styled_picture(monkeypatch, each) for each in (False, True))
    assert (usual == GRASS).all(axis=2).mean() < 0.1
    assert np.abs(usual - with_alpha).max() <= 2
