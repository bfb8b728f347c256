"""Training the network on a video's examples, and finding entities with it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from anygame_sdk.frame import Array
from anygame_server.evaluation.boxes import overlaps, pair_ious, sides, sizes, touching, window
from anygame_server.evaluation.calibrated.crops import SIDE, CropBatch, CropSampler, Mistake
from anygame_server.evaluation.calibrated.examples import USUAL_COUNT, LabelledPicture
from anygame_server.evaluation.calibrated.network import Backbone, Head
from anygame_server.evaluation.calibrated.patches import KnownFigures, patch_around
from anygame_server.evaluation.calibrated.pyramid import candidates, halvings, level_of, merged
from anygame_server.evaluation.detection import SURE
from anygame_server.muon import Muon

_STEPS = 200  # for the usual number of examples
_BATCH = 12
_RATE = 0.04
_REVIEW = 0.4  # how far through training the wrong finds are looked at
_GHOST = 0.72  # the resemblance to an entity from which a wrong find is taken for a copy of one
_STRIKING = 0.8  # the heat from which it may be some other stray thing, and is not practised on
_MOST_PATCHES = 300


class DetectorModel:
    def __init__(self, backbone: Backbone, examples: Sequence[LabelledPicture]) -> None:
        self.kinds = sorted({kind for example in examples for kind in example.kinds[example.usable]})
        self._backbone = backbone
        boxes = np.concatenate([example.boxes[example.usable] for example in examples])
        self._levels = int(level_of(sizes(boxes)).max()) + 1
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(0)
            self._head = Head(backbone.channels, self._levels, len(self.kinds))
        self._head.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def learn(self, examples: Sequence[LabelledPicture], progress: Callable[[float], None]) -> None:
        crops = CropSampler(examples, self.kinds, self._levels)
        optimiser = Muon(list(self._head.parameters()))
        steps = round(_STEPS * max(len(examples) / USUAL_COUNT, 1))
        for step in range(steps):
            progress(step / steps)
            if step == round(_REVIEW * steps):
                self._head.eval()
                mistakes = self._review(examples)
                crops = CropSampler(examples, self.kinds, self._levels, mistakes)
                self._head.train()
            batch = crops.batch(_BATCH)
            with torch.enable_grad():
                outputs = self._head(self._backbone(batch.pictures), torch.from_numpy(batch.levels))
                _loss(outputs.flatten(1, 2), batch).backward()
            optimiser.step(_RATE * min((step + 1) / 10, 1, 1.5 * (1 - step / steps)))
        self._head.freeze()

    @torch.inference_mode()
    def find(self, picture: Image.Image) -> Array:
        """The entities in a picture at the working scale, as `pyramid.CANDIDATE` rows."""
        found = []
        for level, image in enumerate(halvings(picture, self._levels)):
            padded = image.crop((0, 0, max(image.width, SIDE), max(image.height, SIDE)))
            outputs = self._head(self._backbone(np.asarray(padded)[None]), torch.tensor([level]))
            found.append(candidates(outputs[0].numpy(), level, self._levels))
        return merged(np.concatenate(found))

    def _review(self, examples: Sequence[LabelledPicture]) -> list[Mistake]:
        """The wrong finds to practise on. A ghost is labelled instead, or it would be learned as scenery."""
        labels = [(each.picture, box) for each in examples for box in each.drawn[each.usable]]
        known = KnownFigures(
            np.array([patch_around(*each) for each in labels[:: len(labels) // _MOST_PATCHES + 1]])
        )
        mistakes = []
        for index, example in enumerate(examples):
            found, drawn = self.find(example.picture), example.drawn
            rows, others = touching(found["box"], drawn)
            right = rows[pair_ious(found["box"][rows], drawn[others]) >= 0.3]
            for box, heat, kind, level in np.delete(found, right):
                shared = overlaps(box, example.drawn).max(initial=0) / sides(box).prod()
                overlaid = example.overlay[window(box)]
                alone = heat > SURE and shared < 0.4 and overlaid.sum() < 0.3 * overlaid.size
                if alone and known.resemblance(patch_around(example.picture, box)) > _GHOST:
                    example.add_label(self.kinds[kind], box)
                elif not (alone and heat > _STRIKING):
                    mistakes.append((index, int(level), box))
        return mistakes


def _loss(outputs: Tensor, batch: CropBatch) -> Tensor:
    """A focal loss on heat, and near each entity's middle the errors in its box and kind."""
    heat, known, weights, boxes, kinds = map(torch.from_numpy, batch[2:])
    logits = outputs[..., 0]
    surprise = functional.binary_cross_entropy_with_logits(logits, heat, reduction="none")
    focal = surprise * (logits.sigmoid() - heat).abs() * known
    near = weights > 0.1
    weights, cells = weights[near], outputs[near]
    misplaced = (cells[:, 1:5] - boxes[near]).abs().sum(1)
    mistaken = functional.cross_entropy(cells[:, 5:], kinds[near], reduction="none")
    return (focal.sum() + (weights * (0.4 * misplaced + 0.25 * mistaken)).sum()) / (weights.sum() + 10)
