"""Lead a crowd of penguins through the best gates, and past five yetis. Up and down, or W and S, steer."""

from __future__ import annotations

import math
import random

import pygame
from pygame import Rect, Surface, Vector2
from pygame.font import Font

from anygame_samples.arcade import FPS, GOLD, RESTART_SECONDS, WHITE, WINDOW
from anygame_samples.arcade.keys import arrows, quits
from anygame_samples.arcade.options import parse_options
from anygame_samples.arcade.pace import Pace

WIDTH, HEIGHT = WINDOW
TOP, MIDDLE, BOTTOM = 76, 196, 316  # of the trail
LEAD = 130  # from the window's left edge to the crowd's middle
STAGES, STRETCHES, STRETCH = 5, 5, 520  # a stretch is two gates and a pack of enemies
STAGE_LENGTH = (STRETCHES + 1) * STRETCH
RUN, STEER, MOST_PENGUINS = 1.6, 3.0, 40
PANEL = (40, 44, 56)


class Thing:
    color, size = WHITE, (24, 24)

    def __init__(self, x: float, y: float) -> None:
        self.pos, self.alive = Vector2(x, y), True

    @property
    def rect(self) -> Rect:
        return Rect(self.pos - Vector2(self.size) / 2, self.size)

    def draw(self, screen: Surface, scroll: int) -> None:
        pygame.draw.rect(screen, self.color, self.rect.move(-scroll, 0))


class Penguin(Thing):
    color, size = (50, 90, 200), (22, 28)


class PineTree(Thing):
    color, size = (70, 120, 90), (36, 50)


class Fish(Thing):
    color, size = (250, 150, 50), (26, 16)


class Snowball(Thing):
    color, size = (120, 190, 240), (12, 12)

    def draw(self, screen: Surface, scroll: int) -> None:
        pygame.draw.circle(screen, self.color, self.pos - (scroll, 0), 6)


class Enemy(Thing):
    toughness, speed, bite = 1, 0.0, 1  # it eats `bite` penguins, and is then gone

    def __init__(self, x: float, y: float, stage: int) -> None:
        super().__init__(x, y)
        self.health = self.full_health = round(self.toughness * (1 + 0.2 * stage))
        self.appetite = self.bite

    def draw_health_bar(self, screen: Surface, scroll: int) -> None:
        bar = Rect(self.rect.left - scroll, self.rect.top - 8, self.size[0], 4)
        pygame.draw.rect(screen, PANEL, bar)
        bar.width = math.ceil(bar.width * self.health / self.full_health)
        pygame.draw.rect(screen, (230, 70, 60), bar)


class Snowman(Enemy):
    color, size = (210, 80, 80), (26, 34)
    toughness, speed, bite = 2, 0.4, 1


class PolarBear(Enemy):
    color, size = (150, 110, 80), (58, 38)
    toughness, speed, bite = 12, 0.7, 4


class Yeti(Enemy):
    color, size = (130, 70, 170), (72, 84)
    toughness, speed, bite = 70, 0.3, 25


class Gate:
    """Adds penguins, takes them or doubles them. Every third snowball makes it one better."""

    def __init__(self, x: int, top: int, gain: int, doubles: bool = False) -> None:
        self.rect = Rect(x, top + 4, 44, MIDDLE - TOP - 8)
        self.gain, self.doubles, self.hits = gain, doubles, 0

    def result(self, count: int) -> int:
        return 2 * count if self.doubles else count + self.gain + self.hits // 3

    def draw(self, screen: Surface, scroll: int, font: Font) -> None:
        rect = self.rect.move(-scroll, 0)
        pygame.draw.rect(screen, (60, 170, 110) if self.result(1) >= 1 else (215, 70, 70), rect)
        label = font.render("x2" if self.doubles else f"{self.result(0):+}", True, WHITE)
        screen.blit(label, label.get_rect(center=rect.center))


class Game:
    def __init__(self) -> None:
        self.pos = Vector2(LEAD, MIDDLE)  # of the crowd
        self.penguins: list[Penguin] = []
        self.snowballs: list[Snowball] = []
        self.enemies: list[Enemy] = []
        self.gates: list[Gate] = []
        self.fish: list[Fish] = []
        self.trees = [
            PineTree(x + random.randrange(70), y)
            for x in range(0, STAGES * STAGE_LENGTH + 2 * WIDTH, 120)
            for y in (TOP - 28, BOTTOM + 22)
        ]
        self.stage = self.score = self.frenzy = 0
        self.reload, self.result = 0.0, ""
        self.resize_crowd(10)
        self.lay_out_stage()

    @property
    def scroll(self) -> int:
        return round(self.pos.x) - LEAD

    def lay_out_stage(self) -> None:
        self.start = self.scroll + WIDTH
        for x in range(self.start, self.start + STRETCHES * STRETCH, STRETCH):
            good, bad = random.sample((TOP, MIDDLE), 2)
            self.gates.append(Gate(x, good, random.randint(2, 4) + self.stage, doubles=random.random() < 0.2))
            self.gates.append(Gate(x, bad, -random.randint(3, 8 + 4 * self.stage)))
            self.fish.append(Fish(x + 130, random.uniform(TOP + 20, BOTTOM - 20)))
            for kind in [Snowman] * (7 + self.stage) + [PolarBear] * random.randint(1, 1 + self.stage // 2):
                y = random.uniform(TOP + 20, BOTTOM - 20)
                self.enemies.append(kind(x + random.uniform(220, 460), y, self.stage))
        self.boss = Yeti(self.start + STRETCHES * STRETCH + 100, MIDDLE, self.stage)
        self.enemies.append(self.boss)

    def resize_crowd(self, count: int) -> None:
        self.score += 10 * max(count - MOST_PENGUINS, 0)
        del self.penguins[max(count, 0) :]
        while len(self.penguins) < min(count, MOST_PENGUINS):
            self.penguins.append(Penguin(self.pos.x, self.pos.y))

    def update(self, steer: float) -> None:
        self.march(steer)
        self.throw_snowballs()
        self.move_enemies()
        for gate in self.gates:
            if gate.rect.centerx <= self.pos.x and (gate.rect.top < MIDDLE) == (self.pos.y < MIDDLE):
                self.resize_crowd(gate.result(len(self.penguins)))
        self.gates = [gate for gate in self.gates if gate.rect.centerx > self.pos.x]
        for fish in self.fish:
            if fish.pos.distance_to(self.pos) < 45:
                fish.alive, self.frenzy, self.score = False, 3 * FPS, self.score + 25
        self.fish = [fish for fish in self.fish if fish.alive and fish.rect.right > self.scroll]
        if not self.penguins:
            self.result = "GAME OVER"
        elif not self.boss.alive and self.stage == STAGES - 1:
            self.result = "YOU WIN"
        elif not self.boss.alive:
            self.stage += 1
            self.lay_out_stage()

    def march(self, steer: float) -> None:
        """Each penguin heads for its own place in a sunflower's spiral. They halt to fight the yeti."""
        self.pos.x += RUN if self.boss.pos.x - self.pos.x > 330 else 0
        self.pos.y = min(max(self.pos.y + steer * STEER, TOP + 30), BOTTOM - 30)
        for index, penguin in enumerate(self.penguins):
            place = self.pos + Vector2(16 * math.sqrt(index), 0).rotate(137.5 * index)
            place.y = min(max(place.y, TOP + 8), BOTTOM - 14)
            penguin.pos += (place - penguin.pos) * 0.15

    def throw_snowballs(self) -> None:
        self.frenzy = max(self.frenzy - 1, 0)
        self.reload += (3 + 0.4 * len(self.penguins)) * (2 if self.frenzy else 1) / FPS
        if self.reload >= 1:
            self.reload -= 1
            self.snowballs.append(Snowball(*random.choice(self.penguins).pos))
        for ball in self.snowballs:
            ball.pos.x += 7
            ball.alive = ball.pos.x < self.pos.x + 360
            if gate := next((gate for gate in self.gates if gate.rect.collidepoint(ball.pos)), None):
                ball.alive, gate.hits = False, min(gate.hits + 1, 15)
            elif enemy := next((each for each in self.near() if each.rect.colliderect(ball.rect)), None):
                ball.alive, enemy.health = False, enemy.health - 1
                if enemy.health <= 0:
                    enemy.alive, self.score = False, self.score + 5 * enemy.toughness
        self.snowballs = [ball for ball in self.snowballs if ball.alive]

    def move_enemies(self) -> None:
        for enemy in self.near():
            enemy.pos.x -= enemy.speed
            enemy.pos.y += min(max(self.pos.y - enemy.pos.y, -1), 1) * enemy.speed * 0.2
            if (caught := enemy.rect.collidelist([penguin.rect for penguin in self.penguins])) >= 0:
                del self.penguins[caught]
                enemy.appetite -= 1
            enemy.alive = enemy.appetite > 0 and enemy.rect.right > self.scroll
        self.enemies = [enemy for enemy in self.enemies if enemy.alive]

    def near(self) -> list[Enemy]:
        edge = self.scroll + WIDTH + 40
        return [enemy for enemy in self.enemies if enemy.pos.x < edge and enemy.alive]

    def autopilot(self) -> float:
        """Steers for the better gate if one is close, and else at the nearest enemy."""
        gates = [gate for gate in self.gates if gate.rect.x < self.pos.x + 110]
        enemies = [enemy for enemy in self.near() if enemy.pos.x > self.pos.x]
        goal: float = MIDDLE
        if gates:
            goal = max(gates, key=lambda gate: gate.result(len(self.penguins))).rect.centery
        elif enemies:
            goal = min(enemies, key=lambda enemy: enemy.pos.x).pos.y
        return min(max((goal - self.pos.y) / 12, -1), 1)

    def draw_background(self, screen: Surface) -> None:
        screen.fill((222, 228, 235))
        for x in range(-(self.scroll % 60), WIDTH, 60):
            pygame.draw.rect(screen, (150, 180, 210), (x, MIDDLE - 2, 30, 4))

    def draw(self, screen: Surface, font: Font) -> None:
        scroll = self.scroll
        self.draw_background(screen)
        for gate in self.gates:
            if gate.rect.left < scroll + WIDTH:
                gate.draw(screen, scroll, font)
        things = [*self.trees, *self.fish, *self.enemies, *self.penguins, *self.snowballs]
        for thing in sorted(things, key=lambda thing: thing.pos.y):
            if -40 < thing.pos.x - scroll < WIDTH + 40:
                thing.draw(screen, scroll)
        for enemy in self.near():
            if enemy.health < enemy.full_health:
                enemy.draw_health_bar(screen, scroll)

    def draw_hud(self, screen: Surface, font: Font) -> None:
        pygame.draw.rect(screen, PANEL, (8, 6, WIDTH - 16, 28))
        screen.blit(font.render(f"Penguins {len(self.penguins)}", True, WHITE), (18, 11))
        screen.blit(font.render(f"Stage {self.stage + 1}/{STAGES}", True, WHITE), (190, 11))
        screen.blit(font.render(f"Score {self.score}", True, GOLD), (WIDTH - 136, 11))
        progress = 1 - (self.boss.pos.x - self.pos.x - 330) / STAGE_LENGTH
        pygame.draw.rect(screen, (90, 96, 110), (290, 14, 170, 12))
        pygame.draw.rect(screen, (90, 200, 250), (290, 14, 170 * min(max(progress, 0.02), 1), 12))


def draw_menu(screen: Surface, fonts: tuple[Font, Font], heading: str, *lines: str) -> None:
    veil = Surface(WINDOW, pygame.SRCALPHA)
    veil.fill((0, 0, 0, 160))
    screen.blit(veil, (0, 0))
    title = fonts[1].render(heading, True, GOLD)
    screen.blit(title, title.get_rect(center=(WIDTH // 2, 120)))
    for row, line in enumerate(lines):
        text = fonts[0].render(line, True, WHITE)
        screen.blit(text, text.get_rect(center=(WIDTH // 2, 185 + 30 * row)))


def main() -> None:
    options = parse_options("crowd_runner", __doc__)
    game = Game()
    for _ in range(options.skip_steps):
        game.update(game.autopilot())
        game = Game() if game.result else game
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Penguin March")
    screen, fonts, pace = pygame.display.set_mode(WINDOW), (Font(None, 26), Font(None, 64)), Pace()
    started, waited = options.skip_steps > 0, 0
    while not any(map(quits, events := pygame.event.get())):
        if started and not game.result:
            for _ in range(pace.steps):
                if not game.result:
                    game.update(game.autopilot() if options.autopilot else arrows()[1])
        else:
            waited += pace.steps
            pressed = {event.key for event in events if event.type == pygame.KEYDOWN}
            bored = options.autopilot and waited > (RESTART_SECONDS if started else 1) * FPS
            if bored or pressed & {pygame.K_SPACE, pygame.K_RETURN, pygame.K_r}:
                game, started, waited = Game() if started else game, True, 0
        game.draw(screen, fonts[0])
        if not started:
            rules = "Up and down steer. Green gates add penguins.", "Press SPACE to start"
            draw_menu(screen, fonts, "PENGUIN MARCH", *rules)
        elif game.result:
            draw_menu(screen, fonts, game.result, f"Score {game.score}", "Press R to play again")
        else:
            game.draw_hud(screen, fonts[0])
        pygame.display.flip()
        pace.tick()


if __name__ == "__main__":
    main()
