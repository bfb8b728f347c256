from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from anygame_sdk import Camera, Material
from anygame_sdk.config import Config, parse_config
from anygame_sdk.looks.casting.subjects import SubjectCasting
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.format.store import save_look
from anygame_sdk.looks.look import Subject, Texture
from anygame_server.backend import Options
from anygame_server.fitting.borrowing import SPARE, borrow_missing_art
from anygame_server.fitting.color_matching import ArtStatistics, ColorMatcher
from anygame_server.fitting.colors import body_colors, chroma, regraded, tile_colors, to_lab, to_rgb
from anygame_server.look_backend import open_live
from support.meadow import MATERIALS, entity, frame


def disc(name, role, color, ink=None):
    cell = Image.new("RGBA", (80, 80))
    ImageDraw.Draw(cell).ellipse((20, 20, 60, 60), color, ink, width=3)
    return Subject(name, role, 0.1, np.array(cell)[None, None])


def painted(*subjects, ground=(150, 150, 150)):
    grain = np.random.default_rng(0).integers(-9, 9, (32, 32, 1))
    grass = Texture("grass", (grain + ground).astype(np.uint8), np.array([9, 99, 199, 50], np.uint8))
    subjects = {subject.name: subject for subject in subjects}
    return replace(
        open_look(None),
        name="mine",
        origin="fitted",
        subjects=subjects,
        materials={"grass": grass},
        sky=None,
        backdrop=None,
    )


def clip():
    """A Boss shows for one frame only."""
    frames = []
    for i in range(200):
        kinds = ["Player", "Enemy"] + ["Boss"] * (i == 57)
        shown = frame([entity(n + 1, kind, 40 + 50 * n, 60) for n, kind in enumerate(kinds)], time=i / 60)
        frames.append(replace(shown, kinds=("Player", "Enemy", "Boss")[: 2 + (i >= 57)]))
    return frames


@pytest.fixture(scope="module")
def grey():
    look = painted(disc("Player", "hero", (220,) * 3), disc("Enemy", "enemy", (90,) * 3))
    config = parse_config('[casting.kinds]\nEnemy = "Slime"\nLater = "Skeleton"')
    return look, *borrow_missing_art(look, clip(), config, [open_look(None)])


def cast(look, *kinds, materials=MATERIALS, toml=""):
    casting = SubjectCasting(look, parse_config(toml))
    for i, kind in enumerate(kinds):
        casting.watch(replace(frame([entity(1, kind, 9, 9)], time=i), materials=materials))
    return casting


def test_what_no_painting_showed_is_borrowed_and_reported(grey, tmp_path):
    before, look, notes = grey
    assert all(look.subjects[name] is subject for name, subject in before.subjects.items())
    assert look.subjects["Boss"].borrowed
    assert look.materials["dirt"].borrowed
    assert look.materials["dirt"].features.tolist() == [9, 99, 199, 50]
    assert [note.split(" is ")[0] for note in notes] == ["kind Boss", "material dirt"]
    assert "Ogre from storybook. To mend it, paint frame 57" in notes[0]
    save_look(look, tmp_path / "x.look")
    assert (tmp_path / "x.look").stat().st_size < 1 << 20
    renderer, shown = open_live(Options(look=tmp_path / "x.look")), clip()[57]
    change = np.abs(renderer.render(shown).astype(int) - renderer.render(frame()))
    assert change[54:66, 134:146].mean() > 15


def test_a_grey_painting_gets_grey_borrowed_art(grey):
    look = grey[1]
    assert max(chroma(body_colors(s.sheet)).mean() for s in look.subjects.values()) < 0.01
    assert max(chroma(tile_colors(m.tile)).mean() for m in look.materials.values()) < 0.01


def test_a_new_kind_takes_a_spare_in_the_looks_own_game(grey):
    casting = cast(grey[1], "Player", "FastEnemy", "Coin", "Enemy")
    assert [p.art.startswith(SPARE) for p in casting.parts.values()] == [False, True, True, False]
    assert [p.role for p in casting.parts.values()] == ["hero", "enemy", "pickup", "enemy"]
    assert ["borrowed" in note for note in casting.notes.take()] == [False, True, True, False]


def test_another_game_gets_painted_subjects_first(grey):
    parts = cast(grey[1], "Goblin", "Ship", "Coin", materials=(Material("void"),)).parts
    assert [parts[kind].art for kind in ("Goblin", "Ship")] == ["Enemy", "Player"]
    assert parts["Coin"].role == "pickup"


def test_a_casting_written_for_the_donor_yields_to_the_painting_and_finds_spares(grey):
    parts = cast(grey[1], "Enemy", "Later", toml='[casting.kinds]\nEnemy = "Slime"\nLater = "Skeleton"').parts
    assert [part.art for part in parts.values()] == ["Enemy", SPARE + "Skeleton"]


def slime_in(look):
    donor = open_look(None)
    sheet = ColorMatcher(ArtStatistics.of(look), ArtStatistics.of(donor)).subject(
        donor.subjects["Slime"].sheet[:1, :1]
    )
    return ArtStatistics.of(replace(look, subjects={"x": Subject("x", "enemy", 0.1, sheet)}))


def test_borrowed_art_avoids_the_colour_of_the_ground():
    ground = to_rgb(body_colors(open_look(None).subjects["Slime"].sheet).mean(0))
    slime = slime_in(painted(disc("Player", "hero", (230, 90, 60)), ground=ground.astype(int)))
    assert np.linalg.norm(np.median(slime.bodies[0], axis=0) - to_lab(ground)) > 0.1


def test_borrowed_art_takes_the_paintings_outline():
    plain, inked = (
        slime_in(painted(disc("Player", "hero", (230, 90, 60), ink))) for ink in (None, (0, 0, 0))
    )
    assert inked.outline < min(plain.outline - 0.1, -0.3)


def test_the_donor_nearest_in_manner_is_chosen():
    def dark(name, lightness):
        look = painted(disc("Orc", "enemy", (lightness,) * 3), ground=(lightness // 2,) * 3)
        return replace(look, name=name)

    donors = [dark("day", 250), dark("night", 60)]
    for lightness, name in ((230, "day"), (80, "night")):
        assert name in borrow_missing_art(dark("mine", lightness), clip()[:1], Config(), donors)[1][0]


def test_an_empty_look_of_a_3d_clip_gets_everything():
    donor = open_look(None)
    donor = replace(donor, subjects={"Rock": donor.subjects["Rock"]})
    empty = replace(donor, subjects={}, materials={}, network={}, period=64, sky=None)
    eye = tuple(np.eye(4).ravel())
    frames = [replace(clip()[0], camera=Camera(view=eye, projection=eye))]
    look, _ = borrow_missing_art(empty, frames, Config(), [donor])
    assert {"Player", "Enemy"} < look.subjects.keys()
    assert (look.period, look.network.keys()) == (donor.period, donor.network.keys())
    assert np.abs(look.sky.astype(int) - donor.sky).mean() < 1
    assert borrow_missing_art(empty, frames, Config(), []) == (empty, [])


def test_oklab_matches_its_published_values_and_returns():
    assert to_lab([255, 0, 0]) == pytest.approx([0.628, 0.2249, 0.1258], abs=1e-3)
    picture = np.random.default_rng(0).integers(256, size=(2, 8, 8, 4), dtype=np.uint8)
    assert np.abs(regraded(picture, lambda lab: lab).astype(int) - picture).max() <= 1
