"""Rules that a small game shows in its picture, from capture to the styled frame."""

import math

import numpy as np
import pygame
import pytest
from PIL import Image

import anygame_sdk as agr
from anygame_sdk.config import Config, parse_config
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.painting.aiming import aims_in
from anygame_sdk.looks.renderer import LookRenderer
from support.frames import write_clip
from support.sets import (
    BLACK,
    BLUE,
    RED,
    SKY,
    WHITE,
    YELLOW,
    Thing,
    arts,
    cast_of,
    draw_ground,
    draw_road,
    film,
)


def styled(frames, toml=""):
    renderer = LookRenderer(open_look(None), parse_config(toml) if toml else Config(), hud=True)
    return [picture[..., :3].astype(int) for picture in renderer.render_clip(frames)]


def disc(color):
    return lambda screen, rect: pygame.draw.ellipse(screen, color, rect)


def test_a_ghost_that_turns_blue_is_blue():
    colors = iter([RED] * 8 + [(0, 0, 139)] * 4)
    ghost = Thing("Ghost", size=(30, 30), draw=lambda screen, rect: disc(next(colors))(screen, rect))
    pictures = styled(film(ghost, backdrop=BLACK, seconds=1.2))
    before, after = (pictures[index][100:120, 140:160].mean(axis=(0, 1)) for index in (7, 11))
    assert before[0] > before[2] and after[2] > after[0] + 30


def test_a_river_and_a_road_of_dark_lanes_are_no_gradient():
    def lanes(screen):
        for row in range(6):
            screen.fill((0, 0, 50) if row < 3 else (30, 30, 30), (0, 30 + 30 * row, 320, 30))

    cast = cast_of(film(Thing("Frog", y=225), backdrop=(20, 15, 35), scenery=lanes))
    assert len({art.color for art in cast.materials.values() if art.role != "backdrop"}) >= 2


@pytest.mark.parametrize(("count", "carving"), [(28, "hole"), (4, "counter")])
def test_a_board_that_starts_full_of_black_discs_has_holes(count, carving):
    places = [(30 + 40 * (n % 7), 30 + 40 * (n // 7)) for n in range(count)]
    things = [Thing("disc", x, y, (34, 34), draw=disc(BLACK)) for x, y in places]
    cast = cast_of(film(*things, backdrop=BLUE), toml='[look]\nsetting = "board"')
    assert cast.kinds["disc"].carving == carving


def test_a_shooter_that_backs_away_faces_its_shot():
    hero = Thing("Player", color=BLUE, path=lambda time: (40 * time, 0))
    shot = Thing("Bullet", 150, size=(8, 8), since=0.5, path=lambda time: (-200 * (time - 0.5), 0))
    frames = film(hero, Thing("Zombie", 30, 30), shot, seconds=0.9)
    assert math.cos(frames[-1].entities[0].heading) > 0.9
    assert math.cos(aims_in(frames[-1], cast_of(frames))[frames[-1].entities[0].id]) < -0.9


def test_a_new_shot_points_away_from_its_shooter():
    shot = Thing("Missile.bullet", 156, 185, (6, 16), since=0.3, path=lambda time: (0, -200 * (time - 0.3)))
    frames = film(Thing("Player", y=210), shot, backdrop=BLACK, seconds=0.8)
    cast = cast_of(frames, toml='[casting.kinds]\n"Missile.bullet" = "missile"')
    assert aims_in(frames[3], cast)[frames[3].entities[1].id] == pytest.approx(-math.pi / 2)


def test_a_runner_faces_its_obstacles_and_one_overhead_flies():
    hero = Thing("Player", 80, 190, (24, 40), path=lambda time: (-60 * min(time, 0.3), 0))
    high = Thing("Obstacle.high", 300, 150, (30, 24), path=lambda time: (-100 * time, 0))
    frames = film(hero, high, backdrop=SKY, scenery=draw_ground, seconds=1)
    cast = cast_of(frames)
    assert aims_in(frames[-1], cast)[frames[-1].entities[0].id] == 0 and arts(cast)[high.kind] == "crow"


def test_a_car_drawn_on_a_surface_is_no_sprite():
    def car(screen, rect):
        picture = pygame.Surface(rect.size, pygame.SRCALPHA)
        pygame.draw.rect(picture, RED, (5, 0, 30, 70), border_radius=8)
        for part, color in (((10, 12, 20, 10), WHITE), ((10, 28, 20, 8), WHITE), ((12, 0, 5, 4), YELLOW)):
            pygame.draw.rect(picture, color, part)
        for corner in ((0, 10), (32, 10), (0, 45), (32, 45)):
            pygame.draw.ellipse(picture, BLACK, (corner, (8, 15)))
        screen.blit(picture, rect)

    assert arts(cast_of(film(Thing("Car", size=(40, 70), draw=car), scenery=draw_road)))["Car"] == "car"


def test_lives_written_as_hearts_are_hearts_whatever_the_font_has():
    frames = film(Thing("Player"), words=("", "♥ ♥ ♥"))
    raw, picture = frames[-1].passes["final"][45:70, 5:60], styled(frames)[-1][45:70, 5:60]
    assert np.count_nonzero(picture.min(axis=2) > 170) > 1.5 * np.count_nonzero(raw.min(axis=2) > 170)


def test_a_brief_measures_a_figure_with_its_head(tmp_path):
    def figure(screen, rect):
        pygame.draw.rect(screen, BLUE, rect)
        pygame.draw.circle(screen, YELLOW, rect.midtop, 8)

    clip = write_clip(tmp_path / "run.agr", film(Thing("Player", size=(20, 30), draw=figure)))
    assert "20x38 px" in agr.art_brief(clip)


def test_an_empty_hole_shows_no_mole():
    def hole(screen, rect):
        pygame.draw.ellipse(screen, (100, 60, 20), rect)
        pygame.draw.ellipse(screen, (20, 20, 30), rect.inflate(-16, -8))

    assert styled(film(Thing("Mole", size=(80, 32), draw=hole)))[-1][106:114, 140:160].max() < 70


def test_bars_with_a_ball_between_them_are_paddles_whatever_they_are_called():
    bars = Thing("Player", y=220, size=(50, 15)), Thing("Enemy", y=20, size=(30, 15))
    ball = Thing("Ball", size=(12, 12), path=lambda time: (0, 80 * time))
    cast = cast_of(film(*bars, ball, backdrop=(20, 60, 120)))
    assert cast.setting == "arcade" and arts(cast)["Player"] == arts(cast)["Enemy"] == "game"


def test_a_blue_window_with_clouds_is_seen_from_the_side():
    def clouds(screen):
        for x in (20, 120, 220):
            pygame.draw.ellipse(screen, WHITE, (x, 20, 70, 30))
        screen.fill((120, 80, 40), (0, 60, 90, 180))

    assert cast_of(film(Thing("Mob"), backdrop=SKY, scenery=clouds)).view == "side"


def test_a_black_cell_on_a_black_window_stays_unseen():
    seen, unseen = Thing("block", 60), Thing("block", color=BLACK)
    with_it, without = (styled(film(*things, backdrop=BLACK))[-1] for things in ((seen, unseen), (seen,)))
    assert np.array_equal(with_it[95:125, 135:165], without[95:125, 135:165])


def test_a_snake_whose_head_and_neck_are_one_entity_keeps_its_cells():
    def pair(screen, rect):
        for x in (rect.x, rect.centerx):
            pygame.draw.rect(screen, RED, (x, rect.y, 20, 20))
            pygame.draw.rect(screen, WHITE, (x, rect.y, 20, 20), 1)

    assert arts(cast_of(film(Thing("snake", size=(40, 20), draw=pair), backdrop=BLACK)))["snake"] == "game"


def test_a_backdrop_shows_through_tiles_in_the_windows_own_colour(tmp_path):
    def tiles(screen):
        for n in range(16 * 10):
            screen.fill((40, 40, 50), (n % 16 * 20, 40 + n // 16 * 20, 20, 20))

    (tmp_path / "agr-art").mkdir()
    Image.new("RGB", (320, 240), (200, 40, 160)).save(tmp_path / "agr-art" / "backdrop.png")
    clip = write_clip(tmp_path / "run.agr", film(Thing("Tower"), backdrop=(30, 30, 40), scenery=tiles))
    agr.restyle(clip, tmp_path / "out")
    with Image.open(max((tmp_path / "out").glob("*.png"))) as picture:
        assert math.dist(picture.getpixel((80, 160))[:3], (200, 40, 160)) < 30


@pytest.mark.parametrize("nose", [-1, 1])
def test_a_ship_points_as_its_polygon_does_wherever_it_moves(nose):
    def ship(screen, rect):
        x, y = rect.center
        pygame.draw.polygon(
            screen, BLUE, [(x, y + 20 * nose), (x - 20, y - 20 * nose), (x + 20, y - 20 * nose)]
        )

    hero = Thing("Player", 100, path=lambda time: (100 * time, 0), draw=ship)
    picture = (
        styled(film(hero, backdrop=BLACK), '[look]\nsetting = "space"')[-1][85:135, 115:165].max(axis=2) > 150
    )
    wings, tip = (np.count_nonzero(half) for half in (picture[25:], picture[:25])[::-nose])
    assert wings > 1.2 * tip


@pytest.mark.parametrize(("symbol", "shows"), [("\U0001f4b0", False), ("$", True)])
def test_the_box_for_a_symbol_that_a_font_lacks_is_left_out(symbol, shows):
    with_it, without = (styled(film(Thing("Player"), words=("", line)))[-1] for line in (symbol, ""))
    assert np.array_equal(with_it, without) != shows


def test_traffic_that_crosses_the_players_way_points_along_its_lane():
    car = Thing("Obstacle", size=(64, 32), path=lambda time: (60 * time, 0))
    cast = cast_of(film(Thing("Player", y=220), car, title="Road Crossing", seconds=1))
    assert arts(cast) == {"Player": "frog", "Obstacle": "car"} and cast.kinds["Obstacle"].facing is None


def test_the_strip_beside_a_ruled_field_is_no_more_lawn():
    def field(screen):
        pygame.draw.rect(screen, WHITE, (0, 0, 240, 240), 2)

    picture = styled(film(Thing("Food"), backdrop=BLACK, scenery=field, title="Snake"))[-1]
    (red, green, _), (deck_red, deck_green, _) = (picture[80:160, x : x + 40].mean((0, 1)) for x in (60, 260))
    assert green > red and deck_red > deck_green


def test_a_counter_keeps_the_crown_that_it_gains():
    crowned = iter([False] * 8 + [True] * 2)

    def piece(screen, rect):
        pygame.draw.ellipse(screen, RED, rect)
        if next(crowned):
            pygame.draw.ellipse(screen, YELLOW, rect.inflate(-22, -22))

    frames = film(Thing("disc", size=(40, 40), draw=piece), seconds=1)
    pictures = styled(frames, '[look]\nsetting = "board"')
    assert pictures[7][110, 150, 1] < 130 < pictures[9][110, 150, 1]


def test_a_disc_that_is_named_for_a_chessman_is_drawn_as_one():
    frames = film(Thing("Piece.rook", size=(36, 36), draw=disc(WHITE)), title="Chess")
    assert arts(cast_of(frames))["Piece.rook"] == "chess_rook"
