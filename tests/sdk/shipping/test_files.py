"""What a shipment takes of the user's files, and what it may replace."""

import os
import shutil
from pathlib import Path

import pytest

import anygame_sdk
from anygame_sdk.outputs import OutputError
from anygame_sdk.play.game import find_game, find_module
from anygame_sdk.shipping import ShipError, game_files, sdk_files
from anygame_sdk.shipping.destination import LISTING, destination
from anygame_sdk.shipping.game_files import choose_files
from support.playing import write_game

CLIP = next((Path(__file__).parents[2] / "fixtures").glob("*.agr"))
TOKEN = "ghp_" + "a1" * 18
needs_links = pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege there")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def chosen(script, **options):
    return choose_files(find_game(str(script)), **options)


def tree(folder):
    return {
        file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()
    }


def test_the_games_files_are_packed_and_private_ones_are_not(tmp_path):
    kept = {
        "game.py": "import helper\nfrom ai import brain\nopen('.settings')",
        "helper.py": "",
        "ai/brain.py": "from . import moves",
        "ai/moves.py": "",
        ".settings": "",
        "LICENSE": "",
        "keys.json": "{}",
        "art/key.png": "",
        "art/secret.png": "",
        "art/token.png": "",
        "levels/secret_level.txt": "task-force-one-two-three-four-5-six",
    }
    private = {
        ".env": "A=1",
        "art/.ENV.local": "A=1",
        "prod.env": "A=1",
        "levels/id_ed25519": "",
        "sign.keystore": "",
        "openai_api_key.txt": "",
        "secrets.toml": "",
        "notes.md": f"the token is {TOKEN}",
        "shell.txt": f"the token is {TOKEN}".encode("utf-16"),
        "server.txt": "-----BEGIN OPENSSH PRIVATE KEY-----",
        "run.agr": "",
        "art/take.bin": CLIP.read_bytes(),
        "run.input.txt": "",
        "played.txt": "version 2\r\nseed 1\r\nepoch 1.000\r\nexact\r\n",
        "other_game.py": "",
        "art/hero.psd": "",
        "draft.look": "",
    }
    folders = {".git/config": "", "art/.svn/entries": "", "env/pyvenv.cfg": "", f"old/{LISTING}": ""}
    files = chosen(write(tmp_path / "jam", kept | private | folders) / "game.py")
    assert files.packed.keys() == kept.keys()
    assert files.left_out.keys() == {*private, ".git", "art/.svn", "env", "old"}
    assert not {*chosen(tmp_path / "jam/game.py", include=["*"]).packed} & {".env", "run.agr", "notes.md"}


@needs_links
def test_no_link_brings_in_a_private_file_or_one_from_outside(tmp_path):
    outside = write(tmp_path / "home", {".ssh/config": "", "diary.txt": "", "art/a.png": "", "art/.env": ""})
    jam = write(
        tmp_path / "jam", {"game.py": "open('art/a.png')", ".env": "A=1", ".git/HEAD": "", "b.png": ""}
    )
    shutil.copy(CLIP, jam / "run.agr")
    links = {"a.txt": ".env", "b.txt": ".git/HEAD", "c": ".git", "d.png": "run.agr", "loop": ".", "e": "gone"}
    links |= {"f.txt": outside / ".ssh/config", "g.txt": outside / "diary.txt", "art": outside / "art"}
    for name, target in (links | {"same.png": "b.png"}).items():
        (jam / name).symlink_to(target)
    (jam / "a_hard.txt").hardlink_to(jam / ".env")
    (jam / "h_hard.txt").hardlink_to(jam / ".git/HEAD")
    os.mkfifo(jam / "pipe")
    files = chosen(jam / "game.py")
    assert [*files.packed] == ["b.png", "game.py", "same.png"]
    assert "--include art" in files.notes[0]
    assert {*chosen(jam / "game.py", include=["art", "f.*"]).packed} - {*files.packed} == {"art/a.png"}


def test_code_that_holds_a_key_is_refused_until_it_is_named(tmp_path):
    game = write(tmp_path, {"game.py": "import online", "online.py": f"KEY = '{TOKEN}'"}) / "game.py"
    with pytest.raises(ShipError, match=r"needs online\.py.*secret.*--include online\.py"):
        chosen(game)
    assert "online.py" in chosen(game, include=["online.py"]).packed
    assert [*chosen(game, exclude=["online.*"]).packed] == ["game.py"]


def test_a_game_among_downloads_takes_only_what_it_names(tmp_path):
    code = "load('hero.png'), load('sounds', 'hit.ogg'), label('Music')"
    files = {"game.py": code, "hero.png": "", "sounds/hit.ogg": "", "me.png": "", "Music/song.ogg": ""}
    assert [*chosen(write(tmp_path / "Downloads", files) / "game.py").packed] == [
        *("game.py", "hero.png", "sounds/hit.ogg")
    ]


@pytest.mark.parametrize(
    "code, directory",
    [("load('assets/a.png')", "."), ("load('../assets/a.png')", "src"), ("ROOT / 'assets' / 'a.png'", ".")],
)
def test_assets_beside_a_source_folder_keep_their_place(tmp_path, monkeypatch, code, directory):
    jam = write(
        tmp_path / "jam", {"src/main.py": code, "assets/a.png": "", "assets/b.png": "", "plan.txt": ""}
    )
    monkeypatch.chdir(jam)
    files = chosen(jam)
    assert ([*files.packed], files.directory) == (["assets/a.png", "assets/b.png", "src/main.py"], directory)


def test_too_many_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(game_files, "MAX_FILES", 2)
    with pytest.raises(ShipError, match="limit of 2 files"):
        chosen(write(tmp_path, dict.fromkeys(["game.py", "a.png", "b.png"], "")) / "game.py")


def ship_files(folder, files, overwrite=False):
    with destination(folder, files, [], overwrite) as made:
        write(made, files)


def test_shipping_again_replaces_only_the_earlier_shipment(tmp_path):
    ship_files(out := tmp_path / "out", {"main.py": "1", "game/old.png": "1"})
    write(out, {"game/save.json": "mine", "README.txt": "mine"})
    ship_files(out, {"main.py": "2"})
    assert tree(out) | {LISTING: b""} == {
        **{LISTING: b"", "main.py": b"2", "game/save.json": b"mine", "README.txt": b"mine"}
    }
    before = tree(write(out, {"main.py": "edited"}))
    with pytest.raises(OutputError, match="has been changed"):
        ship_files(out, {"main.py": "3"})
    assert tree(out) == before
    ship_files(out, {"main.py": "3"}, overwrite=True)
    assert tree(out) == before | {"main.py": b"3"}


@needs_links
def test_nothing_is_written_through_a_link(tmp_path):
    mine = write(tmp_path / "mine", {"a.py": "mine"})
    (tmp_path / "out").mkdir()
    (tmp_path / "out/game").symlink_to(mine)
    with pytest.raises(OutputError, match="is a link"):
        ship_files(tmp_path / "out", {"game/a.py": "1"}, overwrite=True)
    (tmp_path / "out/main.py").symlink_to(mine / "a.py")
    ship_files(tmp_path / "out", {"main.py": "1"}, overwrite=True)
    assert tree(mine) == {"a.py": b"mine"}


def test_the_users_own_folders_are_refused(tmp_path):
    jam = write(tmp_path / "jam", {"main.py": "import ai.brain", "ai/brain.py": "", "art/a.png": ""})
    before = tree(tmp_path)
    for folder in (jam, tmp_path, jam / "ai"):
        with pytest.raises(anygame_sdk.AnygameError, match="Name a new folder"):
            anygame_sdk.ship(jam, folder, overwrite=True)
    with pytest.raises(OutputError, match="holds other files"):
        anygame_sdk.ship(jam, jam / "art")
    assert tree(tmp_path) == before


def test_a_game_that_fails_or_is_cancelled_leaves_nothing(tmp_path):
    game = write_game(tmp_path / "jam", "open('level.txt')")
    with pytest.raises(ShipError, match=r"(?s)level\.txt.*--include"):
        anygame_sdk.ship(game, tmp_path / "out")
    with pytest.raises(ZeroDivisionError):
        anygame_sdk.ship(game, tmp_path / "out", on_progress=lambda stage, share: 1 / 0)
    assert not (tmp_path / "out").exists()


def test_an_installed_game_leaves_the_libraries_beside_it_to_pip(tmp_path, monkeypatch):
    files = {
        "jam/__main__.py": "import engine, jam.rules",
        "jam/rules.py": "",
        "jam/a.png": "",
        "engine.py": "",
    }
    monkeypatch.syspath_prepend(write(tmp_path, files))
    monkeypatch.setattr(game_files, "is_game_code", lambda namespace: False)
    found = choose_files(find_module("jam"))
    assert [*found.packed] == ["jam/__main__.py", "jam/a.png", "jam/rules.py"]
    assert (found.code.libraries, found.left_out) == ({"engine"}, {})


def test_a_script_that_adds_its_parent_to_the_path_keeps_its_package(tmp_path):
    code = "import sys\nsys.path.insert(0, PARENT)\nimport games.engine, util"
    files = {"games/rts.py": code, "games/engine.py": "", "games/util.py": "", "util.py": ""}
    assert [*chosen(write(tmp_path, files) / "games/rts.py").packed] == [*sorted(files)][:3]


def test_an_installed_sdk_leaves_the_libraries_beside_it_to_pip(tmp_path, monkeypatch):
    write(tmp_path, {"anygame_sdk/play/shipped.py": "import numpy", "numpy/__init__.py": "", "PIL.py": ""})
    monkeypatch.setattr(sdk_files, "PACKAGE", tmp_path / "anygame_sdk")
    assert [*sdk_files.sdk_code(["PIL"]).trees] == [tmp_path / "anygame_sdk/play/shipped.py"]
