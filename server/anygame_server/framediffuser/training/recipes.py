"""How each preset is trained. The defaults are the authors'."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from anygame_server.training import TrainingStage

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1, le=10_000_000)]

#: The share of each stage's steps that the rate climbs for.
_WARMUP = {"autoencoder": 1 / 20, "stage1": 1 / 20, "stage2": 1 / 10, "stage3": 1 / 30, "distil": 1 / 10}


class Conditioning(BaseModel):
    """What stands in for the previous frame."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    noise: Share = 0.2  # the largest standard deviation added to a real frame
    generated: Share = 0.5  # the share of samples that take one of the model's own frames, in stage 3
    irradiance: bool = True
    cold: Share = 0.05  # the share with none, as on a game's first frame. The authors have no such samples
    warp: Share = 0.0  # the share that is moved by the motion pass
    pool: Count = 500  # how many of its own frames the model keeps,
    pool_steps: Annotated[int, Field(ge=1, le=999)] = 40  # the denoising steps for each,
    pools: Count = 15  # and into how many stretches a stage is cut, each but the first with a new pool


class DiffuserRecipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    steps: Mapping[str, Count] = {"stage1": 40_000, "stage2": 10_000, "stage3": 30_000, "distil": 2_000}
    rates: Mapping[str, Mapping[str, float]] = {
        "stage1": {"controlnet": 2e-5},
        "stage2": {"lora": 2e-4},
        "stage3": {"lora": 5e-5, "controlnet": 2e-5},
        "distil": {"lora": 5e-5, "controlnet": 2e-5},
    }
    rate_scale: float = Field(default=1.0, gt=0, le=1000)
    batch: int = Field(default=8, ge=1, le=4096)
    micro_batch: int | None = 2
    betas: tuple[float, float] = (0.9, 0.999)
    conditioning: Conditioning = Conditioning()

    def stage(self, name: str, **changes: Any) -> TrainingStage:
        steps = self.steps[name]
        rates = {group: rate * self.rate_scale for group, rate in self.rates[name].items()}
        usual = {"batch": self.batch, "warmup": round(steps * _WARMUP[name]), "betas": self.betas}
        return TrainingStage(name, steps, rates, **{**usual, **changes})


RECIPES: Mapping[str, DiffuserRecipe] = {
    "sd15": DiffuserRecipe(),
    # Stage 1 trains the base beside the ControlNet. Stage 2 is joint, as in the paper's text.
    "compact": DiffuserRecipe(
        steps={"autoencoder": 5_000, "stage1": 4_000, "stage2": 100, "stage3": 300, "distil": 100},
        rates={
            "autoencoder": {"autoencoder": 2e-3},
            "stage1": {"controlnet": 1.5e-3, "base": 1.5e-3},
            "stage2": {"lora": 4e-3, "controlnet": 4e-4},
            "stage3": {"lora": 2e-3, "controlnet": 4e-4},
            "distil": {"lora": 3e-4, "controlnet": 5e-5},
        },
        batch=4,
        micro_batch=None,
        betas=(0.9, 0.98),
        conditioning=Conditioning(cold=0.1, warp=0.5, pool=40, pool_steps=4, pools=5),
    ),
}
