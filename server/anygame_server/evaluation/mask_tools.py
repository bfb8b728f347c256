"""The two operations that transformers' SAM 3 wants of `kernels-community/cv-utils`, under its names.

Left alone, it downloads that compiled code and runs it. Where it cannot, it skips both, and scores change.
"""

from __future__ import annotations

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor


def generic_nms(ious: Tensor, scores: Tensor, threshold: float, *, use_iou_matrix: bool) -> Tensor:
    """The indices that are left once each has removed the less sure ones that it overlaps."""
    overlaps = (ious > threshold).cpu().numpy()
    kept: list[int] = []
    for index in scores.argsort(descending=True, stable=True).tolist():
        if not overlaps[index, kept].any():
            kept.append(index)
    return torch.tensor(kept, device=scores.device)


def cc_2d(masks: Tensor, *, get_counts: bool) -> tuple[Tensor, Tensor]:
    """For each pixel of (count, 1, height, width), its 8-connected region's number and area, or zeros."""
    neighbours = np.zeros((3, 3, 3, 3), bool)
    neighbours[1, 1] = True
    labels, _ = ndimage.label(masks.cpu().numpy(), neighbours)
    areas = np.bincount(labels.ravel(), minlength=1).astype(np.int32)
    areas[0] = 0
    return torch.from_numpy(labels).to(masks.device), torch.from_numpy(areas[labels]).to(masks.device)
