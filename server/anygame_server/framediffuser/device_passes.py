"""`gbuffer`'s values, derived on the model's device. In NumPy they take longer than a GPU's whole frame.

The CPU only sends the stored passes, and a table with a row for each material and entity.
"""

from __future__ import annotations

from functools import cached_property, lru_cache

import numpy as np
import torch
from torch import Tensor

from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes.camera import matrices
from anygame_sdk.frame.passes.colors import surface_of
from anygame_sdk.frame.passes.geometry import GROUND_DEPTH, SKY_DEPTH, clip_rates, entity_depths
from anygame_server.framediffuser.gbuffer import Conventions, depth_levels, normal_axes

#: Where each pass is among a table row's surface values.
_SURFACE = {"basecolor": slice(0, 3), "roughness": slice(3, 4), "metallic": slice(4, 5)}


class DevicePasses:
    """One frame's passes, as planes (channels, height, width) of its own size."""

    def __init__(self, frame: Frame, device: torch.device) -> None:
        self._frame, self._device = frame, device

    def gbuffer(self, conventions: Conventions, *, sky: bool = True) -> Tensor:
        """As `frame_gbuffer`."""
        base, roughness, metallic = (self._surface(name) for name in _SURFACE)
        depth = depth_levels(self._depth, self._frame, conventions, torch).byte()
        solid = self._depth > 0
        gbuffer = torch.cat([base, self._normals(conventions), depth, roughness, metallic, base]) * solid
        if sky:
            gbuffer[:3] = torch.where(solid, base, self._stored("color"))
        return gbuffer

    def motion(self) -> Tensor:
        """As `frame_motion`."""
        frame = self._frame
        velocities = np.array([entity.velocity for entity in frame.entities]).reshape(-1, 3)
        if frame.camera.is_3d:
            motion = self._motion_3d(velocities)
        else:
            still = -np.array(frame.camera.velocity) / frame.size
            motion = self._by_entity(velocities[:, :2] / frame.size + still, still)
        return motion.nan_to_num().clamp(-1000, 1000)

    def _motion_3d(self, velocities: Array) -> Tensor:
        origins, directions, by_velocity = clip_rates(self._frame.camera, self._frame.size)
        (width, height), lens = self._frame.size, matrices(self._frame.camera)[1]
        from_middle = [[1 / width, 0, 0.5 / width - 0.5], [0, 1 / height, 0.5 / height - 0.5]]
        halves = np.array([[0.5], [-0.5], [1]])  # clip coordinates span 2, and their y is up
        terms = self._sent(np.vstack([origins * halves, directions * halves, from_middle]), np.float32)
        planes = (terms @ _pixels(self._frame.size, self._device)).view(-1, height, width)
        depth = torch.where(self._depth > 0, self._depth, SKY_DEPTH)
        own = self._by_entity(velocities @ (by_velocity * halves).T, np.zeros(3))
        rates = planes[:3] + depth * planes[3:6] + own
        return (rates[:2] - rates[2] * planes[6:]) / (lens[3, 3] - lens[3, 2] * depth).clamp(min=1e-6)

    def _surface(self, name: str) -> Tensor:
        return self._stored(name) if name in self._frame.stored else self._surfaces[_SURFACE[name]]

    @cached_property
    def _surfaces(self) -> Tensor:
        frame, first = self._frame, len(self._frame.materials)
        table = [(*each.color, *surface_of(each.name)) for each in frame.materials]
        table += [(*each.color, *surface_of(each.kind)) for each in frame.entities]
        material = self._sent(frame.passes["material"], np.int32).clamp(max=first - 1)
        rows = torch.where(self._entity > 0, self._entity + (first - 1), material)
        return _looked_up(self._sent(np.array(table, np.uint8).T), rows)

    @cached_property
    def _depth(self) -> Tensor:
        if "depth" in self._frame.stored:
            return self._stored("depth")
        depths = entity_depths(self._frame)
        table = np.array([depths[entity.id] for entity in self._frame.entities])
        return self._by_entity(table[:, None], np.array([GROUND_DEPTH]))

    def _normals(self, conventions: Conventions) -> Tensor:
        normals = self._stored("normal") if "normal" in self._frame.stored else self._domes()
        if (axes := normal_axes(self._frame, conventions)) is None:
            return normals
        turned = self._sent(axes) @ (normals.flatten(1) - 127.5) + 128
        return turned.clamp(0, 255).byte().view(normals.shape)

    def _domes(self) -> Tensor:
        """Flat ground, and a dome over each entity's box."""
        boxes = np.array([entity.box for entity in self._frame.entities], float).reshape(-1, 4)
        halves = boxes[:, 2:].clip(1) / 2
        found = self._by_entity(np.hstack([boxes[:, :2] + halves - 0.5, (1, -1) / halves]), np.zeros(4))
        places = _pixels(self._frame.size, self._device)[:2].view_as(found[:2])
        slopes = ((places - found[:2]) * found[2:]).clamp(-1, 1) * 0.7
        normals = torch.cat([slopes, (1 - slopes.square().sum(0, keepdim=True)).sqrt()])
        return (normals * 127.5 + 127.5).round().byte()

    @cached_property
    def _entity(self) -> Tensor:
        """Each pixel's entity's place in the frame, from 1, or 0 for none."""
        ids = np.array([0, *(entity.id for entity in self._frame.entities)], np.uint32).view(np.int32)
        ids, places = self._sent(np.stack(np.unique(ids, return_index=True)), np.int32)
        instance = self._sent(np.asarray(self._frame.passes["instance"], np.uint32).view(np.int32))
        nearest = torch.searchsorted(ids[:-1], instance, out_int32=True)
        return (_looked_up(places[None], nearest) * (_looked_up(ids[None], nearest) == instance))[0]

    def _by_entity(self, values: Array, otherwise: Array) -> Tensor:
        """`values` has a row for each entity, and `otherwise` is the row for scenery."""
        return _looked_up(self._sent(np.vstack([otherwise, values]).T, np.float32), self._entity)

    def _stored(self, name: str) -> Tensor:
        return torch.atleast_3d(self._sent(self._frame.passes[name])).permute(2, 0, 1)

    def _sent(self, array: Array, dtype: type | None = None) -> Tensor:
        return torch.tensor(np.ascontiguousarray(array, dtype), device=self._device)


def _looked_up(table: Tensor, columns: Tensor) -> Tensor:
    return table.index_select(1, columns.flatten()).view(-1, *columns.shape)


@lru_cache(maxsize=4)
def _pixels(size: tuple[int, int], device: torch.device) -> Tensor:
    """(column, row, 1) for every pixel, as (3, pixels)."""
    rows, columns = np.indices(size[::-1], np.float32).reshape(2, -1)
    return torch.tensor(np.stack([columns, rows, np.ones_like(rows)]), device=device)
