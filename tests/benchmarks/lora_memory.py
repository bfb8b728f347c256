"""What training a LoRA on the full-size H3 keeps in memory, counted on tensors that have only shapes.

It needs no weights and no GPU.
"""

import torch
from diffusers import MiniMaxH3Transformer3DModel
from peft.helpers import disable_input_dtype_casting
from torch._subclasses.fake_tensor import FakeTensorMode

from anygame_server.restyler.training.lora import add_lora
from anygame_server.restyler.training.recipe import LoraRecipe
from anygame_server.training import TrainingRun

BLOCKS = 50
TEXT_ROWS, ANCHOR_ROWS = 7000, 2 * 112 * 64  # an anchor is seen by both the VAE and the text encoder


def kept_by_one_block(model, rows):
    """Bytes that the backward pass needs of one block, weights aside."""
    kept = {}

    def keep(tensor):
        if rows in tensor.shape:
            kept[tensor.untyped_storage()._cdata] = tensor.untyped_storage().nbytes()
        return tensor

    with (
        FakeTensorMode(allow_non_fake_inputs=True),
        torch.autograd.graph.saved_tensors_hooks(keep, lambda t: t),
    ):
        hidden = torch.empty(1, rows, model.config.hidden_size, dtype=torch.bfloat16, requires_grad=True)
        times, table = torch.empty(3, model.config.time_embed_dim), torch.zeros(rows, dtype=torch.long)
        with torch.autocast("cpu", torch.bfloat16), disable_input_dtype_casting(model):
            model.transformer_blocks[0](hidden, times, table, model.rope(torch.empty(rows, 3)))
    return sum(kept.values())


def main():
    with torch.device("meta"):
        model = MiniMaxH3Transformer3DModel(num_layers=1, num_refiner_layers=0).bfloat16()
        add_lora(model, LoraRecipe(), TrainingRun(None))
    model.to_empty(device="cpu")
    count = BLOCKS * sum(p.numel() for p in model.parameters() if p.requires_grad)
    print(f"LoRA: {count / 1e6:.0f} M parameters, {16 * count / 1e9:.1f} GB with gradients and AdamW's state")
    for width, height in ((1344, 768), (896, 512)):
        rows = 2 * 37 * (width // 32) * (height // 32) + 414 + TEXT_ROWS + ANCHOR_ROWS
        inputs = BLOCKS * rows * model.config.hidden_size * 2
        block = kept_by_one_block(model, rows)
        print(f"{width}x{height}: {rows} rows, inputs {inputs / 1e9:.0f} GB, a block {block / 1e9:.0f} GB")


if __name__ == "__main__":
    main()
