from dataclasses import replace

import numpy as np
import pytest
import torch
from diffusers import ModularPipeline
from diffusers.modular_pipelines.minimax_h3 import MiniMaxH3ImageReference, MiniMaxH3VideoReference
from PIL import Image

from anygame_sdk.config import Config
from anygame_sdk.errors import AnygameError
from anygame_server.backend import Options
from anygame_server.captions import survey
from anygame_server.restyler.h3 import loading, sampling
from anygame_server.restyler.h3.backend import open_offline
from anygame_server.restyler.h3.layout import REPOSITORY
from anygame_server.restyler.h3.lora import read_lora
from anygame_server.restyler.h3.pipeline import load_pipeline
from anygame_server.restyler.h3.processor import VideoProcessor
from anygame_server.restyler.h3.settings import PRESETS
from anygame_server.restyler.weights import Weights
from support.frames import make_frame
from support.tiny_h3 import RANK, SIZES, published_lora, save_lora

LEGEND = survey([make_frame()], Config())
VIDEO = np.random.default_rng(0).integers(0, 256, (22, 32, 64, 3), np.uint8)


@pytest.fixture(scope="module")
def pipeline(tiny_settings):
    return load_pipeline(tiny_settings("h3")["weights"])


@pytest.fixture
def paint(tiny_settings):
    def paint(count=1, options=None, **settings):
        renderer = open_offline(
            Options(settings=tiny_settings("h3") | settings, **options or {"caption": "clay"})
        )
        return np.array(list(renderer.render_clip([make_frame(index, fps=24) for index in range(count)])))

    return paint


def test_sampling_matches_diffusers_own_call(pipeline):
    state = sampling.encode(pipeline, "clay", VIDEO, VIDEO[0])
    assert [tuple(latents.shape[2:]) for latents in state.get("condition_latents")] == [(1, 2, 4), (7, 2, 4)]
    steps = []
    ours = sampling.decode(
        pipeline, sampling.denoise(pipeline, state, steps=20, seed=5, on_step=steps.append)
    )
    theirs = pipeline(
        prompt="clay",
        references=[
            MiniMaxH3ImageReference(image=Image.fromarray(VIDEO[0])),
            MiniMaxH3VideoReference(frames=VIDEO),
        ],
        num_frames=22,
        height=32,
        width=64,
        num_inference_steps=21,
        generator=torch.Generator().manual_seed(5),
        output_type="np",
        output="videos",
    )[0]
    assert steps == list(range(1, 21))
    np.testing.assert_array_equal(ours, np.rint(theirs * 255))


def test_diffusers_reads_the_saved_layout(tiny_settings):
    stock = ModularPipeline.from_pretrained(tiny_settings("h3")["weights"], workflow="ref2va")
    stock.load_components(["transformer_ref", "audio_scheduler"])
    assert (stock.transformer_ref.config.hidden_size, stock.audio_scheduler.config.shift) == (SIZES.hidden, 3)


def test_an_opening_is_kept_and_steers_the_rest(pipeline):
    opening = sampling.encode_video(pipeline, VIDEO[:5])
    free, held = (
        sampling.denoise(pipeline, sampling.encode(pipeline, "clay", VIDEO), steps=3, seed=0, opening=given)
        for given in (None, opening)
    )
    torch.testing.assert_close(held[:, :, :2], opening)
    assert not torch.allclose(held[:, :, 2:], free[:, :, 2:])


def test_video_patches_are_in_qwens_order():
    size = {"shortest_edge": 1, "longest_edge": 1 << 24}
    config = {"patch_size": 16, "temporal_patch_size": 2, "merge_size": 2, "size": size}
    cut = VideoProcessor(config | {"image_mean": [0.5] * 3, "image_std": [0.5] * 3})(videos=[VIDEO[:3]])
    assert cut["video_grid_thw"].tolist() == [[2, 2, 4]]
    patches = cut["pixel_values_videos"].reshape(2, 2, 2, 2, 3, 2, 16, 16)  # pair, block, row, column, C, T
    for pair, block, row, column, time in np.ndindex(2, 2, 2, 2, 2):
        top, left = 16 * row, 32 * block + 16 * column
        pixels = VIDEO[min(2 * pair + time, 2), top : top + 16, left : left + 16].transpose(2, 0, 1)
        np.testing.assert_allclose(patches[pair, block, row, column, :, time], pixels / 127.5 - 1, atol=1e-6)


def test_a_published_lora_loads_whole_and_changes_the_output(pipeline, paint, tmp_path):
    path = save_lora(tmp_path / "published.safetensors")
    tensors, _ = read_lora(path, pipeline.transformer_ref)
    assert len(tensors) == 2 * 6 * SIZES.layers
    base = paint().astype(float)
    changes = [np.abs(paint(lora=str(path), lora_scale=scale) - base).mean() for scale in (1, 0.3, 0)]
    assert changes[0] > changes[1] > changes[2] == 0 and changes[0] > 1


def test_a_lora_with_diffusers_keys_gives_the_same_video(pipeline, paint, tmp_path):
    published = save_lora(tmp_path / "published.safetensors")
    tensors, _ = read_lora(published, pipeline.transformer_ref)
    doubled = {
        "r": RANK,
        "lora_alpha": 2 * RANK,
        "target_modules": sorted({key.partition(".lora_")[0] for key in tensors}),
    }
    pipeline.save_lora_weights(
        tmp_path, transformer_ref_lora_layers=tensors, transformer_ref_lora_adapter_metadata=doubled
    )
    own = paint(lora=str(tmp_path / "pytorch_lora_weights.safetensors"), lora_scale=0.5)
    np.testing.assert_array_equal(own, paint(lora=str(published), lora_scale=1))


@pytest.mark.parametrize(
    "change",
    [
        {
            "lora_unet_blocks_2_mlp_fc2.lora_down.weight": (RANK, 32),
            "lora_unet_blocks_2_mlp_fc2.lora_up.weight": (24, RANK),
        },
        {"lora_unet_blocks_0_mlp_fc2.lora_up.weight": (25, RANK)},
        {"lora_unet_blocks_0_mlp_fc2.lora_up.weight": None},
        {"lora_unet_blocks_0_mlp_fc2.dora_scale": (24,)},
        {"lora_te_layer_0.lora_up.weight": (24, RANK)},
    ],
)
def test_a_tensor_left_over_is_an_error(pipeline, tmp_path, change):
    tensors = published_lora() | {key: shape and torch.ones(shape) for key, shape in change.items()}
    path = save_lora(tmp_path / "odd.safetensors", {k: v for k, v in tensors.items() if v is not None})
    with pytest.raises(AnygameError, match=r"odd\.safetensors does not fit this model"):
        read_lora(path, pipeline.transformer_ref)


@pytest.mark.parametrize(
    ("options", "settings", "scale"),
    [
        ({}, {}, "1"),
        ({"prompt": "clay"}, {}, "0.7"),
        ({"caption": LEGEND.caption().text}, {}, "1"),
        ({"caption": LEGEND.caption("clay").text}, {}, "0.7"),
        ({"prompt": "clay", "anchor": "art.png"}, {}, "1"),
        ({"prompt": "clay"}, {"lora_scale": "0.85"}, "0.85"),
    ],
)
def test_a_style_in_words_alone_lowers_the_lora_scale(
    tiny_settings, tmp_path, monkeypatch, options, settings, scale
):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(VIDEO[0]).save("art.png")
    settings = tiny_settings("h3") | settings | {"lora": save_lora("l.safetensors")}
    assert (
        open_offline(Options(settings=settings, **options)).take_notes()[0].endswith(f"LoRA scale {scale}.")
    )


def test_a_later_window_is_anchored_on_the_one_before(paint, monkeypatch):
    calls, encode = [], sampling.encode
    monkeypatch.setattr(
        sampling, "encode", lambda p, *given: calls.append(given) or encode(p, "clay", *given[1:])
    )
    paint(25, {"prompt": "origami"}, template="[lone]\nshot = 'Fold the $color $shape.'")
    (first_caption, _, no_anchor), (second_caption, _, anchor) = calls
    assert no_anchor is None and "origami" in first_caption and "<Picture 1>" not in first_caption
    assert anchor.shape == (32, 64, 3) and "<Picture 1>" in second_caption
    assert "Fold the blue box." in first_caption and "Fold the blue box." in second_caption


@pytest.mark.parametrize("memory", PRESETS)
def test_every_layer_that_runs_was_given_a_device(pipeline, tiny_settings, monkeypatch, memory):
    """On a GPU, one that was left on the CPU would crash. Here it is only noted."""
    device, placed, strays = "cpu:1", set(), set()
    move = torch.nn.Module.to

    def place(network, *args, **kwargs):
        if [str(each) for each in args] != [device]:
            placed.difference_update(network.modules())
            return move(network, *args, **kwargs)
        placed.update(network.modules())
        return network

    monkeypatch.setattr(torch.nn.Module, "to", place)
    monkeypatch.setattr(loading, "offload_layers", place)
    monkeypatch.setattr(loading, "offload_blocks", place)
    weights = Weights(tiny_settings("h3")["weights"], REPOSITORY)
    loaded = loading.load_onto(device, replace(PRESETS[memory], int8=False), weights, None)
    for part in REPOSITORY.networks:
        for name, module in getattr(loaded, part).named_modules(prefix=part):
            if list(module.parameters(recurse=False)):
                module.register_forward_pre_hook(
                    lambda module, _, name=name: None if module in placed else strays.add(name)
                )
    state = sampling.encode(loaded, "clay", VIDEO, VIDEO[0])
    whole = sampling.encode(pipeline, "clay", VIDEO, VIDEO[0])
    assert torch.equal(state.get("prompt_embeds"), whole.get("prompt_embeds"))
    opening = sampling.encode_video(loaded, VIDEO[:5])
    sampling.decode(loaded, sampling.denoise(loaded, state, steps=1, seed=0, opening=opening))
    assert strays == set()
    assert "vae" not in PRESETS[memory].offloaded or loaded.vae.decoder not in placed


@pytest.mark.parametrize(
    ("given", "seen"), [((64, 128), (64, 128)), ((32, 64), (32, 64)), ((512, 256), (128, 64))]
)
def test_an_anchor_is_shrunk_to_the_canvas_area_and_never_enlarged(pipeline, given, seen):
    video = VIDEO.repeat(2, 1).repeat(2, 2)
    state = sampling.encode(pipeline, "clay", video, np.zeros((*given, 3), np.uint8))
    assert state.get("normalized_references")[0].image.size == seen[::-1]


def test_the_feed_forward_layers_give_the_same_in_parts(tiny_settings, monkeypatch):
    monkeypatch.setattr(loading, "_ROWS_AT_ONCE", 4)
    transformer = load_pipeline(tiny_settings("h3")["weights"], without=["text_encoder"]).transformer_ref
    layer, rows, seen = transformer.transformer_blocks[0].ff, torch.randn(1, 10, SIZES.hidden), []
    whole = layer(rows)
    loading.split_feed_forward(transformer)
    layer.net[0].register_forward_pre_hook(lambda _, given: seen.append(given[0].shape[1]))
    torch.testing.assert_close(layer(rows), whole)
    assert seen == [4, 4, 2]


def test_offloading_gives_the_same_video(paint, tmp_path):
    lora = str(save_lora(tmp_path / "l.safetensors"))
    np.testing.assert_array_equal(paint(lora=lora, memory="offload"), paint(lora=lora))


def test_int8_gives_nearly_the_same_video(paint, tmp_path):
    pytest.importorskip("torchao")
    settings = {"lora": str(save_lora(tmp_path / "l.safetensors")), "size": "64x32"}
    assert 0 < np.abs(paint(memory="minimal", **settings).astype(float) - paint(**settings)).mean() < 0.5
