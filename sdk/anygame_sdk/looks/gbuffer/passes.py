"""A frame whose passes show the look's art in place of the game's own shapes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from anygame_sdk.config import Config
from anygame_sdk.frame import Array, Entity, Frame
from anygame_sdk.frame.passes.camera import matrices, rays
from anygame_sdk.frame.passes.colors import surface_of
from anygame_sdk.looks.cache import BoundedCache
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.casting import Caster
from anygame_sdk.looks.draw_list import Blit, DrawList
from anygame_sdk.looks.gbuffer import finishes
from anygame_sdk.looks.gbuffer.scenery import MATT, NormalSwatches, TexturePainter, UnlitSwatches
from anygame_sdk.looks.gbuffer.sprites import owners, relief_of, shadowless, slopes_between, unit_normals
from anygame_sdk.looks.look import Look
from anygame_sdk.looks.painting import ArrayPainter, Composer
from anygame_sdk.looks.renderer import skimmed

_NEAREST = 0.05  # of a 3D game's units; a depth of 0 would be sky


class LookPasses:
    """Casts one game in `look`, and paints its frames' passes."""

    passes = Composer.passes  # the stored passes that it reads, beside those that it replaces

    def __init__(self, look: Look, config: Config) -> None:
        self._caster, self._painter, self._lit = Caster(look, config), ArrayPainter(), Composer(look)
        self._roughness = finishes.ROUGHNESS[look.finish] if look.finish else MATT
        self._unlit, self._normals = Composer(look, scenery=TexturePainter), list[Composer]()
        if look.finish:
            finish = finishes.unlit(look.finish)
            swatches = partial(UnlitSwatches, finish)
            self._unlit = Composer(look, finish=finish, swatches=swatches, scenery=TexturePainter)
            for sign in (1, -1):
                finish = finishes.normals(look.finish, sign)
                normals = partial(NormalSwatches, sign, finish)
                self._normals.append(Composer(look, finish=finish, swatches=normals))
        self._shadowless = BoundedCache(shadowless, lambda bitmap: 2 * bitmap.pixels.nbytes, 32 << 20)
        self._reliefs = BoundedCache(relief_of, lambda relief: 12 * relief.mask.size, 48 << 20)
        self._still: tuple[object, dict[str, Array]] = None, {}

    def read_ahead(self, frames: Sequence[Frame]) -> None:
        """Cast from a whole clip, before its first frame."""
        self._caster.read_ahead(skimmed(frames))

    def take_notes(self) -> list[str]:
        return self._caster.take_notes()

    def lit(self, frame: Frame) -> Array:
        """The look's own picture of the frame that was last painted."""
        return self._painter.paint(self._lit.compose(frame, self._caster.cast))

    def paint(self, frame: Frame) -> Frame:
        """`frame` with the art's base colour, normals, roughness and metallic, and its outlines in depth."""
        cast = self._caster.watch(frame)
        unlit = self._unlit.compose(frame, cast)
        if self._normals and not frame.camera.is_3d:
            plus, minus = (composer.compose(frame, cast) for composer in self._normals)
            passes = self._finished_scenery(plus, minus)
        else:
            plus, minus, passes = unlit, unlit, _textured_scenery(frame, cast)
        passes["instance"] = np.zeros(frame.size[::-1], np.uint32)
        self._add_sprites(passes, frame, cast, plus.sprites[plus.scenic :], minus.sprites[minus.scenic :])
        bare = [(self._shadowless[bitmap], at) for bitmap, at in unlit.sprites[unlit.scenic :]]
        color = self._painter.paint(DrawList(unlit.scenery, unlit.sprites[: unlit.scenic] + bare))
        stored = {**passes, "basecolor": color, "color": color, "material": frame.passes["material"]}
        return replace(frame, stored=stored)

    def _finished_scenery(self, *paintings: DrawList) -> dict[str, Array]:
        behind = [(each.scenery, each.sprites[: each.scenic]) for each in paintings]
        if behind != self._still[0]:
            plus, minus = (self._painter.paint(DrawList(*each))[..., ::-1] for each in behind)
            right, down, gloss = slopes_between(plus, minus)
            roughness = (MATT + 0.5 - 255 * np.abs(gloss)).clip(0).astype(np.uint8)
            metallic = (gloss < -0.25) * np.uint8(255)
            surface = {"roughness": roughness[..., None], "metallic": metallic[..., None]}
            self._still = behind, {"normal": unit_normals(right, down), **surface}
        return {name: values.copy() for name, values in self._still[1].items()}

    def _add_sprites(
        self, passes: dict[str, Array], frame: Frame, cast: Cast, plus: list[Blit], minus: list[Blit]
    ) -> None:
        @cache
        def surface(kind: str) -> tuple[int, int]:
            roughness, metallic = surface_of(f"{kind} {cast.kinds[kind].art}" if kind in cast.kinds else kind)
            return min(roughness, self._roughness) if roughness < MATT else self._roughness, metallic

        view = matrices(frame.camera)[0].astype(np.float32) if frame.camera.is_3d else None
        for (first, (x, y)), (second, _), entity in zip(
            plus, minus, owners(plus, frame.entities), strict=True
        ):
            mask, normals = self._reliefs[first, second]
            area = np.s_[max(y, 0) : max(y + len(mask), 0), max(x, 0) : max(x + mask.shape[1], 0)]
            height, width = passes["instance"][area].shape
            shown = np.s_[max(-y, 0) : max(-y, 0) + height, max(-x, 0) : max(-x, 0) + width]
            mask, normals = mask[shown], normals[shown]
            values = dict(zip(("roughness", "metallic"), surface(entity.kind if entity else ""), strict=True))
            found: dict[str, object] = {
                **values,
                "instance": entity.id if entity else 0,
                "normal": normals[mask],
            }
            if view is not None:
                found["normal"] = ((normals[mask] - np.float32(127.5)) @ view[:3, :3] + 128).clip(0, 255)
                found |= {"depth": _depth(entity, view)} if entity else {}
            for name, value in found.items():
                passes[name][area][mask] = value


def _depth(entity: Entity, view: Array) -> float:
    return max(-float(view[2] @ (*entity.position, 1)), _NEAREST)


def _textured_scenery(frame: Frame, cast: Cast) -> dict[str, Array]:
    """Textures have no relief of their own, so the normals are the game's, without its entities."""
    arts = (getattr(cast.materials.get(material.name), "art", material.name) for material in frame.materials)
    table = np.array([surface_of(art) for art in arts], np.uint8).T
    roughness, metallic = table.take(frame.passes["material"], axis=1, mode="clip")[..., None]
    passes = {"roughness": roughness, "metallic": metallic}
    if not frame.camera.is_3d:
        return {**passes, "normal": unit_normals(*np.zeros((2, *frame.size[::-1]), np.float32))}
    depth, normals = frame.passes["scenery_depth"], frame.passes["normal"].copy()
    rows, columns = np.nonzero(frame.passes["instance"])
    normals[rows, columns] = _normals_at(frame, depth, rows, columns)
    return {**passes, "normal": normals, "depth": depth.copy()}


def _normals_at(frame: Frame, depth: Array, rows: Array, columns: Array) -> Array:
    """World normals from the slope of a depth pass."""
    origins, directions = rays(frame.camera, frame.size)

    def point(right: int, down: int) -> Array:
        ys, xs = (rows + down).clip(0, len(depth) - 1), (columns + right).clip(0, depth.shape[1] - 1)
        pixels = np.stack([xs, ys, np.ones_like(xs)])
        return origins @ pixels + depth[ys, xs] * (directions @ pixels)

    normals = np.cross(point(0, 1) - point(0, -1), point(1, 0) - point(-1, 0), axis=0)
    return (128 + 127.5 * normals / (np.linalg.norm(normals, axis=0) + 1e-12)).T
