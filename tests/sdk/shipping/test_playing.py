"""A shipped game plays with only its requirements, and shows what the preview does."""

import ast
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import anygame_sdk
from anygame_sdk.config import parse_config
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.painting import ArrayPainter
from anygame_sdk.play.local_styler import LocalStyler
from anygame_sdk.shipping.sdk_files import sdk_code
from support.playing import ENVIRONMENT, agr, record
from support.shipping import play_shipped, reef

FIXTURES = Path(__file__).parents[2] / "fixtures"


def previewed(folder, *args):
    options = "--headless", "--seed", "1", "--frames", "36", "--screenshot", "preview.png"
    result = agr(folder, "preview", "reef/game.py", *options, *args)
    assert result.returncode == 0, result.stderr
    return np.asarray(Image.open(folder / "preview.png"))


@pytest.fixture(autouse=True)
def one_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("ANYGAME_CACHE", str(tmp_path / "cache"))
    monkeypatch.setitem(ENVIRONMENT, "ANYGAME_CACHE", str(tmp_path / "cache"))


def test_it_shows_the_previews_picture_with_the_users_art_and_a_new_kind(tmp_path):
    game = reef(tmp_path / "reef")
    (game.parent / "agr.toml").write_text('[look]\nname = "clay"\nsetting = "underwater"')
    (game.parent / "agr-art").mkdir()
    (game.parent / "agr-art/Diver.svg").write_text(
        '<svg viewBox="0 0 40 20"><ellipse cx="20" cy="10" rx="19" ry="9" fill="#0f0"/></svg>'
    )
    previewed(tmp_path)
    shipment = anygame_sdk.ship(game, tmp_path / "out")
    assert {kind: art.source for kind, art in shipment.cast.kinds.items()} == {
        "Diver": "user",
        "Shark": "library",
    }
    assert "Diver: Diver.svg, the maker's own file" in shipment.report
    expected = previewed(tmp_path, "--", "crab")
    anygame_sdk.ship(game, tmp_path / "web", web=True)
    shutil.rmtree(game.parent)
    assert np.array_equal(play_shipped(tmp_path / "web", "crab")[0], expected)
    picture, _ = play_shipped(tmp_path / "out", "crab")
    assert np.array_equal(picture, expected)
    assert len(np.unique(picture[100:124, 152:196].reshape(-1, 3), axis=0)) > 100  # the crab is no box


def test_a_fitted_look_needs_no_onnx_runtime(tmp_path):
    game, look = reef(tmp_path / "reef"), FIXTURES / "v3.look"
    anygame_sdk.ship(game, tmp_path / "out", look=look)
    assert (tmp_path / "out/requirements.txt").read_text().split()[1:] == ["numpy", "pillow"]
    assert np.array_equal(play_shipped(tmp_path / "out")[0], previewed(tmp_path, "--look", look))


def test_the_command_ships_a_game_with_its_files_and_its_own_session(tmp_path):
    more = (
        "import anygame_sdk, levels.first\n"
        "print(open('data/name.txt').read(), levels.first.SIZE)\n"
        "open('saves/score.txt', 'w').write('9')\n"
        "anygame_sdk.Session().__enter__().camera(0, 0)\n"
        "pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_F9))\n"
        "print('keys', [event.key == pygame.K_F9 for event in pygame.event.get(pygame.KEYDOWN)])"
    )
    home = reef(tmp_path / "Jam é (1)", more, "main.py").parent
    for name, text in {"data/name.txt": "Ada", "levels/first.py": "SIZE = 7"}.items():
        (home / name).parent.mkdir()
        (home / name).write_text(text)
    (home / "saves").mkdir()
    result = agr(home, "ship", "main.py", "-o", "dist")
    assert "Shark: shark, from anygame's library" in result.stdout, result.stderr
    assert not any(home.rglob("score.txt"))
    assert "Ada 7\nkeys [True]" in play_shipped(home / "dist")[1]


def test_all_of_the_shipped_sdk_loads_with_only_the_requirements():
    code, allowed = sdk_code([]), {"pygame", "numpy", "PIL", *sys.stdlib_module_names}
    names = {".".join(file.with_suffix("").parts).rpartition("anygame_sdk")[2] for file in code.trees}
    shipped = {f"anygame_sdk{name}".removesuffix(".__init__") for name in names}
    assert code.libraries <= {*allowed, "anygame_sdk", "onnxruntime"}
    for file, tree in code.trees.items():
        imported = {node.module for node in tree.body if isinstance(node, ast.ImportFrom)}
        assert {name for name in imported if name.startswith("anygame_sdk")} <= shipped, file


def test_art_that_was_finished_ahead_is_whole_in_the_first_frame_and_is_not_made_again(tmp_path, monkeypatch):
    reef(tmp_path)
    assert record(tmp_path, "--seed", "1", "--frames", "9").returncode == 0
    with anygame_sdk.open_clip(tmp_path / "a.agr") as clip:
        frame, config = clip[-1], parse_config('[look]\nsetting = "underwater"\nview = "side"')

    def picture(look, live):
        styler = LocalStyler(look, config, threads=False, live=live)
        styler.submit(frame)
        return ArrayPainter().paint(styler.latest().picture)

    gathering = open_look("ink").with_prepared(None)
    expected = picture(gathering, live=False)
    for name in ("painting.drawn_actors.lit_master", "scenery.finished.base.paint_sky"):
        monkeypatch.setattr(f"anygame_sdk.looks.{name}", lambda *_: map(pytest.fail, ["made again"]))
    assert np.array_equal(picture(open_look("ink").with_prepared(gathering.prepared.data()), True), expected)
