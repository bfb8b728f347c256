"""An untrained SAM 3 that finds something everywhere."""

import torch
from tokenizers.pre_tokenizers import ByteLevel
from transformers import CLIPTokenizer, Sam3VideoConfig
from transformers.models.sam3_video.modeling_sam3_video import Sam3VideoModel

_SYMBOLS = sorted(ByteLevel.alphabet())
_WORDS = ["<|startoftext|>", "<|endoftext|>", *_SYMBOLS, *(f"{symbol}</w>" for symbol in _SYMBOLS)]


def settings(folder, sizes=None):
    """`sizes` are arguments of `Sam3VideoConfig`, in place of tiny ones."""
    config = Sam3VideoConfig(**sizes or _tiny(), score_threshold_detection=0.0, new_det_thresh=0.0)
    torch.manual_seed(0)
    Sam3VideoModel(config).save_pretrained(folder)
    CLIPTokenizer({word: i for i, word in enumerate(_WORDS)}, []).save_pretrained(folder)
    return {"weights": str(folder)}


def _tiny():
    narrow = {"hidden_size": 128, "intermediate_size": 32, "num_attention_heads": 2}
    backbone = {
        "num_hidden_layers": 1,
        "image_size": 56,
        "window_size": 2,
        "global_attn_indexes": [0],
        **narrow,
    }
    vision = {"backbone_config": {"model_type": "sam3_vit_model", **backbone}, "fpn_hidden_size": 128}
    text = {"vocab_size": len(_WORDS), "num_hidden_layers": 1, "max_position_embeddings": 32, **narrow}
    detector = {
        "vision_config": vision,
        "text_config": text | {"projection_dim": 32, "bos_token_id": 0, "eos_token_id": 1},
        "geometry_encoder_config": {"num_layers": 1, **narrow},
        "detr_encoder_config": {"num_layers": 1, **narrow},
        "detr_decoder_config": {"num_layers": 1, "num_queries": 2, **narrow},
        "mask_decoder_config": {"hidden_size": 128, "num_attention_heads": 2},
    }
    tracker = {
        "image_size": 56,
        "vision_config": vision,
        "prompt_encoder_config": {"hidden_size": 128},
        "mask_decoder_config": {"hidden_size": 128, "mlp_dim": 32, "num_attention_heads": 2},
        "memory_attention_num_layers": 1,
        "memory_fuser_num_layers": 1,
        **dict.fromkeys(["memory_attention_hidden_size", "memory_encoder_hidden_size"], 128),
        **dict.fromkeys(["mask_downsampler_embed_dim", "memory_fuser_embed_dim"], 128),
    }
    return {"detector_config": detector, "tracker_config": tracker, "low_res_mask_size": 16}
