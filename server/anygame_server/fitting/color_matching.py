"""Measures the colours and outlines of a look's art, and matches another look's art to them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import ndimage

from anygame_sdk.frame import Array
from anygame_sdk.looks.look import Look, Subject, Texture
from anygame_server.fitting.colors import (
    SOLID,
    Grade,
    body_colors,
    chroma,
    clash,
    nearest_colors,
    outlined,
    regraded,
    tile_colors,
    to_lab,
)

#: A rim this much darker or lighter than its body is an outline.
_OUTLINE = 0.12
_MEASURED = 14  # subjects, at most: each has to be decoded
_RIM = 1 / 40  # of a sheet's side


@dataclass(frozen=True)
class ArtStatistics:
    """Oklab samples of the art that a look did not borrow. Each may be empty."""

    bodies: list[Array]  # for each subject
    rims: Array  # (subjects, 3): the mean colour of each one's edge
    grounds: list[Array]  # for each material

    @classmethod
    def of(cls, look: Look) -> ArtStatistics:
        subjects = [subject for subject in look.subjects.values() if not subject.borrowed]
        subjects = subjects[:: len(subjects) // _MEASURED + 1]
        return cls(
            [body_colors(subject.sheet) for subject in subjects],
            np.array([_rim(subject.sheet) for subject in subjects]).reshape(-1, 3),
            [tile_colors(texture.tile) for texture in look.materials.values() if not texture.borrowed],
        )

    @property
    def outline(self) -> float:
        """How much lighter the usual subject's edge is than its body."""
        return float(np.median(self.rims[:, 0] - [body[:, 0].mean() for body in self.bodies]))

    def distance(self, other: ArtStatistics) -> float:
        apart = 0.0
        if self.grounds:
            apart += np.abs(_tone(self.grounds) - _tone(other.grounds)) @ (1, 1, 3)
        if self.bodies:
            apart += np.abs(_tone(self.bodies) - _tone(other.bodies)) @ (0.5, 1, 3)
            apart += abs(self.outline - other.outline)
        return float(apart)


class ColorMatcher:
    """Regrades a donor's art to sit beside what was painted."""

    def __init__(self, painted: ArtStatistics, donor: ArtStatistics) -> None:
        self._painted = painted
        self._palette = np.concatenate([np.zeros((0, 3)), *painted.bodies, *painted.grounds])
        self._palette = self._palette[:: len(self._palette) // 128 + 1]
        bodies, grounds = _change(painted.bodies, donor.bodies), _change(painted.grounds, donor.grounds)
        # One green goblin says little about the next character, so with few the ground has its say too.
        trust = len(painted.bodies) / (len(painted.bodies) + 1)
        self._for_bodies = trust * bodies + (1 - trust) * grounds * (0.3, 0, 1)
        self._for_grounds = grounds  # pale characters are no reason to bleach the ground that they stand on
        self._floors = [ground.mean(0) for ground in painted.grounds[:3]]

    def ground(self, picture: Array, rivals: Sequence[Texture] = ()) -> Array:
        """A tile or sky in the painting's manner, lighter or darker than `rivals` that are like it."""
        others = [to_lab(np.array(rival.color)) for rival in rivals]
        colors = tile_colors(picture, 48)
        variants = self._variants(colors, self._for_grounds, 0.3 * bool(self._painted.grounds), (0,))
        return regraded(picture, min(variants, key=lambda v: 2 * clash(v[0](colors), (), others) + v[1])[0])

    def subject(self, sheet: Array, rivals: Sequence[Subject] = ()) -> Array:
        """A sheet in the painting's manner, in a colour that neither the ground nor `rivals` have."""
        others = [body_colors(rival.sheet).mean(0) for rival in rivals]
        colors = body_colors(sheet, 48)
        variants = self._variants(colors, self._for_bodies, 0.55, (0, -1, 1, math.pi))
        grade = min(variants, key=lambda v: clash(v[0](colors), self._floors, others) + v[1])[0]
        return self._inked(regraded(sheet, grade))

    def _variants(
        self, colors: Array, change: Array, pull: float, turns: Sequence[float]
    ) -> Iterator[tuple[Grade, float]]:
        """Grades with hue turned and lightness lifted, and how far each strays."""
        for turn, lift in product(turns, (0, -0.1, 0.1, -0.2, 0.2)):
            grade = self._grade(change + np.array([lift, 0, 0]), colors[:, 0].mean(), pull, turn)
            yield grade, 0.2 * abs(turn) + 1.5 * abs(lift)

    def _grade(self, change: Array, middle: float, pull: float, turn: float = 0.0) -> Grade:
        """`change` is as from `_change`. Hues are turned, then move by `pull` to the nearest painted."""
        cos, sin = math.cos(turn), math.sin(turn)

        def grade(lab: Array) -> Array:
            light = middle + (lab[:, :1] - middle) * math.exp(change[1])
            light = light.clip(0, 1) ** (math.log(np.clip(middle + change[0], 0.2, 0.92)) / _log(middle))
            lab = np.hstack([light, lab[:, 1:] @ np.array([[cos, sin], [-sin, cos]]) * math.exp(change[2])])
            if len(self._palette):
                lab += (nearest_colors(lab, self._palette) - lab) * (pull / 2, pull, pull)
            return lab

        return grade

    def _inked(self, sheet: Array) -> Array:
        """With the painting's outline, as far as the sheet lacks it."""
        if not self._painted.bodies or abs(wanted := self._painted.outline) < _OUTLINE:
            return sheet
        lacking = 1 - (_rim(sheet)[0] - body_colors(sheet)[:, 0].mean()) / wanted
        if lacking < 0.25:
            return sheet
        ink = np.median(self._painted.rims, axis=0)
        return outlined(sheet, ink, 1.3 * _RIM * sheet.shape[2], min(1.5 * lacking, 1))


def _log(lightness: float) -> float:
    return math.log(min(max(lightness, 0.05), 0.95))


def _tone(samples: list[Array]) -> Array:
    """The usual lightness, contrast and chroma of some pictures."""
    return np.mean([(lab[:, 0].mean(), lab[:, 0].std(), chroma(lab).mean()) for lab in samples], axis=0)


def _change(painted: list[Array], donor: list[Array]) -> Array:
    """What makes the donor's tone the painting's: added lightness, and logs of contrast and chroma."""
    if not painted:
        return np.zeros(3)
    ours, theirs = _tone(painted) + 1e-3, _tone(donor) + 1e-3
    contrast, color = np.log(ours[1:] / theirs[1:])
    return np.array([0.7 * (ours[0] - theirs[0]), np.clip(0.7 * contrast, -0.35, 0.5), min(color, 0.4)])


def _rim(sheet: Array) -> Array:
    cell = sheet[len(sheet) // 4, 0]
    body = cell[..., 3] >= min(SOLID, int(cell[..., 3].max()) * 3 // 4)
    inside = ndimage.binary_erosion(body, iterations=max(round(len(cell) * _RIM), 1))
    return to_lab(cell[body & ~inside, :3]).mean(0)
