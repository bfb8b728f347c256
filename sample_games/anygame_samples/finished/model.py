"""A kind's finished mesh, and how it is posed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np
from PIL import ImageColor

from anygame_samples.finished.kit import Kit, Part
from anygame_samples.finished.shapes import Polyhedron
from anygame_samples.finished.space import Y, shift, spin, unit
from anygame_sdk.frame import Array

MAX_JOINTS = 12


class Stance(Enum):
    """What a model does with its entity's heading in a 2D frame."""

    WALKER = auto()  # turns to face it
    TURRET = auto()  # turns only its aiming joint
    PROP = auto()  # ignores it
    SHOT = auto()  # points along it in the plane of the screen
    FLIER = auto()  # the same, but seen from above


@dataclass(eq=False)
class Model:
    build: Callable[[Kit], None]
    stance: Stance
    fill: float = 1.28  # 2D: the silhouette's longer side, in body sizes
    stride: float = 2.0  # body sizes travelled in one cycle of its gait
    elevation: float = 35.0  # 2D: degrees above the horizon that it is seen from
    yaw: float = 0.0  # 2D: degrees that a prop is turned, or that a side-on walker turns to show its face
    halo: str = "#00000000"  # the light around it, with its strength as alpha
    shadow: bool = True
    plays: str = ""  # the kinds of `styles.roster` that it stands for, if its name is not one
    words: str = ""  # other names that it answers to in casting

    @cached_property
    def kit(self) -> Kit:
        kit = Kit()
        self.build(kit)
        return kit

    @cached_property
    def shape(self) -> Polyhedron:
        meshes = [part.shape for part in self.kit.parts]
        starts = np.cumsum([0] + [len(mesh.points) for mesh in meshes])
        faces = [mesh.faces + start for mesh, start in zip(meshes, starts, strict=False)]
        return Polyhedron(np.vstack([mesh.points for mesh in meshes]), np.vstack(faces))

    @cached_property
    def bounds(self) -> Array:
        """The lowest and highest corner at rest."""
        return np.array([self.shape.points.min(0), self.shape.points.max(0)])

    def vertices(self) -> Array:
        """Rows of position 3, normal 3, colour 3, occlusion, gloss, glow, facets, line, joint, mark."""
        normals = self.shape.normals()
        colors = np.vstack([_colors(part) for part in self.kit.parts])
        finishes = [(p.gloss, p.glow, p.facets, p.line, joint, p.mark) for _, p, joint in self.kit.parts]
        finish = np.repeat(finishes, [len(part.shape.points) for part in self.kit.parts], axis=0)
        columns = [self.shape.points, normals, colors, _occlusion(self.shape, normals), finish]
        return np.column_stack(columns).astype("f4")

    def pose(self, phase: float, aim: float) -> Array:
        """Every joint's matrix. `phase` is radians of the gait and `aim` degrees about y."""
        matrices = np.tile(np.eye(4), (MAX_JOINTS, 1, 1))
        for index, joint in enumerate(self.kit.joints):
            moved = spin(Y, aim) if joint.aims else np.eye(4)
            for motion in joint.motions:
                moved = moved @ motion(phase)
            matrices[index] = matrices[joint.parent] @ shift(joint.pivot) @ moved @ shift(-joint.pivot)
        return matrices


def _colors(part: Part) -> Array:
    top, low = (np.array(ImageColor.getrgb(c or part.paint.color)) for c in (None, part.paint.low))
    height = part.shape.points[:, 1:2]
    share = np.clip(1.25 * (height - height.min()) / max(np.ptp(height), 1e-6), 0, 1)
    return (low + (top - low) * share) / 255


def _occlusion(shape: Polyhedron, normals: Array) -> Array:
    """How hemmed in each vertex is, 0 to 1, from a sample of the surface seen as small discs."""
    facing = shape.face_normals()
    area = np.cumsum(np.linalg.norm(facing, axis=1)) / 2
    picks = np.searchsorted(area, np.linspace(0, area[-1], 400, endpoint=False))
    discs = shape.points[shape.faces[picks]].mean(1)
    rays = (discs[None] - shape.points[:, None]).astype("f4")  # vertex, disc, xyz
    span = np.einsum("vdk,vdk->vd", rays, rays) + 0.004 * np.ptp(shape.points, axis=0).max() ** 2
    seen = np.maximum(np.einsum("vdk,vk->vd", rays, normals), 0)
    turned = np.maximum(-np.einsum("vdk,dk->vd", rays, unit(facing[picks])), 0)
    return 1 - np.exp(-(seen * turned / span**2).sum(1) * area[-1] / len(picks) / 2)
