"""Who drew what, and the fields of each entity."""

import enum
import math
from dataclasses import dataclass

import pygame
import pytest

from anygame_sdk.config import parse_config
from anygame_sdk.sources.hints import HintValues
from support.capture import BLUE, GOLD, GRASS, RED, WHITE, Actor, Enemy, block, kinds, layer_at, rigged


def test_objects_that_draw_themselves(rig):
    enemies = [Enemy(50, 50), Enemy(150, 100)]

    def draw(screen, n):
        screen.fill(GRASS)
        enemies[0].x = 50 + 3 * n
        for enemy in enemies:
            enemy.draw(screen)

    frame = rig.play(draw, 5)[-1]
    walker, sitter = frame.entities
    assert (walker.id, walker.kind, walker.box, walker.color) == (1, "Enemy", (52, 40, 20, 20), RED)
    assert (walker.position, walker.size, walker.height) == ((62, 50, 0), (20, 20, 0), 20)
    assert walker.velocity == pytest.approx((180, 0, 0))
    assert (walker.distance, walker.heading) == (12, 0)
    assert (sitter.id, sitter.order, sitter.heading) == (2, 1, math.pi / 2)
    assert frame.passes["instance"][50, 62] == 1
    assert frame.passes["instance"][40, 52] == 0


@pytest.mark.parametrize("group", ["Group", "RenderUpdates", "LayeredUpdates"])
def test_sprite_groups(rig, group):
    sprites = getattr(pygame.sprite, group)(Actor(50, 50), Actor(100, 50))

    def draw(screen, n):
        screen.fill(GRASS)
        sprites.draw(screen)

    for frame in rig.play(draw, 2):
        assert [(e.id, e.kind, e.position[0]) for e in frame.entities] == [
            (1, "Actor", 50),
            (2, "Actor", 100),
        ]


@dataclass(slots=True)
class Slime:
    x: float
    y: float


def by_loop(screen, things):
    for thing in things:
        left, top = thing.x - 5, thing.y - 5
        pygame.draw.rect(screen, RED, (left, top, 10, 10))


def by_index(screen, things):
    for i in range(len(things)):
        pygame.draw.circle(screen, RED, (things[i].x, things[i].y), 5)


def by_parameter(screen, things):
    def paint(thing):
        pygame.draw.circle(screen, RED, (thing.x, thing.y), 5)

    paint(things[0])
    paint(things[1])


def by_queue(screen, things):
    for entry in sorted(((thing.y, thing) for thing in things), key=lambda entry: entry[0]):
        pygame.draw.circle(screen, RED, (entry[1].x, entry[0]), 5)


def by_generator(screen, things):
    image = block((10, 10), RED)
    screen.blits((image, (thing.x - 5, thing.y - 5)) for thing in things)


@pytest.mark.parametrize("renderer", [by_loop, by_index, by_parameter, by_queue, by_generator])
def test_objects_drawn_by_a_renderer(rig, renderer):
    slimes = [Slime(40, 40), Slime(90, 90)]

    def draw(screen, n):
        screen.fill(GRASS)
        slimes[0].x += 2
        renderer(screen, slimes)

    frame = rig.play(draw, 3)[-1]
    assert [(e.id, e.kind, e.position[:2]) for e in frame.entities] == [
        (1, "Slime", (46, 40)),
        (2, "Slime", (90, 90)),
    ]


def test_dicts_rects_tuples_and_bare_numbers(rig):
    zombies = [{"x": 40, "y": 40, "type": "fast"}, {"x": 80, "y": 40, "type": "slow"}]
    bullets = [pygame.Rect(100, 100, 6, 12)]
    paddle = pygame.Rect(100, 200, 60, 12)

    def draw(screen, n):
        screen.fill(GRASS)
        bullets[0].y -= 5
        coins = [(200 + n, 50), (240 + n, 50)]
        player_x, player_y = 160, 150
        for zombie in zombies:
            pygame.draw.circle(screen, RED, (zombie["x"], zombie["y"]), 8)
        for b in bullets:
            pygame.draw.rect(screen, WHITE, b)
        for x, y in coins:
            pygame.draw.circle(screen, GOLD, (x, y), 6)
        pygame.draw.rect(screen, WHITE, paddle)
        pygame.draw.circle(screen, BLUE, (player_x, player_y), 12)
        pygame.draw.circle(screen, WHITE, (player_x + 4, player_y), 3)

    frames = rig.play(draw, 4)
    assert kinds(frames[-1]) == [
        "bullets",
        "coins",
        "coins",
        "paddle",
        "player",
        "zombie.fast",
        "zombie.slow",
    ]
    assert [e.id for e in frames[0].entities] == [e.id for e in frames[-1].entities]


def test_a_nameless_shape_becomes_an_entity_when_it_moves(rig):
    def draw(screen, n):
        screen.fill(GRASS)
        a, b = 50 + 4 * n, 60
        pygame.draw.rect(screen, RED, (a, b, 20, 20))

    frames = rig.play(draw, 8)
    assert [e.box for e in frames[-1].entities] == [(78, 60, 20, 20)]
    assert frames[-1].camera.offset == (0, 0)


@pytest.mark.parametrize("make", [Enemy, Slime])
def test_an_id_is_never_reused(rig, make):
    """One that walks shows that this class's objects are not just made anew for each frame."""
    things = [make(50, 150)]

    def draw(screen, n):
        del things[1:]
        things.append(make(50, 50))
        things[0].x += 2
        screen.fill(GRASS)
        by_loop(screen, things)

    assert [frame.entities[1].id for frame in rig.play(draw, 20)] == list(range(2, 22))


def test_a_blinking_entity_keeps_its_id(rig):
    slimes = [Slime(50, 50)]

    def draw(screen, n):
        screen.fill(GRASS)
        by_loop(screen, slimes if n in (0, 9) else [])

    frames = rig.play(draw, 10)
    assert frames[0].entities[0].id == frames[9].entities[0].id


class Team(enum.Enum):
    RED = 1


def draw_three(screen, n):
    screen.fill(GRASS)
    fast, red, third = Enemy(50, 50), Enemy(100, 50), Enemy(150, 50)
    fast.enemy_type, red.team, third.tier = "fast", Team.RED, 3
    for enemy in (fast, red, third):
        enemy.draw(screen)


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("", ["Enemy", "Enemy.RED", "Enemy.fast"]),
        ('[split]\nEnemy = "tier"', ["Enemy", "Enemy", "Enemy.3"]),
        ('[split]\nEnemy = ""', ["Enemy"] * 3),
        ('[kinds]\n"Enemy.fast" = "wolf"\nEnemy = "goblin"', ["goblin", "goblin", "wolf"]),
        ('[layers]\neffects = ["Enemy.fast"]', ["Enemy", "Enemy.RED"]),
        ('[layers]\nhud = ["Enemy"]', []),
        ('[layers]\nscenery = ["Enemy.draw"]', []),
    ],
)
def test_kinds_split_and_config(screen, config, expected):
    with rigged(config) as rig:
        assert kinds(rig.play(draw_three, 1)[0]) == expected


def test_heights(screen):
    with rigged("[heights]\nEnemy = 55") as rig:
        assert {e.height for e in rig.play(draw_three, 1)[0].entities} == {55}


class Tower:
    x, y, angle = 100, 100, 0.0

    def draw(self, screen):
        pygame.draw.rect(screen, BLUE, (self.x - 12, self.y - 12, 24, 24))
        tip = (self.x + 22 * math.cos(self.angle), self.y + 22 * math.sin(self.angle))
        pygame.draw.line(screen, WHITE, (self.x, self.y), tip, 4)


def test_a_barrel_turns_the_heading_and_leaves_the_body(rig):
    tower = Tower()

    def draw(screen, n):
        screen.fill(GRASS)
        tower.angle = n * 0.5
        tower.draw(screen)

    for n, frame in enumerate(rig.play(draw, 6)):
        (entity,) = frame.entities
        assert (entity.position, entity.size, entity.distance) == ((100, 100, 0), (24, 24, 0), 0)
        assert entity.heading == pytest.approx(n * 0.5)


@pytest.mark.parametrize(("swing", "heading"), [(0.5, 2.5), (0, math.pi / 2)])
def test_a_line_out_from_the_rim_is_a_barrel_only_if_it_swings(rig, swing, heading):
    def draw(screen, n):
        screen.fill(GRASS)
        ends = [(100 + far * math.cos(n * swing), 100 + far * math.sin(n * swing)) for far in (20, 34)]
        with rig.capture.entity(1, HintValues(kind="Player")):
            pygame.draw.circle(screen, RED, (100, 100), 20)
            pygame.draw.line(screen, WHITE, *ends, 3)

    assert rig.play(draw, 6)[-1].entities[0].heading == pytest.approx(heading, abs=0.05)


def padded(color=RED, width=30):
    image = pygame.Surface((48, 48), pygame.SRCALPHA)
    image.fill(color, (24 - width // 2, 19, width, 10))
    return image


def play_images(rig, images):
    actor = Actor(100, 100)
    group = pygame.sprite.Group(actor)

    def draw(screen, n):
        screen.fill(GRASS)
        actor.image = images[n]
        actor.rect = actor.image.get_rect(center=(100, 100))
        group.draw(screen)

    return [frame.entities[0] for frame in rig.play(draw, len(images))]


def test_rotation_flip_and_opacity(rig):
    image, faded = padded(), padded()
    faded.set_alpha(102)
    turned = pygame.transform.rotate(image, 30)
    plain, turned, mirrored, faded = play_images(
        rig, [image, turned, pygame.transform.flip(image, 1, 0), faded]
    )
    assert plain.size == turned.size == (30, 10, 0)
    assert turned.heading == pytest.approx(-math.radians(30))
    assert turned.position == pytest.approx((100, 100, 0), abs=0.5)
    assert (plain.flip, mirrored.flip) == (False, True)
    assert (plain.opacity, faded.opacity) == (1, pytest.approx(0.4))


def test_a_flash_is_a_tint_but_animation_is_not(rig):
    images = [padded(), padded((190, 50, 40), 28), padded(WHITE), padded()]
    entities = play_images(rig, images)
    assert [e.tint for e in entities] == [(0, 0, 0, 0), (0, 0, 0, 0), (*WHITE, 255), (0, 0, 0, 0)]
    assert {(e.color, e.size) for e in entities} == {(RED, (30, 10, 0))}


def test_an_instance_of_another_colour_is_not_tinted(rig):
    enemies = [Enemy(50, 50), Enemy(100, 50, BLUE), Enemy(150, 50, WHITE)]

    def draw(screen, n):
        screen.fill(GRASS)
        enemies[0].color = GOLD if n == 2 else RED
        for enemy in enemies:
            enemy.draw(screen)

    frames = rig.play(draw, 4)
    assert [[e.tint[3] > 0 for e in frame.entities] for frame in frames] == [
        [n == 2, False, False] for n in range(4)
    ]
    assert [e.color for e in frames[2].entities] == [RED, BLUE, WHITE]


def test_box_and_visible_share_when_hidden(rig):
    group = pygame.sprite.LayeredUpdates(Actor(0, 100), Actor(100, 100), Actor(110, 100))

    def draw(screen, n):
        screen.fill(GRASS)
        group.draw(screen)

    entities = rig.play(draw, 1)[0].entities
    assert entities[0].box == (-10, 90, 20, 20)
    assert [e.visible for e in entities] == [0.5, 0.5, 1]


def test_hints_override_everything(rig):
    capture = rig.capture

    def draw(screen, n):
        capture.camera(1000 + n, 500)
        with capture.scenery("lawn"):
            screen.fill(GRASS)
        with capture.entity(
            "a", HintValues(kind="imp", flip=True, height=7, tint=(1, 2, 3, 4), opacity=0.5), 1
        ):
            pygame.draw.circle(screen, RED, (50, 50), 10, 1)
        with capture.effects():
            Enemy(100, 50).draw(screen)
        with capture.hud():
            Enemy(150, 50).draw(screen)

    frame = rig.play(draw, 2)[1]
    (e,) = frame.entities
    assert (e.id, e.kind, e.position) == (1, "imp", (1051, 550, 0))
    assert (e.heading, e.flip, e.height, e.tint, e.opacity) == (1, True, 7, (1, 2, 3, 4), 0.5)
    assert frame.materials[frame.passes["material"][0, 0]].name == "lawn"
    assert (layer_at(frame, 100, 50), layer_at(frame, 150, 50)) == ("effects", "hud")


def test_an_entity_s_hints_hold_for_one_frame(rig):
    enemy, image = Enemy(50, 50), block((20, 20), RED)
    said = [
        (HintValues("imp"), 1.0),
        (HintValues("imp"), 2.0),
        (HintValues("elf", tint=(9, 9, 9, 9)), 2.0),
        (HintValues(), None),
    ]

    def draw(screen, n):
        screen.fill(GRASS)
        with rig.capture.entity(enemy, *said[n]):
            screen.blit(image, (40, 40))

    assert [(e.id, e.kind, e.heading, e.tint[3]) for frame in rig.play(draw, 4) for e in frame.entities] == [
        (1, "imp", 1, 0), (1, "imp", 2, 0), (1, "elf", 2, 9), (1, "Enemy", math.pi / 2, 0),
    ]  # fmt: skip


def test_a_leap_counts_as_one_stride_but_a_step_on_a_grid_as_itself(rig):
    flier, pawn = Enemy(0, 50), Enemy(30, 200, BLUE)

    def draw(screen, n):
        flier.x, pawn.x = (270 + 10 * n) % 300, 30 + 40 * (n // 2)
        screen.fill(GRASS)
        for enemy in (flier, pawn):
            enemy.draw(screen)

    assert [round(e.distance) for e in rig.play(draw, 6)[-1].entities] == [50, 80]


def test_a_newborn_has_the_body_of_its_kind_s_whole_animation(rig):
    images = [block((20, 20), RED), block((20, 20), RED)]
    images[0].fill((0, 0, 0, 0), (0, 0, 20, 4))
    group = pygame.sprite.Group(Actor(50, 50))

    def draw(screen, n):
        if n == 4:
            group.add(Actor(100, 50))
        for actor in group:
            actor.image = images[n % 2]
        screen.fill(GRASS)
        group.draw(screen)

    assert [(e.size, e.position[1]) for e in rig.play(draw, 5)[-1].entities] == [((20, 20, 0), 50)] * 2


def test_another_config_applies_from_the_next_frame_and_ids_go_on(rig):
    level, enemy = pygame.Surface(rig.screen.get_size()), Enemy(50, 50)
    level.fill(GRASS)

    def draw(screen, n):
        screen.blit(level, (0, 0))
        enemy.draw(screen)

    def play(config):
        rig.capture.reconfigure(parse_config(config))
        frame = rig.play(draw, 2)[0]
        return [(e.id, e.kind, e.height) for e in frame.entities], frame.materials[0].name

    entities, grass = play("")
    renames = f'kinds.Enemy = "imp"\nheights.imp = 5\nmaterials.{grass} = "lawn"'
    assert play(renames) == ([(1, "imp", 5)], "lawn")
    assert play('layers.effects = ["Enemy.draw"]') == ([], grass)
    assert play("") == (entities, grass) == ([(1, "Enemy", 20)], grass)


def test_a_flip_on_both_axes_is_a_half_turn(rig):
    image = block((20, 20), RED)
    images = [pygame.transform.flip(image, *axes) for axes in ((0, 0), (1, 0), (1, 1))]
    group = pygame.sprite.Group(Actor(50 + 50 * n, 50, image) for n, image in enumerate(images))
    rig.screen.fill(GRASS)
    group.draw(rig.screen)
    poses = [(e.flip, e.heading) for e in sorted(rig.shoot().entities, key=lambda e: e.box)]
    assert poses == [(False, math.pi / 2), (True, math.pi / 2), (False, -math.pi / 2)]
