from dataclasses import replace

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from PIL import Image

from anygame_cli import main
from anygame_server.restyler.h3.sampling import encode_video
from anygame_server.restyler.training.compact import autoencoder, check, scoring
from anygame_server.restyler.training.compact.autoencoder import VaeTask
from anygame_server.restyler.training.compact.base import untrained_pipeline
from anygame_server.restyler.training.compact.scenes import NEW_STYLE, PRIMITIVE, ShapeScene, random_style


def test_the_check_runs_and_fails_a_lora_that_learned_nothing(tmp_path, monkeypatch):
    brief = replace(check.PLAN, vae_steps=2, base_pairs=1, base_steps=2, lora_pairs=1, scored_clips=2)
    monkeypatch.setattr(check, "PLAN", brief)
    monkeypatch.setattr(check, "_VALIDATION_PAIRS", 0)
    monkeypatch.setattr(autoencoder, "_MEASURED_CLIPS", 4)
    monkeypatch.setattr(scoring, "SAMPLING_STEPS", 1)
    words = ["train", "restyler", "--preset", "compact", "--epochs", "1", "--validations", "0"]
    result = CliRunner().invoke(main, [*words, "-o", str(tmp_path)])
    assert result.exit_code == 1
    assert "did not clearly beat" in result.output
    assert (tmp_path / "check.md").read_text() in result.output
    assert Image.open(tmp_path / "check.png").height > 500


@pytest.mark.parametrize(
    ("base", "shuffled", "learned"),
    [([5, 6, 7], [8, 9, 10], True), ([5, 6, 7], [15, 16, 17], False), ([18, 6, 7], [8, 9, 10], False)],
)
def test_both_gains_must_be_clear_of_their_intervals(base, shuffled, learned):
    rows = {scoring.BASE: base, scoring.TRAINED: [15, 16.1, 17], scoring.SHUFFLED: shuffled}
    comparison = scoring.Comparison({name: np.array([row, row]).T for name, row in rows.items()}, None)
    assert comparison.learned == learned
    assert "16.0 +/- 2.5" in comparison.table()


def test_shapes_move_and_lie_in_the_same_place_in_every_style():
    scene = ShapeScene(np.random.default_rng(0))
    assert (scene.entities[0] != scene.entities[-1]).any()
    for style in (PRIMITIVE, NEW_STYLE["neon"]):
        drawn = (scene.draw(style) != style.ground).any(-1)
        assert drawn[scene.entities].mean() > 0.99
        assert drawn[~scene.entities].mean() < 0.1


def test_the_solved_encoder_gives_latents_of_the_spread_that_h3_expects():
    pipeline, rng = untrained_pipeline(0), np.random.default_rng(0)
    VaeTask(pipeline)
    latents = torch.cat([encode_video(pipeline, ShapeScene(rng).draw(random_style(rng))) for _ in range(12)])
    std, mean = torch.std_mean(latents, dim=(0, 2, 3, 4))
    assert (std - 1).abs().max() < 0.5
    assert mean.abs().max() < 0.6
