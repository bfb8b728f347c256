"""What a player needs from the raw samples is still there once they are restyled."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from anygame_sdk import open_clip
from anygame_sdk.video import open_pictures
from anygame_server.backend import Options
from anygame_server.look_backend import open_live

SHOTS = {"Arrow", "Cannonball", "FrostBolt", "Fireball"}


@pytest.fixture(scope="module", params=[("tower_defense", 110), ("survivor", 40)], ids=lambda p: p[0])
def play(request, tmp_path_factory):
    (sample, skip), folder = request.param, tmp_path_factory.mktemp("styled")
    (folder / "own.toml").write_text('[look]\nhud = "game"', encoding="utf-8")
    for command in (
        f"record {sample} -o run.agr --headless --seed 3 --frames 90 -- --skip {skip}",
        "restyle run.agr -o styled --config own.toml",
    ):
        subprocess.run([sys.executable, "-m", "anygame_cli", *command.split()], cwd=folder, check=True)
    with open_clip(folder / "run.agr") as clip:
        return list(clip), open_pictures(folder / "styled")


def in_view(frames, wanted):
    found = [(frame, e) for frame in frames for e in frame.entities if wanted(e) and e.visible > 0.99]
    assert found
    return found[:: len(found) // 10 + 1]


def swapped(frame, old, new):
    return replace(frame, entities=tuple(filter(None, (new if e is old else e for e in frame.entities))))


def test_health_bars_rings_and_hud_can_keep_their_exact_pixels(play):
    effects_seen = 0
    for frame, styled in list(zip(*play, strict=True))[::10]:
        effects, hud = frame.passes["effects"][..., 3], frame.passes["hud"][..., 3]
        solid = (hud == 255) | ((effects == 255) & (hud == 0))
        effects_seen += (effects == 255).sum()
        assert np.array_equal(styled[solid], frame.passes["final"][solid])
    assert effects_seen > 500


def test_shots_are_painted(play):
    render = open_live(Options()).render
    for frame, shot in in_view(play[0], lambda entity: entity.kind in SHOTS):
        difference = np.abs(render(frame).astype(int) - render(swapped(frame, shot, None))).max(axis=-1)
        assert (difference > 30).sum() >= 8


def test_hit_flashes_brighten_their_entity(play):
    render = open_live(Options()).render
    for frame, hit in in_view(play[0], lambda entity: min(entity.tint) > 200):
        calm = swapped(frame, hit, replace(hit, tint=(0, 0, 0, 0), state="move"))
        assert ((render(frame).astype(int) - render(calm)).max(axis=-1) > 50).sum() >= 30
