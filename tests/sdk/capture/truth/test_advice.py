"""Games that capture misreads get advice, and following it to the letter mends them."""

import re
import textwrap
import tomllib

import pytest
from click.testing import CliRunner

import anygame_sdk as agr
from anygame_cli.inspect import command as inspect
from anygame_sdk.config import parse_config
from anygame_sdk.sources.pygame.advice import Doubt, compose
from support import truth
from support.capture import kinds

START = """\
import itertools, math, random
import pygame
from _arena import *
FRAMES = 40
screen, walkers = open_window(), []
font = pygame.font.Font(None, 20)
def truth():
    return [(walker.serial, walker.box()) for walker in walkers]
"""
LOOP = """
for tick in itertools.count():
    advance(walkers, tick, {kind})
    {draw}(tick)
    pygame.display.flip()
"""
#: Actors that all drift one way, as clouds do, give capture nothing to set against a misleading name.
DRIFTING = """
def advance(walkers, tick, make=Walker):
    walkers[:] = walkers or [make(n, 30, 30 + 30 * n, 0, 0, 0) for n in range(6)]
    for walker in walkers:
        walker.x += 2
"""
NAMED_LIKE_HUD = (
    DRIFTING
    + """
def draw_ui(tick):
    screen.fill(GRASS)
    for walker in walkers:
        pygame.draw.rect(screen, RED, walker.box())
    screen.blit(font.render(f"Score {tick}", True, WHITE), (6, 6))
"""
)
NAMED_LIKE_EFFECTS = (
    DRIFTING
    + """
class Spark(Walker): pass
def paint(tick):
    screen.fill(GRASS)
    for one in walkers:
        pygame.draw.rect(screen, RED, one.box())
"""
)
BOARD = """
class Arena:
    x, y = 60, 60
    def draw(self):
        pygame.draw.rect(screen, DIRT, (self.x, self.y, 180, 110))
arena = Arena()
def paint(tick):
    screen.fill(GRASS)
    arena.draw()
    for walker in walkers:
        pygame.draw.rect(screen, RED, walker.box())
"""
FLICKER = """
class Zap:
    def __init__(self):
        self.x, self.y = random.randrange(WIDTH), random.randrange(HEIGHT)
def paint(tick):
    screen.fill(GRASS)
    for walker in walkers:
        pygame.draw.rect(screen, RED, walker.box())
    for zap in [Zap() for _ in range(5)] * (tick % 4 == 0):
        pygame.draw.rect(screen, GOLD, (zap.x, zap.y, 6, 6))
"""
RAYS = """
def paint(tick):
    screen.fill((30, 30, 40))
    cast_rays(tick)
    for walker in walkers:
        pygame.draw.rect(screen, RED, walker.box())
def cast_rays(tick):
    for x in range(0, WIDTH, 4):
        half = int(50 + 30 * math.sin((x + 3 * tick) / 60))
        pygame.draw.rect(screen, (120, 120, 120), (x, 120 - half, 4, 2 * half))
"""
MENU = """
def main_menu(tick):
    screen.fill(BLUE)
    screen.blit(font.render("Start", True, WHITE), (140, 110))
"""
FRESH_HINTS = """
import anygame_sdk
session = anygame_sdk.Session()
def paint(tick):
    screen.fill(GRASS)
    for walker in walkers:
        its_number = walker.serial
        with session.entity((walker.x, walker.y), kind='it\\'s "x"\\x1b'):
            pygame.draw.rect(screen, RED, walker.box())
"""


def game(body, kind="Walker", draw="paint"):
    return START + body + LOOP.format(kind=kind, draw=draw)


@pytest.fixture
def play(tmp_path, capsys):
    def run(source, config=None):
        """The score, and what was printed."""
        (tmp_path / "game.py").write_text(source, encoding="utf-8")
        (tmp_path / "a.agr").unlink(missing_ok=True)
        truths = truth.play(tmp_path / "game.py", tmp_path / "a.agr", config)
        return truth.score(tmp_path / "a.agr", truths), capsys.readouterr().err

    return run


def is_right(score):
    return score.precision >= 0.98 and score.recall >= 0.98 and not score.switches


def table(advice):
    return advice[advice.index("    [layers]") :]


@pytest.mark.parametrize(
    ("source", "finding", "layers"),
    [
        (game(NAMED_LIKE_HUD, draw="draw_ui"), "misjudged draw_ui", {"mixed": ["draw_ui"]}),
        (game(NAMED_LIKE_EFFECTS, kind="Spark"), "no entities in 40 frames", {"entities": ["Spark"]}),
        (game(BOARD), "Arena, fills much of the window", {"mixed": ["Arena"]}),
        (game(FLICKER), "Zap keep their id for 2 frames", {"effects": ["Zap"]}),
        (game(RAYS), "raycaster", {"scenery": ["cast_rays"]}),
    ],
    ids=["all hud", "no entities", "giant", "churn", "raycaster"],
)
def test_pasting_the_printed_table_mends_the_game(play, source, finding, layers):
    score, said = play(source)
    assert not is_right(score)
    assert said.count("agr: ") == 1 and said.count(finding) == 1
    assert tomllib.loads(table(said)) == {"layers": layers}
    score, said = play(source, table(said))
    assert is_right(score), str(score)
    assert not said


def test_pasting_the_printed_hint_mends_the_game(play):
    source = game(FRESH_HINTS)
    score, said = play(source)
    assert score.switches and "[layers]" not in said and "\x1b" not in said
    hint = re.search(r"with session\.entity.*", said)[0]
    score, said = play(re.sub(r"with session\.entity.*", lambda _: hint, source))
    assert is_right(score) and not said


def test_a_game_that_stays_in_its_menu_is_told_how_to_leave(play):
    assert "30 key return" in play(game(MENU, draw="main_menu"))[1]


def test_a_large_sprite_is_not_taken_for_a_board(play):
    art = "art = pygame.Surface((180, 110))\nart.fill(DIRT)\n"
    shape = "pygame.draw.rect(screen, DIRT, (self.x, self.y, 180, 110))"
    assert not play(game(art + BOARD.replace(shape, "screen.blit(art, (self.x, self.y))")))[1]


def test_inspect_repeats_the_advice(play, tmp_path):
    said = play(game(BOARD))[1].removeprefix("agr: ").strip()
    with agr.open_clip(tmp_path / "a.agr") as clip:
        assert clip.advice == said
    assert said in CliRunner().invoke(inspect, [str(tmp_path / "a.agr")]).stdout


def test_the_table_keeps_what_the_game_already_has_and_names_stay_text():
    name = 'a"]\nhud = ["\\\x1b\x7f é😀'
    layers = parse_config('[layers]\nhud = ["Shop"]\nentities = ["World", "Wall"]').layers
    advice = compose([Doubt("One.", (("mixed", "World"),)), Doubt("Two.", (("effects", name),))], layers)
    assert "in place of the [layers] table" in advice
    assert advice.replace("\n", "").isprintable()
    expected = {"hud": ["Shop"], "effects": [name], "entities": ["Wall"], "mixed": ["World"]}
    assert tomllib.loads(textwrap.dedent(table(advice))) == {"layers": expected}


@pytest.mark.parametrize(
    ("body", "draw", "name"), [(BOARD, "paint", "Arena"), (NAMED_LIKE_HUD, "draw_ui", "draw_ui")]
)
def test_a_running_game_takes_up_the_table_and_drops_it_again(rig, monkeypatch, body, draw, name):
    monkeypatch.syspath_prepend(truth.GAMES)
    running, found = {"__name__": "game"}, []
    exec(START + body + "advance(walkers, 0)", running)
    for config in ("", f"layers.mixed = '{name}'", ""):
        rig.capture.reconfigure(parse_config(config))
        frames = rig.play(lambda _, tick: running[draw](tick), 2)
        found.append(kinds(frames[-1]))
    assert found[0] == found[2] != found[1] == ["Walker"] * 6
