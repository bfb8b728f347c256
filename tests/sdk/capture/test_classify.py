"""Evidence and overrides give a layer, a confidence and reasons."""

import re
from pathlib import Path

import pytest

import anygame_sdk.sources.pygame
from anygame_sdk.frame.evidence import Evidence
from anygame_sdk.names import NameTable
from anygame_sdk.sources.classify import NAMES, WEIGHTS, classify

BODY = "an object with a body"


def verdict(*signs, layers=None, **fields):
    evidence = Evidence("Ember", ("Ember.big", "Ember", "draw_all"), frozenset(signs), **fields)
    return classify(evidence, NameTable(layers or {}))


@pytest.mark.parametrize("name", NAMES)
def test_behaviour_outweighs_any_name(name):
    assert verdict(name, BODY, "moves", "roams").layer == "entities"


def test_a_name_decides_when_behaviour_does_not_and_says_so():
    doubtful, clear = (
        verdict("named like an effect", BODY, "moves"),
        verdict("named like an effect", "a speck"),
    )
    assert (doubtful.layer, doubtful.reasons) == ("effects", ("named like an effect",))
    assert doubtful.confidence < 0.6 < 0.95 < clear.confidence


def test_overrides_go_by_the_first_name_and_only_a_layer_s_hint_outranks_them():
    layers = {"draw_all": "hud", "ember": "scenery"}
    assert verdict(BODY, layers=layers) == ("scenery", 1, ("Ember is under [layers]",))
    assert verdict(layers=layers, hint="entities").layer == "scenery"
    assert verdict(layers=layers, hint="effects").layer == "effects"


def test_mixed_takes_away_the_name_s_weight():
    signs = "named like HUD", BODY
    assert verdict(*signs, namer="Game.draw_ui").layer == "hud"
    assert verdict(*signs, namer="Game.draw_ui", layers={"draw_ui": "mixed"}).layer == "entities"


def test_what_nothing_speaks_for_stays_as_the_game_drew_it():
    assert verdict().layer == verdict("a sign of a later version").layer == "effects"


def test_the_table_has_the_very_signs_that_are_observed():
    folder = Path(anygame_sdk.sources.pygame.__file__).with_name("observe")
    source = "".join(path.read_text(encoding="utf-8") for path in folder.glob("*.py"))
    assert all(f'"{sign}"' in source for sign in WEIGHTS)
    assert set(re.findall(r'^ {8,12}"([a-z ]+)":', source, re.MULTILINE)) <= WEIGHTS.keys()
