import itertools
import sys
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from PIL import Image

from anygame_samples.finished.style import open_style, style_names
from anygame_samples.styles import pixel
from anygame_samples.styles.recipe import MAX_BYTES
from anygame_samples.styles.roster import FLOORS, KINDS, TAGS, WALLS, missing
from anygame_sdk.config import parse_config
from anygame_sdk.errors import LookError
from anygame_sdk.looks.casting.subjects import SubjectCasting
from anygame_sdk.looks.finishes import FINISHES
from anygame_sdk.looks.format import FOLDER, bundled_names, modelled_names, open_look
from anygame_sdk.looks.look import SKY, Role
from anygame_sdk.looks.scenery import runtime
from anygame_sdk.looks.scenery.calibration import calibrate
from support.meadow import entity, frame

SAMPLES = (
    "Goblin Wolf Ogre Bat ArcherTower CannonTower FrostTower Castle Arrow Cannonball FrostBolt Tree Rock",
    "Knight Slime Skeleton Ghost Bat Ogre Fireball Gem Heart Chest Mushroom Tree Rock Explosion",
    "PlayerKart RivalKart Coin Crate Pine",
)
every_look = pytest.mark.parametrize("name", bundled_names(), scope="module")  # in turn, so each opens once


def cast(name, kinds, toml=""):
    casting = SubjectCasting(open_look(name), parse_config(toml))
    casting.watch(replace(frame([entity(i, kind, 9, 9) for i, kind in enumerate(kinds, 1)]), size=(640, 360)))
    return {kind: (open_look(name).subjects[part.art], part.dye) for kind, part in casting.parts.items()}


def silhouette(name, kind):
    cell = cast(name, [kind])[kind][0].sheet[0, 0]
    return np.asarray(Image.fromarray(cell[..., 3]).resize((48, 48))) > 200


def test_every_style_is_bundled():
    assert modelled_names() == style_names()
    assert [open_look(name).finish for name in bundled_names()] == bundled_names() == sorted(FINISHES)


@every_look
def test_a_look_is_small_whole_and_made_from_its_style(name):
    look, style = open_look(name), open_style(name if name in style_names() else pixel.SOURCE)
    assert (FOLDER / f"{name}.look").stat().st_size <= MAX_BYTES
    assert not missing(style)
    assert list(look.subjects) == list(style.models)
    assert {subject.role for subject in look.subjects.values()} == set(get_args(Role))
    assert look.material_names == [*FLOORS, *WALLS, SKY]
    assert look.backdrop is not None and not look.murals
    assert {art.origin for art in (look, *look.subjects.values())} == {"modelled"}
    for subject in look.subjects.values():
        assert set(subject.tags) == {tag for kind in subject.aliases for tag in TAGS.get(kind, ())}


@every_look
def test_a_looks_stored_calibration_is_what_measuring_gives(name):
    stored, fresh = open_look(name).calibration, calibrate(open_look(name))
    assert (stored.spares_sky, stored.accurate) == (fresh.spares_sky, True)
    for part in ("peaks", "paint", "gain"):
        assert np.allclose(getattr(stored, part), getattr(fresh, part), rtol=1e-3, atol=1e-4)


@every_look
def test_no_two_subjects_answer_to_one_name(name):
    subjects = open_look(name).subjects.values()
    answers = [word for s in subjects for word in {word.casefold() for word in (s.name, *s.aliases)}]
    assert not {word for word in answers if answers.count(word) > 1}


@every_look
@pytest.mark.parametrize("kinds", SAMPLES, ids=["tower_defense", "survivor", "kart"])
def test_a_samples_kinds_get_their_own_subjects_undyed(name, kinds):
    for kind, (subject, dye) in cast(name, kinds.split()).items():
        assert (kind in subject.aliases, subject.role, dye) == (True, KINDS[kind].role, None)


@every_look
def test_common_names_get_fitting_subjects(name):
    wanted = {"Player": "Knight", "Boss": "Ogre", "Platform": "Block", "Goal": "Flag", "XpGem": "Gem"}
    for kind, (subject, _) in cast(name, wanted).items():
        assert wanted[kind] in subject.aliases


@every_look
def test_one_agr_toml_serves_every_look(name):
    assert "Wolf" in cast(name, ["Enemy"], '[casting.kinds]\nEnemy = "Wolf"')["Enemy"][0].aliases


def test_looks_differ_in_shapes_and_patterns_and_not_just_in_colour():
    shapes, greys, materials = {}, {}, ("grass", "dirt", "water", "cliff")
    for name in modelled_names():  # one look at a time, since only the last stays open
        shapes[name] = [silhouette(name, kind) for kind in ("Knight", "Wolf", "Castle", "Tree")]
        greys[name] = {each: open_look(name).materials[each].tile.mean(axis=-1).ravel() for each in materials}
    for pair in itertools.combinations(modelled_names(), 2):
        overlaps = [(a & b).sum() / (a | b).sum() for a, b in zip(*map(shapes.get, pair), strict=True)]
        assert np.mean(overlaps) < 0.75, pair
        for material in materials:
            assert abs(np.corrcoef([greys[name][material] for name in pair])[0, 1]) < 0.5, (pair, material)


def test_a_broken_onnx_runtime_is_explained(monkeypatch, tmp_path):
    runtime._runtime.cache_clear()
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('DLL load failed')", "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "onnxruntime", raising=False)
    with pytest.raises(LookError, match=r"ONNX Runtime.*Visual C\+\+.*pip install"):
        runtime.compiled([], {}, [1])
