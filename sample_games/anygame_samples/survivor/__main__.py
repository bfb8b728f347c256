"""Last five minutes against a growing horde."""

from __future__ import annotations

import pygame
from pygame import Vector2

from anygame_samples.arcade import RESTART_SECONDS, STEP, WINDOW
from anygame_samples.arcade.keys import arrows, quits
from anygame_samples.arcade.options import parse_options
from anygame_samples.arcade.pace import Pace
from anygame_samples.survivor import view
from anygame_samples.survivor.autopilot import Autopilot
from anygame_samples.survivor.game import Game
from anygame_samples.survivor.world import World
from anygame_sdk import Session


class App:
    def __init__(self) -> None:
        self.world = World()
        self.restart()

    def restart(self) -> None:
        self.game = Game(self.world)
        self.autopilot = Autopilot(self.game)
        self.paused = False
        self.since_end = 0.0

    def press(self, key: int) -> None:
        if pygame.K_1 <= key <= pygame.K_3:
            self.game.choose(key - pygame.K_1)
        elif key == pygame.K_SPACE:
            self.game.dash()
        elif key == pygame.K_p:
            self.paused = not self.paused
        elif key == pygame.K_r and (self.game.won or self.game.lost):
            self.restart()

    def update(self, automatic: bool) -> None:
        if self.game.won or self.game.lost:
            self.since_end += STEP
            if automatic and self.since_end > RESTART_SECONDS:
                self.restart()
        elif not self.paused:
            self.game.update(self.autopilot.steer() if automatic else Vector2(arrows()))


def main() -> None:
    options = parse_options("survivor", __doc__)
    app = App()
    for _ in range(options.skip_steps):
        app.update(automatic=True)
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Survivor")
    screen = pygame.display.set_mode(WINDOW)
    pace = Pace()
    with Session() as session:
        while True:
            for event in pygame.event.get():
                if quits(event):
                    return
                if event.type == pygame.KEYDOWN:
                    app.press(event.key)
            for _ in range(pace.steps):
                app.update(options.autopilot)
            view.draw(screen, session, app.game, app.paused)
            pygame.display.flip()
            pace.tick()


if __name__ == "__main__":
    main()
