"""The HUD of an OpenGL game, which arrives as an array, keeps the strokes that pygame drew on it."""

import numpy as np
import pygame
import pytest

import anygame_sdk as agr
from anygame_sdk.frame import Shape, Text
from support.capture import BLUE, GOLD, SIZE, WHITE, window
from support.opengl import require_opengl
from support.redraw import wrong_share

require_opengl()

from anygame_sdk.gl import Scene, open_window  # noqa: E402


def record(path, draw, own_array):
    with window(), agr.Session(record=path) as session:
        ctx = open_window(SIZE)
        scene, font = Scene(ctx, session), pygame.font.Font(None, 20)
        pixels = np.zeros((SIZE[1], SIZE[0], 4), np.uint8)
        surface = pygame.image.frombuffer(pixels.data, SIZE, "RGBA")
        for number in range(3):
            ctx.clear(0.2, 0.4, 0.6)
            scene.camera(np.eye(4), np.eye(4))
            if own_array:
                pixels[:] = 0
                pixels[:30] = (*BLUE, 255)
            else:
                surface = pygame.Surface(SIZE, pygame.SRCALPHA)
                surface.fill(BLUE, (0, 0, SIZE[0], 30))
            draw(surface, font, number)
            scene.present(
                hud=np.frombuffer(pygame.image.tobytes(surface, "RGBA"), np.uint8).reshape(pixels.shape)
            )
            pygame.display.flip()
        ctx.release()
    return list(agr.open_clip(path))


@pytest.mark.parametrize("own_array", [False, True])
def test_its_shapes_and_words_are_in_the_drawing(tmp_path, own_array):
    def draw(surface, font, number):
        pygame.draw.circle(surface, GOLD, (200, 100), 9)
        surface.blit(font.render(f"Lap {number}", True, WHITE), (8, 8))

    frame = record(tmp_path / "run.agr", draw, own_array)[-1]
    sky, panel, coin, lap = frame.drawing
    assert [stroke.layer for stroke in (sky, panel, coin, lap)] == ["scenery", "hud", "hud", "hud"]
    assert isinstance(coin, Shape) and coin.points == ((200, 100),)
    assert (lap.words, lap.color) == ("Lap 2", WHITE) and wrong_share(frame) == 0


@pytest.mark.parametrize("own_array", [False, True])
def test_words_that_do_not_show_are_not_stored(tmp_path, own_array):
    def game(secret):
        def draw(surface, font, number):
            surface.blit(font.render(f"Lap {number}", True, WHITE), (8, 8))
            surface.blit(font.render(secret, True, WHITE), (40, 100))
            surface.fill(GOLD, (30, 90, 200, 40))
            pygame.Surface(SIZE, pygame.SRCALPHA).blit(font.render(secret, True, WHITE), (9, 9))

        return record(tmp_path / f"{secret}.agr", draw, own_array)

    one, other = game("swordfish"), game("hunter2")
    assert [list(frame.drawing) for frame in one] == [list(frame.drawing) for frame in other]
    assert [stroke.words for stroke in one[-1].drawing if isinstance(stroke, Text)] == ["Lap 2"]
    assert b"sword" not in (tmp_path / "swordfish.agr").read_bytes()
