import inspect
import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from safetensors.torch import load_file

from anygame_cli import main
from anygame_sdk.errors import AnygameError
from anygame_sdk.video import write_pictures
from anygame_server.backend import Options
from anygame_server.datasets import create_dataset
from anygame_server.restyler import weights
from anygame_server.restyler.h3 import backend, sampling
from anygame_server.restyler.h3.lora import load_lora
from anygame_server.restyler.h3.pipeline import load_pipeline
from anygame_server.restyler.training import cache, inputs, lora, task
from anygame_server.restyler.training.flow import flow_losses
from anygame_server.restyler.training.recipe import LoraRecipe
from anygame_server.training import Draw, TrainingError, TrainingRun, train
from support.frames import make_frame, write_clip
from support.training import interrupted, paired_set

RECIPE = LoraRecipe(rank=2, rate=0.02, warmup=1, batch=2, epochs=4)


def agr(*words):
    return CliRunner().invoke(main, ["train", "restyler", *map(str, words)])


@pytest.fixture(scope="module")
def done(tmp_path_factory, tiny_settings):
    """A finished run, with its task as training left it."""
    folder, model = tmp_path_factory.mktemp("lora"), Path(tiny_settings("h3")["weights"])
    dataset, run, tasks = paired_set(folder / "pairs"), TrainingRun(folder / "run", validations=0), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lora, "train", lambda given, *rest: tasks.append(given) or train(given, *rest))
        losses = lora.train_lora(dataset, model, RECIPE, run)
    examples = cache.EncodedPairs(dataset, model, 0.5, run)
    return SimpleNamespace(
        dataset=dataset, model=model, run=run, losses=losses, task=tasks[0], cache=examples
    )


@pytest.fixture(autouse=True)
def brief_validation(monkeypatch):
    monkeypatch.setattr(task, "SAMPLING_STEPS", 1)


@pytest.fixture
def cached(done, tmp_path):
    """A new run that has only the encoded pairs."""
    shutil.copytree(done.run.folder / "cache", tmp_path / "run" / "cache")
    return TrainingRun(tmp_path / "run", validations=0)


def test_the_defaults_are_the_published_recipe():
    recipe = LoraRecipe()
    assert (recipe.rank, recipe.rate, recipe.warmup, recipe.weight_decay) == (128, 2e-5, 100, 0.01)
    assert (recipe.batch, recipe.steps(1000), recipe.gradient_checkpointing) == (16, 188, True)


def test_only_the_blocks_attention_and_feed_forward_layers_learn(done):
    layers = ("attn.to_q", "attn.to_k", "attn.to_v", "attn.to_out.0", "ff.net.0.proj", "ff.net.2")
    tensors = load_file(done.run.folder / "lora.safetensors")
    assert set(tensors) == {
        f"transformer_ref.transformer_blocks.{block}.{layer}.lora_{half}.weight"
        for block in range(2)
        for layer in layers
        for half in "AB"
    }
    assert all(tensor.any() and min(tensor.shape) == 2 for tensor in tensors.values())
    after = {name.replace(".base_layer", ""): value for name, value in done.task.model.state_dict().items()}
    before = load_file(next(done.model.glob("transformer_ref/*.safetensors")))
    assert all(torch.equal(after[name], value) for name, value in before.items())
    assert done.task.model.is_gradient_checkpointing
    assert done.task._pipeline.text_encoder is None


def test_running_out_of_memory_while_encoding_says_what_to_do(done, tmp_path, monkeypatch):
    def too_large(pipeline, *_):
        assert not list(pipeline.text_encoder.lm_head.parameters())
        raise torch.cuda.OutOfMemoryError

    monkeypatch.setattr(cache, "encode", too_large)
    with pytest.raises(AnygameError, match=r"ran out of memory.*fewer frames"):
        lora.train_lora(done.dataset, done.model, RECIPE, TrainingRun(tmp_path))


@pytest.mark.parametrize(("memory", "needed"), [(0, False), (10**5, True), (10**8, False)])
def test_activations_go_to_ram_unasked_only_if_the_gpu_lacks_room(done, monkeypatch, memory, needed):
    monkeypatch.setattr(lora, "gpu_memory", lambda device: memory)
    assert lora._needs_offload(done.task._pipeline, done.cache, done.run) == needed


def test_the_backends_loader_gives_the_model_that_was_trained(done):
    pipeline, example = load_pipeline(done.model), done.cache.example(done.cache.pairs[0], True)

    def loss(pipeline):
        return flow_losses(pipeline, example, 0.5, Draw(0, "test", 0))[0].item()

    untrained = loss(pipeline)
    load_lora(pipeline, done.run.folder / "lora.safetensors")
    assert loss(pipeline) == pytest.approx(loss(done.task._pipeline), rel=1e-6)
    assert loss(pipeline) < untrained


@pytest.mark.parametrize("anchored", [False, True])
def test_the_transformer_is_trained_on_what_sampling_gives_it(done, anchored):
    """With a perfect model, sampling walks the very line that training draws its samples from."""
    pipeline, pair, calls = load_pipeline(done.model), done.cache.pairs[0], []
    example = done.cache.example(pair, anchored)
    primitive, target = (done.dataset.video(pair, name) for name in ("primitive", "target"))
    clean = sampling.patchify_video_latents(sampling.encode_video(pipeline, target), pipeline.patch_size)

    def perfect(**given):
        calls.append({name: value.clone() for name, value in given.items() if torch.is_tensor(value)})
        sigmas = 1 - given["timestep"][given["timestep_indices"]]
        picture = torch.zeros_like(given["hidden_states"])
        picture[0, -len(clean) :] = (clean - given["hidden_states"][0, -len(clean) :]) / sigmas[-1]
        return picture, (example.sound - given["audio_hidden_states"]) / sigmas[given["audio_indices"][0]]

    perfect.__signature__ = inspect.signature(pipeline.transformer_ref.forward)
    pipeline.transformer_ref.forward = perfect
    caption, anchor = (pair.anchored_caption, target[0]) if anchored else (pair.caption, None)
    sampled = sampling.denoise(
        pipeline, sampling.encode(pipeline, caption, primitive, anchor), steps=2, seed=0
    )
    torch.testing.assert_close(sampled, example.target, atol=1e-4, rtol=0)
    assert all(loss < 1e-8 for loss in flow_losses(pipeline, example, 0.5, Draw(0, "test", 0)))
    _, halfway, trained = calls
    assert halfway.keys() == trained.keys()
    for name in halfway.keys() - {"hidden_states", "audio_hidden_states"}:
        torch.testing.assert_close(trained[name], halfway[name], check_dtype=False)
    references = [call["hidden_states"][0, : -len(clean)] for call in (halfway, trained)]
    torch.testing.assert_close(*references, atol=0.01, rtol=0)


def test_a_resumed_run_gives_the_same_lora_and_loads_no_encoder(done, cached, monkeypatch):
    monkeypatch.setattr(cache, "load_pipeline", None)
    with pytest.raises(KeyboardInterrupt):
        lora.train_lora(done.dataset, done.model, RECIPE, interrupted(cached, 0.5))
    assert not (cached.folder / "lora.safetensors").exists()
    assert lora.train_lora(done.dataset, done.model, RECIPE, cached) == done.losses[2:]
    assert len({(run.folder / "lora.safetensors").read_bytes() for run in (cached, done.run)}) == 1


@pytest.mark.parametrize("change", [{"offload": True}, {"gradient_checkpointing": False}])
def test_ways_of_saving_memory_change_nothing(done, cached, change):
    losses = lora.train_lora(done.dataset, done.model, replace(RECIPE, **change), cached)
    assert losses == pytest.approx(done.losses, rel=1e-6)


@pytest.mark.parametrize("share", [0, 0.25, 1])
def test_the_anchor_is_shown_to_its_share_of_samples(done, monkeypatch, share):
    shown = []

    def note(pipeline, example, level, draw):
        shown.append(example.anchor is not None)
        return torch.zeros(2)

    monkeypatch.setattr(task, "flow_losses", note)
    monkeypatch.setattr(done.task._cache, "anchor_share", share)
    done.task.loss([Draw(0, "test", step) for step in range(200)])
    assert np.mean(shown) == pytest.approx(share, abs=0.08 * (0 < share < 1))


def test_a_changed_pair_or_rank_is_refused_on_resume(done, tmp_path):
    run = replace(done.run, folder=shutil.copytree(done.run.folder, tmp_path / "run"))
    with pytest.raises(TrainingError, match="rank was 2 and is now 3"):
        lora.train_lora(done.dataset, done.model, replace(RECIPE, rank=3), run)
    changed = paired_set(tmp_path / "pairs")
    frames = changed.folder / "pairs" / "000000" / "target"
    shutil.copy(frames / "000001.png", frames / "000000.png")
    with pytest.raises(TrainingError, match="pairs was"):
        lora.train_lora(changed, done.model, RECIPE, run)


def test_a_damaged_cache_file_is_named(done, cached):
    for path in cached.folder.glob("cache/*"):
        path.write_bytes(b"")
    with pytest.raises(TrainingError, match=r"cache.*Delete it"):
        lora.train_lora(done.dataset, done.model, RECIPE, cached)


def test_too_small_a_disk_is_found_after_one_pair(done, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=10))
    with pytest.raises(TrainingError, match="Make room"):
        cache.EncodedPairs(done.dataset, done.model, 0, TrainingRun(tmp_path)).fill()
    assert len(list(tmp_path.glob("cache/*"))) == 1


def test_the_command_trains_and_shows_a_held_out_clip(done, cached):
    options = ["--rank", 2, "--rate", 0.02, "--warmup", 1, "--batch", 2, "--epochs", 4, "--validations", 1]
    result = agr(done.dataset.folder, "-o", cached.folder, "--model", done.model, *options)
    assert result.exit_code == 0, result.output
    assert "Trained on 2 pairs for 4 steps" in result.output
    assert "Training lora, 50%" in result.output
    assert "warm-up" not in result.output
    ours, theirs = (load_file(run.folder / "lora.safetensors") for run in (cached, done.run))
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)
    assert (cached.folder / "lora" / "held-out-000004.png").exists()


def test_a_clip_and_its_finished_pictures_train_a_lora_that_the_backend_uses(done, tmp_path):
    frames = [make_frame(index, fps=24) for index in range(22)]
    write_clip(tmp_path / "run.agr", frames)
    write_pictures(tmp_path / "art", [255 - f.passes["color"] for f in frames], [f.time for f in frames])
    options = ["--model", done.model, "--rate", 0.05, "--warmup", 1, "--batch", 3, "--anchor-share", 0]
    result = agr(tmp_path / "run.agr", "--target", tmp_path / "art", "-o", tmp_path / "run", *options)
    assert result.exit_code == 0, result.output
    assert "ends at step 1, within its warm-up" in result.output
    assert (tmp_path / "run" / "lora" / "seen-000001.png").exists()

    def restyled(**settings):
        renderer = backend.open_offline(
            Options(settings={"weights": str(done.model), "steps": 1, **settings})
        )
        return np.stack(list(renderer.render_clip(frames)))

    assert (restyled(lora=str(tmp_path / "run" / "lora.safetensors")) != restyled()).any()


def test_a_full_size_model_is_refused_without_a_large_gpu(done, tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "FULL_SIZE", 1)
    monkeypatch.setattr(TrainingRun, "device", torch.device("cpu"))
    result = agr(done.dataset.folder, "-o", tmp_path / "run", "--model", done.model)
    assert "needs NVIDIA GPUs of 80 GB" in result.output
    monkeypatch.setattr(inputs, "_LEAST_GPU", 0)
    assert (
        "--accept-licence" in agr(done.dataset.folder, "-o", tmp_path / "run", "--model", done.model).output
    )
    assert not (tmp_path / "run").exists()


def test_a_full_size_model_that_is_not_sharded_is_warned_of(done, tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "FULL_SIZE", 1)
    monkeypatch.setattr(inputs, "_LEAST_GPU", 0)
    monkeypatch.setattr(inputs, "require_licence", lambda weights, accepted: None)
    notes = []
    inputs.gather(
        {done.dataset.folder: None}, str(done.model), False, RECIPE, TrainingRun(tmp_path), notes.append
    )
    assert "Without FSDP" in notes[0]


@pytest.mark.parametrize(
    ("frames", "size", "message"),
    [
        (24, (64, 32), "H3 takes 22, 39"),
        (5, (64, 32), "H3 takes 22, 39"),
        (22, (48, 32), "multiples of 32"),
        (22, (160, 32), "within 4:1"),
        (22, (64, 32), "no training pairs"),
    ],
)
def test_a_set_that_h3_cannot_take_is_refused(done, tmp_path, frames, size, message):
    create_dataset(tmp_path / "pairs", frames=frames, size=size)
    result = agr(tmp_path / "pairs", "-o", tmp_path / "run", "--model", done.model)
    assert result.exit_code == 1
    assert message in result.output


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Name a SET"),
        ([".", "--preset", "compact"], "Leave out SET"),
        ([".", "--anchor-share", "nan"], "give a number"),
        ([".", "--rate", "0"], "--rate"),
        ([".", "--target", "x.mp4"], "A SET comes alone"),
        ([__file__, "--target", "a", "--target", "b"], "one --target for each clip"),
        ([__file__, __file__], "named twice"),
        (["nowhere"], "does not exist"),
    ],
)
def test_bad_arguments_are_explained(tmp_path, words, message):
    result = agr(*words, "-o", tmp_path / "run")
    assert result.exit_code in (1, 2)
    assert message in result.output
