"""Small 2D games for casting, each a backdrop and some kinds, drawn in pygame and captured with hints."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pygame

from anygame_sdk.config import parse_config
from anygame_sdk.looks.casting import Caster
from anygame_sdk.looks.format import open_look
from anygame_sdk.sources.hints import HintValues
from support.capture import rigged, window

SIZE = (320, 240)
BLACK, NAVY, SKY, GREEN, SAND = (0, 0, 0), (8, 50, 110), (135, 206, 235), (60, 150, 60), (200, 180, 120)
RED, BLUE, YELLOW, WHITE, GREY = (220, 40, 40), (40, 80, 230), (250, 220, 60), (250, 250, 250), (70, 70, 70)
RATE = 10  # frames a second


@dataclass
class Thing:
    kind: str
    x: int = 150
    y: int = 110
    size: tuple[int, int] = (20, 20)
    color: tuple[int, int, int] = RED
    path: Callable[[float], tuple[float, float]] = lambda time: (0, 0)
    since: float = 0.0
    until: float = 1e9
    draw: Callable | None = None  # given the screen and its rect


def draw_road(screen):
    screen.fill(GREY, (60, 0, 200, 240))
    for y in range(0, 240, 40):
        screen.fill(WHITE, (157, y, 6, 24))


def draw_ground(screen):
    screen.fill(SAND, (0, 210, 320, 30))


def draw_starfield(screen):
    for n in range(50):
        pygame.draw.circle(screen, WHITE, (n * 67 % 317, n * 113 % 239), 1)


def draw_sprite(screen, rect):
    pixels = np.random.default_rng(1).integers(0, 255, (10, 10, 3), np.uint8)
    screen.blit(pygame.transform.scale(pygame.surfarray.make_surface(pixels), rect.size), rect)


def film(*things, backdrop=GREEN, scenery=None, title="", words=(), seconds=0.5, rate=RATE):
    """The game's frames."""
    frames = []
    with window(SIZE), rigged() as rig:
        for index in range(round(seconds * rate)):
            time, screen = index / rate, rig.screen
            screen.fill(backdrop)
            if scenery:
                scenery(screen)
            for number, thing in enumerate(things):
                if thing.since <= time < thing.until:
                    rect = pygame.Rect((0, 0), thing.size)
                    rect.center = [
                        round(a + b) for a, b in zip((thing.x, thing.y), thing.path(time), strict=True)
                    ]
                    with rig.capture.entity(number, HintValues(kind=thing.kind)):
                        thing.draw(screen, rect) if thing.draw else pygame.draw.rect(
                            screen, thing.color, rect
                        )
            with rig.capture.hud():
                for row, line in enumerate(words):
                    font = pygame.font.Font(None, 20 if row else 40)
                    screen.blit(font.render(line, True, WHITE), (10, 10 + 40 * row))
            frames.append(replace(rig.capture.snapshot(index, time), title=title))
    return frames


def caster(toml="", look=None, prompt="", choices=None):
    return Caster(open_look(look), parse_config(toml), prompt, choices)


def cast_of(frames, **options):
    """As a restyle would cast them."""
    reader = caster(**options)
    reader.read_ahead(frames)
    return reader.watch(frames[-1])


def arts(cast):
    return {kind: art.art for kind, art in cast.kinds.items()}
