from collections import Counter

import numpy as np
import pytest
import torch
from PIL import Image

from anygame_sdk.errors import AnygameError
from anygame_sdk.video import write_pictures
from anygame_server.framediffuser.gbuffer import frame_passes
from anygame_server.framediffuser.packing import irradiance, warp
from anygame_server.framediffuser.training.history import Cue, History
from anygame_server.framediffuser.training.recipes import Conditioning
from anygame_server.framediffuser.training.sources import FrameSource
from anygame_server.framediffuser.training.trainer import read_frames
from anygame_server.training import Draw, TrainingError, TrainingRun
from support import tiny_framediffuser as tiny
from support.frames import make_frame, write_clip

CARD = tiny.COMPACT.card


def read(folder, *sources, validation=None):
    return read_frames(sources, validation, CARD, TrainingRun(folder / "out"))


def write_layout(folder, numbers, prefix=""):
    for number in numbers:
        frame = make_frame(number, size=tiny.SIZE, solid=True, target=True)
        for name, values in {
            **frame_passes(frame, CARD.conventions),
            "FinalImage": frame.stored["target"],
        }.items():
            (folder / name).mkdir(parents=True, exist_ok=True)
            picture = Image.fromarray(values.squeeze()).convert("RGBA")
            picture.save(folder / name / f"{prefix}{name}_{number:04}.png")
    return folder


def follows(frames):
    return [frames.together(index, index - 1) for index in range(len(frames))]


@pytest.fixture(scope="module")
def frames(tmp_path_factory):
    folder = tmp_path_factory.mktemp("frames")
    return read(folder, FrameSource(write_clip(folder / "a.agr", 60, size=tiny.SIZE, target=True)))[0]


@pytest.fixture(scope="module")
def model():
    return tiny.as_if_trained(tiny.COMPACT.random_model()).requires_grad_(False)


def cues(history, count):
    return [history.cue(Draw(0, "test", step)) for step in range(count)]


def test_a_target_pass_a_target_folder_and_the_authors_layout_give_the_same_frames(tmp_path):
    shape = {"size": tiny.SIZE, "solid": True}
    write_pictures(
        tmp_path / "art", (make_frame(i, target=True, **shape).stored["target"] for i in range(4)), range(4)
    )
    layout = write_layout(tmp_path / "dâta [1]" / "train" / "Lap 1", range(4), prefix="Lap_1_")
    (layout / "Depth" / "._Depth_0000.png").touch()
    for file in (layout / "Metallic").iterdir():
        file.unlink()
    sources = [
        FrameSource(write_clip(tmp_path / "with.agr", 4, target=True, **shape)),
        FrameSource(write_clip(tmp_path / "without.agr", 4, **shape), tmp_path / "art"),
        FrameSource(tmp_path / "dâta [1]"),
        FrameSource(layout),
    ]
    found = [read(tmp_path, source)[0] for source in sources]
    assert len({each.digest for each in found}) == 1
    assert [each.has_motion for each in found] == [True, True, False, False]
    assert not (tmp_path / "out").exists()


def test_runs_break_between_clips_at_pauses_and_at_missing_frames(tmp_path):
    played = (make_frame(i, time=i / 30 + (i > 2), target=i != 5) for i in range(8))
    clip, layout = (
        write_clip(tmp_path / "a.agr", played),
        write_layout(tmp_path / "data" / "train", [0, 1, 3]),
    )
    write_layout(tmp_path / "data" / "validation", [7, 8])
    frames, held_out = read(tmp_path, FrameSource(clip), FrameSource(layout.parent))
    assert follows(frames) == [False, True, True, False, True, False, True, False, True, False]
    assert follows(held_out) == [False, True]


def test_without_validation_data_the_last_frames_are_kept_from_training(tmp_path):
    frames, held_out = read(
        tmp_path, FrameSource(write_clip(tmp_path / "a.agr", 12, size=tiny.SIZE, target=True))
    )
    assert (len(frames), len(held_out), frames.together(9, 10)) == (10, 2, False)
    first = make_frame(10, size=tiny.SIZE, target=True).stored["target"]
    np.testing.assert_allclose(held_out.pictures([0])[0].permute(1, 2, 0), first / 255, atol=1e-6)


def test_unusable_clips_are_explained(tmp_path):
    clip = write_clip(tmp_path / "a.agr", 2)
    write_pictures(tmp_path / "short", [np.zeros((64, 96, 3), np.uint8)], [0])
    write_pictures(tmp_path / "square", np.zeros((2, 64, 64, 3), np.uint8), [0, 1])
    for source, message in [
        (FrameSource(clip), "has no target pass"),
        (FrameSource(clip, tmp_path / "short"), "has 1 pictures, but .* has 2 frames"),
        (FrameSource(clip, tmp_path / "square"), "must have the same shape"),
        (FrameSource(write_clip(tmp_path / "b.agr", 1, target=True)), "too few"),
        (FrameSource(tmp_path / "nowhere.agr"), "nowhere.agr"),
        (FrameSource(tmp_path / "short"), "has no FinalImage folder"),
        (FrameSource(tmp_path / "short", clip), "Leave out --target"),
    ]:
        with pytest.raises(AnygameError, match=message):
            read(tmp_path, source)


def test_an_incomplete_or_ambiguous_layout_is_explained(tmp_path):
    layout = write_layout(tmp_path / "data", range(3))
    (layout / "Normals" / "Normals_0001.png").unlink()
    with pytest.raises(TrainingError, match="Normals has no picture for frame 1"):
        read(tmp_path, FrameSource(layout))
    with pytest.raises(TrainingError, match="same frame number"):
        read(tmp_path, FrameSource(write_layout(layout, [0], prefix="Other_")))


def test_real_previous_frames_are_mostly_neighbours_with_up_to_0_2_of_noise(model, frames):
    drawn = cues(History(model, frames, Conditioning()), 1500)
    warm = [cue for cue in drawn if cue.picture is not None]
    offsets = Counter(cue.before - cue.index for cue in warm)
    assert len(warm) / len(drawn) == pytest.approx(0.95, abs=0.02)
    assert set(offsets) == {-2, -1, 0, 1, 2}
    np.testing.assert_allclose(
        [offsets[n] / len(warm) for n in range(-2, 3)], np.divide([1, 4, 0.5, 4, 1], 10.5), atol=0.035
    )
    noise = [(cue.picture - frames.pictures([cue.before]))[0, 1].std() for cue in warm]  # green seldom clips
    np.testing.assert_allclose(np.quantile(noise, [0, 0.5, 1]), [0, 0.1, 0.2], atol=0.015)


def test_half_the_samples_take_a_generated_frame_without_noise(model, frames):
    history = History(model, frames, Conditioning(cold=0))
    history.pool = {
        "indices": torch.tensor([20]),
        "pictures": torch.full((1, 3, 32, 48), 51, dtype=torch.uint8),
    }
    own = [cue for cue in cues(history, 1500) if (cue.picture == 0.2).all()]
    offsets = Counter(cue.index - cue.before for cue in own)
    assert len(own) == pytest.approx(750, abs=60)
    assert {cue.before for cue in own} == {20}
    assert offsets[0] / len(own) == pytest.approx(0.2 * 8 / 18, abs=0.03)


def test_half_of_a_new_pool_continues_the_old_one(model, frames):
    history = History(model, frames, Conditioning())
    history.pool = {"indices": torch.tensor([3, 13, 23, 33]), "pictures": torch.zeros(4, 3, 32, 48).byte()}
    history.refresh(Draw(0, "test", 1), size=4, steps=1, batch=3)
    assert set(history.pool["indices"][:2].tolist()) < {4, 14, 24, 34}
    assert history.pool["pictures"].shape == (4, 3, 32, 48)


def test_one_picture_feeds_both_irradiance_and_the_latent(model, frames):
    picture, shift = torch.rand(1, 3, 32, 48), frames.shift(5, 3)
    given = [Cue(5), Cue(5, 3, picture), Cue(5, 3, picture, warped=True)]
    control, latents = History(model, frames, Conditioning()).inputs(given)
    light = irradiance(picture, frames.gbuffers([3]))
    torch.testing.assert_close(control[:, 9:], torch.cat([0 * light, light, warp(light, shift)]) * 2 - 1)
    torch.testing.assert_close(latents[1:], model.encode(torch.cat([picture, warp(picture, shift)])))
    assert not latents[0].any()
    assert shift.max().item() * 48 == pytest.approx(4, abs=0.01)
    assert (History(model, frames, Conditioning(irradiance=False)).inputs(given)[0][:, 9] == -1).all()
