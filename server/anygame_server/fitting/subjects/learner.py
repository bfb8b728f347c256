"""Learns one kind's subject from its cut-outs."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image
from scipy import ndimage
from torch import Tensor

from anygame_sdk.frame import Array
from anygame_sdk.looks.look import Subject
from anygame_sdk.looks.placement import Placement
from anygame_server.fitting.subjects.cutouts import Cutouts
from anygame_server.fitting.subjects.pose_models import PoseModel
from anygame_server.fitting.subjects.poses import Kernel, SightedPoses
from anygame_server.fitting.subjects.regression import Regression
from anygame_server.fitting.subjects.resampler import Resampler, tensor
from anygame_server.fitting.subjects.sheets import sheet_poses, straightened
from anygame_server.fitting.subjects.sightings import LONERS, SightedKind
from anygame_server.fitting.subjects.thumbnails import compare

_FEATURES_PER_STEP = 70  # early rounds only have to place the neighbours
_NOISE = 0.7  # the pixels' noise as a share of the thumbnails'
_COPIED_FACINGS = 32
_UNLIKE = 0.06  # the squared error of a copy on another sighting
#: Radians between the facings of two sightings that are both copied. In 3D the painter saw the turn itself.
_APART, _APART_IN_3D = 0.9, 0.15
_SIDEWAYS = 0.15  # the share of a facing that tells its side
_UNCOPIED = 0.02  # the trust left to all the other sightings, which show what hid the copied one


@dataclass(frozen=True)
class Learned:
    subject: Subject
    doubt: Array  # float32 (side, side): the squared error of its cell
    seen: Array  # the facings of the sightings that it was made from

    def both_ways(self) -> Subject:
        """With its mirror image for the other side, if it was only painted going left or going right."""
        sheet, is_left = self.subject.sheet, np.cos(self.seen) < -_SIDEWAYS
        if self.subject.turns or (is_left.any() and (np.cos(self.seen) > _SIDEWAYS).any()):
            return self.subject
        own = sheet[len(sheet) // 2 * is_left.any()]
        return replace(self.subject, sheet=np.stack([own, own[:, :, ::-1]][:: -1 if is_left.any() else 1]))

    def cell(self, spot: Placement) -> Array:
        """See `cutouts.Cells`."""
        subject = self.subject
        facings, phases = subject.sheet.shape[:2]
        phase = round(spot.travel / subject.stride * phases) % phases if subject.stride else 0
        straight = subject.sheet[round(spot.facing / math.tau * facings) % facings, phase]
        cell = np.empty((5, *self.doubt.shape), np.float32)
        np.multiply(straight.transpose(2, 0, 1), np.float32(1 / 255), out=cell[:4])
        cell[:3] *= cell[3]
        cell[4] = self.doubt
        if subject.turns:
            angle, smooth = -math.degrees(spot.facing), Image.Resampling.BILINEAR
            return np.stack([np.asarray(Image.fromarray(plane).rotate(angle, smooth)) for plane in cell])
        return cell[..., ::-1].copy() if spot.entity.flip and facings == 1 else cell


def learn(
    kind: SightedKind, cutouts: Cutouts, pose_model: PoseModel, steps: int, tick: Callable[[], None]
) -> Learned:
    resampler = Resampler.of(cutouts.centres, kind.side, *pose_model.stance(kind))
    gram, weights = compare(cutouts, *pose_model.stance(kind))
    if pose_model.freehand:
        copied = _typical(kind, pose_model.kernel.faces or kind.in_3d, gram, weights)
        is_copied = np.isin(np.arange(len(weights)), copied)
        shares = np.where(is_copied, 1, _UNCOPIED / len(weights)).astype(np.float32)[:, None, None, None]
        regression = Regression(replace(cutouts, trust=cutouts.trust * shares), resampler, tick)
        sheet, seen = _copied(regression, kind.poses.facing, copied, steps), kind.poses.facing[copied]
    else:
        regression = Regression(cutouts, resampler, tick)
        sheet = _blended(regression, pose_model.kernel, kind, weights, steps)
        seen = kind.poses.facing[weights > 0.3 * weights.max()]
    traits, stride = kind.traits, pose_model.kernel.stride
    subject = Subject(
        traits.name, traits.role, traits.bulk, sheet, stride, pose_model.turns, kind.in_3d, kind.stretched
    )
    subject = replace(subject, reach=kind.reach, aspect=kind.aspect)
    body = sheet[:: len(sheet) // 8 + 1, ::4, ..., 3].mean(axis=(0, 1), dtype=np.float32) / 255
    doubt = regression.doubt() + (0.001 + 0.02 * (pose_model.miss or 0) + 0.01 / len(weights)) * body
    if pose_model.freehand:  # the others of its kind were painted a little to one side
        doubt += _UNLIKE * ndimage.maximum_filter(body, kind.side // 8)
    return Learned(subject, ndimage.gaussian_filter(doubt, kind.side / 40), seen)


def _blended(regression: Regression, kernel: Kernel, kind: SightedKind, weights: Array, steps: int) -> Array:
    """The usual picture first, so that whatever a pose leaves unseen falls back on it."""
    usual = regression.explain(np.ones((len(weights), 1)), 1e-3, 2 if kernel.varies else steps + 2)
    if not kernel.varies:
        return straightened(regression.premultiplied(usual))[None]
    likeness, root = kernel(kind.poses, kind.poses), np.sqrt(weights)[:, None]
    values, vectors = np.linalg.eigh(root * likeness * root.T)
    kept = np.flatnonzero(values > min(0.02 * kernel.noise, values[-1] / 2))[-_FEATURES_PER_STEP * steps :]
    to_features = root * vectors[:, kept] / np.sqrt(values[kept])
    reach = _reach(regression.premultiplied(usual))
    changes = regression.explain(likeness @ to_features, _NOISE * kernel.noise, steps, reach).flatten(1)
    grid = sheet_poses(kernel, kind.poses, weights, kind.side)
    features = tensor(
        kernel(SightedPoses(grid.facing.ravel(), grid.travel.ravel()), kind.poses) @ to_features
    )
    cells = [
        straightened(regression.premultiplied(usual + (part @ changes).view(-1, *usual.shape[1:])))
        for part in features.split(32)
    ]
    return np.concatenate(cells).reshape(*grid.facing.shape, *cells[0].shape[1:])


def _copied(regression: Regression, facing: Array, copied: list[int], steps: int) -> Array:
    def nearest(angles: Array) -> Array:
        return np.cos(angles[:, None] - facing[copied]).argmax(axis=1)

    cells = regression.explain(np.eye(len(copied))[nearest(facing)], 3e-4, steps + 2)
    facings = _COPIED_FACINGS if len(copied) > 1 else 1
    rows = nearest(np.arange(facings) * math.tau / facings)
    return straightened(regression.premultiplied(cells))[rows, None]


def _typical(kind: SightedKind, faces: bool, gram: Array, weights: Array) -> list[int]:
    """The sightings that are clear, like the rest and not seen from behind; one a facing if it `faces`."""
    oddness, facing = np.diag(gram) / (np.diag(gram).mean() + 1e-9), kind.poses.facing
    faults = (
        oddness
        - 4 * weights
        - 3 * np.array([s.merit * s.solitude for s in kind.sightings])
        - 0.7 * np.sin(facing)
    )
    alike = math.cos(_APART_IN_3D if kind.in_3d else _APART)
    chosen: list[int] = []
    for index in np.argsort(faults[:LONERS]).tolist():
        distinct = all(math.cos(facing[index] - facing[other]) < alike for other in chosen)
        if not chosen or (faces and distinct and weights[index] > 0.7 * weights[chosen[0]]):
            chosen.append(index)
    return chosen


def _reach(usual: Tensor) -> Tensor:
    """Poses differ only near the usual body. Anything further out is a neighbour, or misjudged ground."""
    near = ndimage.gaussian_filter(usual[0, 3].cpu().numpy() ** 2, usual.shape[-1] / 16)
    return tensor((near / (0.2 * near.max() + 1e-6)).clip(0, 1))
