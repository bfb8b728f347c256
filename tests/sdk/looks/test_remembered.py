"""A game keeps its cast through F9, later previews and restyles."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import anygame_sdk as agr
from anygame_sdk.config import parse_config
from anygame_sdk.looks import remembered
from anygame_sdk.play.local_styler import LocalStyler
from support import playing
from support.frames import write_clip
from support.sets import BLACK, BLUE, NAVY, Thing, arts, cast_of, caster, draw_sprite, draw_starfield, film

FIXTURE = Path(__file__).parents[2] / "fixtures" / "v1.cast.json"
PLAYER, ENEMY = Thing("Player", color=BLUE), Thing("Enemy", 60, 60)
IN_SPACE = {"Player": "spaceship", "Enemy": "enemy_ship"}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ANYGAME_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def stored(tmp_path):
    """The file of a game that was cast in space, by stars that its other frames lack."""
    reader, file = caster(), remembered.file_for("synthetic", tmp_path / "game.py")
    reader.read_ahead(film(PLAYER, ENEMY, backdrop=BLACK, scenery=draw_starfield, title="Untold"))
    remembered.remember(file, reader.choices)
    return file


def test_a_later_run_has_the_cast_from_its_first_frame(stored):
    frame = film(PLAYER, ENEMY, title="Untold - 60 FPS", seconds=0.1)[0]
    cast = caster(choices=remembered.recall(stored), look="ink").watch(frame)
    assert (cast.setting, arts(cast)) == ("space", IN_SPACE)


def test_a_file_of_version_1_opens_whole():
    choices = remembered.recall(FIXTURE)
    assert (choices.place.setting, choices.title, choices.mends["clay"].calmed) == (
        "space",
        "untold",
        ("dust",),
    )
    cast = cast_of(film(PLAYER, ENEMY), choices=choices, look="clay")
    assert (arts(cast), cast.kinds["Enemy"].outline) == (IN_SPACE, (255, 252, 240))


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"toml": '[casting.kinds]\nEnemy = "crab"'}, {"Enemy": "crab"}),
        ({"toml": '[descriptions]\nEnemy = "a hungry shark"'}, {"Enemy": "shark"}),
        ({"toml": '[look]\nsetting = "graveyard"'}, {"Player": "survivor", "Enemy": "zombie"}),
        ({"enemy": replace(ENEMY, draw=draw_sprite)}, {"Enemy": "game"}),
        ({"title": "Picnic"}, {"Player": "knight", "Enemy": "goblin"}),
    ],
    ids=["a casting", "a description", "a setting", "a new sprite", "another game in the same file"],
)
def test_the_makers_edits_win_over_what_is_remembered(stored, change, expected):
    frames = film(PLAYER, change.get("enemy", ENEMY), title=change.get("title", "Untold"))
    cast = cast_of(frames, toml=change.get("toml", ""), choices=remembered.recall(stored))
    assert arts(cast) == IN_SPACE | expected


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: "[]",
        lambda text: text.replace('"version": 1', '"version": 2'),
        lambda text: text.replace('"space"', '"limbo"'),
        lambda text: text.replace('"hero"', "null"),
        lambda text: text.replace('"width": 20', '"width": "wide", "x": 20'),
    ],
)
def test_a_damaged_or_newer_file_is_only_forgotten(stored, damage):
    stored.write_text(damage(stored.read_text("utf-8")), "utf-8")
    assert remembered.recall(stored) is None


def test_a_cache_that_cannot_be_written_is_no_error(stored, tmp_path):
    choices = remembered.recall(stored)
    shutil.rmtree(stored.parent)
    stored.parent.write_text("in the way")
    remembered.remember(stored, choices)
    assert remembered.recall(stored) is None


@pytest.mark.parametrize(
    ("title", "enemy", "recast", "setting"),
    [
        ("Untold", ENEMY, False, "space"),
        ("Untold", ENEMY, True, "meadow"),
        ("Picnic", ENEMY, False, "meadow"),
        ("Untold", replace(ENEMY, color=NAVY), False, "meadow"),
    ],
    ids=["the same game", "recast", "another title", "other colours"],
)
def test_a_clip_is_cast_as_its_own_games_preview_was(stored, tmp_path, title, enemy, recast, setting):
    clip = write_clip(tmp_path / "run.agr", film(PLAYER, enemy, title=title, seconds=0.2))
    assert agr.cast(clip, recast=recast).setting == setting


def test_f9_keeps_the_cast_that_a_title_screen_led_to():
    styler = LocalStyler(None, parse_config(""), threads=False)
    title, play = (
        film(backdrop=NAVY, words=["Shark Reef", "Play"], seconds=0.1),
        film(PLAYER, ENEMY, seconds=0.2),
    )
    for frame in [*title, *(replace(frame, time=3.0 * (frame.index + 1)) for frame in play)]:
        styler.submit(frame)
        styler.latest()
    before = styler.choices
    styler.change(look="clay")
    assert (before.place.setting, before.parts["Enemy"].art.art) == ("underwater", "shark")
    assert (styler.choices.place, styler.choices.parts) == (before.place, before.parts)
    styler.close()


GAME = """
import sys
pygame.display.set_caption("Untold")
class Enemy:
    def draw(self, x):
        pygame.draw.rect(screen, (220, 40, 40), (x, 40, 20, 20))
class Asteroid(Enemy):
    pass
enemy, asteroid = Enemy(), Asteroid()
for n in range(12):
    pygame.event.get()
    screen.fill((0, 0, 0) if sys.argv[1:] else (60, 150, 60))
    enemy.draw(n)
    if sys.argv[1:]:
        asteroid.draw(100 + n)
    pygame.display.flip()
    clock.tick(4)
"""


def test_agr_preview_remembers_outside_the_games_folder_until_told_to_recast(tmp_path):
    folder = playing.write_game(tmp_path / "game", GAME).parent
    environment = playing.ENVIRONMENT | {"ANYGAME_CACHE": str(tmp_path / "cache")}

    def setting(*args):
        done = playing.agr(folder, "preview", "game.py", "--headless", "--seed", 1, *args, env=environment)
        assert done.returncode == 0, done.stderr
        (file,) = (tmp_path / "cache" / "casts").iterdir()
        return json.loads(file.read_text("utf-8"))["place"]["setting"]

    assert [setting("--", "rocks"), setting(), setting("--recast")] == ["space", "space", "meadow"]
    assert [file.name for file in folder.iterdir()] == ["game.py"]
