"""Who plays what in a 2D game, and where it is set."""

import json
import math
from dataclasses import replace

import pygame
import pytest
from click.testing import CliRunner

import anygame_sdk as agr
from anygame_cli import main
from anygame_sdk.errors import LookError
from anygame_sdk.lexicon import LEXICON
from anygame_sdk.looks.casting import Prompt
from anygame_sdk.looks.casting.words import words_in
from anygame_sdk.looks.format import bundled_names
from anygame_sdk.looks.library import LIBRARY
from anygame_sdk.looks.settings import SETTINGS
from support.floor import CRATE, road
from support.sets import (
    BLACK,
    BLUE,
    GREEN,
    NAVY,
    RED,
    SKY,
    WHITE,
    YELLOW,
    Thing,
    arts,
    cast_of,
    caster,
    draw_ground,
    draw_road,
    draw_sprite,
    draw_starfield,
    film,
)  # fmt: skip

PLAYER, ENEMY = Thing("Player", color=BLUE), Thing("Enemy", 60, 60)
CAR = (22, 40)


def test_the_lexicon_names_only_drawings_settings_and_looks_that_exist():
    for title, table in LEXICON.items():
        if title.startswith("stock_") or title in ("means", "like", "builds"):
            assert {name for names in table.values() for name in names} <= LIBRARY.keys(), title
        if title.startswith("stock_"):
            assert title.removeprefix("stock_") in LEXICON["parts"]
            assert {key.partition("_")[0] for key in table} <= {"any", *SETTINGS}
    assert LEXICON["setting_cues"].keys() == SETTINGS.keys()
    assert sorted(LEXICON["look_words"]) == sorted(bundled_names())


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("Zombies", "zombie"),
        ("wolves", "wolf"),
        ("JellyFish", "jellyfish"),
        ("playercar", "player car"),
        ("BOXES", "box"),
        ("Jugador", "player"),
        ("超级赛车", "racing"),
    ],
)
def test_words_are_read_as_people_type_them(text, same):
    assert words_in(text) == words_in(same) != ()


def test_fishing_is_seen_from_the_side_over_a_seabed_or_under_a_horizon():
    things = Thing("Hook"), Thing("Fish", 60, 150)
    bed = cast_of(film(*things, backdrop=SKY, scenery=draw_ground, title="Fishing"))
    sea = cast_of(
        film(*things, backdrop=SKY, scenery=lambda s: s.fill(BLUE, (0, 80, 320, 160)), title="Fishing")
    )
    assert [(cast.setting, cast.view) for cast in (bed, sea)] == [("underwater", "side"), ("sea", "side")]


def test_a_title_that_says_retro_or_arcade_does_not_outweigh_what_the_game_is_about():
    assert cast_of(film(Thing("Ball"), title="Retro Cricket")).setting == "pitch"


def test_a_player_is_a_car_on_a_road_and_traffic_points_the_same_way():
    things = Thing("Player", 160, 205, CAR, BLUE), Thing("Obstacle", 100, 60, CAR, path=lambda t: (0, 90 * t))
    cast = cast_of(film(*things, scenery=draw_road))
    assert (cast.setting, cast.view, arts(cast)) == ("highway", "top", {"Player": "car", "Obstacle": "car"})
    assert {(art.keeps_color, art.facing) for art in cast.kinds.values()} == {(True, -math.pi / 2)}


def test_a_player_is_a_ship_in_a_space_shooter_and_faces_its_enemies():
    cast = cast_of(film(replace(PLAYER, y=215), ENEMY, backdrop=BLACK, scenery=draw_starfield))
    assert (cast.setting, arts(cast)) == ("space", {"Player": "spaceship", "Enemy": "enemy_ship"})
    assert [art.facing for art in cast.kinds.values()] == [-math.pi / 2, math.pi / 2]


def test_a_ship_that_the_game_turns_has_no_fixed_heading():
    def triangle(screen, rect):
        turns = [rect.x / 10 + corner for corner in (0, 2.5, -2.5)]
        pygame.draw.polygon(
            screen, WHITE, [rect.center + 12 * pygame.Vector2(1, 0).rotate_rad(a) for a in turns]
        )

    ship = Thing("Player", 160, 215, path=lambda t: (30 * t, 0), draw=triangle)
    assert (
        cast_of(film(ship, backdrop=BLACK, scenery=draw_starfield, seconds=1)).kinds["Player"].facing is None
    )


def test_named_things_set_a_game_under_water_where_an_enemy_is_a_fish():
    named = [
        Thing("Submarine", 60, 120, (54, 24), YELLOW),
        Thing("Jellyfish", 200, 60),
        Thing("Mine", 250, 150),
    ]
    cast = cast_of(
        film(
            *named,
            Thing("Pearl", 120, 40, (14, 14), WHITE),
            Thing("Enemy"),
            backdrop=NAVY,
            scenery=draw_ground,
        )
    )
    assert (cast.setting, cast.view) == ("underwater", "side")
    assert list(arts(cast).values()) == ["submarine", "jellyfish", "sea_mine", "pearl", "fish"]
    assert not cast.kinds["Jellyfish"].keeps_color


@pytest.mark.parametrize(("pellet", "keeps_color"), [(WHITE, True), (GREEN, False)])
def test_a_creature_does_not_take_the_colour_of_another_kind(pellet, keeps_color):
    cast = cast_of(film(PLAYER, Thing("Ghost", 60, 60), Thing("Pellet", 220, 60, (6, 6), pellet)))
    assert (cast.kinds["Ghost"].art, cast.kinds["Ghost"].keeps_color) == ("ghost", keeps_color)


def test_a_floor_stays_darker_than_the_games_own_dark_tiles():
    tile = pygame.Surface((32, 32))
    for n in range(64):
        tile.fill((20 + n % 5 * 6, 40 + n % 7 * 6, 20 + n % 3 * 6), (n % 8 * 4, n // 8 * 4, 4, 4))

    def walls(screen):
        screen.blits([(tile, (x, y)) for x in range(0, 320, 32) for y in (0, 208)])

    cast = cast_of(film(PLAYER, backdrop=(10, 10, 20), scenery=walls, title="Dungeon"))
    (floor,) = (art for art in cast.materials.values() if art.source == "library")
    assert floor.color[1] < 40


def test_a_pipe_that_a_bird_flies_between_keeps_its_box():
    pipes = Thing("Pipe", 200, 30, (36, 60), GREEN), Thing("Pipe", 200, 180, (36, 130), GREEN)
    cast = cast_of(film(Thing("Bird", 60, color=YELLOW), *pipes, backdrop=SKY), look="clay")
    assert (cast.setting, cast.view, arts(cast)) == ("sky", "side", {"Bird": "bird", "Pipe": "game"})


def test_figures_that_stand_under_a_blue_sky_are_on_land():
    fighters = [Thing("Fighter", x, 195, (20, 30)) for x in (40, 100, 260)]
    cast = cast_of(film(*fighters, backdrop=SKY, scenery=draw_ground))
    assert (cast.setting, cast.view, arts(cast)) == ("meadow", "side", {"Fighter": "knight"})


@pytest.mark.parametrize(
    ("title", "setting", "player", "enemy"),
    [
        ("Zombie Night", "graveyard", "survivor", "zombie"),
        ("Tank Battle", "battlefield", "tank", "tank"),
        ("Fútbol", "pitch", "footballer", "footballer"),
    ],
)
def test_a_title_says_who_the_player_and_the_enemy_are(title, setting, player, enemy):
    cast = cast_of(film(PLAYER, ENEMY, title=title))
    assert (cast.setting, *arts(cast).values()) == (setting, player, enemy)


@pytest.mark.parametrize("backdrop", [(0, 0, 0), (255, 255, 255)])
@pytest.mark.parametrize(
    ("title", "kind", "setting"),
    [
        ("Racing", "Car", "highway"),
        ("Fruit Catcher", "Basket", "meadow"),
        ("", "Tank", "battlefield"),
        ("", "Snake", "garden"),
    ],
)
def test_a_black_or_white_window_does_not_outweigh_a_games_words(backdrop, title, kind, setting):
    assert cast_of(film(Thing(kind), title=title, backdrop=backdrop, seconds=0.2)).setting == setting


def test_a_title_screen_gets_a_setting_from_its_words_but_not_from_its_keys():
    def first_setting(*words):
        return caster().watch(film(backdrop=(20, 30, 60), words=words, seconds=0.1)[0]).setting

    assert first_setting("Coral Reef", "Press SPACE to start") == "underwater"
    assert first_setting("Crypt Run", "Press SPACE to start") == "dungeon"


def filled(screen, rect):
    picture = pygame.Surface(rect.size)
    picture.fill(RED)
    screen.blit(picture, rect)


def detailed(screen, rect):
    faced(screen, rect)
    for x in rect.left - 4, rect.centerx, rect.right:
        pygame.draw.rect(screen, BLUE, (x, rect.bottom - 6, 4, 12))


def large(screen, rect):
    detailed(screen, rect)
    pygame.draw.rect(screen, BLUE, (rect.left - 20, rect.centery, 90, 6))


def faced_picture(screen, rect):
    picture = pygame.Surface(rect.size)
    picture.fill(RED)
    for x, color in enumerate([WHITE, BLUE, YELLOW]):
        picture.fill(color, (2 + 8 * x, 2, 4, 11))
    screen.blit(picture, rect)


def faced(screen, rect):
    pygame.draw.ellipse(screen, RED, rect)
    for n, color in enumerate([WHITE, BLUE, YELLOW, BLACK] * 2):
        pygame.draw.circle(screen, color, (rect.x + 5 + n, rect.y + 6 + n), 1 + n % 3)


def mouthed(screen, rect):
    turns = [0.6 + n * (math.tau - 1.2) / 20 for n in range(21)]
    rim = [(rect.centerx + 10 * math.cos(turn), rect.centery + 10 * math.sin(turn)) for turn in turns]
    pygame.draw.polygon(screen, YELLOW, [rect.center, *rim])


def disc(screen, rect):
    pygame.draw.ellipse(screen, YELLOW, rect)


def starred(screen, rect):
    disc(screen, rect)
    bolt = [(1, -6), (-4, 1), (0, 1), (-1, 6), (4, -1), (0, -1)]
    pygame.draw.polygon(screen, BLUE, [(rect.centerx + x, rect.centery + y) for x, y in bolt])


def bent(screen, rect):
    for x, y in (0, 0), (0, 10), (0, 20), (10, 20):
        pygame.draw.rect(screen, RED, (rect.x + x, rect.y + y, 10, 10))


@pytest.mark.parametrize(
    ("thing", "art"),
    [
        *(
            (Thing(kind), "game")
            for kind in ("Brick", "Paddle", "Tetromino", "Snake", "Lava", "Wall", "Quux")
        ),
        (Thing("Player", size=(90, 12)), "game"),
        (Thing("Enemy", size=(5, 5)), "game"),
        (Thing("Enemy", draw=bent), "game"),
        (Thing("Zombie", draw=draw_sprite), "game"),
        (Thing("Zombie", draw=filled), "zombie"),
        (Thing("Enemy", draw=faced), "goblin"),
        (Thing("Enemy", draw=detailed), "goblin"),
        (Thing("Enemy", size=(50, 76), draw=large), "game"),
        (Thing("Enemy", size=(30, 20), draw=faced_picture), "goblin"),
        (Thing("Pillar", size=(20, 30)), "pillar"),
        (Thing("Pillar", size=(20, 90)), "game"),
        (Thing("Arrow", size=(14, 16)), "arrow"),
        (Thing("PacMan", color=YELLOW), "chomper"),
        (Thing("PacMan", draw=disc), "chomper"),
        (Thing("Player", draw=mouthed), "chomper"),
        (Thing("PowerUp", draw=starred), "game"),
        (Thing("Coin", draw=starred), "coin"),
        (Thing("Obstacle", draw=faced), "boulder"),
        (Thing("Obstacle", draw=detailed), "game"),
        (Thing("Puck", draw=disc), "puck"),
        (Thing("BearAnimal"), "bear"),
        (Thing("Car", size=(120, 16)), "game"),
        (Thing("Zombie", draw=detailed), "zombie"),
        (Thing("Car", size=(150, 90), draw=faced), "game"),
        (Thing("ZombieNursery"), "game"),
    ],
    ids=lambda each: (
        f"{each.kind}-{each.size[0]}-{each.draw and each.draw.__name__}" if isinstance(each, Thing) else each
    ),
)
def test_the_games_own_shapes_win_where_they_matter_or_a_match_is_doubtful(thing, art):
    assert arts(cast_of(film(thing))) == {thing.kind: art}


def test_a_sprite_that_comes_in_from_outside_is_seen_before_it_is_cast():
    frames, watcher = (
        film(Thing("Zombie", -60, draw=draw_sprite, path=lambda t: (30 * t, 0)), seconds=4),
        caster(),
    )
    assert {art.art for frame in frames for art in watcher.watch(frame).kinds.values()} == {"game"}


@pytest.mark.parametrize(
    ("look", "expected"), [("storybook", ("Goblin", "look")), ("clay", ("goblin", "library"))]
)
def test_a_subject_plays_only_the_very_thing_that_it_is(look, expected):
    art = cast_of(film(Thing("Goblin", size=(44, 44))), look=look).kinds["Goblin"]
    assert (art.art, art.source) == expected


def test_a_small_thing_gets_a_drawing_though_the_look_has_modelled_it():
    assert arts(cast_of(film(Thing("Coin")))) == {"Coin": "coin"}


def test_an_aircraft_fights_aircraft():
    cast = cast_of(film(replace(PLAYER, y=215), ENEMY, backdrop=SKY, title="Aircraft"))
    assert {LIBRARY[art].plan for art in arts(cast).values()} == {"craft"}


def test_both_sides_play_air_hockey_with_mallets():
    cast = cast_of(film(Thing("Player", y=200), Thing("Opponent", y=40), title="Air Hockey"))
    assert set(arts(cast).values()) == {"mallet"}


@pytest.mark.parametrize(("other", "art"), [("Brick", "game"), ("Zombie", "submarine")])
def test_a_loose_match_does_not_enter_a_game_of_shapes(other, art):
    frames = film(Thing("sub", size=(30, 20)), Thing(other, 40), replace(PLAYER, y=200))
    assert arts(cast_of(frames, toml='[look]\nsetting = "arcade"'))["sub"] == art


def test_kinds_differ_but_teams_share_a_drawing_and_keep_their_colours():
    kinds = ["Enemy", "Enemy.fast", "Enemy.odd", "Enemy.other", "Archer.red", "Archer.blue"]
    things = [Thing(kind, 30 + 45 * n, color=BLUE if "blue" in kind else RED) for n, kind in enumerate(kinds)]
    cast = cast_of(film(*things))
    assert len(set(arts(cast).values())) == 5
    assert cast.kinds["Archer.red"] == cast.kinds["Archer.blue"]
    assert (cast.kinds["Archer.red"].art, cast.kinds["Archer.red"].keeps_color) == ("archer", True)


def test_the_player_is_distinct_from_allies_of_its_own_colour():
    frames = film(PLAYER, Thing("Ally", 60, color=BLUE), title="Soccer")
    assert len(set(arts(cast_of(frames)).values())) == 2
    forced = cast_of(frames, toml='[casting.kinds]\nPlayer = "footballer"\nAlly = "footballer"')
    assert [art.marked for art in forced.kinds.values()] == [True, False]


@pytest.mark.parametrize(("power", "view"), [(2, "side"), (1, "top")], ids=["jump", "walk up and down"])
def test_a_jump_shows_a_side_view(power, view):
    hero = replace(PLAYER, y=150, path=lambda t: (0, -70 * max(1 - abs((t - 0.6) / 0.4) ** power, 0)))
    assert cast_of(film(hero, backdrop=(30, 30, 40), seconds=1.2, rate=30)).view == view


def test_a_kind_keeps_its_shapes_until_it_is_cast_and_then_keeps_its_art():
    late = [Thing(kind, 40 * n, since=2.5) for n, kind in enumerate(["Asteroid", "Ufo", "Spaceship"], 1)]
    frames, watcher = film(PLAYER, ENEMY, *late, backdrop=(30, 30, 40), seconds=3), caster()
    casts = [watcher.watch(frame) for frame in frames]
    assert list(dict.fromkeys(cast.kinds["Player"].art for cast in casts)) == ["game", "knight"]
    assert {cast.setting for cast in casts} == {"dungeon"}
    assert casts[-1] is casts[-2]


def test_a_game_may_move_once_when_its_menu_had_entities():
    menu = film(Thing("Logo"), backdrop=GREEN, seconds=2.2)
    play = film(
        replace(PLAYER, y=215), Thing("Asteroid"), backdrop=BLACK, scenery=draw_starfield, seconds=0.2
    )
    watcher = caster()
    assert {watcher.watch(frame).setting for frame in menu} == {"meadow"}
    later = [replace(frame, time=3 + frame.time) for frame in play]
    assert {watcher.watch(frame).setting for frame in later} == {"space"}


def test_agr_toml_chooses_the_setting_the_view_and_any_art():
    frames = film(PLAYER, ENEMY, Thing("Coin", 30), Thing("Rock", 250), Thing("Boss", 200))
    toml = '[look]\nsetting = "Under Water"\nview = "top"\n[casting.kinds]\n'
    cast = cast_of(frames, toml=toml + 'coin = "game"\nRock = "Sea Mine"\nBoss = "Ogre"', look="clay")
    assert (cast.setting, cast.view) == ("underwater", "top")
    assert list(arts(cast).values()) == ["diver", "fish", "game", "sea_mine", "Beetle"]
    assert [art.source for art in cast.kinds.values()] == ["library", "library", "game", "library", "look"]


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        ('[look]\nsetting = "dungen"', "Did you mean 'dungeon'.*graveyard"),
        ('[casting.kinds]\nEnemy = "jelyfish"', "Did you mean 'jellyfish'.*agr art list"),
    ],
)
def test_a_slip_in_agr_toml_names_its_fix(toml, words):
    with pytest.raises(LookError, match=words):
        caster(toml)


def test_a_3d_game_keeps_to_subjects_and_says_so():
    cast = caster('[casting.kinds]\nCrate = "barrel"').watch(road(CRATE))
    assert (cast.view, [art.source for art in cast.kinds.values()]) == ("3d", ["look"])
    assert "needs a bundled look and a 2D game" in cast.problems[0]


def test_a_prompt_chooses_the_look_setting_and_cast_and_owns_up_to_the_rest():
    prompt = "Haunted pirate ship with marzipan, in clay"
    assert (Prompt(prompt).look(None), Prompt(prompt).look("ink")) == ("clay", "ink")
    frames = film(PLAYER, ENEMY)
    cast = cast_of(frames, look="clay", prompt=prompt)
    assert (cast.setting, cast.kinds["Enemy"].art) == ("sea", "ghost")
    assert cast.kinds["Player"].art in ("pirate", "pirate_ship")
    assert [problem.partition(" could")[0] for problem in cast.problems] == ["The prompt's 'marzipan'"]
    assert "'marzipan', 'clay' could not" in cast_of(frames, look="ink", prompt=prompt).problems[0]


def test_the_library_is_searched_by_name_tag_role_and_setting():
    assert len(agr.find_art()) == len(LIBRARY)
    assert agr.find_art("Sharks")[0].name == "shark"
    assert "jellyfish" in [entry.name for entry in agr.find_art("lyfis")]
    found = agr.find_art("underwater enemies")
    assert {"shark", "jellyfish"} <= {entry.name for entry in found} and "goblin" not in [
        e.name for e in found
    ]
    assert agr.find_art("qqq") == agr.find_art("?!") == []


def test_agr_art_list_prints_what_the_api_finds():
    def run(*args):
        return CliRunner().invoke(main, ["art", "list", *args], catch_exceptions=False).output

    assert run("shark").splitlines()[1].startswith("shark")
    assert json.loads(run("shark", "--json"))["drawings"][0]["name"] == "shark"
    assert "No drawing" in run("qqq")


def test_off_a_road_a_vehicle_points_its_own_way_though_play_starts_at_the_bottom():
    tanks = Thing("PlayerTank", 160, 220, color=BLUE), Thing("EnemyTank", 60, 30)
    cast = cast_of(film(*tanks, Thing("Bullet", 160, 150, (4, 8)), backdrop=BLACK))
    assert [(cast.kinds[tank.kind].art, cast.kinds[tank.kind].facing) for tank in tanks] == [
        ("tank", None)
    ] * 2


def test_a_tile_with_a_symbol_is_no_hero_though_the_player_steers_it():
    def symbol(screen, rect):
        tile = pygame.Surface(rect.size)
        tile.fill((200, 60, 210))
        pygame.draw.circle(tile, (230, 140, 240), (10, 10), 4)
        screen.blit(tile, rect)

    assert arts(cast_of(film(Thing("Quux", path=lambda time: (90 * time, 0), draw=symbol)))) == {
        "Quux": "game"
    }


def test_a_number_across_an_enemy_keeps_its_tile():
    def numbered(screen, rect):
        screen.fill(RED, rect)
        digits = pygame.font.Font(None, 22).render("10", True, WHITE)
        screen.blit(digits, digits.get_rect(center=rect.center))

    assert arts(cast_of(film(Thing("Enemy", size=(30, 30), draw=numbered)))) == {"Enemy": "game"}


def test_from_the_side_a_round_player_stays_round_and_a_spike_stays_pointed():
    def spike(screen, rect):
        pygame.draw.polygon(screen, RED, [rect.bottomleft, rect.midtop, rect.bottomright])

    things = Thing("Player", 60, 200, draw=disc), Thing("Obstacle", 200, 200, draw=spike)
    cast = cast_of(film(*things, backdrop=SKY, scenery=draw_ground))
    assert arts(cast) == {"Player": "smiley", "Obstacle": "game"}


def test_a_player_and_an_enemy_of_one_class_do_not_share_a_drawing():
    cast = cast_of(film(Thing("Character.player", color=BLUE), Thing("Character.enemy", 60, 60)))
    assert len(set(arts(cast).values()) - {"game"}) == 2


def test_a_ball_stays_a_ball_whatever_the_title_speaks_of():
    cast = cast_of(film(Thing("Ball", draw=disc), Thing("Paddle", 150, 220, (60, 10)), title="Bomb breakout"))
    assert arts(cast)["Ball"] in ("game", "ball")
