"""Mends what `legibility` finds lost, through the Cast: by an outline, other ground, or a recast."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

import numpy as np

from anygame_sdk.frame import Array, Frame, Rgb
from anygame_sdk.looks.arrays import Box
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.casting import Caster
from anygame_sdk.looks.casting.drawn import DrawnCasting
from anygame_sdk.looks.casting.kind_names import read_name
from anygame_sdk.looks.draw_list import Bitmap, DrawList
from anygame_sdk.looks.legibility import (
    Loss,
    clearest,
    cropper,
    faint_kind,
    lost_kinds,
    lost_regions,
    lost_texts,
)
from anygame_sdk.looks.painting import ArrayPainter
from anygame_sdk.names import printable

#: A frame's draw list without the HUD, and with it if the look skins it.
Compose = Callable[[Frame, Cast], tuple[DrawList, DrawList | None]]

_PALE: Rgb = (255, 252, 240)
_DARK: Rgb = (24, 18, 36)
_MOMENTS = (0.0, 0.35, 0.65, 0.95)  # the shares of a clip at which it is measured
_ROUNDS = 3
_GRAVE = 10.0  # a contrast
_SETTLING = 1.5  # game seconds after which a new kind's art is finished, and can be measured in play
_MAX_PROBLEMS = 8
_PROBLEMS = {
    "kind": "'{name}' is hard to see on its ground. Give it other art under [casting.kinds].",
    "hue": "'{name}' and '{other}' are hard to tell apart. Give one other art under [casting.kinds].",
    "region": "The edge of '{name}' and '{other}' is faint. Give one other art under [casting.materials].",
    "text": "The text '{name}' is hard to read. Try another look, or hud = \"game\" under [look].",
}


def mend_clip(caster: Caster, frames: Sequence[Frame], compose: Compose) -> None:
    """Measure a few frames of a clip that `caster` has read. What cannot be mended becomes a problem."""
    drawn = caster.drawn
    if drawn is None or drawn.director.place.modelled or not frames:
        return
    samples = [frames[index] for index in sorted({int(share * len(frames)) for share in _MOMENTS})]
    samples = [frame for frame in samples if "color" in frame.stored]
    for tries_left in reversed(range(_ROUNDS + 1)):
        found = [(loss, frame) for frame in samples for loss in _losses(frame, caster.watch(frame), compose)]
        losses = {loss[:3]: (loss, frame) for loss, frame in found}.values()
        if not (tries_left and sum(_mend(drawn, loss, frame) for loss, frame in losses)):
            caster.tell(*(_problem(loss) for loss, _ in islice(losses, _MAX_PROBLEMS)))
            return
        samples = list(dict.fromkeys(frame for _, frame in found))


class LiveMender:
    """Measures each kind once, soon after it is cast, and outlines it if need be. Its art stays."""

    def __init__(self, caster: Caster) -> None:
        self._caster, self._cast = caster, Cast()
        self._due: dict[str, float] = {}  # by kind, the game time of its next try; infinite once it is done
        self._next = math.inf

    def glance(self, frame: Frame, cast: Cast, draw_list: DrawList) -> None:
        """Take in a frame as it was composed, without its HUD. Nearly always, this does nothing."""
        if (cast is self._cast and frame.time < self._next) or draw_list.pending:
            return
        self._cast, drawn = cast, self._caster.drawn
        if drawn is None or drawn.director.place.modelled:
            return
        for new in cast.kinds:
            if new in drawn.director.parts and new not in drawn.mends.outlines:
                self._due.setdefault(new, frame.time + _SETTLING)
        if kind := next((kind for kind, time in self._due.items() if time <= frame.time), None):
            entities = clearest(frame, [each for each in frame.entities if each.kind == kind])
            self._due[kind] = math.inf if entities else frame.time + _SETTLING
            if entities and (loss := faint_kind(frame, entities, partial(_painted, draw_list))):
                _outline(drawn, loss)
        self._next = min(self._due.values(), default=math.inf)


def _losses(frame: Frame, cast: Cast, compose: Compose) -> list[Loss]:
    (bare, whole), painter = compose(frame, cast), ArrayPainter()
    picture = painter.paint(bare)
    losses = [*lost_kinds(frame, cast, cropper(picture)), *lost_regions(frame, cast, picture)]
    return losses + list(lost_texts(frame, painter.paint(whole)) if whole else ())


def _painted(draw_list: DrawList, box: Box) -> Array:
    left, top, right, bottom = box
    near = [
        (bitmap, (x - left, y - top))
        for bitmap, (x, y) in draw_list.sprites
        if x < right and y < bottom and x + bitmap.pixels.shape[1] > left and y + len(bitmap.pixels) > top
    ]
    ground = Bitmap(np.ascontiguousarray(draw_list.scenery.pixels[top:bottom, left:right]))
    return ArrayPainter().paint(DrawList(ground, near))


def _mend(drawn: DrawnCasting, loss: Loss, frame: Frame) -> bool:
    """Try the mildest remedy that has not been tried. False if none is left."""
    is_grave = loss.styled < _GRAVE  # anything less does not justify plainer art
    if loss.sort == "region":
        return drawn.set_apart(loss.name, is_lighter=loss.on_dark) or (is_grave and drawn.calm(loss.name))
    if loss.sort == "text":
        return False
    is_one_of_a_set = read_name(loss.name).noun == "block" and "." in loss.name  # which should all match
    if (is_grave or not is_one_of_a_set) and _outline(drawn, loss):
        return True
    if not is_grave:
        return False
    if loss.sort == "kind" and drawn.calm(_ground_under(frame, loss.name)):
        return True
    return sum(drawn.give_back(kind) for kind in (loss.name, loss.other) if kind) > 0


def _outline(drawn: DrawnCasting, loss: Loss) -> bool:
    if loss.sort == "kind":
        return drawn.outline(loss.name, _PALE if loss.on_dark else _DARK)
    colors = drawn.director.survey.kinds
    return sum(drawn.outline(kind, colors[kind].traits.color) for kind in (loss.name, loss.other)) > 0


def _ground_under(frame: Frame, kind: str) -> str:
    plane = frame.passes["material"]
    boxes = np.array([each.box for each in frame.entities if each.kind == kind])
    xs, ys = np.clip(boxes[:, :2] + boxes[:, 2:] // 2, 0, np.subtract(frame.size, 1)).T
    return frame.materials[min(int(np.bincount(plane[ys, xs]).argmax()), len(frame.materials) - 1)].name


def _problem(loss: Loss) -> str:
    sentence = _PROBLEMS[loss.sort].format(name=printable(loss.name[:60]), other=printable(loss.other[:60]))
    return f"{sentence} (Its contrast was {loss.raw:.0f} and is {max(loss.styled, 0):.0f}.)"
