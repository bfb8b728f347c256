"""The pictures that the addon has sent, and the strokes that show them. pictures.gd makes them."""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass

import numpy as np
import pygame
from pygame import Rect

from anygame_sdk.frame import Array
from anygame_sdk.recent import Recent
from anygame_sdk.sources.godot.bridge import BridgeError
from anygame_sdk.sources.godot.layers import straightened
from anygame_sdk.sources.godot.shots import Shot
from anygame_sdk.sources.godot.strokes.calls import Call, Form, Pose, moved
from anygame_sdk.sources.godot.strokes.origins import PIECE
from anygame_sdk.sources.godot.strokes.placing import box
from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.pygame.observe.groups import BACKDROP
from anygame_sdk.sources.pygame.pictures import FrozenSurface
from anygame_sdk.sources.pygame.strokes import Content, Lettering, Stroke

_KEPT_PIXELS = 1 << 24  # of pictures that have been cut, tinted and turned
_MAX_PIXELS = 1 << 24  # of one
_TURNS = 180  # a picture is turned in this many steps
_NEAR_INK = 24  # what premultiplying may have changed a faint pixel's colour by
_SHADE = 48  # pieces whose colours differ by less are mostly of one sort
_WHITE = (255, 255, 255)


@dataclass(eq=False)
class Sent:
    rgba: Array
    corners: tuple[complex, complex]  # in the coordinates of a call that stamps it
    lettering: Lettering | None


class Pictures:
    def __init__(self) -> None:
        self._sent: dict[int, Sent] = {}
        self._made: Recent[object, Content] = Recent(_KEPT_PIXELS)

    def take(self, shot: Shot) -> None:
        canvas = shot.header.canvas
        assert canvas is not None
        for number in canvas.gone:
            self._sent.pop(number, None)
        for described, data in zip(canvas.pictures, shot.canvas[3:], strict=True):
            number, width, height, (left, top, right, bottom), is_premultiplied, words, ink = described
            rgba = data.reshape(height, width, 4)
            rgba = np.array(straightened(rgba) if is_premultiplied else rgba)
            lettering = None
            if words.strip() and rgba[..., 3].any():
                lettering = Lettering(words, (min(ink[0], 255), min(ink[1], 255), min(ink[2], 255)))
                inked = np.abs(rgba[..., :3] - np.array(lettering.color, np.int16)).max(axis=2) <= _NEAR_INK
                rgba[inked, :3] = lettering.color
            self._sent[number] = Sent(rgba, (complex(left, top), complex(right, bottom)), lettering)

    def pieces(self, whole: Call) -> list[Call]:
        """The calls that would draw a stamped picture shape by shape, or none if it is not made of shapes."""
        from anygame_sdk.sources.godot.strokes.splitting import split  # SciPy is slow to import

        sent, calls = self.sent(whole), []
        (start, end), (height, width) = sent.corners, sent.rgba.shape[:2]
        span = end - start
        for piece in split(sent.rgba):
            left, top, right, bottom = piece.box
            a, b = (
                start + complex(x * span.real / width, y * span.imag / height)
                for x, y in ((left, top), (right, bottom))
            )
            look = hash((piece.form, *(channel // _SHADE for channel in piece.color)))
            call = whole._replace(route=((PIECE, piece.form == "marks", look),))
            if piece.rgba is not None:
                picture = Sent(piece.rgba, (a, b), None)
                calls.append(call._replace(points=(0j,), more=(picture,)))
                continue
            form, points = (
                (Form.RECT, (a, b)) if piece.form == "rect" else (Form.ELLIPSE, ((a + b) / 2, (b - a) / 2))
            )
            color = tuple(channel / 255 for channel in piece.color)
            calls.append(call._replace(form=form, points=points, color=color, more=(0, 0, 0, 0)))
        return calls

    def sent(self, call: Call) -> Sent:
        if isinstance(call.more[0], Sent):
            return call.more[0]
        if (sent := self._sent.get(int(call.more[0]))) is None:
            raise BridgeError("it shows a picture that it has not sent")
        return sent

    def stroke_of(self, call: Call, pose: Pose, rgba: tuple[int, ...], window: Rect) -> Stroke | None:
        """None if it covers no pixel. Its source and frame are still to be set."""
        sent = self.sent(call)
        if call.form == Form.STAMP:
            start, end = (call.points[0] + corner for corner in sent.corners)
            region = Rect(0, 0, *sent.rgba.shape[1::-1])
        else:
            (start, end), region = call.points[:2], box(call.points[2], call.points[3])
        centre = complex(moved(pose, (start + end) / 2))
        across, down = pose[0] * (end - start).real, pose[1] * (end - start).imag
        flip = (across.conjugate() * down).imag < 0
        degrees = round(-cmath.phase(down / 1j) / math.tau * _TURNS) * 360 / _TURNS
        size = max(round(abs(across)), 1), max(round(abs(down)), 1)
        reach = math.hypot(*size) / 2 if degrees else 0
        near = (
            box(centre, centre, reach)
            if degrees
            else box(centre - complex(*size) / 2, centre + complex(*size) / 2)
        )
        if not (region and near.colliderect(window) and sent.rgba.size > 4 * (call.form == Form.STAMP)):
            return None
        is_vast = size[0] * size[1] > window.w * window.h
        if region.w * region.h > _MAX_PIXELS or (degrees and size[0] * size[1] > _MAX_PIXELS):
            return None
        made = region.size if is_vast and not degrees else size  # a vast one is stretched as it is drawn
        if (content := self._made.get(key := (call.more[0], *region, rgba[:3], flip, degrees, made))) is None:
            content = _content(sent, region, rgba[:3], flip, degrees, made)
            assert content.picture is not None
            self._made.put(key, content, content.picture.area + 256)
        assert content.picture is not None
        half = complex(*(content.picture.size if degrees else size)) / 2
        rect = box(centre - half, centre + half)
        stroke = Stroke(rect, BACKDROP, 0, alpha=rgba[3], content=content, picture=content.picture)
        stroke.drawn = rect.inflate(1, 1)  # the engine resamples it, so its pixels are only near the window's
        return stroke


def _content(
    sent: Sent, region: Rect, tint: tuple[int, ...], flip: bool, degrees: float, size: tuple[int, int]
) -> Content:
    rows, columns = np.arange(region.top, region.bottom), np.arange(region.left, region.right)
    rgba = sent.rgba.take(rows, 0, mode="wrap").take(columns, 1, mode="wrap")
    if tint != _WHITE:
        rgba[..., :3] = rgba[..., :3] * np.array(tint, np.uint16) // 255
    surface = native.from_words(
        np.ascontiguousarray(rgba[:, ::-1] if flip else rgba)[..., [2, 1, 0, 3]].copy().view("<u4")[..., 0]
    )
    if size != region.size:
        is_smooth = sent.lettering is not None or size[0] < region.w
        surface = (pygame.transform.smoothscale if is_smooth else native.scale)(surface, size)
    content = Content(FrozenSurface(surface), flip=flip, shared=True)
    if degrees:
        content.upright, content.angle = content.picture, degrees
        content.picture = FrozenSurface(pygame.transform.rotate(surface, degrees))
    if sent.lettering:
        words, ink = sent.lettering
        red, green, blue = (channel * share // 255 for channel, share in zip(ink, tint, strict=True))
        content.text, content.wording, content.lettering = (
            len(words),
            words[:32],
            Lettering(words, (red, green, blue)),
        )
    return content
