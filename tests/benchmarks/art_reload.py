"""How soon a saved picture shows in a preview, and the game's longest frame meanwhile.

PYTHONPATH=tests python tests/benchmarks/art_reload.py
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

import pygame

import anygame_sdk as agr
from anygame_sdk.looks.library import LIBRARY
from support.art import blob, encoded, svg, write

SAVES = 5


def main():
    pygame.init()
    screen, clock, shown = pygame.display.set_mode((800, 600)), pygame.time.Clock(), []
    pygame.display.flip = lambda: shown.append(screen.get_at((420, 320))[:3] + screen.get_at((30, 300))[:3])
    dragon = LIBRARY["dragon"].file("side").read_text("utf-8").removesuffix("\n").removesuffix("</svg>")
    cases = {
        "nothing saved": lambda color: {},
        "a PNG": lambda color: {"Hero.png": encoded(blob(color, (256, 256)), "PNG")},
        "an SVG": lambda color: {
            "Hero.svg": f'{dragon}<circle cx="45" cy="50" r="45" fill="rgb{color}" class="flat"/></svg>'
        },
        "an SVG backdrop": lambda color: {
            "backdrop.svg": svg(f'<rect width="4" height="3" fill="rgb{color}"/>', "0 0 4 3")
        },
    }

    def frame():
        began = time.perf_counter()
        screen.fill((40, 120, 40))
        for number in range(20):
            with session.entity(number, kind="Goblin" if number else "Hero"):
                pygame.draw.rect(
                    screen, (200, 0, 0), (40 * number, 100, 24, 24) if number else (400, 300, 40, 40)
                )
        pygame.display.flip()
        took = time.perf_counter() - began
        clock.tick(60)
        return took

    for name, files in cases.items():
        with tempfile.TemporaryDirectory() as folder, agr.Session(art=folder) as session:
            for _ in range(150):
                frame()
            waits, frames = [], []
            for save in range(SAVES):
                channel = save % 2 * 2  # red, then blue
                write(Path(folder), saved := files((230, 20, 20)[:: -1 if channel else 1]))
                began, at = time.perf_counter(), 3 * ("backdrop.svg" in saved)
                frames.append(frame())
                while time.perf_counter() - began < 10 * bool(saved) + 0.7:
                    frames.append(frame())
                    if saved and shown[-1][at + channel] > 215 and shown[-1][at + 1] < 45:
                        break
                waits.append(time.perf_counter() - began)
            wait = f"{statistics.median(waits):.2f} s" if saved else "-"
            usual, worst = 1000 * statistics.median(frames), 1000 * max(frames)
            print(f"{name}: shown after {wait}; frames of {usual:.1f} ms, at most {worst:.0f}")


if __name__ == "__main__":
    main()
