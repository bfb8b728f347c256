"""A toy task for the training loop, a tiny paired set, and Ctrl-C at a chosen step."""

import signal
from dataclasses import replace

import numpy as np
import torch

from anygame_server.datasets import Pair, create_dataset
from anygame_server.training import Task, TrainingStage, Validation

STAGE = TrainingStage("first", 8, {"near": 0.05, "far": 0.01}, batch=4, warmup=2, refresh_every=3)


class Toy(Task):
    """Learns to copy its input. `refresh` moves the inputs by an amount that depends on the weights."""

    def __init__(self, width=3):
        torch.manual_seed(0)
        self.model = torch.nn.Sequential(torch.nn.Linear(3, width), torch.nn.Linear(width, 3))
        self.shift, self.refreshed, self.seen = torch.zeros(3), [], []

    def groups(self):
        return {"near": self.model[0].parameters(), "far": self.model[1].parameters()}

    def loss(self, draws):
        picks = [draw.pick(8) for draw in draws]
        self.seen += picks
        inputs = torch.stack([draw.noise([3]) + pick for draw, pick in zip(draws, picks, strict=True)])
        return (self.model(inputs + self.shift) - inputs).square().mean()

    def validate(self):
        return Validation(
            {"size": self.model(self.shift).norm().item()}, {"dot": np.zeros((2, 2, 3), np.uint8)}
        )

    def refresh(self, draw):
        self.refreshed.append(draw.step)
        self.shift = self.model(draw.noise([3]))

    def state(self):
        return {"shift": self.shift}

    def restore(self, state):
        self.shift = state["shift"]


def interrupted(run, at, number=signal.SIGINT):
    """`run`, with a signal once that share of a stage is done."""

    def report(stage, share):
        if stage.startswith("Training") and share == at:
            signal.raise_signal(number)

    return replace(run, report=report)


def paired_set(folder, splits=("train", "train", "validation"), frames=22, size=(64, 32)):
    dataset = create_dataset(folder, frames=frames, size=size)
    for index, split in enumerate(splits):
        blocks = np.random.default_rng(index).integers(0, 256, (frames, 2, 2, 3), np.uint8)
        video = blocks.repeat(size[1] // 2, 1).repeat(size[0] // 2, 2)
        captions = {"caption": "the video", "anchored_caption": "the video and the first frame"}
        pair = Pair(index=index, source="games", game=f"game {index}", split=split, **captions)
        dataset.add(pair, {"primitive": video, "target": 255 - video}, lossless=True)
    return dataset
