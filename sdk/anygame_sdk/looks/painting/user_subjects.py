"""The user's files as subjects and textures, which are all that a 3D game or a fitted look can play."""

from __future__ import annotations

from copy import copy

import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.looks.art.fitting import resized
from anygame_sdk.looks.art.values import ArtFile
from anygame_sdk.looks.cast import Cast, KindArt
from anygame_sdk.looks.finishes import FINISHES
from anygame_sdk.looks.finishes.finish import finished
from anygame_sdk.looks.finishes.masks import as_picture
from anygame_sdk.looks.look import Look, Subject, Texture
from anygame_sdk.looks.painting.user_actors import WAYS, points_up, reels_of, view_of
from anygame_sdk.looks.user_cels import Dye, Placing, paint_cel, squared

_SIDE, _FIGURE = 192, 116  # pixels of a cell, and along the longer side of the figure in it
_MAX_PHASES = 8
_TILE = 256


class UserSubjects:
    """`look` is a copy that gains a subject or a texture for each of the user's files that is cast."""

    def __init__(self, look: Look) -> None:
        self.look, self._cast = copy(look), Cast()
        vars(self.look).update(subjects=dict(look.subjects), materials=dict(look.materials))

    def follow(self, cast: Cast) -> None:
        if cast is self._cast:
            return
        self._cast, look = cast, self.look
        for part in cast.kinds.values():
            if part.source == "user" and part.art not in look.subjects:
                look.subjects[part.art] = self._subject(part, cast.view)
        for ground in cast.materials.values():
            if ground.source == "user" and ground.art not in look.materials:
                tile = np.asarray(resized(look.art.files[ground.art], (_TILE, _TILE)).convert("RGB"))
                look.materials[ground.art] = Texture(
                    ground.art, tile, next(iter(look.materials.values())).features
                )

    def _subject(self, part: KindArt, view: str) -> Subject:
        reels = reels_of(self.look.art, part, view_of(part, view != "top"))
        key = next((key for key in reels if key[0] == "move"), next(iter(reels)))
        cels = reels[key][:: -(-len(reels[key]) // _MAX_PHASES)]
        is_above = view_of(part, view != "top") == "top"
        turns = is_above or part.role == "shot"
        cells = np.stack([self._cell(file, cel, cels[0][0]) for file, cel in cels])
        way = key[1] or ("up" if turns and points_up(cels[0][0], part, is_above) else "right")
        if turns:
            sheet = np.rot90(cells, WAYS.index(way), (1, 2))[None]
        else:
            sheet = np.stack([cells, cells[:, :, ::-1]][:: -1 if way == "left" else 1])
        return Subject(part.art, part.role, 0.1, np.ascontiguousarray(sheet), 2.0, turns, origin="modelled")

    def _cell(self, file: ArtFile, cel: int, first: ArtFile) -> Array:
        finish, (left, top, right, bottom) = FINISHES[self.look.finish or "storybook"], first.box
        zoom = _FIGURE / max(right - left, bottom - top)
        placing = Placing(complex(left + right, top + bottom) / 2, zoom, zoom)
        pixels = squared(finish, finished(paint_cel(finish, file, cel, placing, Dye())), _SIDE)
        return np.asarray(as_picture(pixels).convert("RGBA"))[..., [2, 1, 0, 3]]
