"""Changing one entry of an agr.toml, however its user has laid it out."""

from typing import get_args

import pytest

from anygame_sdk.config import parse_config
from anygame_sdk.config.values import LookName
from anygame_sdk.config.writing import Entry, edited, value_in
from anygame_sdk.errors import ConfigError
from anygame_sdk.looks.format import bundled_names
from support.studio import MARKUP

LAYOUTS = [
    "",
    "# only a comment",
    '[casting.kinds]\nEnemy = "fish"  # mine\n[layers]\nhud = "Enemy"  # this too',
    'casting.kinds.Enemy = "fish"  # mine\nlayers.hud = ["Enemy", "Shop"]\nlook.view = "top"\n',
    'casting = {kinds = {enemy = "fish"}}  # mine\nlayers = {hud = ["ENEMY"]}\n',
    '[casting]\nkinds.Enemy.fast = "fish"  # mine\n[heights]\nShop = 3\n',
    '[casting.kinds]\nEnemy.fast = "fish"  # mine\nEnemy.big = "ogre"\n',
    '[casting.kinds]\nA = "b#c"\n[look]\nview = "top"\n[casting.materials]\nred = "lava"  # mine\n',
    '[layers]\nhud = [\n  "Enemy",  # mine\n  # alone\n  "Shop",  # this too\n]\n',
    '\ufeff# mine\r\n[look]\r\nsetting = "cave"  # this too\r\n',
]
VALUES = {
    Entry("casting.kinds", "Enemy"): "shark",
    Entry("casting.kinds", "Enemy.fast"): "wolf",
    Entry("casting.kinds", MARKUP + "\n[é]"): "coin",
    Entry("casting.roles", "Enemy"): "pickup",
    Entry("layers", "Enemy"): "effects",
    Entry("look", "setting"): "space",
    Entry("", "game"): "reef",
}


def config_of(text):
    return parse_config(text.removeprefix("\ufeff"))


@pytest.mark.parametrize("text", LAYOUTS)
def test_an_entry_is_set_and_removed_and_all_else_stays(text):
    for entry, value in VALUES.items():
        old = value_in(config_of(text), entry)
        changed = edited(text, {entry: value})
        assert value_in(config_of(changed), entry) == value
        removed = edited(changed, {entry: ""})
        assert value_in(config_of(removed), entry) == ""
        for result in (changed, removed, edited(text, {entry: ""})):
            assert all(result.count(note) == text.count(note) for note in ("# mine", "# alone", "# this too"))
            assert result.startswith("\ufeff") == text.startswith("\ufeff")
            assert result.count("\r\n") == (result.count("\n") if "\r" in text else 0)
        back = config_of(edited(removed, {entry: old}))
        assert repr(back).casefold().count("'") == repr(config_of(text)).casefold().count("'")
        assert all(value_in(back, each) == value_in(config_of(text), each) for each in VALUES)


def test_a_new_file_reads_as_a_person_would_write_it():
    text = ""
    for entry in (Entry("casting.kinds", "Enemy"), Entry("casting.roles", "Enemy"), Entry("layers", "Enemy")):
        text = edited(text, {entry: VALUES[entry]})
    tables = (
        '[casting.kinds]\nEnemy = "shark"',
        '[casting.roles]\nEnemy = "pickup"',
        '[layers]\neffects = ["Enemy"]',
    )
    assert text == "\n\n".join(tables) + "\n"


@pytest.mark.parametrize("entry", [Entry("look", "name"), Entry("casting.roles", "Enemy")])
def test_a_value_that_the_file_may_not_have_is_refused(entry):
    with pytest.raises(ConfigError, match=r"is '\.\./mine\.look': input should be"):
        edited("", {entry: "../mine.look"})


def test_every_bundled_look_can_be_named():
    assert sorted(get_args(LookName)[1:]) == bundled_names()
