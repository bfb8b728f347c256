import json
from dataclasses import replace

import numpy as np
import pytest

from anygame_sdk import Frame, Material
from anygame_sdk.config import parse_config
from anygame_sdk.errors import LookError
from anygame_sdk.looks.casting import Caster
from anygame_sdk.looks.casting.materials import MaterialCasting
from anygame_sdk.looks.casting.subjects import SubjectCasting
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.renderer import LookRenderer
from support.meadow import entity, frame


def cast(*entities, toml=""):
    casting = SubjectCasting(open_look(None), parse_config(toml))
    for time in (0.0, 0.5):
        casting.watch(replace(frame(entities, time=time), size=(640, 360)))
    return casting


@pytest.mark.parametrize(
    ("kind", "role"),
    [
        ("Player", "hero"),
        ("EnemyBullet", "shot"),
        ("player_laser", "shot"),
        ("Tower.missile", "tower"),
        ("ShieldPowerUp", "pickup"),
        ("Soldier.enemy", "enemy"),
        ("zombies", "enemy"),
        ("AICar", "vehicle"),
        ("Explosion", "burst"),
    ],
)
def test_a_name_decides_the_role(kind, role):
    assert cast(entity(1, kind, 50, 50)).parts[kind].role == role


@pytest.mark.parametrize(
    ("kind", "subject"),
    [("FastEnemy", "Wolf"), ("BossEnemy", "Ogre"), ("Tower.freeze", "FrostTower"), ("XpGem", "Gem")],
)
def test_a_name_suggests_a_subject(kind, subject):
    assert cast(entity(1, kind, 50, 50, body=24)).parts[kind].art == subject


def test_size_and_movement_decide_when_names_say_nothing():
    parts = cast(
        entity(1, "A", 9, 9, body=24, velocity=(90, 0, 0)),
        entity(2, "B", 9, 9, body=24, velocity=(50, 0, 0)),
        entity(3, "B", 9, 9, body=24, velocity=(50, 0, 0)),
        entity(4, "C", 9, 9, body=6, velocity=(400, 0, 0)),
        entity(5, "D", 9, 9, body=10),
        entity(6, "E", 9, 9, body=40),
    ).parts
    assert [parts[kind].role for kind in "ABCDE"] == ["hero", "enemy", "shot", "pickup", "prop"]


def test_more_kinds_than_subjects_still_all_differ():
    parts = cast(*(entity(i + 1, f"Enemy.{i}", 9, 9) for i in range(40))).parts
    assert len(set(parts.values())) == 40
    assert {part.role for part in parts.values()} == {"enemy"}


def test_agr_toml_overrides_and_the_casting_is_reported_once():
    casting = cast(entity(1, "Enemy.fast", 9, 9), toml='[casting.kinds]\nenemy = "cannon tower"')
    assert casting.notes.take() == ["kind Enemy.fast -> CannonTower (agr.toml)"]
    assert casting.notes.take() == []


def test_a_description_guides_the_casting():
    parts = cast(entity(1, "Thing", 9, 9), toml='[descriptions]\nThing = "a rattling skeleton"').parts
    assert parts["Thing"].art == "Skeleton"


def test_an_unknown_subject_lists_the_known():
    with pytest.raises(LookError, match=r"Did you mean 'Goblin'.*Ogre"):
        cast(toml='[casting.kinds]\nEnemy = "Gobiln"')


def grounds(*materials, toml=""):
    """Casts a backdrop, a long path, a pond and one-pixel stars."""
    plane = np.zeros((200, 400), np.uint16)
    plane[5::20, 5::20] = 3
    plane[90:110] = 1
    plane[130:180, 40:100] = 2
    scene = Frame(0, 0.0, (400, 200), {"material": plane}, materials=materials)
    return MaterialCasting(open_look(None), parse_config(toml)).watch(scene)


def unnamed(*colors):
    return [Material(f"m{i}", color) for i, color in enumerate(colors)]


def test_abstract_scenery_is_cast_by_shape():
    backdrop, path, patch, stars = grounds(*unnamed((10, 10, 30), (70, 130, 180), (90, 0, 90), (255,) * 3))
    assert (backdrop.art, path.art, patch.art, stars.art) == ("grass", "dirt", "stone", "grass")
    assert stars.shade > backdrop.shade


def test_natural_scenery_is_cast_by_colour():
    cast = grounds(*unnamed((230, 210, 150), (60, 120, 220), (50, 150, 50), (0, 0, 0)))
    assert [ground.art for ground in cast[:3]] == ["sand", "water", "grass"]


def test_materials_are_cast_by_name_and_by_agr_toml():
    materials = [Material(name) for name in ("lake", "Bridge", "m", "river")]
    cast = grounds(*materials, toml='[casting.materials]\nm = "snow"')
    assert [ground.art for ground in cast] == ["water", "planks", "snow", "water"]
    assert len(set(cast)) == 4


def test_a_look_fitted_on_colour_names_gives_each_its_own_material():
    look, names = open_look(None), ["green-6c9c54", "green-3c6c54"]
    look = replace(look, materials={name: replace(look.materials["grass"], name=name) for name in names})
    plane = np.repeat([[0] * 20 + [1] * 20], 40, axis=0)
    scene = Frame(0, 0.0, (40, 40), {"material": plane}, materials=tuple(map(Material, names)))
    assert [ground.art for ground in MaterialCasting(look, parse_config("")).watch(scene)] == names


def test_movement_makes_only_one_hero():
    parts = cast(
        *(entity(i + 1, kind, 9, 9, body=24, velocity=(90, 0, 0)) for i, kind in enumerate("AB"))
    ).parts
    assert sorted(part.role for part in parts.values()) == ["enemy", "hero"]


def test_a_kind_gets_its_own_subject_undyed_even_if_it_comes_late():
    casting = cast(entity(1, "Enemy", 9, 9), toml='[casting.kinds]\nEnemy = "Goblin"')
    casting.watch(frame([entity(2, "Goblin", 9, 9)], time=1.0))
    first, late = casting.parts["Enemy"], casting.parts["Goblin"]
    assert first.art == late.art
    assert first.dye and not late.dye


def test_a_kind_keeps_its_art_when_it_gains_its_colour_s_word():
    kinds = {"Enemy": (200, 40, 40), "Enemy.blue": (40, 60, 220), "Enemy.red": (210, 40, 40)}
    casting = cast(replace(entity(1, "Enemy", 9, 9), color=kinds["Enemy"]))
    casting.watch(frame([replace(entity(2, kind, 9, 9), color=kinds[kind]) for kind in kinds], time=1.0))
    assert casting.parts["Enemy.red"] == casting.parts["Enemy"] != casting.parts["Enemy.blue"]


def test_the_cast_is_one_unchanging_object_until_a_kind_appears():
    caster, hero = Caster(open_look(None), parse_config("")), entity(1, "Player", 9, 9)
    first = caster.watch(frame([hero]))
    assert caster.watch(frame([hero], offset=(5, 0), time=1.0)) is first
    later = caster.watch(frame([hero, entity(2, "Coin", 50, 9)], time=2.0))
    assert (list(first.kinds), list(later.kinds)) == (["Player"], ["Player", "Coin"])
    with pytest.raises(TypeError):
        first.kinds["Coin"] = later.kinds["Coin"]


def test_a_clips_cast_is_settled_and_prints_as_json():
    frames = [frame([entity(1, "Thing", 90, 60, velocity=(40 * i, 0, 0))], time=i) for i in range(2)]
    config = parse_config('[casting.kinds]\nEnemey = "Ogre"\n[casting.materials]\ndirt = "snow"')
    found = json.loads(json.dumps(LookRenderer(open_look(None), config).cast_clip(frames).to_json()))
    assert list(found) == ["setting", "view", "kinds", "materials", "problems"]
    assert (found["setting"], found["view"]) == ("meadow", "top")
    reason = "the hero of this setting"
    assert list(found["kinds"]) == ["Thing"]
    thing = [found["kinds"]["Thing"][key] for key in ("art", "role", "source", "reason")]
    assert thing == ["knight", "hero", "library", reason]
    assert [found["materials"]["dirt"][key] for key in ("art", "role", "reason")] == [
        "snow",
        "floor",
        "agr.toml",
    ]
    assert found["problems"] == ["agr.toml casts 'Enemey', but this clip has no such kind"]
