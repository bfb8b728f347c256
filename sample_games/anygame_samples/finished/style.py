"""A style: the art that the finished pass paints with. Each is a package in `anygame_samples.styles`."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from anygame_samples.finished.gpu import FinishedPassError
from anygame_samples.finished.model import Model
from anygame_sdk.frame import Array

_PLUG_INS = "anygame_samples.styles"  # styles are found there by name, and build on this package


class Surface(NamedTuple):
    """The art of one material."""

    paint: Callable[[], Array]  # a seamless tile, from a `Canvas`
    lip: float  # how far it stands above the surfaces before it, 0 to 1
    trim: str = "#000000"  # a colour for the ground shaders to edge it with
    upright: bool = False  # it is seen from the side, and has a top edge


@dataclass(frozen=True, eq=False)
class Style:
    """Files in the package's `shaders` folder replace the finished pass's own of the same name."""

    name: str  # its package's
    models: dict[str, Model]  # by subject name
    surfaces: dict[str, Surface]  # lowest first: where two meet, the later one overhangs
    sky: Callable[[], Array]  # for 3D, from a `Panorama`
    backdrop: Callable[[], Array]  # for side views, from a `Backdrop`
    line: float = 1.0  # the relative width of every outline
    softness: float = 1.9  # pixels over which the 2D ground shaders feel an edge

    @cached_property
    def _by_kind(self) -> dict[str, Model]:
        played = {kind.lower(): model for model in self.models.values() for kind in model.plays.split()}
        return {name.lower(): model for name, model in self.models.items()} | played

    def model(self, kind: str) -> Model:
        if kind.lower() not in self._by_kind:
            raise FinishedPassError(
                f"The {self.name} style has no model for the kind {kind!r}. "
                f"Name it one of: {', '.join(self.models)}."
            )
        return self._by_kind[kind.lower()]


def style_names() -> list[str]:
    folders = importlib.import_module(_PLUG_INS).__path__
    return [module.name for module in pkgutil.iter_modules(folders) if module.ispkg]


def open_style(name: str) -> Style:
    if name not in style_names():
        raise FinishedPassError(f"There is no style named {name!r}. Use one of: {', '.join(style_names())}.")
    return importlib.import_module(f"{_PLUG_INS}.{name}").STYLE
