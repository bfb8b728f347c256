"""A tiny game with something wrong in each way, and driving `agr studio` in Chromium."""

import subprocess
import sys
from contextlib import contextmanager

AGR = [sys.executable, "-P", "-m", "anygame_cli"]
MARKUP = "<img src=x onerror=alert(1)>\"'/\\{{7*7}}#&"
#: In its last frames: a point on each thing, with the same colour in both pygame libraries.
PLAYER, ENEMY, FLOOR, ODD, GRASS, SCORE = (70, 122), (210, 70), (250, 190), (140, 200), (160, 130), (20, 16)

GAME = f"""
import pygame

pygame.init()
screen, font = pygame.display.set_mode((320, 240)), pygame.font.Font(None, 24)


class Body:
    def __init__(self, x, y, color, speed=0):
        self.rect, self.color, self.speed, self.hp = pygame.Rect(x, y, 36, 36), color, speed, 3

    def draw(self, screen):
        pygame.draw.rect(screen, self.color, self.rect)


class Player(Body): ...
class Enemy(Body): ...
class Shark(Body): ...
class Floor(Body): ...


Odd = type({MARKUP!r}, (Body,), {{}})
floor, shark = Floor(232, 172, (20, 70, 30)), Shark(120, 40, (200, 200, 220))
del floor.hp
bodies = [Player(44, 104, (60, 90, 240), 1), Enemy(200, 52, (230, 50, 50), -1), Odd(122, 182, (250, 210, 40))]
for frame in range(10_000):
    pygame.event.get()
    screen.fill((90, 160, 70))
    floor.draw(screen)
    for body in bodies + [shark] * (frame < 3):
        body.rect.x += body.speed * (frame < 8)
        body.draw(screen)
    screen.blit(font.render("Score: 0", True, "white"), (8, 8))
    pygame.display.flip()
"""


def record(folder):
    """Writes game.py and run.agr."""
    (folder / "game.py").write_text(GAME, "utf-8")
    words = ["record", "game.py", "-o", "run.agr", "--headless", "--seed", "1", "--frames", "20"]
    subprocess.run([*AGR, *words], cwd=folder, check=True, capture_output=True)
    return folder / "run.agr"


@contextmanager
def running(folder, *words):
    """The address that `agr studio` prints."""
    command = [*AGR, "studio", "--no-browser", *map(str, words)]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


@contextmanager
def opened(browser, address, size=(1280, 720), **options):
    """The page, which must raise no error and ask nothing of another server."""
    faults, viewport = [], dict(zip(("width", "height"), size, strict=True))
    with browser.new_context(viewport=viewport, **options) as context:
        page, origin = context.new_page(), address.partition("?")[0]
        page.set_default_timeout(60_000)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", lambda it: it.url.startswith(origin) or faults.append(it.url))
        page.goto(address)
        page.locator("#details").wait_for()
        yield page
    assert not faults


def settled(page):
    """Wait until every change is on show, with the whole clip cast."""
    page.wait_for_function(
        "() => !changing && state.settled && !state.isStale"
        " && $('#stage').dataset.shown === `${state.revision} ${frame}`"
    )


def point(page, pixel):
    """Where one of the game's pixels is on the page."""
    box, (width, height) = page.locator("#styled").bounding_box(), page.evaluate("state.size")
    return box["x"] + pixel[0] * box["width"] / width, box["y"] + pixel[1] * box["height"] / height
