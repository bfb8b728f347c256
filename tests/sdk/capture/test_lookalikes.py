"""Drawing that looks like one layer and belongs to another."""

import pygame
import pytest

from support.capture import (
    BLUE,
    DIRT,
    GOLD,
    GRASS,
    RED,
    SIZE,
    WATER,
    WHITE,
    Enemy,
    block,
    kinds,
    layer_at,
    material_at,
)


@pytest.mark.parametrize("named", [True, False])
def test_a_path_drawn_after_the_entities_is_scenery_but_a_beam_is_not(rig, named):
    enemy, path = Enemy(50, 50), [(0, 100), (200, 100)]

    def draw(screen, n):
        screen.fill(GRASS)
        enemy.draw(screen)
        if named:
            pygame.draw.lines(screen, DIRT, False, path, 8)
        else:
            pygame.draw.lines(screen, DIRT, False, [(0, 100), (150, 100), (150, 200), (320, 200)], 8)
        aim_x = 300
        pygame.draw.line(screen, WHITE, (100, 20), (aim_x, 20), 3)

    frame = rig.play(draw, 1)[0]
    assert (layer_at(frame, 80, 100), material_at(frame, 80, 100).color) == ("scenery", DIRT)
    assert layer_at(frame, 200, 20) == "effects"


def test_waypoints_are_not_tokens(rig):
    def draw(screen, n):
        path = [(50, 100), (200, 100)]
        screen.fill(WHITE)
        for pos in path:
            pygame.draw.circle(screen, BLUE, pos, 5)

    assert kinds(rig.play(draw, 1)[0]) == []


def test_ground_with_a_score_on_it_is_no_panel(rig):
    enemy = Enemy(200, 220)

    def draw(screen, n):
        screen.fill(WATER)
        pygame.draw.rect(screen, DIRT, (0, 200, 320, 40))
        enemy.draw(screen)
        screen.blit(rig.font.render("Score 12", True, WHITE), (5, 210))

    frame = rig.play(draw, 1)[0]
    assert (kinds(frame), layer_at(frame, 300, 220)) == (["Enemy"], "scenery")


def test_a_large_health_bar_in_the_corner_is_hud_and_one_over_a_head_is_not(rig):
    def draw_base_health(screen):
        screen.blit(rig.font.render("Base health: 10", False, WHITE, RED), (200, 5))

    def draw_health_bar(screen, rect):
        pygame.draw.rect(screen, RED, rect)

    def draw(screen, n):
        screen.fill(GRASS)
        Enemy(100, 100).draw(screen)
        draw_health_bar(screen, (90, 80, 20, 4))
        draw_health_bar(screen, (5, 5, 100, 16))
        draw_base_health(screen)

    frame = rig.play(draw, 1)[0]
    assert [layer_at(frame, *at) for at in [(95, 82), (50, 10), (210, 10)]] == ["effects", "hud", "hud"]


@pytest.mark.parametrize(("label", "layer"), [("x2", "effects"), ("K", "entity")])
def test_a_number_on_an_entity_outlasts_styling(rig, label, layer):
    class Gate(Enemy):
        def draw(self, screen):
            pygame.draw.rect(screen, BLUE, (self.x, self.y, 60, 30))
            screen.blit(rig.font.render(label, False, WHITE, RED), (self.x + 10, self.y + 5))

    def draw(screen, n):
        screen.fill(GRASS)
        Gate(100, 100).draw(screen)

    assert layer_at(rig.play(draw, 1)[0], 112, 110) == layer


class Cell:
    def __init__(self, x, y):
        self.x, self.y = x, y


def test_cells_with_grout_between_them_are_the_ground(rig):
    cells = [Cell(30 * i, 30 * j) for i in range(8) for j in range(8)]

    def draw(screen, n):
        screen.fill(BLUE)
        for cell in cells:
            pygame.draw.rect(screen, DIRT, (cell.x, cell.y, 28, 28))

    frame = rig.play(draw, 1)[0]
    assert (kinds(frame), material_at(frame, 40, 40).color) == ([], DIRT)


def test_the_lines_of_a_board_s_sections_are_scenery(rig):
    sections = [pygame.Rect(0, 0, 150, 200), pygame.Rect(160, 0, 150, 200)]

    def draw(screen, n):
        screen.fill(GRASS)
        for section in sections:
            pygame.draw.line(screen, WHITE, section.midtop, section.midbottom)
        Enemy(20, 20).draw(screen)

    assert layer_at(rig.play(draw, 1)[0], 75, 100) == "scenery"


def test_a_game_named_like_its_hero_is_not_one_entity(rig):
    class JumpyBird:
        bird_x, coin_x = 50, 200

        def run(self):
            pass

        def draw(self, screen):
            pygame.draw.circle(screen, RED, (self.bird_x, 100), 10)
            pygame.draw.circle(screen, GOLD, (self.coin_x, 100), 6)

    def draw(screen, n):
        screen.fill(GRASS)
        JumpyBird().draw(screen)

    assert kinds(rig.play(draw, 1)[0]) == ["bird", "coin"]


def test_the_materials_of_a_backdrop_that_is_new_in_every_frame_keep_up(rig):
    def draw(screen, n):
        pixels = bytearray(bytes(GRASS) * SIZE[0] * SIZE[1])
        pixels[3 * SIZE[0] * 10 * n : 3 * SIZE[0] * (10 * n + 30)] = bytes(DIRT) * SIZE[0] * 30
        screen.blit(pygame.image.frombytes(bytes(pixels), SIZE, "RGB"), (0, 0))

    for n, frame in enumerate(rig.play(draw, 16)):
        assert [material_at(frame, 100, 10 * n + down).color for down in (15, 45)] == [DIRT, GRASS]


def test_the_markings_of_a_pitch_and_a_distant_building_are_scenery(rig):
    class BackgroundHouse(Enemy):
        pass

    def draw(screen, n):
        ai_x = 250
        screen.fill(GRASS)
        pygame.draw.circle(screen, WHITE, (160, 120), 20, 2)
        pygame.draw.circle(screen, WHITE, (160, 120), 5)
        BackgroundHouse(30, 30).draw(screen)
        pygame.draw.circle(screen, RED, (ai_x, 100), 10)

    frame = rig.play(draw, 1)[0]
    assert (kinds(frame), layer_at(frame, 141, 120)) == (["ai"], "scenery")


def test_a_sky_of_lines_wipes_the_window_and_is_one_material(rig):
    enemy = Enemy(20, 100)

    def draw(screen, n):
        for y in range(200):
            pygame.draw.line(screen, (60 + y // 2, 120 + y // 2, 230), (0, y), (320, y))
        pygame.draw.rect(screen, GRASS, (0, 200, 320, 40))
        enemy.x += 20
        enemy.draw(screen)

    frame = rig.play(draw, 4)[-1]
    assert {material_at(frame, 5, y).color for y in range(200)} == {(110, 170, 230)}
    assert (kinds(frame), layer_at(frame, 40, 100)) == (["Enemy"], "scenery")


def test_weather_and_a_chequered_line_are_not_actors(rig):
    snowflakes = [{"x": 100, "y": 20}]

    def draw(screen, n):
        screen.fill(WATER)
        for x in range(0, 320, 20):
            pygame.draw.rect(screen, WHITE, (x, 200, 10, 16))
        for s in snowflakes:
            pygame.draw.circle(screen, WHITE, (s["x"], s["y"]), 3)

    frame = rig.play(draw, 1)[0]
    assert (kinds(frame), layer_at(frame, 45, 205), layer_at(frame, 100, 20)) == ([], "scenery", "effects")


def test_text_that_is_drawn_with_the_map_stays_readable(rig):
    def draw_map(screen, n):
        screen.fill(GRASS)
        screen.blit(rig.font.render("Level 1", False, WHITE, RED), (5, 5))
        Enemy(100, 100).draw(screen)

    assert layer_at(rig.play(draw_map, 1)[0], 8, 8) == "hud"


def test_a_thing_on_the_road_is_not_the_road_and_one_lift_leaves_the_platforms_scenery(rig):
    class RoadObject(Enemy):
        pass

    class Platform(Enemy):
        pass

    coin, platforms = RoadObject(50, 50), [Platform(60 * n + 40, 150, DIRT) for n in range(4)]

    def draw(screen, n):
        platforms[0].y = 150 + 2 * abs(n - 20)
        screen.fill(GRASS)
        for thing in (*platforms, coin):
            thing.draw(screen)

    assert {tuple(kinds(frame)) for frame in rig.play(draw, 60)} == {("RoadObject",)}


def test_a_level_behind_a_game_over_screen_is_scenery_and_a_bar_over_a_grid_is_hud(rig):
    GRID_HEIGHT = 200

    def draw_ground(screen):
        pygame.draw.rect(screen, DIRT, (0, 150, 320, 50))
        for x in range(0, 320, 20):
            pygame.draw.line(screen, GOLD, (x, 160), (x + 9, 160))

    def draw_hud(screen):
        for i in range(20):
            pygame.draw.line(screen, (40 + i,) * 3, (0, GRID_HEIGHT + i), (320, GRID_HEIGHT + i))

    def draw_stars(screen):
        for x, y in [(100 + 20 * n, 20) for n in range(10)]:
            pygame.draw.circle(screen, WHITE, (x, y), 2)

    def show_game_over(screen):
        draw_stars(screen)
        draw_ground(screen)

    def draw(screen, n):
        screen.fill(WATER)
        show_game_over(screen)
        Enemy(50, 50).draw(screen)
        draw_hud(screen)

    frame = rig.play(draw, 1)[0]
    assert [layer_at(frame, 4, y) for y in (160, 180, 210)] == ["scenery", "scenery", "hud"]
    assert layer_at(frame, 100, 20) == "scenery"


def test_pieces_keep_their_ids_when_another_line_draws_the_board(rig):
    def draw_stone(screen, x, y):
        pygame.draw.circle(screen, RED, (x, y), 12)
        pygame.draw.circle(screen, WHITE, (x - 4, y - 4), 3)

    def draw(screen, n):
        screen.fill(BLUE)
        if n % 4 < 2:
            for x in (40, 80):
                draw_stone(screen, x, 100)
        else:
            for x in (80, 40):
                draw_stone(screen, x, 100)

    assert len({(e.id, e.box) for frame in rig.play(draw, 8) for e in frame.entities}) == 2


def test_a_still_shape_in_the_open_is_an_entity_and_a_path_s_first_point_is_not(rig):
    enemies, path = [Enemy(30, 200), Enemy(60, 200)], [(40, 60), (300, 60)]

    def draw(screen, n):
        a, b = 150, 110
        start = path[0]
        screen.fill((20, 20, 30))
        pygame.draw.circle(screen, GOLD, start, 12)
        enemies[0].draw(screen)
        pygame.draw.rect(screen, WHITE, (a + 130, b, 24, 24))
        enemies[1].draw(screen)
        pygame.draw.circle(screen, WHITE, (a, b), 12)
        pygame.draw.circle(screen, WHITE, (a + 150, b - 95), 12)

    frame = rig.play(draw, 1)[0]
    spots = [(40, 60), (290, 120), (150, 110), (300, 15)]
    assert [layer_at(frame, *spot) for spot in spots] == ["scenery", "entity", "entity", "hud"]


def test_numbered_tiles_are_pieces_and_the_next_piece_is_hud(rig):
    def draw_next_piece(screen):
        for r in range(2):
            for c in range(2):
                pygame.draw.rect(screen, RED, (260 + 20 * c, 20 + 20 * r, 20, 20))

    def draw(screen, n):
        screen.fill(WHITE)
        for r in range(4):
            for c in range(4):
                cell = pygame.Rect(10 + 55 * c, 10 + 55 * r, 50, 50)
                pygame.draw.rect(screen, (200, 190, 180), cell)
                if r == c:
                    pygame.draw.rect(screen, (235, 225, 215), cell)
                    screen.blit(rig.font.render("2", False, BLUE, RED), cell.center)
        draw_next_piece(screen)

    frame = rig.play(draw, 2)[1]
    assert len(frame.entities) == 4
    assert [layer_at(frame, *at) for at in [(70, 15), (37, 37), (270, 30)]] == ["scenery", "effects", "hud"]


def test_a_lone_shape_keeps_its_id_through_a_countdown(rig):
    def draw(screen, n):
        paddle_x = 50 + n
        screen.fill(GRASS)
        if not 3 < n < 70:
            pygame.draw.circle(screen, RED, (paddle_x, 100), 10)

    assert {entity.id for frame in rig.play(draw, 72) for entity in frame.entities} == {1}


def test_pictures_in_one_grid_are_told_apart(rig):
    pictures = {" ": block((30, 30), DIRT), "#": block((30, 30), BLUE), "$": block((30, 30), GOLD)}

    def draw(screen, n):
        level = [
            "########",
            "#      #",
            "# $    #" if n < 2 else "#  $   #",
            "#      #",
            "#      #",
            "########",
        ]
        screen.fill(GRASS)
        for r, row in enumerate(level):
            for c, mark in enumerate(row):
                screen.blit(pictures[mark], (30 * c, 30 * r))

    frame = rig.play(draw, 4)[-1]
    assert [entity.box for entity in frame.entities] == [(90, 60, 30, 30)]


def test_an_object_that_is_drawn_as_the_next_piece_is_hud_and_spots_on_a_table_are_scenery(rig):
    current, next_piece = Enemy(50, 150), Enemy(280, 30)

    def draw_table(screen, x):
        pygame.draw.circle(screen, WHITE, (x, 100), 10)

    def draw(screen, n):
        screen.fill(GRASS)
        draw_table(screen, 100)
        current.draw(screen)
        next_piece.draw(screen)

    frame = rig.play(draw, 1)[0]
    assert [layer_at(frame, *at) for at in [(100, 100), (50, 150), (280, 30)]] == ["scenery", "entity", "hud"]


def test_a_cloud_is_known_by_its_puffs_and_eyes_in_a_loop_belong_to_their_head(rig):
    class Wolke(Enemy):
        def draw(self, screen):
            for shift in (0, 14):
                pygame.draw.ellipse(screen, WHITE, (self.x + shift, self.y - shift // 2, 40, 20))

    cloud = Wolke(50, 30)

    def draw(screen, n):
        cloud.x = 50 + n
        a = 100 + 3 * n
        screen.fill(BLUE)
        cloud.draw(screen)
        pygame.draw.circle(screen, GOLD, (a, 150), 14)
        spots = [(a - 5, 146), (a + 5, 146)]
        for spot in spots:
            pygame.draw.circle(screen, RED, spot, 3)

    frame = rig.play(draw, 8)[-1]
    assert [len(frame.drawing.of(entity).strokes) for entity in frame.entities] == [3]


def test_a_net_and_a_labelled_board_are_scenery_and_wheels_belong_to_their_car(rig):
    def draw_car(screen, x, y):
        for dx, dy in ((0, 0), (24, 0), (0, 30), (24, 30)):
            pygame.draw.rect(screen, BLUE, (x + dx, y + dy, 6, 10))
        pygame.draw.rect(screen, RED, (x + 4, y, 22, 40))

    def draw(screen, n):
        screen.fill(WATER)
        pygame.draw.rect(screen, (200, 200, 220), (10, 10, 130, 130))
        for i in range(12):
            pygame.draw.line(screen, BLUE, (20, 20 + 9 * i), (130, 20 + 9 * i))
        screen.blit(rig.font.render("A", True, RED), (12, 12))
        draw_car(screen, 220, 150)
        pygame.draw.line(screen, WHITE, (160, 0), (160, 240), 2)

    frame = rig.play(draw, 1)[0]
    assert (kinds(frame), layer_at(frame, 135, 135), layer_at(frame, 160, 200)) == (
        ["car"],
        "scenery",
        "scenery",
    )
