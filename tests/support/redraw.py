"""Draws a frame's drawing again with pygame, from its plain values alone."""

import numpy as np
import pygame

from anygame_sdk.frame import Shape

_FLAGS = {
    "normal": 0,
    "add": pygame.BLEND_RGB_ADD,
    "subtract": pygame.BLEND_RGB_SUB,
    "multiply": pygame.BLEND_RGB_MULT,
    "min": pygame.BLEND_RGB_MIN,
    "max": pygame.BLEND_RGB_MAX,
    "premultiplied": pygame.BLEND_PREMULTIPLIED,
}


def redraw(frame):
    """The picture as height x width x RGB."""
    canvas, surfaces = pygame.Surface(frame.size, 0, 32), {}
    for stroke in frame.drawing:
        canvas.set_clip(stroke.clip)
        if not isinstance(stroke, Shape):
            picture = stroke.picture
            if picture not in surfaces:
                surfaces[picture] = pygame.image.frombytes(picture.pixels.tobytes(), picture.size, "RGBA")
            image = surfaces[picture]
        elif stroke.alpha == 255 and stroke.blend == "normal" and stroke.grain == (1, 1):
            _draw(canvas, stroke, (0, 0))
            continue
        else:
            size = [round(side / grain) for side, grain in zip(stroke.box[2:], stroke.grain, strict=True)]
            image = pygame.Surface(size, pygame.SRCALPHA)
            _draw(image, stroke, stroke.box[:2])
        image = pygame.transform.scale(image, stroke.box[2:])
        image.set_alpha(stroke.alpha)
        canvas.blit(image, stroke.box[:2], special_flags=_FLAGS[stroke.blend])
    return pygame.surfarray.array3d(canvas).swapaxes(0, 1)


def wrong_share(frame, picture=None):
    """The share of pixels at which the redrawn frame is over 4 levels from `picture`, or from its own."""
    picture = frame.passes["final"] if picture is None else picture
    return float((np.abs(redraw(frame).astype(np.int16) - picture) > 4).any(axis=2).mean())


def _draw(canvas, shape, origin):
    (across, down), color = shape.grain, shape.color
    points = [((x - origin[0]) / across, (y - origin[1]) / down) for x, y in shape.points]
    points = points if shape.grain == (1, 1) else np.round(points, 6).tolist()
    width, radii = round(shape.width / across), [round(radius / across, 6) for radius in shape.radii]
    box = pygame.Rect(points[0], np.subtract(points[-1], points[0]).round().tolist())
    if shape.form == "rect":
        pygame.draw.rect(canvas, color, box, width, 0, *(round(radius) or -1 for radius in radii))
    elif shape.form == "ellipse":
        pygame.draw.ellipse(canvas, color, box, width)
    elif shape.form == "arc":
        pygame.draw.arc(canvas, color, box, *shape.angles, width)
    elif shape.form == "circle" and shape.radii[0] / across == shape.radii[1] / down:
        pygame.draw.circle(canvas, color, points[0], radii[0], width)
    elif shape.form == "circle":
        pygame.draw.ellipse(canvas, color, box.inflate(2 * radii[0], 2 * shape.radii[1] / down), width)
    elif shape.form == "polygon":
        pygame.draw.polygon(canvas, color, points, width)
    elif shape.smooth:
        pygame.draw.aalines(canvas, color, False, points)
    else:
        pygame.draw.lines(canvas, color, False, points, width)
