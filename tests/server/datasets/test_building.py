import json
import os
import re
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from anygame_cli import main
from anygame_sdk.clip import open_clip
from anygame_sdk.video import write_pictures
from anygame_server.captions import Legend, survey
from anygame_server.captions.scenery_words import color_word
from anygame_server.datasets import DatasetError, Pair, building, create_dataset, games, making, open_dataset
from anygame_server.datasets.inputs import Input, find_inputs
from anygame_server.datasets.recipe import DatasetRecipe, PairOrder, plan
from support.commands import files_in
from support.frames import make_frame, write_clip
from support.opengl import require_opengl

FIXTURE = Path(__file__).parents[2] / "fixtures" / "v1.dataset"
OWN = ("--no-samples", "--mix", "1/0/0", "--frames", "4", "--size", "96x64")
FOOTAGE = tuple(Input(Path(f"{n}.mp4"), "footage", f"street{n}", 5000, str(n)) for n in range(10))


def agr(*arguments):
    return CliRunner().invoke(main, ["dataset", *map(str, arguments)])


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("mes jeux é") / "run.agr", 20, fps=48, target=True)


def test_the_default_mix_and_a_split_by_game():
    orders = plan(DatasetRecipe(inputs=FOOTAGE), 124, 1000)
    assert Counter(order.source for order in orders) == {"games": 310, "blockouts": 380, "footage": 310}
    assert sum(order.split == "validation" for order in orders) == 100
    train, held = (
        {order.game for order in orders if order.split == split} for split in ("train", "validation")
    )
    assert train.isdisjoint(held)
    assert len({(order.game, order.start) for order in orders if order.source != "games"}) == 690


def test_a_plan_is_seeded_and_can_grow():
    orders = plan(DatasetRecipe(inputs=FOOTAGE), 124, 60)
    assert plan(DatasetRecipe(inputs=FOOTAGE), 124, 25) == orders[:25]
    assert {o.seed for o in plan(DatasetRecipe(seed=1, inputs=FOOTAGE), 124, 60)}.isdisjoint(
        o.seed for o in orders
    )


def test_the_user_may_choose_what_is_held_out():
    orders = plan(DatasetRecipe(mix=(1, 0, 0), hold_out=("survivor",)), 124, 40)
    assert {order.game for order in orders if order.split == "validation"} == {"survivor"}
    with pytest.raises(DatasetError, match="kart, survivor"):
        plan(DatasetRecipe(hold_out=("cart",)), 124, 1)


@pytest.mark.parametrize(
    ("ticks", "words"), [(100, "no footage for the 31"), (250, "enough footage for 3 of the 31")]
)
def test_a_source_that_runs_out_is_made_up_for_and_reported(ticks, words):
    recipe = DatasetRecipe(inputs=(Input(Path("a.mp4"), "footage", "a", ticks, ""),))
    orders = plan(recipe, 124, 100)
    assert len(orders) == 100
    assert words in " ".join(building.shortfalls(recipe, orders, 124, 100))


def test_a_missing_extra_drops_its_sources_and_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr(building, "find_spec", lambda name: None)
    result = agr("-o", tmp_path / "set")
    assert "No blockouts. Drawing them needs anygame's 'gl' extra" in result.stderr
    assert "nothing to make pairs from" in result.stderr
    assert not (tmp_path / "set").exists()


def test_a_clips_pair_is_aligned_at_24_a_second_and_its_caption_is_true(clip, tmp_path):
    result = agr(clip.parent, "-o", tmp_path, *OWN)
    assert "enough games for 4 of the 100" in result.stderr
    dataset = open_dataset(tmp_path)
    for pair in dataset.pairs():
        frame = make_frame(pair.details["first_frame"] + 4, fps=48, target=True)
        for name, truth in [("target", "target"), ("coarse", "color")]:
            assert np.abs(dataset.video(pair, name)[2].astype(int) - frame.passes[truth]).mean() < 3
        for entity in frame.entities:
            x, y, *_ = entity.box
            (color,) = {
                color_word(dataset.video(pair, n)[2, y + 5, x + 5].tolist())
                for n in ("primitive", "semantic")
            }
            assert re.search(f"-coloured {entity.kind.lower()}, .* In <Video 1>, the {color} ", pair.caption)
        assert dataset.video(pair, "depth").shape == (4, 64, 96, 3)
        assert pair.details["absent"] and all(
            words.split()[-1] in pair.caption for words in pair.details["absent"].values()
        )
        assert "<Picture 1>" in pair.anchored_caption and "<Picture 1>" not in pair.caption
    assert len({pair.details["colors"]["Knight"] for pair in dataset.pairs()}) > 1


def test_what_a_crop_cuts_off_is_not_counted(clip, tmp_path):
    dataset = create_dataset(tmp_path, frames=2, size=(32, 64))
    making.make_pair(dataset, PairOrder(0, "games", "g", "train", 0, 0, find_inputs([clip])[0], 1))
    assert set(dataset.pairs()[0].details["colors"]) == {"Slime"}


def test_an_interrupted_run_loses_one_pair_and_a_rerun_gives_the_same_set(clip, tmp_path, monkeypatch):
    agr(clip, "-o", tmp_path / "whole", "--pairs", 3, *OWN)
    calls = iter(range(30))  # a pair is 20 pictures

    def fitted(picture, size):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return picture

    with monkeypatch.context() as patch:
        patch.setattr(making, "fitted", fitted)
        patch.setattr(shutil, "rmtree", lambda *_, **__: None)  # as after a kill
        assert agr(clip, "-o", tmp_path / "broken", "--pairs", 2, *OWN).exit_code == 130
    assert [pair.index for pair in open_dataset(tmp_path / "broken").pairs()] == [0]
    for left in list((tmp_path / "broken/pairs").glob(".*.part")):
        left.rename(left.with_name(left.name.replace(f".{os.getpid()}.", ".999999999.")))  # no process's id
    result = agr(clip, "-o", tmp_path / "broken", "--pairs", 3, *OWN)
    assert "Pair 1 " not in result.stderr and "Pair 2 of 3" in result.stderr
    assert files_in(tmp_path / "broken") == files_in(tmp_path / "whole")
    assert "other settings (seed)" in agr(clip, "-o", tmp_path / "broken", "--seed", 1, *OWN).stderr


def test_a_target_is_the_file_beside_a_clip_or_else_the_games_own_art(tmp_path):
    clip = write_clip(tmp_path / "run.agr", 4, fps=24)

    def built(name, target=None):
        dataset, notes = building.from_clips(
            tmp_path / name, {clip: target}, frames=4, size=(96, 64), progress=print
        )
        return dataset.video(dataset.pairs()[0], "target")[0].astype(int), notes

    picture, notes = built("own")
    assert np.abs(picture - make_frame().passes["color"]).mean() < 3 and "own art" in notes[0]
    write_pictures(tmp_path / "run.target.mp4", np.full((4, 128, 192, 3), 99, np.uint8), range(4))
    picture, notes = built("beside")
    assert np.abs(picture - 99).max() < 3 and not notes
    assert [each.path for each in find_inputs([tmp_path, clip, tmp_path / "run.target.mp4"])] == [clip]
    write_pictures(tmp_path / "square.mp4", np.zeros((4, 64, 64, 3), np.uint8), range(4))
    with pytest.raises(DatasetError, match="same shape"):
        built("square", tmp_path / "square.mp4")


def test_a_stretch_without_entities_is_skipped_once(tmp_path):
    clip = write_clip(tmp_path / "menu.agr", 4, fps=24, entities=0)
    results = [agr(clip, "-o", tmp_path / "set", *OWN) for _ in range(2)]
    assert all("Skipped 1 of synthetic: no entity is in view." in r.stdout and r.exit_code for r in results)
    assert "Pair 1" not in results[1].stderr


def test_a_folder_of_other_things_is_left_alone(clip):
    assert "already holds something else" in agr(clip, "-o", clip.parent, *OWN).stderr
    assert list(clip.parent.iterdir()) == [clip]


@pytest.mark.parametrize(("source", "game"), [("blockouts", "crowd-2"), ("games", "tower_defense")])
def test_child_processes_draw_pairs_whose_captions_name_the_styles_own_cast(
    tmp_path, monkeypatch, source, game
):
    require_opengl()
    monkeypatch.setattr(games, "modelled_names", lambda: ["clay"])
    monkeypatch.setitem(games._SKIPS, "tower_defense", (5, 5))
    dataset = create_dataset(tmp_path / "un é", frames=2, size=(160, 96))
    making.make_pair(dataset, PairOrder(0, source, game, "train", 0, 0, start=2))
    (pair,) = dataset.pairs()
    assert ("<Subject 1> is a chef" if source == "blockouts" else "a gingerbread house") in pair.caption
    assert np.abs(dataset.video(pair, "target").astype(int) - dataset.video(pair, "coarse")).mean() > 10
    assert [path.name for path in (dataset.folder / "pairs").iterdir()] == ["000000"]


def test_training_gets_the_blockout_and_the_template_that_a_restyle_does(clip, tmp_path, monkeypatch):
    monkeypatch.setattr(Legend, "shuffled", lambda legend, rng: legend)
    agr(clip, "-o", tmp_path, *OWN, "--pairs", "1", "--template", FIXTURE.with_name("template-v1.toml"))
    dataset = open_dataset(tmp_path)
    (pair,) = dataset.pairs()
    with open_clip(clip) as frames:
        blockout = survey(frames, frames.config).reference(frames[pair.details["first_frame"]])
    assert np.abs(dataset.video(pair, "primitive")[0].astype(int) - blockout).mean() < 3
    assert all("The blue box is <Subject 1>." in text for text in (pair.caption, pair.anchored_caption))


def test_a_set_that_was_begun_before_templates_resumes(clip, tmp_path):
    agr(clip, "-o", tmp_path, *OWN, "--pairs", "1")
    header = json.loads((tmp_path / "dataset.json").read_text())
    del header["recipe"]["template"]
    (tmp_path / "dataset.json").write_text(json.dumps(header))
    agr(clip, "-o", tmp_path, *OWN, "--pairs", "2")
    assert len(open_dataset(tmp_path).pairs()) == 2


def test_version_1_opens():
    dataset = open_dataset(FIXTURE)
    (pair,) = dataset.pairs("train")
    assert (dataset.frames, dataset.size, dataset.fps, dataset.pairs("validation")) == (2, (16, 16), 24, [])
    assert (pair.game, pair.caption, pair.anchored_caption) == ("dots", "a dot", "a dot, as pictured")
    assert np.abs(dataset.video(pair, "target").astype(int) - 200).max() < 3


def test_lossless_pairs_come_back_exactly_and_a_bad_one_leaves_nothing(tmp_path):
    dataset = create_dataset(tmp_path, frames=2, size=(8, 6))
    pictures = np.random.default_rng(0).integers(0, 256, (2, 6, 8, 3), np.uint8)
    pair = Pair(index=0, source="s", game="g", split="train", caption="c")
    with pytest.raises(DatasetError, match="does not suit"):
        dataset.add(pair, {"primitive": pictures, "target": pictures[:, :4]})
    assert not list((tmp_path / "pairs").iterdir())
    dataset.add(pair, {"target": pictures}, lossless=True)
    assert np.array_equal(dataset.video(pair, "target"), pictures)


@pytest.mark.parametrize(("header", "message"), [({"version": 2}, "Upgrade"), ({"version": 1}, "frames")])
def test_a_newer_or_damaged_set_is_refused(tmp_path, header, message):
    (tmp_path / "dataset.json").write_text(json.dumps(header))
    with pytest.raises(DatasetError, match=message):
        open_dataset(tmp_path)
