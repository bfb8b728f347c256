"""`agr art generate`, against a stand-in for the images API and a tiny klein."""

import logging
import os
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import anygame_sdk as agr
from anygame_cli import main
from anygame_sdk.art_making import openai_images, orders
from anygame_sdk.art_making.choosing import provider_named
from anygame_sdk.art_making.providers import ProviderError, Request
from support.images_api import answer, drawn, error, images_api
from support.reef import COLORS, write_reef
from support.servers import local_server

pytest.importorskip("openai")

KEY = "sk-made-up-for-this-test"
FILES = ["Player.png", "Crab.png", "Eel.png", "materials/sand.png", "backdrop.png"]
ART = Path("agr-art")


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        monkeypatch.delenv(name)
    write_reef("run.agr")


@pytest.fixture
def api():
    with images_api() as api:
        yield api


@pytest.fixture
def one_left():
    """Art for all but the crab, so that a run buys two pictures."""
    (ART / "materials").mkdir(parents=True)
    for name in {*FILES} - {"Crab.png"}:
        Image.new("RGB", (8, 8), "red").save(ART / name)


def generate(api, more="--yes"):
    line = f"art generate run.agr --prompt 'tin toys' --provider {api.url} {more}"
    return CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)


def art():
    return {
        p.relative_to(ART).as_posix(): p.read_bytes() for p in ART.rglob("*.*") if ".generated" not in p.parts
    }


def draw(url, key_env=""):
    request = Request("a crab", (1024, 1024), [orders._png(Image.new("RGB", (8, 8)))], transparent=True)
    with provider_named(url, "", {}, key_env, None) as provider:
        return provider.draw(request, lambda stage: None)


def test_it_fills_the_folder_in_one_style_from_the_games_own_shapes(api):
    result = generate(api, "--yes --set quality=low")
    assert result.exit_code == 0 and "buys 6 pictures" in result.stderr and len(api.calls) == 6
    assert art().keys() == {*FILES}
    cast = agr.cast("run.agr")
    assert {each.source for each in (*cast.kinds.values(), *cast.materials.values())} == {"user"}
    assert all("tin toys" in call.fields["prompt"] and call.fields["quality"] == "low" for call in api.calls)
    assert {call.images[1].tobytes() for call in api.calls[1:]} == {api.calls[0].images[0].tobytes()}
    for kind, color in COLORS.items():  # the eel is magenta, and so needs another background
        sprite = Image.open(ART / f"{kind}.png")
        assert sprite.getpixel((99, 99)) == (*color, 255)
        assert sprite.width / sprite.height == pytest.approx(36 / 24, abs=0.03)
    assert "Everything has art" in generate(api).output and len(api.calls) == 6


def test_nothing_is_sent_without_a_provider_or_a_yes(api):
    result = CliRunner().invoke(main, ["art", "generate", "run.agr", "--prompt", "tin toys"])
    assert result.exit_code == 1 and "--provider" in result.output
    result = generate(api, "")
    assert result.exit_code == 1 and "buys 6 pictures" in result.stderr and "--yes" in result.stderr
    asked = []
    agr.generate_art("run.agr", prompt="x", provider=api.url, confirm=lambda it: asked.append(it.pictures))
    assert asked == [6] and not api.calls and not ART.exists()


def test_after_a_failure_it_keeps_what_came_and_buys_only_the_rest(api):
    api.script[4] = error(500, "The server had an error.")
    result = generate(api)
    assert result.exit_code == 1 and "answered 500" in result.output and "goes on from there" in result.output
    assert len(api.calls) == 4  # what may have been charged for is not asked for again
    before = art()
    assert before.keys() == {"Player.png", "Crab.png"}
    assert "buys 3 pictures" in generate(api).stderr
    assert before.items() <= art().items() and art().keys() == {*FILES} and len(api.calls) == 7


def test_the_users_art_stays_until_it_is_redone_and_is_then_kept(api, one_left):
    (ART / "crab.SVG").write_text("half saved", "utf-8")
    before = art()
    assert "Everything has art" in generate(api).output
    assert "Did you mean Crab" in generate(api, "--yes --redo Carb").output and not api.calls
    assert generate(api, "--yes --redo crab").exit_code == 0 and len(api.calls) == 2
    del before["crab.SVG"]
    assert before.items() <= art().items() and art().keys() == {*FILES}
    assert [path.read_text("utf-8") for path in ART.rglob("crab.SVG")] == ["half saved"]
    assert "buys 5 pictures" in generate(api, "--overwrite").stderr


def test_a_redo_that_fails_leaves_the_older_art(api, one_left):
    before, api.script[2] = art(), answer(b"no picture")
    result = generate(api, "--yes --redo Player")
    assert result.exit_code == 1 and "not a picture" in result.output and art() == before


def test_a_file_that_the_user_saves_meanwhile_is_left_alone(api, one_left):
    api.script[2] = lambda call: (ART / "Crab.png").write_bytes(b"mine") and None
    assert "left alone" in generate(api).output and art()["Crab.png"] == b"mine"


def test_a_declined_picture_is_reported_and_the_rest_are_drawn(api, one_left):
    (ART / "Player.png").unlink()
    api.script[2] = error(400, "Rejected by the safety system.", "moderation_blocked")
    result = generate(api)
    assert result.exit_code == 1 and "Player was not drawn" in result.output and "Crab.png" in art()


def test_it_stops_buying_when_every_picture_fails(api):
    api.script = dict.fromkeys(range(2, 9), answer(b"no picture"))
    assert "3 pictures in a row failed" in generate(api).output and len(api.calls) == 4


def test_odd_names_stay_in_the_folder_and_what_agr_toml_casts_is_not_bought(api):
    write_reef("odd.agr", '[casting.kinds]\nEel = "game"', ("../../up", "Background", "Eel"))
    asked = []
    agr.generate_art("odd.agr", prompt="x", provider=api.url, confirm=lambda it: asked.extend(it.files))
    assert [file.relative_to(ART.absolute()).as_posix() for file in asked[:-2]] == [
        "up.png",
        "sprites/Background.png",
    ]


def test_a_key_is_sent_where_it_was_named_and_shown_nowhere(monkeypatch, caplog, one_left):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("MY_KEY", f"{KEY}\n")
    with images_api(KEY) as api, images_api("another") as strict:
        results = [generate(each, "--yes --key-env MY_KEY") for each in (strict, api)]
        results.append(generate(api, f"--yes --key-env {KEY}"))
    assert [result.exit_code for result in results] == [1, 0, 1] and "401" in results[0].output
    assert KEY not in "".join(result.output for result in results) + caplog.text
    assert not any(KEY.encode() in path.read_bytes() for path in ART.rglob("*.png"))


def test_another_host_gets_nothing_that_is_meant_for_openai(api, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"Authorization: Bearer {KEY}\nX-Gateway: {KEY}")
    draw(api.url)
    assert KEY not in str(api.calls[0].headers) and "background" not in api.calls[0].fields


def test_openai_gets_its_own_key_and_is_asked_for_alpha(monkeypatch):
    with images_api(KEY) as api, images_api() as other:
        monkeypatch.setattr(openai_images, "OPENAI_URL", api.url)
        with pytest.raises(ProviderError, match="OPENAI_API_KEY does not hold a key"):
            draw("openai")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        draw("OpenAI")
        assert api.calls[0].fields["background"] == "transparent"
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        with pytest.raises(ProviderError, match="OPENAI_BASE_URL is set"):
            draw("openai")
        assert len(api.calls) == 1 and not other.calls


def test_the_key_follows_no_redirect_and_no_proxy(api, monkeypatch):
    with images_api() as other:
        for name in ("http_proxy", "HTTP_PROXY"):
            monkeypatch.setenv(name, other.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("MY_KEY", KEY)
        api.script[1] = error(307, "Moved.", Location=f"{other.url}/images/edits")
        api.script[2] = 200, {"data": [{"url": f"{other.url}/1.png"}]}, {}
        for words in ("Redirects are not followed", "cannot be fetched"):
            with pytest.raises(ProviderError, match=words):
                draw(api.url, "MY_KEY")
        assert len(api.calls) == 2 and not other.calls and not other.gets


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("http://images.invalid/v1", "unencrypted"),
        (f"https://me:{KEY}@images.invalid", "no password"),
        ("dalle", "openai"),
    ],
)
def test_an_unsafe_or_unknown_provider_is_refused_unasked(monkeypatch, address, words):
    monkeypatch.setenv("MY_KEY", KEY)
    with pytest.raises(ProviderError, match=words) as raised:
        provider_named(address, "", {}, "MY_KEY", None)
    assert KEY not in str(raised.value)


def test_a_rate_limit_is_waited_out_and_a_picture_may_come_by_address(api):
    api.script = {1: error(429, "Slow down.", Retry_After="0"), 2: (200, {"data": [{"url": "/1.png"}]}, {})}
    assert draw(api.url) == drawn(api.calls[1])


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (error(429, "No credit.", "insufficient_quota"), "No credit"),
        (error(404, "No such model."), "--model"),
        ((200, {"data": []}, {}), "no picture"),
        ((200, b"<html>", {"Content-Type": "text/html"}), "no picture"),
        (error(502, "\x1b[2Jbad gateway"), r"502.*\\x1b"),
    ],
)
def test_a_bad_answer_is_explained_and_not_asked_for_again(api, reply, words):
    api.script[1] = reply
    with pytest.raises(ProviderError, match=words):
        draw(api.url)
    assert len(api.calls) == 1


def test_every_shape_of_canvas_is_within_the_limits():
    for width, height in np.random.default_rng(0).integers(1, 4000, (300, 2)) ** 2:
        size = orders._canvas(width, height)
        assert size[0] % 16 == size[1] % 16 == 0 and max(size) <= 3 * min(size)
        assert 655_360 <= size[0] * size[1] <= 1024**2


def test_klein_draws_as_jobs_on_a_server(tiny_settings, monkeypatch, one_left):
    monkeypatch.setattr(orders, "_canvas", lambda *size, side=0: (96, 64))
    shutil.move(ART / "backdrop.png", ART / "Crab.png")
    with local_server(models={"tiny": tiny_settings("klein") | {"backend": "klein"}}) as address:
        made = agr.generate_art(
            "run.agr", prompt="x", provider="klein", server=address, settings={"steps": "1"}
        )
    assert made.written == [ART.absolute() / "backdrop.png"] and Image.open(made.written[0]).height == 64
