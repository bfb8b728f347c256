"""The habits of small games made of boxes and blobs."""

import pygame
import pytest

from support.capture import BLUE, DIRT, GOLD, GRASS, RED, WHITE, Enemy, kinds, layer_at, rigged

BLACK = (0, 0, 0)


def ids(frame):
    return [entity.id for entity in frame.entities]


def test_pellets_and_keys_leave_a_maze_but_walls_and_their_faces_stay(rig):
    level = [[1, 1, 1, 1, 1], [1, 2, 2, 3, 1], [1, 1, 1, 1, 1]]

    def draw_maze(screen):
        for y, row in enumerate(level):
            for x, cell in enumerate(row):
                rect = pygame.Rect(30 * x, 30 * y, 30, 30)
                if cell == 1:
                    pygame.draw.rect(screen, BLUE, rect)
                    pygame.draw.rect(screen, WHITE, rect.inflate(-8, -8))
                elif cell == 2:
                    pygame.draw.circle(screen, WHITE, rect.center, 2)
                elif cell == 3:
                    pygame.draw.rect(screen, GOLD, rect.inflate(-16, -16))

    def draw(screen, n):
        level[1][1] = 0 if n else 2
        screen.fill(BLACK)
        draw_maze(screen)

    first, second = rig.play(draw, 2)
    assert kinds(first) == ["block.yellow", "dot.white", "dot.white"]
    assert ids(second) == ids(first)[1:]
    assert layer_at(second, 15, 15) == "scenery"


def test_each_cell_of_a_board_is_a_piece_of_its_colour(rig):
    board = [[0, 1, 1], [1, 0, 0]]

    def draw(screen, n):
        board[0][0] = n
        screen.fill(BLACK)
        for r in range(2):
            for c in range(3):
                pygame.draw.circle(screen, (RED, BLUE)[board[r][c]], (30 + 30 * c, 30 + 30 * r), 10)

    first, second = rig.play(draw, 2)
    assert kinds(first) == ["disc.blue"] * 3 + ["disc.red"] * 3
    assert kinds(second) == ["disc.blue"] * 4 + ["disc.red"] * 2


def test_a_still_token_is_an_entity_but_decoration_and_icons_are_not(rig):
    enemy, path = Enemy(300, 20), [(0, 100), (100, 100), (100, 150)]

    def draw_background(screen):
        pygame.draw.circle(screen, WHITE, (200, 100), 6)

    def draw(screen, n):
        exit_pos = (250, 100)
        screen.fill(BLACK)
        draw_background(screen)
        pygame.draw.lines(screen, DIRT, False, path, 20)
        for corner in path:
            pygame.draw.circle(screen, DIRT, corner, 10)
        for i in range(3):
            pygame.draw.rect(screen, RED, (5 + 20 * i, 5, 10, 10))
        pygame.draw.rect(screen, (30, 30, 30), (0, 200, 320, 40))
        pygame.draw.rect(screen, GOLD, (200, 210, 20, 20))
        pygame.draw.rect(screen, GOLD, (*exit_pos, 16, 16))
        enemy.draw(screen)
        screen.blit(rig.font.render("Gold", True, WHITE), (5, 210))

    frame = rig.play(draw, 1)[0]
    assert kinds(frame) == ["Enemy", "exit"]
    assert (layer_at(frame, 8, 8), layer_at(frame, 205, 215)) == ("effects", "hud")


def test_lane_marks_scroll_and_clouds_are_not_actors(rig):
    def draw(screen, n):
        screen.fill(GRASS)
        for y in range(0, 240, 60):
            pygame.draw.rect(screen, WHITE, (150, y + 2 * n, 6, 24))
        for cloud in [(20 + n, 20), (200 + n, 30)]:
            pygame.draw.ellipse(screen, WHITE, (*cloud, 40, 24))

    frame = rig.play(draw, 8)[-1]
    assert (kinds(frame), frame.camera.offset) == ([], (0, -14))


class Snake:
    def __init__(self):
        self.body = []

    def draw(self, screen):
        for block in self.body:
            pygame.draw.rect(screen, GOLD, (10 * block[0], 10 * block[1], 10, 10))


@pytest.mark.parametrize("cell", [tuple, list, pygame.Vector2])
@pytest.mark.parametrize("head_first", [True, False])
def test_a_snake_keeps_its_ids_as_it_moves_and_grows(rig, cell, head_first):
    snake, cells = Snake(), [cell((x, 5)) for x in range(9)]

    def draw(screen, n):
        if n % 2:
            cells[:] = [*cells[n != 3 :], cell((cells[-1][0] + 1, 5))]
        snake.body = cells[::-1] if head_first else cells
        screen.fill(GRASS)
        snake.draw(screen)

    frames = rig.play(draw, 7)
    assert kinds(frames[-1]) == ["snake"] * 10
    assert max(ids(frames[-1])) == 10
    assert len({max(frame.entities, key=lambda e: e.position).id for frame in frames}) == 1


def test_rects_that_took_turns_do_not_share_an_id(rig):
    pair = [pygame.Rect(20, 20, 20, 20), pygame.Rect(200, 20, 20, 20)]

    def draw(screen, n):
        screen.fill(GRASS)
        for coin in (pair[:1], pair[1:], pair)[n]:
            pygame.draw.rect(screen, GOLD, coin)

    assert len(set(ids(rig.play(draw, 3)[-1]))) == 2


def test_a_wall_of_bricks_is_not_scenery(rig):
    bricks = [pygame.Rect(30 * i, 20, 30, 10) for i in range(10)]

    def draw(screen, n):
        screen.fill(BLACK)
        for b in bricks:
            pygame.draw.rect(screen, RED, b)

    assert kinds(rig.play(draw, 1)[0]) == ["bricks"] * 10


def test_outlines_in_a_vector_game(rig):
    ship, asteroids = {"pos": pygame.Vector2(100, 100)}, [{"pos": (200, 100)}]

    def draw(screen, n):
        screen.fill(BLACK)
        pygame.draw.rect(screen, WHITE, (20, 20, 20, 20), 2)
        p = ship["pos"]
        corners = [p + pygame.Vector2(12, 0).rotate(turn) for turn in (0, 140, 220)]
        pygame.draw.polygon(screen, WHITE, corners, 2)
        for a in asteroids:
            pygame.draw.circle(screen, WHITE, a["pos"], 20, 2)

    frame = rig.play(draw, 1)[0]
    assert (kinds(frame), layer_at(frame, 20, 20)) == (["asteroids", "ship"], "effects")


def test_names_from_variables(rig):
    player, left_paddle = pygame.Rect(150, 100, 20, 30), pygame.Rect(5, 50, 8, 60)
    right_paddle = left_paddle.move(300, 0)

    def draw(screen, n):
        camera_x, foodx, bulletX = 10, 60, 90
        screen.fill(BLACK)
        pygame.draw.rect(screen, WHITE, left_paddle)
        pygame.draw.rect(screen, WHITE, right_paddle)
        pygame.draw.rect(screen, BLUE, (player.x - camera_x, player.y, 20, 30))
        pygame.draw.rect(screen, RED, (foodx, 200, 10, 10))
        pygame.draw.rect(screen, GOLD, (bulletX, 20, 4, 12))

    assert kinds(rig.play(draw, 1)[0]) == ["bullet", "food", "paddle", "paddle", "player"]


class GameObject(Enemy):
    pass


def test_a_generic_class_is_split_by_name_or_variable(rig):
    player, things = GameObject(50, 50), [GameObject(100, 50), GameObject(150, 50)]
    things[0].name, things[1].name = "orc", "unit 17"

    def draw(screen, n):
        screen.fill(GRASS)
        player.draw(screen)
        for thing in things:
            thing.draw(screen)

    assert kinds(rig.play(draw, 2)[1]) == ["GameObject", "GameObject.orc", "GameObject.player"]


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("", ["Enemy.blue", "Enemy.red", "Enemy.red"]),
        ('[split]\nEnemy = ""', ["Enemy"] * 3),
        ('[kinds]\nEnemy = "imp"', ["imp"] * 3),
        ('[kinds]\n"Enemy.blue" = "imp"', ["Enemy.red", "Enemy.red", "imp"]),
    ],
)
def test_colour_at_birth_splits_a_crowd(screen, config, expected):
    enemies = [Enemy(50, 50), Enemy(100, 50, (220, 60, 30)), Enemy(150, 50, BLUE)]

    def draw(screen, n):
        screen.fill(GRASS)
        for enemy in enemies:
            enemy.draw(screen)
            enemy.color = WHITE

    with rigged(config) as rig:
        assert [kinds(frame) for frame in rig.play(draw, 2)] == [expected] * 2


@pytest.mark.parametrize("colors", [(RED, BLUE, RED), (BLUE, RED, BLUE)])
def test_a_colour_has_the_same_name_whichever_came_first(rig, colors):
    enemies = [Enemy(50 + 50 * n, 50, color) for n, color in enumerate(colors)]

    def draw(screen, n):
        screen.fill(GRASS)
        for enemy in enemies[: n + 1]:
            enemy.draw(screen)

    names = [{RED: "Enemy.red", BLUE: "Enemy.blue"}[color] for color in colors]
    assert [entity.kind for entity in rig.play(draw, 3)[-1].entities] == ["Enemy", *names[1:]]


def test_teams_of_one_type_are_told_apart_by_colour(rig):
    def draw(screen, n):
        screen.fill(GRASS)
        for enemy in [Enemy(50, 50), Enemy(100, 50, BLUE)]:
            enemy.type = "archer"
            enemy.draw(screen)

    assert kinds(rig.play(draw, 1)[0]) == ["Enemy.archer.blue", "Enemy.archer.red"]


@pytest.mark.parametrize(("white_frames", "last"), [(5, "Enemy"), (60, "Enemy.white")])
def test_coming_into_view_during_a_hit_flash_makes_no_new_kind(rig, white_frames, last):
    hit, calm = Enemy(50, 50), Enemy(100, 50)

    def draw(screen, n):
        screen.fill(GRASS)
        hit.color = WHITE if n < white_frames else RED
        for enemy in (hit, calm):
            enemy.draw(screen)

    frames = rig.play(draw, 40)
    assert [entity.kind for entity in frames[-1].entities] == [last, "Enemy"]
    assert set(frames[-1].kinds) == {last, "Enemy"}


def test_a_loner_that_restarts_in_another_colour_keeps_its_kind(rig):
    def draw(screen, n):
        screen.fill(GRASS)
        Enemy(50, 50, (RED, BLUE)[n]).draw(screen)

    assert [kinds(frame) for frame in rig.play(draw, 2)] == [["Enemy"]] * 2
