import pytest

from anygame_sdk.errors import CaptureError
from anygame_sdk.play.game import find_game, find_module
from support.playing import write_game


@pytest.mark.parametrize(
    ("code", "asset", "folder"),
    [
        ('load("art/hero.png")', "game/src/art/hero.png", "game/src"),
        ('load("art/hero.png")', "game/art/hero.png", "game"),
        ('load(join("..", "art", f"{name}.png"))', "game/art/hero.png", "game/src"),
        ('load(name + ".png")', "game/src/hero.png", "game/src"),
        ('load("game/art/hero.png")', "game/art/hero.png", "."),
        ("print()", "unused.png", "."),
    ],
)
def test_the_working_directory_is_where_the_assets_are(tmp_path, monkeypatch, code, asset, folder):
    monkeypatch.chdir(tmp_path)
    write_game(tmp_path, code, "game/src/main.py")
    write_game(tmp_path, "", asset)
    assert find_game("game/src/main.py").folder == find_game("game").folder == (tmp_path / folder).resolve()


def test_finding_a_module_does_not_run_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_game(tmp_path, "raise SystemExit", "unrun/__init__.py", start="")
    source = write_game(tmp_path, "", "unrun/play.py")
    assert find_module("unrun.play:main").source == source.resolve()


def test_a_missing_game_is_named():
    with pytest.raises(CaptureError, match=r"nowhere\.py.*tower_defense"):
        find_game("nowhere.py")
    with pytest.raises(CaptureError, match=r"no module named 'json\.nowhere'"):
        find_module("json.nowhere")
