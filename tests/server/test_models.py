"""Models, settings, unfinished work and keyframes, from the command line to a backend and back."""

from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from anygame_cli import main
from anygame_sdk.client.style import ArtDirection
from anygame_sdk.errors import AnygameError
from anygame_sdk.video import open_pictures
from anygame_sdk.video.keyframes import frames_shown
from anygame_server.backend import Options, Settings
from anygame_server.service import registry
from anygame_server.service.models import load_models
from support.frames import write_clip
from support.servers import local_server, redeclare, script_backend

FIXTURES = Path(__file__).parent.parent / "fixtures"
MODELS = {
    "first": {"backend": "scripted", "weights": "/one", "steps": 3},
    "other": {"backend": "passthrough"},
    "second": {"backend": "scripted", "weights": "/two"},
}


@pytest.fixture
def restyle(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_clip("run.agr", 10)
    with local_server(models=MODELS) as server:
        command = ["restyle", "run.agr", "--server", server, "--backend", "scripted", "-o"]
        yield lambda *words: CliRunner().invoke(main, [*command, *words], catch_exceptions=False)


@pytest.fixture
def opened(monkeypatch):
    opened = script_backend(monkeypatch, lambda frame: None)
    redeclare(monkeypatch, "scripted", client_settings=frozenset({"steps"}))
    return opened


def test_a_client_chooses_a_model_by_name_and_changes_what_it_may(restyle, opened):
    restyle("out", "--prompt", "clay", "--describe", "Goblin=a rat")
    restyle("out", "--model", "second", "--set", "Steps = 9")
    assert [renderer.options.settings for renderer in opened] == [
        {"weights": "/one", "steps": 3},
        {"weights": "/two", "steps": "9"},
    ]
    assert (opened[0].options.prompt, opened[0].options.config.descriptions) == ("clay", {"Goblin": "a rat"})


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--model", "/etc"], "no scripted model named '/etc'. Use one of: first, second."),
        (["--model", "other"], "no scripted model named 'other'"),
        (["--set", "weights=/etc"], "cannot set 'weights' for the scripted backend. It may set steps;"),
        (["--lora", "mine.safetensors"], "cannot set 'lora'"),
        (["--set", "steps"], "is not NAME=VALUE"),
        (["--prompt", "a" * 100_001], "over the limit"),
        (["--keyframes", "1"], "restyles whole clips"),
    ],
)
def test_what_a_client_may_not_ask_is_refused(restyle, opened, words, message):
    result = restyle("out", *words)
    assert result.exit_code and message in result.stderr
    assert not Path("out").exists()


def test_an_embedded_servers_user_names_files_from_their_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("my model", "group"):
        Path(name).mkdir()
    asked = ArtDirection(prompt="ink", model="my model", settings={"lora": "owner/name", "offload": "group"})
    table = {"weights": str(tmp_path / "my model"), "lora": "owner/name", "offload": "group", "backend": "h3"}
    assert asked.as_operator("H3") == (ArtDirection(prompt="ink"), {"local": table})
    assert ArtDirection().as_operator("look") == (ArtDirection(), {})


def test_a_version_1_models_file_opens():
    table = {
        "backend": "h3",
        "weights": "MiniMaxAI/MiniMax-H3",
        "lora": str(FIXTURES / "v1.look"),
        "steps": 12,
    }
    assert load_models(FIXTURES / "v1.models.toml") == {"clay": table}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "names no model"),
        ("[mine]\nbackend = 'h3'", "has 'mine' outside"),
        ("[models]\nbackend = 'h3'", "has no backend"),
        ("[models.a]\nbackend = 'h4'", "no backend named 'h4'"),
        ("version = 2", "reads version 1"),
        ('[models.a]\nweights = "C:\\Users"', "single ones around a path"),
    ],
)
def test_a_bad_models_file_is_explained(tmp_path, text, message):
    (tmp_path / "models.toml").write_text(text)
    with pytest.raises(AnygameError, match=message):
        load_models(tmp_path / "models.toml")


def test_settings_are_read_from_text_and_mistakes_are_named():
    class Mine(Settings):
        steps: int = 1
        warp: bool = False

    assert Mine.of(Options(settings={"steps": "4", "warp": "true"})) == Mine(steps=4, warp=True)
    with pytest.raises(AnygameError, match=r"steps is 'many'.*no setting 'wrap'. It has steps, warp"):
        Mine.of(Options(settings={"steps": "many", "wrap": "1"}))


def test_unfinished_work_waits_for_the_same_request_and_goes_when_it_succeeds(restyle, monkeypatch):
    found = []

    def render(frame):
        if frame.index == 0:
            folder = opened[-1].options.workspace
            found.append(folder.exists())
            folder.mkdir(parents=True, exist_ok=True)
        if len(opened) < 3:
            raise MemoryError

    opened = script_backend(monkeypatch, render)
    prompts = ("clay", "ink", "clay", "clay")
    codes = [restyle("out", "--prompt", prompt, "--fresh").exit_code for prompt in prompts]
    assert (codes, found) == ([1, 1, 0, 0], [False, False, True, False])


@pytest.mark.parametrize("output", ["keys", "keys.mp4"])
def test_keyframes_carry_their_frames_and_the_backends_tags(restyle, opened, monkeypatch, output):
    def render_keyframes(self, frames, count):
        return ((index, np.zeros((64, 96, 3), np.uint8)) for index in (2, 3, 8)[:count])

    registry.find("scripted").open_offline.render_keyframes = render_keyframes
    redeclare(monkeypatch, "scripted", keyframes=True, tags={"anygame_notice": "Mind it."})
    assert restyle(output, "--keyframes", "3").exit_code == 0
    pictures = open_pictures(output)
    assert (len(pictures), frames_shown(pictures)) == (3, [2, 3, 8])
    assert {*pictures.tagged("anygame_backend"), *pictures.tagged("anygame_notice")} == {
        "scripted",
        "Mind it.",
    }
    assert pictures[0].any()  # the HUD
    assert output != "keys" or Path("keys/000008.png").exists()


def test_a_slow_backends_notes_are_shown_while_it_works_and_only_once(restyle, monkeypatch):
    def render(frame):
        opened[0].options.progress("Painting", 0.5)
        raise MemoryError

    opened = script_backend(monkeypatch, render)
    result = restyle("out")
    assert (result.exit_code, result.output.count("Knight is played by")) == (1, 1)
