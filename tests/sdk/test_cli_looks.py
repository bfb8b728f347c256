import json
import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pygame
import pytest
from click.testing import CliRunner
from PIL import Image

from anygame_cli import main
from anygame_sdk.looks.cast import KindArt
from anygame_sdk.looks.draw_list import Bitmap, DrawList
from anygame_sdk.looks.format import bundled_names, open_look
from anygame_sdk.looks.format.export import Limits, export_look
from anygame_sdk.looks.format.store import load_look, save_look
from anygame_sdk.looks.look import Mural, Subject
from anygame_sdk.looks.painting import ArrayPainter
from anygame_sdk.looks.painting.sprites import SpriteComposer
from support import meadow

ROOT = Path(__file__).parents[2]
SMALL = ROOT / "tests/fixtures/v2.look"


def looks(*args):
    return CliRunner().invoke(main, ["looks", *map(str, args)])


def manifest(folder):
    return json.loads((folder / "look.json").read_text())


def numbered(name, facings=1, phases=1, side=16):
    """A square whose red is its facing and whose green is its phase, on clear black."""
    sheet = np.zeros((facings, phases, side, side, 4), np.uint8)
    for facing, phase in np.ndindex(facings, phases):
        sheet[facing, phase, side // 4 : -side // 4, side // 4 : -side // 4] = facing, phase, 200, 255
    return Subject(name, "enemy", 0.1, sheet, stride=2.0)


def look_of(*subjects, **fields):
    return replace(load_look(SMALL), subjects={subject.name: subject for subject in subjects}, **fields)


def test_the_list_has_every_bundled_look_with_the_default_first():
    listed = json.loads(looks("--json").stdout)["looks"]
    assert listed[0]["name"] == "storybook" and sorted(look["name"] for look in listed) == bundled_names()
    assert [subject["name"] for subject in listed[0]["subjects"]] == list(open_look(None).subjects)


def test_a_file_is_listed_by_role_with_its_borrowed_art_marked():
    text = looks(SMALL).stdout
    assert re.search(r"enemy +Beetle\n +prop +Rock\*\n +materials +grass, dirt\*, sky", text)


def test_the_gallery_shows_subjects_on_the_looks_ground(tmp_path):
    save_look(look_of(numbered("\x1b[2J\n" + "Long" * 50, side=64)), tmp_path / "a.look", quick=True)
    result = looks(tmp_path / "a.look", SMALL, "--gallery", tmp_path / "g.png", "--json")
    assert len(json.loads(result.stdout)["looks"]) == 2
    pixels = np.asarray(Image.open(tmp_path / "g.png")).astype(int)
    assert (np.abs(pixels - (0, 0, 200)) < 10).all(axis=2).sum() > 80 * 80
    assert np.abs(pixels[270:370, :300].mean(axis=(0, 1)) - meadow.MATERIALS[0].color).max() < 15
    assert "\\x1b[2J\\n" in looks(tmp_path / "a.look").stdout


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["nothing"], "no look named 'nothing'"),
        (["export", "lost.look", "-o", "art"], "no look file at"),
        (["notes.txt"], "notes.txt: The file is not a look"),
        (["--gallery", "g.jpg"], "name it g.png"),
        (["export", SMALL, "-o", "."], "holds other files"),
        (["export", SMALL, "-o", "notes.txt"], "it is a file"),
        (["export", SMALL, "-o", "art", "--cell", 1024, "--max-size", 512], "Lower --cell"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(tmp_path, monkeypatch, args, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    result = looks(*args)
    assert result.exit_code == 1 and message in result.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("notes.txt", "mine")]


def test_names_stay_in_the_folder_and_apart_on_any_disk(tmp_path):
    names = ["../../up", "C:\\x", "CON", "Bat", "bat", "bat 2", "bat_2", "蝙蝠", "龙", "x" * 999, ""]
    export_look(look_of(*map(numbered, names)), tmp_path / "art", Limits(None, 32, 16, 4096))
    entries = manifest(tmp_path / "art")["subjects"]
    files = {entries[name]["file"] for name in names}
    assert len(files) == len(names) and all(re.fullmatch(r"subject[-a-z0-9_]{,70}\.png", f) for f in files)
    assert files < {path.name for path in (tmp_path / "art").iterdir()}


def test_a_large_sheet_is_thinned_evenly_to_fit_and_has_no_dark_fringe(tmp_path):
    mural = Mural((-5, 7), np.full((4, 200, 4), 255, np.uint8), np.zeros((4, 200), np.uint8), ("grass",))
    export_look(look_of(numbered("Big", 64, 24, 32), murals=(mural,)), tmp_path, Limits(None, 8, 4, 128))
    written = manifest(tmp_path)
    entry = written["subjects"]["Big"]
    sheet = np.asarray(Image.open(tmp_path / entry["file"]))
    assert (entry["cell"], entry["size"], entry["headings"][:3]) == (16, [64, 128], [0, 45, 90])
    assert sheet[8::16, 8, 0].tolist() == list(range(0, 64, 8))
    assert sheet[8, 8::16, 1].tolist() == [0, 6, 12, 18]
    assert sheet[0, 0, 3] == 0 and sheet[..., 2].min() > 180
    assert [(m["corner"], m["size"]) for m in written["murals"]] == [([-5, 7], [128, 4]), ([123, 7], [72, 4])]
    assert all(max(Image.open(tmp_path / name).size) <= 128 for name in written["files"])


def test_exporting_again_replaces_only_the_earlier_export(tmp_path):
    export_look(look_of(numbered("Old")), tmp_path / "art", Limits(None, 32, 16, 4096))
    for name in ("art/mine.png", "outside.png"):
        (tmp_path / name).touch()
    edited = manifest(tmp_path / "art")
    edited["files"].append("../outside.png")
    (tmp_path / "art/look.json").write_text(json.dumps(edited))
    assert "look.json has been changed" in looks("export", SMALL, "-o", tmp_path / "art").output
    assert looks("export", SMALL, "-o", tmp_path / "art", "--overwrite").exit_code == 0
    expected = {*manifest(tmp_path / "art")["files"], "look.json", "mine.png"}
    assert {path.name for path in (tmp_path / "art").iterdir()} == expected
    assert (tmp_path / "outside.png").exists()


def test_the_docs_draw_from_an_export_what_the_look_renderer_draws(tmp_path, monkeypatch):
    book = open_look(None)
    cast = {name: book.subjects[name] for name in ("Knight", "Arrow")}
    look = replace(book, subjects=cast, materials={"grass": book.materials["grass"]}, sky=None, backdrop=None)
    export_look(look, tmp_path / "art", Limits(None, 32, 16, 4096))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    page, game = (ROOT / "docs/formats.md").read_text(encoding="utf-8"), {}
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[-1], game)
    drawn = pygame.surfarray.array3d(game["screen"]).swapaxes(0, 1)[50:150, 50:250].astype(int)
    game["draw_ground"]("grass")
    canvas = Image.fromarray(pygame.surfarray.array3d(game["screen"]).swapaxes(0, 1)).convert("RGBA")
    pygame.quit()
    bare = np.array(canvas)[50:150, 50:250, :3]
    entities = [
        meadow.entity(1, "Knight", 100, 100, 40, heading=math.radians(60), distance=30),
        meadow.entity(2, "Arrow", 200, 100, 30, heading=math.radians(90)),
    ]
    kinds = {name: KindArt(name, subject.role) for name, subject in cast.items()}
    sprites = SpriteComposer(look).compose(replace(meadow.frame(entities), size=canvas.size), kinds)
    ground = Bitmap(np.array(canvas)[..., [2, 1, 0, 3]].copy())
    truth = ArrayPainter().paint(DrawList(ground, sprites))[50:150, 50:250].astype(int)
    for half in (np.s_[:, :100], np.s_[:, 100:]):
        assert np.abs(drawn - truth)[half].mean() < 0.3 * np.abs(bare - truth)[half].mean()
