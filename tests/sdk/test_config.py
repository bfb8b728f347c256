from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from anygame_sdk.clip.codec import encode_config
from anygame_sdk.config import MAX_BYTES, Config, find_config, load_config, parse_config
from anygame_sdk.errors import ConfigError
from support.mutation import mutations

FIXTURE = Path(__file__).parents[1] / "fixtures" / "v1.toml"


def test_version_1_opens_whole():
    config = load_config(FIXTURE)
    assert config.layers.hud == ["Score"]
    assert config.kinds == {"Mob": "goblin"}
    assert config.split == {"Unit": ("team",)}
    assert config.materials == {"blue-4682b4": "road"}
    assert config.heights == {"goblin": 20}
    assert config.casting.kinds == {"goblin": "Ogre"}
    assert config.casting.materials == {"road": "stone"}
    assert config.descriptions == {"goblin": "a cave troll"}


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / "agr.toml").write_text(FIXTURE.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert find_config(tmp_path) == load_config(FIXTURE)


def test_no_file_means_the_defaults(tmp_path):
    assert find_config(tmp_path) == Config()


def test_a_split_kind_may_be_written_without_quotes():
    config = parse_config('[casting.kinds]\nEnemy.fast = "Wolf"\n"Enemy.big" = "Ogre"')
    assert config.casting.kinds == {"Enemy.fast": "Wolf", "Enemy.big": "Ogre"}


def test_caption_hints_are_optional():
    assert load_config(FIXTURE).caption == Config().caption
    hints = parse_config('[caption]\nsetting = "a swamp"\nscenery = "Tree"').caption
    assert (hints.setting, hints.scenery, hints.sound) == ("a swamp", ["Tree"], "")


def test_a_lone_name_is_a_list_of_one():
    assert parse_config('[layers]\nhud = "Score"').layers.hud == ["Score"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[kind]\nA = 'b'", "did you mean 'kinds'"),
        ("hud = ['Score']", "did you mean 'layers.hud'"),
        ("[casting]\nEnemy = 'Ogre'", r"\[casting.kinds\]"),
        ("[caption]\nsounds = 'rain'", "did you mean 'caption.sound'"),
        ("[kinds]\nA = b", "line 2"),
        ("[heights]\nA = 'tall'", "heights.A"),
        ("text = 'x'", "not a setting"),
        ("version = 2", "upgrade"),
    ],
)
def test_mistakes_name_their_fix(text, message):
    with pytest.raises(ConfigError, match=message):
        parse_config(text)


def test_a_file_that_powershell_wrote_reads_the_same(tmp_path):
    (tmp_path / "agr.toml").write_text(FIXTURE.read_text(), encoding="utf-16")
    assert find_config(tmp_path) == load_config(FIXTURE)


def test_another_encoding_is_refused_by_name(tmp_path):
    (tmp_path / "agr.toml").write_text("# café", encoding="cp1252")
    with pytest.raises(ConfigError, match="UTF-8"):
        find_config(tmp_path)


def test_a_damaged_file_is_read_whole_or_refused_in_one_plain_line():
    outcomes = Counter()
    for text in mutations(
        FIXTURE.read_text(), 1500, ["true", "1979-05-27", "[[layers]]", "{a.b = 1}", "-inf"]
    ):
        try:
            config = parse_config(text)
        except ConfigError as error:
            assert str(error).isprintable() and len(str(error)) < 1500, text
            outcomes["refused"] += 1
        else:
            assert parse_config(encode_config(replace(config, text=""))) == config
            assert all(abs(height) <= 1e9 for height in config.heights.values())
            outcomes["read"] += 1
    assert min(outcomes["read"], outcomes["refused"]) > 50


@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param("#" * (MAX_BYTES + 1), "1 MB limit", id="size"),
        pytest.param("a = " + "[" * 100_000, "nested brackets", id="depth"),
        pytest.param("version = " + "1" * 100_000, "number too long", id="digits"),
        pytest.param("\n" + "a." * 400_000 + "a = 1", "line 2: a name may have up to 16", id="dots"),
        pytest.param("a = {" + "'a' . " * 100_000 + "a = 1}", "up to 16", id="inline dots"),
        pytest.param("[" + '"\\"".' * 100_000 + "a]", "up to 16", id="table dots"),
        pytest.param("".join(f"a{n} = 1\n" for n in range(5000)), "and 4,995 more", id="mistakes"),
        pytest.param(f"[kinds]\nA = '{'b' * 201}'", "200 characters", id="name"),
        pytest.param("[heights]\nA = 1e39", "heights.A", id="height"),
        pytest.param('"\\u001b[2J" = 1', r"'\\x1b\[2J' is not a setting", id="escape"),
    ],
)
def test_limits_are_named(text, message):
    with pytest.raises(ConfigError, match=message) as caught:
        parse_config(text)
    assert len(str(caught.value)) < 1500


def test_prose_is_not_taken_for_a_dotted_name():
    words = "Big. Red. " * 100
    assert parse_config(f'[descriptions]\nOgre = "{words}"').descriptions == {"Ogre": words}


@pytest.mark.parametrize(
    ("value", "names"),
    [('["team", "level"]', ("team", "level")), ('["a ", "a", ""]', ("a",)), ('""', ()), ("[]", ())],
)
def test_a_split_is_one_attribute_or_a_list(value, names):
    config = parse_config(f"[split]\nUnit = {value}")
    assert config.split == {"Unit": names} and parse_config(encode_config(replace(config, text=""))) == config


@pytest.mark.parametrize("value", ["3", '["team", 3]', '[["team"]]', str(list("abcdefghi")), repr("a" * 201)])
def test_any_other_split_is_refused_by_name(value):
    with pytest.raises(ConfigError, match=r"'split.Unit' is .*: give "):
        parse_config(f"[split]\nUnit = {value}")
