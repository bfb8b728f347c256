"""What a skin decides, and what all five do alike."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.art.values import UserArt
from anygame_sdk.looks.finishes import Finish
from anygame_sdk.looks.finishes.colors import mixed
from anygame_sdk.looks.hud.canvas import Canvas, grown, lowered, unit
from anygame_sdk.looks.hud.colors import along, greyness, lightness
from anygame_sdk.looks.hud.typeface import Pen

#: A plate is a flat fill with no frame. A track is the back of a bar, and a frame is a border with no fill.
Sort = Literal["panel", "button", "plate", "track", "level", "frame"]


class Slab(NamedTuple):
    """A rectangle for a skin to paint. Its arrays reach a margin beyond it on every side."""

    sort: Sort
    color: Rgb  # as the game drew it
    fill: Rgb  # that, in the skin's palette
    opacity: float  # of the fill
    trim: Rgb | None  # the game's own border
    rim: float  # the width for a border
    size: tuple[int, int]
    depth: Array  # pixels in from its edge, and negative outside
    x: Array  # a row: pixels in from the nearer side
    y: Array  # a column: pixels down from the top
    rise: Array  # a column: 1 at the top, falling to 0 in the middle and to -1 at the bottom

    def within(self, depth: float) -> Array:
        """The mask of what lies at least this far in."""
        return unit(self.depth + (0.5 - depth))

    def band(self, start: float, stop: float) -> Array:
        return self.within(start) - self.within(stop)


class Skin(ABC):
    """`scale` is 1 in a window 600 pixels high, and more in a larger one."""

    dark: ClassVar[Rgb]  # outlines light text
    light: ClassVar[Rgb]  # outlines dark text
    accent: ClassVar[Rgb]  # for a white title
    greys: ClassVar[tuple[Rgb, ...]]  # what takes the place of a grey fill, from black to white
    roundness: ClassVar[float]  # the radius of a panel's corners
    pen: ClassVar[Pen]  # that it writes with
    block: int = 1  # pixels to a side of the smallest thing that it paints
    rays: ClassVar[float] = 0.0  # the opacity of the sunburst behind a title screen
    glow: ClassVar[int] = 2  # how far a line's paint reaches beyond it

    def __init__(self, finish: Finish, scale: float) -> None:
        self.art = UserArt()  # the user's panels, icons and font
        self.finish, self.tone, self.scale = finish, finish.tone, scale

    def hue(self, color: Rgb) -> Rgb:
        """What it writes and fills with in place of one of the game's colours, before any toning."""
        return color

    def fill(self, color: Rgb, sort: Sort) -> Rgb:
        """The colour of a slab. Greys take the palette's, and stay as far apart as they were."""
        if sort == "level":
            return self.tone(self.hue(color))
        grey = along(self.greys, level := lightness(color))
        red, green, blue = (
            min(max(round(g + c - 255 * level), 0), 255) for g, c in zip(grey, color, strict=True)
        )
        fill = mixed(self.tone(self.hue(color)), (red, green, blue), greyness(color))
        return mixed(fill, self.dark, 0.5 * greyness(color)) if sort == "track" and level < 0.5 else fill

    def outline(self, x: Array, y: Array, radius: float) -> Array:
        """The depth of each point in a slab, from its distances to the nearer side and to the nearer end."""
        across, down = radius - x, radius - y
        beyond = np.sqrt(np.maximum(across, 0) ** 2 + np.maximum(down, 0) ** 2)
        return radius - beyond - np.minimum(np.maximum(across, down), 0)

    def text(self, canvas: Canvas, glyphs: Array, face: Rgb, edge: Rgb | None, height: int) -> None:
        """Paint words `height` pixels high. With an `edge`, no pixel of them touches anything else."""
        if edge is not None:
            border = grown(unit(glyphs * 2.5), max(round(height / 14), 1))
            canvas.lay(
                self.dark, lowered(border, max(height // 16, 1)) * (0.85 if edge == self.dark else 0.3)
            )
            canvas.lay(edge, border)
        canvas.lay(face, glyphs)

    def ember(self, canvas: Canvas, depth: Array, radius: float, color: Rgb) -> None:
        """Paint a bright particle, under the same terms as `spark`."""
        self.spark(canvas, depth, radius, color)

    def cloud(self, canvas: Canvas, depth: Array, color: Rgb, is_lit: bool) -> None:
        """Paint a cloud's shaded body, or the lit top that goes over it."""
        canvas.lay(self.tone(color if is_lit else mixed(color, (140, 165, 224), 0.36)), unit(depth + 0.5))

    @abstractmethod
    def title(self, canvas: Canvas, glyphs: Array, face: Rgb, height: int) -> None:
        """Paint a heading whose letters are `height` pixels high. `face` stands out from `dark`."""

    @abstractmethod
    def slab(self, canvas: Canvas, slab: Slab) -> None:
        """Paint a panel, a button, a plate, a frame or a part of a bar."""

    @abstractmethod
    def line(self, canvas: Canvas, distance: Array, half: float, color: Rgb) -> None:
        """Paint a line that is twice `half` wide, at each `distance` from its middle."""

    @abstractmethod
    def spark(self, canvas: Canvas, depth: Array, radius: float, color: Rgb) -> None:
        """Paint a particle. Only `mixed` may change `color`, since one picture is tinted to serve all."""
