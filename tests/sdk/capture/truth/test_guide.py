"""The guide for coding agents, followed as it is written."""

import re
import shlex

import pytest
from click.testing import CliRunner

from anygame_cli import main
from anygame_sdk import open_clip
from support.capture import layer_at, material_at
from support.playing import agr


def test_the_game_in_the_guide_is_captured_as_the_guide_says(tmp_path):
    guide = CliRunner().invoke(main, ["guide"]).stdout
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", guide, re.DOTALL))
    files = {"game.py": blocks["python"], "agr.toml": blocks["toml"], "keys.txt": "30 key return"}
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    record = shlex.split(blocks["sh"].splitlines()[0])[1:]
    run = agr(tmp_path, *record, "--frames", 40, "--seed", 1)
    assert (run.returncode, run.stderr) == (0, "")
    with open_clip(tmp_path / "run.agr") as clip:
        frame = clip[-1]
        assert [(e.id, e.kind, e.box) for e in frame.entities] == [
            (1, "Goblin.scout", (88, 168, 24, 24)),
            (2, "Goblin.brute", (148, 168, 24, 24)),
        ]
        assert layer_at(frame, 100, 161) == "effects" and frame.passes["hud"][:30].any()
        assert material_at(frame, 300, 180) != material_at(frame, 300, 300)
        assert set(clip.config.descriptions) <= set(frame.kinds)


@pytest.mark.parametrize(
    ("mine", "encoding", "gap"),
    [
        ("", "utf-8", ""),
        ("# Règles", "utf-8-sig", "\n\n"),
        ("# Règles\r\n", "utf-16", "\n"),
        ("# Règles\r\n", "cp1252", "\n"),
    ],
)
def test_the_guide_is_appended_once_and_as_the_file_is_written(tmp_path, mine, encoding, gap):
    path = tmp_path / "AGENTS.md"
    if mine:
        path.write_bytes(mine.encode(encoding))
    for _ in range(2):
        assert CliRunner().invoke(main, ["guide", "--append", str(path)]).exit_code == 0
    added = gap + CliRunner().invoke(main, ["guide"]).stdout
    assert path.read_bytes().decode(encoding) == mine + added.replace("\n", "\r\n" if "\r" in mine else "\n")
