"""Draws a script in flat solids on grey ground, and captures it with `anygame_sdk.gl`."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from itertools import islice

import numpy as np

from anygame_samples.crowd.cameras import Shot
from anygame_samples.crowd.script import FPS, Actor, Script
from anygame_samples.crowd.solids import land, solid
from anygame_samples.finished.gpu import draw, open_context
from anygame_samples.finished.space import Y, shift, spin, stretch
from anygame_sdk import Camera, Session
from anygame_sdk.config import Config, parse_config
from anygame_sdk.frame import Array, Frame, Rgb
from anygame_sdk.frame.passes import kind_color
from anygame_sdk.frame.passes.camera import matrices
from anygame_sdk.gl import Mesh, Scene

_GREYS = (150, 125, 180)
_SKY = (0.84, 0.84, 0.84, 1.0)
_VERTEX = """
#version 330
uniform mat4 to_clip, model;
in vec3 position;
out vec3 world;
void main() {
    world = (model * vec4(position, 1)).xyz;
    gl_Position = to_clip * vec4(world, 1);
}
"""
_FRAGMENT = """
#version 330
uniform vec3 color;
in vec3 world;
out vec4 result;
void main() {
    vec3 normal = normalize(cross(dFdx(world), dFdy(world)));
    result = vec4(color / 255 * (0.8 + dot(normal, vec3(-0.1, 0.2, 0.06))), 1);
}
"""


class _Take(Session):
    """A session that keeps the newest frame, and whose clock is the script's."""

    frame: Frame | None = None

    @property
    def active(self) -> bool:
        return True

    def present(self, make_frame: Callable[[int, float], Frame], *, bgra: bool = False) -> None:
        index, earlier = (self.frame.index + 1, self.frame.camera) if self.frame else (0, Camera())
        self.frame = make_frame(index, index / FPS)
        self.frame.camera = self.frame.camera.after(earlier, 1 / FPS)


class _Studio:
    def __init__(self, script: Script, size: tuple[int, int], frames: int, shape: str) -> None:
        self._context = context = open_context()
        context.simple_framebuffer(size).use()
        self._take = _Take()
        self._scene = Scene(context, self._take)
        self._program = context.program(_VERTEX, _FRAGMENT)
        self._kinds = [kind.name for kind in script.kinds]
        route = [actors[0].point for _, actors in islice(script.play(), frames)]
        grounds = land(script.seed, route, next(script.play())[0].width)
        self._meshes = {
            name: Mesh(context.buffer(triangles)) for name, triangles in {**grounds, "": solid(shape)}.items()
        }
        self._arrays = {
            name: context.vertex_array(self._program, mesh.vertices, "position")
            for name, mesh in self._meshes.items()
        }
        self._greys = dict(zip(grounds, _GREYS, strict=True))

    def film(self, shot: Shot, actors: list[Actor]) -> Frame:
        view, projection = matrices(shot.camera)
        with self._context:
            self._context.enable_only(self._context.DEPTH_TEST)
            self._context.clear(*_SKY)
            self._scene.camera(view, projection)
            for actor in actors:
                kind, point = actor.kind, actor.point
                pose = shift((point.real, 0, point.imag)) @ spin(Y, -math.degrees(actor.heading))
                pose = pose @ stretch(kind.size)
                self._draw("", projection @ view, pose, kind_color(self._kinds.index(kind.name)))
                self._scene.entity(actor, self._meshes[""], pose, kind=kind.name)
            for material, grey in self._greys.items():
                self._draw(material, projection @ view, np.eye(4), (grey, grey, grey))
                self._scene.scenery(self._meshes[material], material)
            self._scene.present()
        assert self._take.frame
        return replace(self._take.frame, kinds=tuple(self._kinds))  # the first kind is blue

    def _draw(self, name: str, to_clip: Array, model: Array, color: Rgb) -> None:
        draw(self._arrays[name], to_clip=to_clip, model=model, color=color)

    def close(self) -> None:
        self._context.release()


def film(script: Script, size: tuple[int, int], frames: int, shape: str = "box") -> Generator[Frame]:
    with closing(_Studio(script, size, frames, shape)) as studio:
        for shot, actors in islice(script.play(), frames):
            yield studio.film(shot, actors)


def config_of(script: Script) -> Config:
    lines = [f'{kind.name} = "{kind.description}"' for kind in script.kinds]
    return parse_config("\n".join(["[descriptions]", *lines, ""]))
