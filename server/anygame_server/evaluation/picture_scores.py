"""Scores of the pictures themselves: flicker along true motion, and likeness to a true finished video."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PIL import Image
from scipy import ndimage

from anygame_sdk.errors import MissingExtraError
from anygame_sdk.frame import Array, Frame
from anygame_server.evaluation.boxes import window
from anygame_server.evaluation.metrics import Scores
from anygame_server.evaluation.presence import Presence, overlaid

_EVERY = 0.3  # seconds between the frames on which the slow scores are taken
_SKIP = 2  # flicker is taken at every second pixel each way
_SSIM_WINDOW = 7
_BEST_PSNR = 100.0


class PictureScores:
    """Takes frames in order. Pixels under effects or the HUD are left out, as only some videos have those."""

    def __init__(self, lpips: bool) -> None:
        self._lpips = _load_lpips() if lpips else None
        self._sums: defaultdict[str, Array] = defaultdict(lambda: np.zeros(2))  # a total and a count
        self._last: tuple[Frame, Array] | None = None
        self._due = -math.inf

    def add(self, frame: Frame, present: Presence, picture: Array, truth: Array | None) -> None:
        last, self._last = self._last, (frame, picture)
        is_due = frame.time >= self._due
        if last is not None and is_due:
            self._due = frame.time + _EVERY
            if last[0].size == frame.size:
                self._add_flicker(*last, frame, picture)
        if truth is not None:
            self._add_likeness(frame, present, picture, truth, is_due)

    def scores(self) -> Scores:
        means = {name: float(total / count) for name, (total, count) in self._sums.items() if count}
        for name in means.keys() & {"psnr", "psnr_boxes"}:
            means[name] = min(10 * math.log10(255**2 / max(means[name], 1e-9)), _BEST_PSNR)
        names = "flicker", "flicker_entities", "psnr", "psnr_boxes", "ssim", "ssim_boxes", "lpips"
        return {name: means.get(name) for name in names}

    def _add(self, name: str, values: Array, where: Array) -> None:
        self._sums[name] += values[where].sum(dtype=float), np.count_nonzero(where)

    def _add_flicker(self, earlier: Frame, before: Array, frame: Frame, picture: Array) -> None:
        """How far each pixel is from what showed the same thing a frame ago."""
        sparse = np.s_[::_SKIP, ::_SKIP]
        ids = frame.passes["instance"][sparse]
        stored = {name: frame.stored[name][sparse] for name in ("instance", "depth") if name in frame.stored}
        motion = replace(frame, size=ids.shape[::-1], stored=stored).passes["motion"]
        motion = motion * (_SKIP if frame.camera.is_3d else 1) * (frame.time - earlier.time)
        places = np.indices(ids.shape) * _SKIP - np.nan_to_num(np.moveaxis(motion, -1, 0)[::-1])
        inside = places.clip(0, np.subtract(picture.shape[:2], 1)[:, None, None])
        ys, xs = np.rint(inside).astype(int)
        same = (inside == places).all(0) & (earlier.passes["instance"][ys, xs] == ids)
        same &= ~overlaid(frame, 0)[sparse] & ~overlaid(earlier, 0)[ys, xs]
        warped = [ndimage.map_coordinates(before[..., c], inside, np.float32, order=1) for c in range(3)]
        change = np.abs(np.dstack(warped) - picture[sparse]).mean(-1) / 255
        self._add("flicker", change, same)
        self._add("flicker_entities", change, same & (ids != 0))

    def _add_likeness(
        self, frame: Frame, present: Presence, picture: Array, truth: Array, is_due: bool
    ) -> None:
        clear, boxed = ~overlaid(frame, 0), np.zeros(picture.shape[:2], bool)
        for box in present.boxes[present.owed]:
            boxed[window(box)] = True
        errors = np.square(picture.astype(np.float32) - truth) @ np.full(3, 1 / 3, np.float32)
        self._add("psnr", errors, clear)
        self._add("psnr_boxes", errors, clear & boxed)
        if is_due and min(frame.size) >= _SSIM_WINDOW:
            from skimage.metrics import structural_similarity

            lumas = (np.asarray(Image.fromarray(each).convert("F")) for each in (picture, truth))
            _, likeness = structural_similarity(*lumas, win_size=_SSIM_WINDOW, data_range=255, full=True)
            clear = ndimage.minimum_filter(clear, _SSIM_WINDOW)
            self._add("ssim", likeness, clear)
            self._add("ssim_boxes", likeness, clear & boxed)
            if self._lpips:
                self._sums["lpips"] += self._lpips(np.where(clear[..., None], picture, truth), truth), 1


def _load_lpips() -> Callable[[Array, Array], float]:
    """LPIPS 0.1 on AlexNet (Zhang et al., 2018), from its authors' package."""
    try:
        import lpips
        import torch
    except ImportError:
        raise MissingExtraError("LPIPS", "lpips") from None
    model = lpips.LPIPS(net="alex", verbose=False)

    @torch.inference_mode()
    def distance(*pictures: Array) -> float:
        return float(
            model(*(torch.tensor(each).permute(2, 0, 1)[None] / 255 for each in pictures), normalize=True)
        )

    return distance
