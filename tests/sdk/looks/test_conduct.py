"""What a kind does, and its proportions, choose its drawing where its name says nothing."""

from dataclasses import replace

import pygame
import pytest

from support.sets import BLACK, BLUE, GREEN, GREY, RED, WHITE, YELLOW, Thing, arts, cast_of, draw_road, film

PLAYER = Thing("Player", 160, 215, color=BLUE, path=lambda time: (40 * time, 0))


def falling(kind, x=60, **more):
    return Thing(kind, x, 20, path=lambda time: (0, 90 * time), **more)


@pytest.mark.parametrize(
    ("title", "hero", "art"),
    [("Dodge", PLAYER, "crusher"), ("Catch", replace(PLAYER, kind="Basket", size=(60, 20)), "apple")],
)
def test_a_falling_block_is_a_hazard_or_a_prize_as_the_game_says(title, hero, art):
    cast = cast_of(film(hero, falling("block"), title=title, backdrop=WHITE, seconds=0.8))
    assert arts(cast)["block"] == art


def test_a_lone_shape_that_keeps_to_the_bottom_is_the_player_only_if_something_comes_at_it():
    shape = replace(PLAYER, kind="shape")
    alone, met = (cast_of(film(shape, *more, seconds=0.8)) for more in ([], [falling("Obstacle")]))
    assert (alone.kinds["shape"].source, met.kinds["shape"].source) == ("game", "library")
    assert met.kinds["shape"].role == "hero"


@pytest.mark.parametrize(
    "others",
    [
        [falling("block", x) for x in (80, 100, 120)],
        [replace(PLAYER, kind="Paddle", size=(60, 10)), Thing("Ball", size=(8, 8))],
    ],
    ids=["tetromino", "breakout"],
)
def test_a_falling_block_stays_one_in_a_game_of_blocks(others):
    assert arts(cast_of(film(falling("block"), *others, backdrop=BLACK, seconds=0.8)))["block"] == "game"


def test_blocks_that_scatter_round_a_player_are_creatures_but_those_that_scroll_together_are_not():
    def art(ways):
        blocks = [
            Thing("Block", 50 + 70 * n, 80, path=lambda time, way=way: (way[0] * time, way[1] * time))
            for n, way in enumerate(ways)
        ]
        return cast_of(film(PLAYER, *blocks, seconds=0.8)).kinds["Block"]

    assert (art([(30, 0), (0, 30), (-30, 0)]).role, art([(30, 0)] * 3).art) == ("enemy", "game")


def test_a_chain_of_cells_and_a_cell_that_waits_are_a_snake_and_its_food():
    chain = [Thing("Cube.red", 60, 150 + 20 * n, path=lambda time: (0, -100 * time)) for n in range(3)]
    cast = cast_of(film(*chain, Thing("Cube.green", color=GREEN), backdrop=BLACK, seconds=0.8))
    assert (cast.setting, cast.kinds["Cube.red"].carving) == ("garden", "snake")
    assert arts(cast) == {"Cube.red": "game", "Cube.green": "apple"}


@pytest.mark.parametrize(
    ("size", "art"), [((30, 36), "spaceship"), ((50, 30), "starwing"), ((90, 20), "gunship")]
)
def test_a_ship_has_the_build_of_its_body(size, art):
    frames = film(replace(PLAYER, size=size), falling("Enemy"), backdrop=BLACK, title="Space Shooter")
    assert arts(cast_of(frames))["Player"] == art


def test_a_wide_obstacle_on_a_road_is_no_car():
    frames = film(replace(PLAYER, size=(22, 40)), falling("Obstacle", 100, size=(50, 22)), scenery=draw_road)
    assert arts(cast_of(frames))["Obstacle"] == "roadblock"


def test_what_crosses_a_river_is_a_log_and_what_crosses_a_road_is_a_car():
    def lanes(screen):
        screen.fill(BLUE, (0, 20, 320, 70))
        screen.fill(GREY, (0, 120, 320, 70))

    things = [
        Thing(f"Obstacle.{label}", 80, y, (44, 20), color, path=lambda time: (40 * time, 0))
        for label, y, color in [("red", 150, RED), ("yellow", 50, YELLOW)]
    ]
    cast = cast_of(film(PLAYER, *things, scenery=lanes, title="Frogger"))
    assert list(arts(cast).values()) == ["frog", "car", "log"]


def test_a_figure_that_is_drawn_limb_by_limb_keeps_all_its_shapes():
    limbs = [Thing("Player.red", 150, 100, (30, 30)), Thing("Player.blue", 150, 125, (30, 20), BLUE)]
    cast = cast_of(film(*limbs, Thing("Player.yellow", 150, 78, (20, 14), YELLOW)))
    assert set(arts(cast).values()) == {"game"}


def test_a_hero_wears_the_colour_of_its_clothes_and_not_of_its_face():
    def dressed(screen, rect):
        pygame.draw.rect(screen, (255, 210, 170), (*rect.topleft, 20, 14))
        for y in (14, 24):
            pygame.draw.rect(screen, RED, (rect.x + 2, rect.y + y, 16, 10))

    art = cast_of(film(Thing("Player", size=(20, 34), draw=dressed))).kinds["Player"]
    assert (art.source, art.dye) == ("library", RED)


def test_a_menu_of_several_games_says_nothing_of_the_one_that_is_played():
    menu = film(words=("Hub", "Snake", "Tetris", "Pong", "Breakout"), backdrop=BLACK, seconds=0.1)
    play = [replace(frame, time=1 + frame.time) for frame in film(PLAYER, falling("Alien"), backdrop=BLACK)]
    assert cast_of(menu + play).setting == "space"
