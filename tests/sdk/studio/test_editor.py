"""`anygame_sdk.Editor`, and the commands that use what it saves."""

import os

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import anygame_sdk as agr
from anygame_cli import main
from anygame_sdk.config import load_config
from support.art import blob, encoded
from support.studio import ENEMY, FLOOR, GRASS, MARKUP, ODD, PLAYER, SCORE

PINK, CYAN = (encoded(blob(color, (64, 64)), "PNG") for color in ((255, 0, 255), (0, 255, 255)))


@pytest.fixture
def editor(folder):
    with agr.Editor(folder / "run.agr") as editor:
        yield editor


def files(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_a_pixel_says_what_it_was_taken_for_and_why(editor):
    things = [editor.thing_at(15, *pixel) for pixel in (PLAYER, ENEMY, ODD, FLOOR, GRASS, SCORE)]
    assert [thing.layer for thing in things] == ["entities"] * 3 + ["scenery"] * 2 + ["hud"]
    assert [thing.group for thing in things[:4]] == ["Player", "Enemy", MARKUP, "Floor"]
    assert "named like scenery" in things[3].reasons and things[3].material != things[4].material
    assert things[5].words == ["Score: 0"] and all(thing in editor.things(15) for thing in things)
    assert editor.thing_at(15, 320, 0) is None


def test_restyle_paints_what_the_editor_shows_and_says_why(editor, folder):
    editor.set_look(name="neon", setting="cave")
    editor.set_layer("Floor", "entities")
    assert editor.thing_at(15, *FLOOR).kind == "Floor" and not editor.is_settled
    editor.set_art("Floor", "barrel")
    editor.rename("Enemy", "ghost")
    editor.set_role("ghost", "pickup")
    draft = editor.styled(15)
    editor.settle()
    cast = agr.cast(folder / "run.agr")
    assert editor.is_settled and cast.kinds == editor.cast().kinds and cast.setting == "cave"
    assert (cast.kinds["ghost"].art, cast.kinds["ghost"].role, cast.kinds["Floor"].art) == (
        "ghost",
        "pickup",
        "barrel",
    )

    result = CliRunner().invoke(main, ["restyle", str(folder / "run.agr"), "-o", str(folder / "out")])
    assert f"Using {folder / 'agr.toml'}, which is beside the clip" in result.output
    final = np.asarray(Image.open(folder / "out" / "000015.png"), int)
    assert np.abs(final - editor.styled(15)).mean() < 0.5 and np.abs(final - draft).mean() < 3


@pytest.mark.parametrize(
    ("text", "age", "is_used"),
    [
        ("", 0, True),
        ("", 99, False),
        ('game = "game"', 99, True),
        ('game = "other"', 0, False),
        ("=", 99, False),
    ],
)
def test_only_a_file_that_is_meant_for_a_clip_is_used(folder, text, age, is_used):
    (folder / "agr.toml").write_text(f'{text}\n[look]\nsetting = "space"')
    os.utime(folder / "agr.toml", (when := (folder / "run.agr").stat().st_mtime - age, when))
    said = CliRunner().invoke(main, ["inspect", str(folder / "run.agr")])
    assert said.exit_code == 0 and ("beside the clip" in said.output) == is_used


def test_a_setting_that_is_asked_for_brings_its_floor(editor):
    lawn = editor.thing_at(15, *GRASS).material
    for setting, floor in {"snow": "snow", "desert": "sand", "": "grass"}.items():
        editor.set_look(setting=setting)
        editor.settle()
        assert editor.cast().materials[lawn].art == floor


def test_a_problem_leads_to_its_frame_and_thing(editor):
    editor.set_art("Sharc", "whale")
    editor.set_art("Nothing", "whale")
    editor.settle()
    near, lost = editor.problems()
    assert "'Sharc'" in near.text and near.thing in editor.things(near.frame) and near.thing.kind == "Shark"
    assert (lost.frame, lost.thing) == (None, None)


def test_another_games_file_is_not_changed(folder):
    (folder / "agr.toml").write_text('game = "other"')
    with pytest.raises(agr.AnygameError, match="is for the game 'other'"):
        agr.Editor(folder / "run.agr")


def test_undo_keeps_what_was_typed_meanwhile(editor, folder):
    file, before = folder / "agr.toml", files(folder)
    editor.set_art("Enemy", "shark")
    editor.undo()
    assert files(folder) == before
    editor.redo()
    editor.set_look(setting="cave")
    editor.set_art("Player", "wizard")
    file.write_text("# mine\n" + file.read_text().replace("cave", "space") + "\n[heights]\nEnemy = 9\n")
    editor.undo()
    with pytest.raises(agr.AnygameError, match=r"You have changed \[look\] setting"):
        editor.undo()
    editor.undo()
    config = load_config(file)
    assert (config.casting.kinds, config.look.setting, config.heights) == ({}, "space", {"Enemy": 9})
    assert config.text.startswith("# mine\n") and editor.config == config and not editor.history[0]


def test_a_linked_file_keeps_its_link_and_its_encoding(editor, folder):
    (real := folder / "shared.toml").write_text("# café\n", "utf-16", newline="\r\n")
    (folder / "agr.toml").symlink_to(real)
    before = real.read_bytes()
    editor.set_art("Enemy", "shark")
    assert real.read_bytes().startswith(before) and 'Enemy = "shark"' in real.read_text("utf-16")
    editor.undo()
    assert real.read_bytes() == before


def test_what_cannot_be_used_changes_nothing(editor, folder):
    editor.set_art("Enemy", "shark")
    before = files(folder)
    for words, action in {
        "no such drawing": lambda: editor.set_art("Enemy", "sharkk"),
        "setting 'moon'": lambda: editor.set_look(setting="moon"),
        "one of the layers": lambda: editor.set_layer("Floor", "front"),
        "half.png ": lambda: editor.add_art("Enemy", PINK[:40], "half.png"),
        "is no picture": lambda: editor.add_art("Enemy", b"print()", "game.py"),
        "no kind or material": lambda: editor.add_art("../game", PINK, "a.png"),
    }.items():
        with pytest.raises(agr.AnygameError, match=words):
            action()
    assert files(folder) == before
    (folder / "agr.toml").write_text("[look")
    editor.refresh()
    assert "not valid TOML" in editor.trouble and editor.cast().kinds["Enemy"].art == "shark"
    for action in (editor.undo, lambda: editor.set_art("Enemy", "fish")):
        with pytest.raises(agr.AnygameError, match="not valid TOML"):
            action()
    assert (folder / "agr.toml").read_text() == "[look" and editor.history[0] == ["Enemy: shark"]


def test_art_that_is_replaced_is_kept(editor, folder):
    (art := folder / "agr-art").mkdir()
    older = {"enemy.png": CYAN, "Enemy.move.png": CYAN, "Player.png": CYAN}
    for name, data in older.items():
        (art / name).write_bytes(data)
    editor.set_art("Enemy", "shark")
    editor.add_art("Enemy", PINK, "../My Drawing.PNG")
    kept = {"__replaced/enemy.png": CYAN, "__replaced/Enemy.move.png": CYAN}
    assert files(art) == {"Enemy.png": PINK, "Player.png": CYAN} | kept
    assert tuple(editor.styled(15)[ENEMY[::-1]]) == (255, 0, 255)
    (art / "Enemy.png").write_bytes(touched := PINK + b"touched up")
    editor.undo()
    assert (
        files(art) == older | {"__replaced/Enemy.png": touched}
        and editor.cast().kinds["Enemy"].art == "shark"
    )
    editor.redo()
    assert files(art) == {"Enemy.png": touched, "Player.png": CYAN} | kept
    (art / "__replaced" / "enemy.png").unlink()
    editor.undo()
    assert files(art) == {"Enemy.move.png": CYAN, "Player.png": CYAN, "__replaced/Enemy.png": touched}


def test_any_kind_or_material_takes_a_picture_inside_the_folder(editor, folder):
    before, grass = files(folder), editor.thing_at(15, *GRASS).material
    editor.add_art(MARKUP, PINK, "a.png")
    editor.add_art(grass, encoded(Image.new("RGB", (32, 32), "blue"), "PNG"), "b.png")
    cast = editor.cast()
    assert cast.kinds[MARKUP].source == cast.materials[grass].source == "user"
    assert {name.partition("/")[0] for name in files(folder).keys() - before.keys()} == {"agr-art"}
