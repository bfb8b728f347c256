"""Names in agr.toml match in any case, and an entry that does nothing is reported."""

import numpy as np
import pygame
import pytest

from anygame_sdk import Entity, Frame, Material, open_clip
from anygame_sdk.clip import ClipWriter
from anygame_sdk.config import Config, parse_config
from anygame_sdk.corrections import Corrections
from anygame_sdk.names import NameTable
from support.capture import BLUE, GRASS, Enemy, kinds, layer_at, rigged, window
from support.playing import record


class Ogre(Enemy):
    level = 2


def draw_sign(screen):
    pygame.draw.rect(screen, BLUE, (200, 200, 30, 20))


def play(config):
    """The last frame of a small game, and the lines of its advice."""
    enemy, ogre = Enemy(50, 50), Ogre(150, 50)
    ogre.speed = 1.5

    def draw(screen, n):
        screen.fill(GRASS)
        for actor in (enemy, ogre):
            actor.draw(screen)
        draw_sign(screen)

    with window(), rigged(config) as rig:
        frame = rig.play(draw, 3)[-1]
        advice = rig.capture.advise()
        assert rig.capture.take_notes() == [advice] * bool(advice)
        return frame, advice.splitlines()


def made(*kinds):
    entities = tuple(Entity(i + 1, kind, (0, 0, 4, 4)) for i, kind in enumerate(kinds))
    passes = {"material": np.zeros((8, 8), np.uint16)}
    return Frame(0, 0.0, (8, 8), passes, entities, kinds=kinds, materials=(Material("green-54843c"),))


def test_an_exact_entry_wins_and_then_the_most_specific():
    table = NameTable({"enemy": 1, "Enemy": 2, "ENEMY.Fast": 3, "Ko\u0308nig": 4})
    assert [table.get(name) for name in ("enemy", "Enemy", "eNeMy", "KÖNIG", "Enem")] == [1, 2, 1, 4, None]
    assert table.get("Enemy.fast", "Enemy") == 3


def test_capture_matches_every_table_in_any_case():
    frame, advice = play(
        '[layers]\nhud = "DRAW_SIGN"\n[kinds]\nenemy = "Wolf"\n[split]\nOGRE = "level"\n'
        '[heights]\nwolf = 60\nogre = 0\n[materials]\nGREEN-54843C = "snow"\n'
        '[descriptions]\nSnow = "deep"\n[caption]\nscenery = "ogre"'
    )
    assert {e.kind: e.height for e in frame.entities} == {"Wolf": 60, "Ogre.2": 0}
    assert frame.materials[0].name == "snow" and layer_at(frame, 210, 210) == "hud"
    assert advice == []


def test_a_renamed_kind_takes_a_height_under_its_old_name():
    text = '[kinds]\nenemy = "wolf"\n[heights]\nenemy = 60'
    frame, advice = play(text)
    corrected = Corrections(Config(), parse_config(text)).apply(made("Enemy"))
    assert frame.entities[0].height == corrected.entities[0].height == 60 and advice == []


def test_a_mixed_class_matches_in_any_case():
    frame, advice = play('[layers]\nmixed = "ogre"')
    assert "Ogre" not in kinds(frame) and advice == []


@pytest.mark.parametrize(
    ("config", "start", "end"),
    [
        ('[layers]\nhud = "draw_sing"', '[layers] "draw_sing" matched no', '"draw_sign"'),
        ('[kinds]\nEnemmy = "wolf"', '[kinds] "Enemmy" matched no kind', '"Enemy"'),
        ('[split]\nOrge = "level"', '[split] "Orge" matched no class', '"Ogre"'),
        ('[split]\nOgre = "sped"', '[split] "Ogre" has no attribute "sped"', '"speed"'),
        ('[split]\nOgre = "speed"', '[split] "Ogre" has no attribute "speed"', "whole number"),
        ('[split]\nOgre = ["sped", "level"]', '[split] "Ogre" needs each of "sped", "level"', '"speed"'),
        ("[heights]\nOgres = 3", '[heights] "Ogres" matched no kind', '"Ogre"'),
        ('[materials]\ngreen = "snow"', '[materials] "green" matched no material', '"green-54843c"'),
        ('[descriptions]\nOgr = "big"', '[descriptions] "Ogr" matched no', '"Ogre"'),
        ('[caption]\nscenery = "Ogr"', '[caption] scenery "Ogr" matched no', '"Ogre"'),
        ('[kinds]\nogre = "a"\nOgre = "b"', '[kinds] "ogre" differs only in case from "Ogre"', "Keep one"),
        ('[layers]\nhud = "Ogre"\neffects = "Ogre"', '[layers] "Ogre" is listed under hud and', "Keep one"),
    ],
)
def test_an_entry_that_does_nothing_gets_one_line(config, start, end):
    (line,) = play(config)[1]
    assert line.startswith(f"agr.toml: {start}") and end in line


def test_only_the_games_own_names_are_matched_or_suggested(tmp_path):
    (tmp_path / "agr.toml").write_text('[layers]\nhud = ["player", "Run.play"]')
    (tmp_path / "game.py").write_text(
        "import pygame\nscreen = pygame.display.set_mode((64, 48))\n"
        "def plays(): screen.fill('red', (4, 4, 8, 8))\n"
        "screen.fill('green')\nplays()\npygame.display.flip()\n"
    )
    printed = record(tmp_path).stderr
    lines = [line.partition("Nearest seen:") for line in printed.splitlines() if "matched no" in line]
    assert len(lines) == 2 and all('"plays"' in near and 'play"' not in near for _, _, near in lines)


def test_a_flood_of_entries_gets_a_short_report():
    assert len(play("[heights]\n" + "\n".join(f"a{n} = 1" for n in range(5000)))[1]) == 21


def test_frames_that_the_game_makes_are_reported_on_too():
    text = '[layers]\nhud = "Map"\n[kinds]\nkart = "car"\nCart = "car"'
    corrections = Corrections(Config(), parse_config(text))
    assert corrections.apply(made("Kart")).kinds == ("car",)
    with window(), rigged(text) as rig:
        layers, kind = rig.capture.advise(corrections.rules).splitlines()
    assert '"Map" does nothing in a game that hands over' in layers and '"Cart" matched no kind' in kind


def test_another_config_is_checked_against_the_clip(tmp_path):
    path, old = (
        tmp_path / "a.agr",
        '[layers]\nhud = ["Mapp"]\n[kinds]\nEnemy = "goblin"\nbat = "bee"\nOx = "a"\n',
    )
    stored = ['agr.toml: [layers] "Mapp" matched nothing.', 'agr.toml: [kinds] "Ox" matched nothing.']
    with ClipWriter(path, config=parse_config(old)) as writer:
        writer.write(made("goblin", "Bat"))  # as recorded when case mattered
        writer.advice = "\n".join([*stored, "", "A doubt."])
    with open_clip(path) as clip:
        assert clip.idle_entries == stored and clip.advice == writer.advice
    new = (
        '[layers]\nhud = ["Mapp", "Bat"]\n[kinds]\nENEMY = "wolf"\nbat = "bee"\n[heights]\nWolf = 9\nbe = 1\n'
    )
    with open_clip(path, parse_config(new + '[materials]\nGreen-54843C = "snow"')) as clip:
        frame, (kept, late, height) = clip[0], clip.idle_entries
        assert [(e.kind, e.height) for e in frame.entities] == [("wolf", 9), ("bee", 0)]
        assert frame.materials[0].name == "snow" and clip.advice.endswith("\n\nA doubt.")
    assert kept == stored[0] and '"Bat" works only while a game is recorded' in late
    assert '"be" matched no kind' in height and '"bee"' in height


def test_a_later_description_replaces_one_in_another_case():
    config = parse_config('[descriptions]\nGoblin = "old"\nBat = "kept"').with_descriptions({"goblin": "new"})
    assert config.descriptions == {"Bat": "kept", "goblin": "new"}
