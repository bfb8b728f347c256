"""The small network that is trained on each video, over the first layer of a pretrained ResNet."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import scipy.linalg
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import fuse_conv_bn_eval

from anygame_sdk.frame import Array
from anygame_server.features import Features, moments, rows

STRIDE = 4  # pixels to a cell
UNIT = 16.0  # pixels: offsets are predicted as multiples of it, and sides as its logarithmic multiples
_FILTERS = 32  # of the ResNet's 64
_FINE, _COARSE = 24, 48


class Backbone:
    """Frozen features for each cell: the filters that tell most about one video, whitened over it."""

    def __init__(self, features: Features, pictures: Sequence[Image.Image]) -> None:
        self._features = features
        raw = [features.pooled(np.asarray(picture)[None]) for picture in pictures]
        mean, covariance = moments(torch.cat([rows(each)[::3] for each in raw]).double())
        self._filters = kept = torch.from_numpy(
            scipy.linalg.qr(covariance, pivoting=True)[2][:_FILTERS]
        ).long()
        variances, axes = torch.linalg.eigh(covariance[kept][:, kept])
        whitening = axes / (variances + 0.01 * variances.mean() + 1e-4).sqrt()
        self._weight, self._bias = whitening.T.float(), (-mean[kept] @ whitening).float()
        self.channels = len(kept)

    def __call__(self, pictures: Array) -> Tensor:
        """uint8 (batch, y, x, 3) as (batch, cells down, cells across, channels)."""
        raw = self._features.pooled(pictures, self._filters)
        return functional.linear(raw.permute(0, 2, 3, 1), self._weight, self._bias)


class Head(nn.Module):
    """For each cell: how near it is to an entity's middle, that entity's box, and its kind.

    It is not told where a cell is, and sees about 35 pixels each way, so it must go by appearance.
    """

    def __init__(self, channels: int, levels: int, kinds: int) -> None:
        super().__init__()
        self.level = nn.Embedding.from_pretrained(torch.zeros(levels, _COARSE), freeze=False)
        self.fine = _layer(channels, _FINE, 1)
        self.down = _layer(_FINE, _COARSE, 3, stride=2)
        self.wide = nn.ModuleList(_layer(_COARSE, _COARSE, 3, dilation=dilation) for dilation in (1, 2))
        self.up = nn.Conv2d(_COARSE, _FINE, 1, bias=False)
        self.join = _layer(_FINE, _FINE, 3)
        self.out = nn.Linear(_FINE, 5 + kinds)
        with torch.no_grad():
            self.out.weight.mul_(0.1)
            self.out.bias.zero_()[0] = -3

    def forward(self, cells: Tensor, levels: Tensor) -> Tensor:
        """(batch, y, x, outputs): a logit, two offsets, two log sides, and a logit for each kind."""
        fine = self.fine(cells.permute(0, 3, 1, 2))
        coarse = self.down(fine) + self.level(levels)[..., None, None]
        for layer in self.wide:
            coarse = coarse + layer(coarse)
        context = functional.interpolate(self.up(coarse), scale_factor=2.0)
        return self.out(self.join(fine + context[..., : fine.shape[2], : fine.shape[3]]).permute(0, 2, 3, 1))

    def freeze(self) -> None:
        """End training, and fold each batch norm into its convolution."""
        self.eval()
        for layer in [each for each in self.modules() if isinstance(each, nn.Sequential)]:
            layer[0], layer[1] = fuse_conv_bn_eval(*list(layer)[:2]), nn.Identity()  # type: ignore[arg-type, type-var]


def _layer(inputs: int, outputs: int, side: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, side, stride, side // 2 * dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs, momentum=0.05), nn.ReLU(inplace=True))
