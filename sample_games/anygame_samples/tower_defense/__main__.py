"""Hold the castle for fifteen waves."""

from __future__ import annotations

import pygame
from pygame import Vector2

from anygame_samples.arcade import RESTART_SECONDS, STEP, WINDOW
from anygame_samples.arcade.keys import quits
from anygame_samples.arcade.options import parse_options
from anygame_samples.arcade.pace import Pace
from anygame_samples.tower_defense import view
from anygame_samples.tower_defense.autopilot import Autopilot
from anygame_samples.tower_defense.game import Game
from anygame_samples.tower_defense.level import paint_ground
from anygame_samples.tower_defense.towers import TOWERS


class App:
    def __init__(self) -> None:
        self.choice = TOWERS[0]
        self.pointer: Vector2 | None = None
        self.restart()

    def restart(self) -> None:
        self.game = Game()
        self.autopilot = Autopilot(self.game)
        self.since_end = 0.0

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.MOUSEMOTION:
            self.pointer = Vector2(event.pos)
            self.game.selected = self.game.tower_at(self.pointer)
        elif event.type == pygame.MOUSEBUTTONDOWN:
            self.click(Vector2(event.pos), event.button)
        elif event.type == pygame.KEYDOWN:
            if pygame.K_1 <= event.key <= pygame.K_3:
                self.choice = TOWERS[event.key - pygame.K_1]
            elif event.key == pygame.K_SPACE:
                self.game.call_wave()
            elif event.key == pygame.K_r and (self.game.won or self.game.lost):
                self.restart()

    def click(self, pos: Vector2, button: int) -> None:
        tower = self.game.tower_at(pos)
        if tower and button == pygame.BUTTON_RIGHT:
            self.game.sell(tower)
        elif tower and button == pygame.BUTTON_LEFT:
            self.game.upgrade(tower)
        elif button == pygame.BUTTON_LEFT:
            self.choice = next((k for k, area in view.BUTTONS.items() if area.collidepoint(pos)), self.choice)
            self.game.build(self.choice, pos)

    def update(self, automatic: bool) -> None:
        self.game.update()
        if self.game.won or self.game.lost:
            self.since_end += STEP
            if automatic and self.since_end > RESTART_SECONDS:
                self.restart()
        elif automatic:
            self.autopilot.update()


def main() -> None:
    options = parse_options("tower_defense", __doc__)
    app = App()
    for _ in range(options.skip_steps):
        app.update(automatic=True)
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Tower defense")
    screen = pygame.display.set_mode(WINDOW)
    ground = paint_ground()
    pace = Pace()
    while True:
        for event in pygame.event.get():
            if quits(event):
                return
            app.handle(event)
        for _ in range(pace.steps):
            app.update(options.autopilot)
        view.draw_world(screen, ground, app.game)
        view.draw_effects(screen, app.game)
        if app.pointer and not options.autopilot:
            view.draw_build_cursor(screen, app.game, app.choice, app.pointer)
        view.draw_hud(screen, app.game, app.choice)
        pygame.display.flip()
        pace.tick()


if __name__ == "__main__":
    main()
