"""Everything that `Scene` does on the GPU."""

from __future__ import annotations

import ctypes
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import moderngl
import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.sources.gl import shaders
from anygame_sdk.sources.gl.bodies import Body, Part
from anygame_sdk.sources.gl.mesh import Mesh

TILE, COLUMNS, ROWS = 32, 16, 8  # the silhouette atlas
_INSTANCE_FLOATS = 22  # model, extra, tile
_LIBRARIES = {"win32": "opengl32", "darwin": "/System/Library/Frameworks/OpenGL.framework/OpenGL"}
_library = cache(ctypes.CDLL)

Instance = tuple[Part, Sequence[float]]  # with its six floats after the model


class GBuffer:
    """Targets for one window size."""

    def __init__(self, ctx: moderngl.Context, size: tuple[int, int]) -> None:
        self.size = size
        self._ctx = ctx
        self._surface: Any = ctx.program(shaders.SURFACE_VERTEX, shaders.SURFACE_FRAGMENT)
        self._label: Any = ctx.program(shaders.LABEL_VERTEX, shaders.LABEL_FRAGMENT)
        self._silhouette: Any = ctx.program(shaders.SILHOUETTE_VERTEX, shaders.SILHOUETTE_FRAGMENT)
        self._silhouette["tiles"] = (COLUMNS, ROWS)
        painter: Any = ctx.program(shaders.PICTURE_VERTEX, shaders.PICTURE_FRAGMENT)
        painter["picture"] = ctx.default_texture_unit  # moderngl's scratch unit, which no game relies on
        self._quad = ctx.vertex_array(painter, [])
        self._picture = ctx.texture(size, 4)
        self._picture.filter = (moderngl.NEAREST, moderngl.NEAREST)
        self._picture.repeat_x = self._picture.repeat_y = False
        self._instances = ctx.buffer(reserve=4 * _INSTANCE_FLOATS, dynamic=True)
        planes = [ctx.texture(size, 1, dtype="f4"), ctx.texture(size, 1, dtype="f4"), ctx.texture(size, 4)]
        depth, atlas = ctx.depth_texture(size), ctx.texture((TILE * COLUMNS, TILE * ROWS), 1)
        self._planes, self._atlas = ctx.framebuffer(planes, depth), ctx.framebuffer([atlas])
        self._two_planes = ctx.framebuffer(planes[:2], depth)
        self._owned: list[Any] = [self._planes, self._two_planes, self._atlas, *planes, depth, atlas]
        self._owned += [self._picture, self._quad, self._instances]
        self._owned += [painter, self._surface, self._label, self._silhouette]

    def release(self) -> None:
        for resource in self._owned:
            resource.release()

    def aim(self, view: Array, projection: Array) -> None:
        for program in (self._surface, self._label, self._silhouette):
            program["view"].write(view.T.astype("f4").tobytes())
            program["projection"].write(projection.T.astype("f4").tobytes())

    def render_scenery(self, scenery: list[tuple[Part, int]], normals: bool) -> dict[str, Array]:
        """The passes of the scenery alone. `normals` draws those too, for `read_surfaces`."""
        (self._planes if normals else self._two_planes).clear()
        self._render(scenery, normals)
        return {"scenery_depth": self._read(0), "material": self._read(1).astype(np.uint16)}

    def render_bodies(self, bodies: list[Body], normals: bool) -> Array:
        """Draw them into the scenery. Returns for each pixel the number of its body counting from 1, or 0."""
        self._render([(part, -n) for n, body in enumerate(bodies, 1) for part in body.parts], normals)
        labels = self._read(1)
        return np.negative(np.minimum(labels, 0, out=labels), out=labels).astype(np.uint16)

    def read_surfaces(self) -> dict[str, Array]:
        return {"depth": self._read(0), "normal": read_rgb(self._planes, (0, 0, *self.size), attachment=2)}

    def silhouette_areas(self, bodies: list[Body], boxes: Array) -> Array:
        """The pixels that each body would cover if nothing hid it and the window had no edge."""
        halves = boxes[:, 2:] / self.size
        crops = np.hstack([(boxes[:, :2] / self.size * 2 + halves - 1) * (1, -1), halves]).tolist()
        shares = np.zeros(len(bodies))
        for first in range(0, len(bodies), COLUMNS * ROWS):
            batch = bodies[first : first + COLUMNS * ROWS]
            tiles = ((body, (*crops[first + i], i % COLUMNS, i // COLUMNS)) for i, body in enumerate(batch))
            with self._drawing_into(self._atlas, moderngl.NOTHING):
                self._atlas.clear()
                self._draw(self._silhouette, ((part, tile) for body, tile in tiles for part in body.parts))
            atlas = np.frombuffer(self._atlas.read(components=1), np.uint8).reshape(ROWS, TILE, -1)
            sums = atlas.sum(axis=1, dtype=np.uint32).reshape(-1, TILE).sum(axis=1)
            shares[first : first + len(batch)] = sums[: len(batch)] / (255 * TILE * TILE)
        return shares * boxes[:, 2] * boxes[:, 3]

    def paint(self, picture: Array, target: moderngl.Framebuffer) -> None:
        """Cover the target's viewport with a BGRA picture, whose alpha is ignored."""
        self._picture.write(picture)
        self._picture.use(self._ctx.default_texture_unit)
        with self._drawing_into(target, moderngl.NOTHING):
            self._quad.render(moderngl.TRIANGLES, vertices=3)

    @contextmanager
    def _drawing_into(self, target: moderngl.Framebuffer, flags: Any) -> Iterator[None]:
        # A scope goes back to the framebuffer that was bound when it was made, so it cannot be kept.
        scope = self._ctx.scope(target, flags)
        try:
            with scope:
                yield
        finally:
            scope.release()

    def _render(self, labelled: list[tuple[Part, int]], normals: bool) -> None:
        target, program = (self._planes, self._surface) if normals else (self._two_planes, self._label)
        with self._drawing_into(target, moderngl.DEPTH_TEST):
            self._draw(program, ((part, (label, 0, 0, 0, 0, 0)) for part, label in labelled))
        # moderngl would hold the interpreter lock while a read waits for the GPU, and so stop the painter.
        with suppress(OSError):
            _library(_LIBRARIES.get(sys.platform, "libGL.so.1")).glFinish()

    def _draw(self, program: Any, instances: Iterable[Instance]) -> None:
        by_mesh: dict[Mesh, list[tuple[Array, Sequence[float]]]] = defaultdict(list)
        for (mesh, model), extra in instances:
            by_mesh[mesh].append((model.T.ravel(), extra))
        for mesh, rows in by_mesh.items():
            data = np.hstack([np.array(column, np.float32) for column in zip(*rows, strict=True)])
            self._instances.orphan(data.nbytes)
            self._instances.write(data)
            content = [_attribute(mesh, mesh.position, "position")]
            if program is self._surface:
                program["flat_faces"] = mesh.normal is None
                content.append(_attribute(mesh, mesh.normal or 0, "normal"))
            if program is self._silhouette:
                content.append((self._instances, "16f 4f 2f/i", "model", "extra", "tile"))
            else:
                content.append((self._instances, "16f 4f 8x/i", "model", "extra"))
            # Made afresh, because the game may have resized or released its buffer since the last frame.
            array = self._ctx.vertex_array(program, content, mesh.indices, mesh.index_size)
            array.render(mesh.mode, instances=len(rows))
            array.release()

    def _read(self, attachment: int) -> Array:
        plane = np.empty(self.size[::-1], np.float32)
        self._planes.read_into(plane, components=1, attachment=attachment, dtype="f4")
        return plane


def read_rgb(source: moderngl.Framebuffer, viewport: tuple[int, int, int, int], attachment: int = 0) -> Array:
    """Rows in OpenGL's order, from the bottom."""
    picture = np.empty((viewport[3], viewport[2], 3), np.uint8)
    source.read_into(picture, viewport, attachment=attachment)
    return picture


def _attribute(mesh: Mesh, offset: int, name: str) -> tuple[Any, ...]:
    after = mesh.stride - offset - 12
    layout = [f"{offset}x"] * (offset > 0) + ["3f"] + [f"{after}x"] * (after > 0)
    return (mesh.vertices, " ".join(layout), name)
