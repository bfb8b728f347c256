"""A tiny untrained FLUX.2 klein in the published folder layout."""

import string

import torch
from diffusers import (
    AutoencoderKLFlux2,
    FlowMatchEulerDiscreteScheduler,
    Flux2KleinPipeline,
    Flux2Transformer2DModel,
)
from transformers import Qwen2TokenizerFast, Qwen3Config, Qwen3ForCausalLM

WIDTH = 8
LAYERS = 28  # the pipeline reads the 9th, 18th and 27th


def settings(folder):
    vocabulary = {letter: number for number, letter in enumerate(["<|endoftext|>", *string.ascii_letters])}
    tokenizer = Qwen2TokenizerFast(vocab=vocabulary, merges=[])
    tokenizer.chat_template = "{{ messages[0].content }}"
    heads = {"num_attention_heads": 1, "num_key_value_heads": 1, "head_dim": WIDTH}
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        text = Qwen3Config(
            vocab_size=len(tokenizer),
            hidden_size=WIDTH,
            intermediate_size=8,
            num_hidden_layers=LAYERS,
            **heads,
        )
        pipeline = Flux2KleinPipeline(
            tokenizer=tokenizer,
            text_encoder=Qwen3ForCausalLM(text),
            scheduler=FlowMatchEulerDiscreteScheduler(use_dynamic_shifting=True),
            vae=AutoencoderKLFlux2(
                block_out_channels=(2, 2, 2, 2),
                layers_per_block=1,
                latent_channels=2,
                norm_num_groups=1,
                mid_block_add_attention=False,
            ),
            transformer=Flux2Transformer2DModel(
                in_channels=8,
                num_layers=1,
                num_single_layers=1,
                attention_head_dim=WIDTH,
                num_attention_heads=1,
                joint_attention_dim=3 * WIDTH,
                timestep_guidance_channels=WIDTH,
                axes_dims_rope=(2, 2, 2, 2),
                guidance_embeds=False,
            ),
            is_distilled=True,
        )
    pipeline.save_pretrained(folder)
    return {"weights": str(folder)}
