"""What capture tells a look of each entity: its state, team, strokes, outline and what hides it."""

import math

import pygame
import pytest

from anygame_sdk.frame.drawing import Drawing
from support.capture import BLUE, DIRT, GOLD, GRASS, RED, WHITE, Actor, Enemy, block, kinds, layer_at, rigged

BLACK, CYAN = (0, 0, 0), (0, 220, 220)


@pytest.mark.parametrize(
    ("name", "calm", "value", "state"),
    [
        ("state", "idle", "ATTACKING", "attack"),
        ("is_jumping", False, True, "jump"),
        ("hit_timer", 0, 5, "hurt"),
        ("hp", 3, 0, "die"),
        ("alive", True, False, "die"),
        ("damage", 0, 10, "idle"),
        ("attack_timer", 0, 30, "idle"),
    ],
)
def test_an_attribute_tells_the_state(rig, name, calm, value, state):
    enemy = Enemy(50, 50)

    def draw(screen, n):
        setattr(enemy, name, value if n >= 2 else calm)
        screen.fill(GRASS)
        enemy.draw(screen)

    entities = [frame.entities[0] for frame in rig.play(draw, 4)]
    assert [entity.state for entity in entities] == ["idle", "idle", state, state]
    assert entities[-1].age == pytest.approx(3 / 60)


def test_several_attributes_split_a_kind_and_a_team_has_its_colour(screen):
    units = [Enemy(50, 50), Enemy(100, 50, BLUE)]
    for unit, team in zip(units, ("east", "west"), strict=True):
        unit.team, unit.level = team, 1

    def draw(screen, n):
        units[1].level += n
        screen.fill(GRASS)
        for unit in units:
            unit.draw(screen)

    with rigged('[split]\nEnemy = ["team", "level"]') as rig:
        frame = rig.play(draw, 2)[1]
    assert [(e.kind, e.team) for e in frame.entities] == [("Enemy.east.1", RED), ("Enemy.west.2", BLUE)]


class Fencer(Enemy):
    lunge = 0

    def draw(self, screen):
        super().draw(screen)
        pygame.draw.line(screen, WHITE, (self.x, self.y), (self.x + 14 + self.lunge, self.y), 2)
        self.draw_health_bar(screen)

    def draw_health_bar(self, screen):
        pygame.draw.rect(screen, GOLD, (self.x - 10, self.y - 18, 20, 3))


def test_an_entity_has_its_body_its_parts_its_effects_and_a_number_for_them(rig):
    fencers = [Fencer(50, 50), Fencer(150, 50)]

    def draw(screen, n):
        fencers[0].x, fencers[0].lunge = 50 + 3 * n, 4 * (n == 2)
        screen.fill(GRASS)
        for fencer in fencers:
            fencer.draw(screen)
        screen.blit(rig.font.render("Score", True, WHITE), (200, 5))

    frames = rig.play(draw, 3)
    assert all(frames[1].drawing.layer(name) is frames[2].drawing.layer(name) for name in ("scenery", "hud"))
    numbers = [entity.appearance for frame in frames for entity in frame.entities]
    assert len(set(numbers)) == 2 and numbers.count(numbers[4]) == 1
    for frame in frames:
        stored = Drawing(frame)  # as a clip would give it
        for entity in frame.entities:
            own = frame.drawing.of(entity)
            assert [[s.form for s in each] for each in (own.body, own.strokes, own.effects)] == [
                ["circle"], ["circle", "line"], ["rect"],
            ]  # fmt: skip
            assert own == stored.of(entity)
        assert all(frame.drawing.layer(name) == stored.layer(name) for name in ("scenery", "effects", "hud"))


def test_a_turned_box_points_along_its_length(rig):
    car = Enemy(150, 100)

    def draw(screen, n):
        screen.fill(GRASS)
        corners = [pygame.Vector2(x, y).rotate(20 * n) for x, y in ((20, -8), (20, 8), (-20, 8), (-20, -8))]
        for each in [car]:
            pygame.draw.polygon(screen, RED, [corner + pygame.Vector2(each.x, each.y) for corner in corners])

    entity = rig.play(draw, 4)[-1].entities[0]
    assert entity.heading == pytest.approx(math.radians(60), abs=0.01)
    assert entity.size[:2] == pytest.approx((41, 17), abs=1)


def test_a_wall_in_front_hides_an_actor(rig):
    enemy, walls = Enemy(110, 95), [(80, 60), (110, 80), (140, 100)]

    def draw(screen, n):
        screen.fill(GRASS)
        for index, (x, y) in enumerate(walls):
            if index == 1:
                enemy.draw(screen)
            pygame.draw.polygon(screen, DIRT, [(x, y), (x + 20, y), (x + 20, y + 40), (x, y + 40)])

    frame = rig.play(draw, 2)[1]
    (entity,) = frame.entities
    assert [wall.box[:2] for wall in frame.drawing.covers[entity.id]] == [(80, 60), (110, 80)][1:]
    assert frame.drawing.covers == Drawing(frame).covers
    assert entity.visible == pytest.approx(0.5, abs=0.06)
    assert (layer_at(frame, 105, 95), layer_at(frame, 115, 95)) == ("entity", "scenery")


@pytest.mark.parametrize("one_line", [True, False])
def test_the_cells_of_a_falling_block_game_are_entities_and_its_floor_is_not(rig, one_line):
    shape = [(0, 0), (0, 1), (1, 1), (2, 1)]

    def draw(screen, n):
        cells = [[BLACK] * 8 for _ in range(12)]
        cells[11][:5] = [RED, RED, RED, GOLD, GOLD]
        falling = [[BLACK] * 8 for _ in range(12)]
        for across, down in shape:
            (cells if one_line else falling)[n + down][3 + across] = CYAN
        screen.fill((30, 30, 30))
        for r, row in enumerate(cells):
            for c, color in enumerate(row):
                pygame.draw.rect(screen, color, (80 + 20 * c, 20 * r, 20, 20))
                pygame.draw.rect(screen, (90, 90, 90), (80 + 20 * c, 20 * r, 20, 20), 1)
        for r, row in enumerate(falling):
            for c, color in enumerate(row):
                if color != BLACK:
                    pygame.draw.rect(screen, color, (80 + 20 * c, 20 * r, 20, 20))

    frames = rig.play(draw, 9)
    assert kinds(frames[-1]) == ["block.cyan"] * 4 + ["block.red"] * 3 + ["block.yellow"] * 2
    assert [e.id for e in frames[-1].entities] == [e.id for e in frames[-2].entities]
    assert layer_at(frames[-1], 90, 10) == "scenery"


class ScrollingGroup(pygame.sprite.Group):
    """As map libraries do, it hands copies of its sprites' rects to a renderer that knows no sprites."""

    offset = 0

    def draw(self, surface):
        render(surface, [(sprite.image, sprite.rect.move(-self.offset, 0)) for sprite in self.sprites()])


def render(surface, items):
    surface.fill(GRASS)
    surface.blits([(image, (rect.x, rect.y)) for image, rect in items], False)


def test_sprites_that_a_library_draws_are_found_with_its_camera(rig):
    shared, hero = block((20, 20), BLUE), type("Hero", (Actor,), {})(160, 120)
    group = ScrollingGroup(hero, *(Actor(100 + 50 * n, 50, shared) for n in range(3)))

    def draw(screen, n):
        group.offset, hero.rect.centerx = 3 * n, 160 + 3 * n
        group.draw(screen)

    frames = rig.play(draw, 5)
    assert kinds(frames[-1]) == ["Actor"] * 3 + ["Hero"]
    assert [e.id for e in frames[-1].entities] == [e.id for e in frames[0].entities]
    assert frames[-1].camera.offset == (12, 0)


def test_both_posts_of_a_gate_are_entities(rig):
    class Obstacle(Enemy):
        def draw(self, screen):
            pygame.draw.rect(screen, RED, (self.x, 0, 30, 60))
            pygame.draw.rect(screen, RED, (self.x, 150, 30, 90))

    gate = Obstacle(100, 0)
    frame = rig.play(lambda screen, n: (screen.fill(GRASS), gate.draw(screen)), 2)[1]
    assert [entity.box for entity in frame.entities] == [(100, 0, 30, 60), (100, 150, 30, 90)]


def test_a_repeated_call_still_sees_a_changed_colour_picture_or_clip(rig):
    color = [200, 40, 40]

    def draw(screen, n):
        color[2] = 200 if n >= 3 else 40
        screen.fill(GRASS)
        screen.set_clip((0, 0, 20, 240) if n == 5 else None)
        pygame.draw.rect(screen, color, (10, 100, 300, 30))
        screen.set_clip(None)
        screen.blit(block((10, 10), (*(BLUE if n == 4 else GOLD), 90)), (50, 50))

    frames = rig.play(draw, 7)
    bands = [frame.drawing.layer("scenery")[1] for frame in frames]
    assert [(band.color[2], bool(band.clip)) for band in bands] == [
        (40 if n < 3 else 200, n == 5) for n in range(7)
    ]
    assert [frame.drawing.layer("effects")[0].color for frame in frames] == [GOLD] * 4 + [BLUE] + [GOLD] * 2
