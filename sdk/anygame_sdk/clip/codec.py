"""Frames to and from messages, for clips and the wire alike."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain

import numpy as np

from anygame_sdk.clip.entities import FirstSight, decode_entities, encode_entities, tamed, within
from anygame_sdk.clip.pixels import FrameError, check_layout, check_size, decode_pixels, encode_pixels
from anygame_sdk.config import Config, parse_config
from anygame_sdk.config.values import settings_in
from anygame_sdk.frame import MAX_ENTITIES, STORED_PASSES, Array, Camera, Frame, Material
from anygame_sdk.frame.values import MAX_PANES, MAX_TITLE, NamedPasses, Pane
from anygame_sdk.proto import frame_pb2

MAX_NAMES = 1 << 16  # kinds, and likewise materials
_MAX_PASSES = 64  # with those that a later anygame may add
_MATRICES = ("view", "projection", "view_rate")

#: By name, the pass that was unpacked last, after what it was unpacked from.
LastPasses = dict[str, tuple[object, Array]]


def encode_frame(
    frame: Frame,
    out: frame_pb2.Frame,
    passes: Collection[str] = STORED_PASSES,
    appearances: Sequence[int] = (),
) -> None:
    """Fill `out`. Stored passes that are not in `passes` are never read, so lazy ones cost nothing."""
    encode_state(frame, out)
    with _typed():
        kinds = {kind: index for index, kind in enumerate(out.kinds)}
        out.entities = encode_entities(frame.entities, kinds, appearances)
    for name in STORED_PASSES:
        array = frame.stored.get(name) if name in passes else None
        if array is not None:
            encode_pixels(storable(name, array, frame), STORED_PASSES[name], out.passes.add(name=name).pixels)


def encode_state(frame: Frame, out: frame_pb2.Frame) -> None:
    """Fill `out` with all but the entities and the passes."""
    with _typed():
        out.index, out.time = frame.index, frame.time
        out.width, out.height = frame.size
        out.title = str(frame.title)[:MAX_TITLE].encode(errors="replace").decode()
        out.kinds.extend(dict.fromkeys([*frame.kinds, *[entity.kind for entity in frame.entities]]))
        for material in frame.materials:
            out.materials.add(name=material.name, color=material.color)
        _encode_camera(frame.camera, out.camera)
    _check_frame(out)


def storable(name: str, array: Array, frame: Frame) -> Array:
    """A pass of `frame`, checked, with 0 for numbers that are not finite."""
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        array = np.nan_to_num(array, nan=0.0, posinf=0.0, neginf=0.0)
    _check_shape_and_materials(name, array, frame)
    return array


def check_pass(name: str, array: Array, frame: Frame) -> None:
    _check_shape_and_materials(name, array, frame)
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise FrameError(f"its {name} pass holds numbers that are not finite")


def check_size_and_time(message: frame_pb2.Frame) -> None:
    check_size(message.width, message.height)
    if not within([message.time]):
        raise FrameError("its time is not finite, or is too far from zero")


def decode_frame(
    message: frame_pb2.Frame, per_kind: int = MAX_ENTITIES, last: LastPasses | None = None,
    first_sight: FirstSight | None = None,
) -> Frame:  # fmt: skip
    """The frame, checked against the format's limits. Each pass is unpacked and checked on first use.

    `per_kind` and `first_sight` are as for `decode_entities`. Frames with the same `last` share a pass until
    it changes.
    """
    _check_frame(message)
    kinds = tuple(message.kinds)
    materials = tuple(Material(m.name, (m.color[0], m.color[1], m.color[2])) for m in message.materials)
    return Frame(
        index=message.index,
        time=message.time,
        size=(message.width, message.height),
        stored=_PackedPasses(message, {} if last is None else last),
        entities=decode_entities(message.entities, kinds, message.time, per_kind, first_sight),
        camera=_decode_camera(message.camera),
        kinds=kinds,
        materials=materials or Frame.materials,
        title=message.title[:MAX_TITLE],
    )


def encode_config(config: Config) -> str:
    """The `agr.toml` as it was written, or an equal one for a config that was made in code."""
    if parse_config(config.text) == config:
        return config.text
    return "".join(f"{name} = {_toml(value)}\n" for name, value in settings_in(config).items())


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(each)}" for key, each in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


@contextmanager
def _typed() -> Iterator[None]:
    try:
        yield
    except (OverflowError, TypeError, ValueError) as error:
        raise FrameError(f"one of its fields has the wrong type or range ({error})") from None


def _encode_camera(camera: Camera, out: frame_pb2.Camera) -> None:
    out.offset_x, out.offset_y = tamed(camera.offset)
    out.velocity_x, out.velocity_y = tamed(camera.velocity)
    for name in _MATRICES:
        if (matrix := getattr(camera, name)) is not None:
            getattr(out, name).extend(tamed(matrix))
    for (x, y, width, height), offset in camera.panes:
        pane = out.panes.add(x=x, y=y, width=width, height=height)
        pane.offset_x, pane.offset_y = tamed(offset)


def _decode_camera(camera: frame_pb2.Camera) -> Camera:
    return Camera(
        offset=(camera.offset_x, camera.offset_y),
        velocity=(camera.velocity_x, camera.velocity_y),
        panes=tuple(Pane((p.x, p.y, p.width, p.height), (p.offset_x, p.offset_y)) for p in camera.panes),
        **{name: tuple(getattr(camera, name)) or None for name in _MATRICES},
    )


def _check_shape_and_materials(name: str, array: Array, frame: Frame) -> None:
    try:
        check_layout(array, STORED_PASSES[name])
        _check_materials(name, array, len(frame.materials))
    except FrameError as error:
        raise FrameError(f"in its {name} pass, {error}") from None
    _check_pass_size(name, (array.shape[1], array.shape[0]), frame.size)


def _check_pass_size(name: str, found: tuple[int, int], size: tuple[int, int]) -> None:
    if name in STORED_PASSES and name != "target" and found != tuple(size):
        raise FrameError(f"its {name} pass is {found[0]}x{found[1]}, not {size[0]}x{size[1]}")


def _check_frame(message: frame_pb2.Frame) -> None:
    size = (message.width, message.height)
    check_size_and_time(message)
    camera = message.camera
    matrices = [getattr(camera, name) for name in _MATRICES]
    if [len(matrix) for matrix in matrices] not in ([0, 0, 0], [16, 16, 0], [16, 16, 16]):
        raise FrameError("a 3D camera needs a view and a projection of 16 numbers each")
    scroll = [camera.offset_x, camera.offset_y, camera.velocity_x, camera.velocity_y]
    if len(camera.panes) > MAX_PANES or not all(
        0 < pane.width <= size[0] - pane.x and 0 < pane.height <= size[1] - pane.y for pane in camera.panes
    ):
        raise FrameError(f"a split screen has at most {MAX_PANES} panes, each within the window")
    scroll += [side for pane in camera.panes for side in (pane.offset_x, pane.offset_y)]
    if not within([*scroll, *chain.from_iterable(matrices)]):
        raise FrameError("its camera has a number that is not finite, or is too far from zero")
    if len(message.passes) > _MAX_PASSES:
        raise FrameError(f"it has more than {_MAX_PASSES} passes")
    if max(len(message.kinds), len(message.materials)) > MAX_NAMES:
        raise FrameError(f"it has more than {MAX_NAMES} kinds or materials")
    if any(len(material.color) != 3 or max(material.color) > 255 for material in message.materials):
        raise FrameError("a material's colour must be three values from 0 to 255")
    for stored in message.passes:
        _check_pass_size(stored.name, (stored.pixels.width, stored.pixels.height), size)


def _check_materials(name: str, array: Array, count: int) -> None:
    if name == "material" and array.max() >= count:
        raise FrameError(f"a pixel has material {array.max()}, and the frame lists only {count}")


class _PackedPasses(NamedPasses):
    def __init__(self, message: frame_pb2.Frame, last: LastPasses) -> None:
        self._last = last
        self._packed = {each.name: each.pixels for each in message.passes if each.name in STORED_PASSES}
        self._names = self._packed
        self._arrays: dict[str, Array] = {}
        self._index = message.index
        self._materials = len(message.materials)

    def __getitem__(self, name: str) -> Array:
        if name not in self._arrays:
            try:
                self._arrays[name] = self._unpack(name)
            except FrameError as error:
                raise FrameError(f"The {name} pass of frame {self._index} is malformed: {error}.") from None
        return self._arrays[name]

    def _unpack(self, name: str) -> Array:
        packed = self._packed[name]
        source = packed.data, packed.encoding, packed.width, packed.height, self._materials
        if (last := self._last.get(name)) and last[0] == source:
            return last[1]
        array = decode_pixels(packed, STORED_PASSES[name])
        _check_materials(name, array, self._materials)
        if array.dtype.kind == "f" and not np.isfinite(array).all():
            raise FrameError("it holds numbers that are not finite")
        self._last[name] = source, array
        return array
