"""What each backend declares. Its code is imported on first use, so a refusal never waits for torch."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from anygame_sdk.errors import ServerError
from anygame_sdk.frame import Array
from anygame_server.backend import Backend, Canvas, ClipRenderer, FrameRenderer, Options
from anygame_server.service.passthrough import Passthrough


@dataclass(frozen=True)
class Deferred:
    """A function whose module is imported when it is first called."""

    module: str
    name: str

    def __call__(self, *arguments: object) -> Any:
        return getattr(import_module(self.module), self.name)(*arguments)


class IfImported(Deferred):
    """Returns False instead of importing its module, which can hold nothing yet."""

    def __call__(self, *arguments: object) -> Any:
        return self.module in sys.modules and super().__call__(*arguments)


DEFAULT = "look"
FITTER = "anygame_server.fitting"
LOOK_MODULE = "anygame_server.look_backend"
_H3 = "anygame_server.restyler.h3.backend"
_VACE = "anygame_server.restyler.vace.backend"
_KLEIN = "anygame_server.restyler.klein.backend"
_FRAMEDIFFUSER = "anygame_server.framediffuser.backend"
_VIDEO_SETTINGS = frozenset({"steps", "seed", "size", "window", "anchor_role", "hold_color"})

BACKENDS = {
    "look": Backend(
        open_offline=Deferred(LOOK_MODULE, "open_offline"),
        open_live=Deferred(LOOK_MODULE, "open_live"),
        drawing=True,
        light=True,
        looks=Deferred(LOOK_MODULE, "bundled_looks"),
        check=Deferred(LOOK_MODULE, "check_options"),
    ),
    "h3": Backend(
        open_offline=Deferred(_H3, "open_offline"),
        keyframes=True,
        client_settings=_VIDEO_SETTINGS | {"lora_scale", "template"},
        tags={
            "anygame_model": "MiniMax H3",
            "anygame_notice": "This was made with the h3 backend. MiniMax H3's licence is reported to bar "
            "using its output to train other models, and a look is one. "
            "Read https://huggingface.co/MiniMaxAI/MiniMax-H3/blob/main/LICENSE",
        },
        check=Deferred(_H3, "check_options"),
    ),
    "vace": Backend(
        open_offline=Deferred(_VACE, "open_offline"),
        keyframes=True,
        client_settings=_VIDEO_SETTINGS | {"guidance", "negative_prompt"},
        tags={"anygame_model": "Wan 2.1 VACE"},
        check=Deferred(_VACE, "check_options"),
    ),
    "framediffuser": Backend(
        open_offline=Deferred(_FRAMEDIFFUSER, "open_live"),
        open_live=Deferred(_FRAMEDIFFUSER, "open_live"),
        drawing=True,
        client_settings=frozenset({"steps", "seed", "fixed_noise", "history", "irradiance", "warp", "sky"})
        | {"keep_latent", "normals", "depth", "depth_scale", "clip_normals", "srgb"},
        check=Deferred(_FRAMEDIFFUSER, "check_options"),
        unload=IfImported("anygame_server.framediffuser.loading", "unload"),
    ),
    "klein": Backend(
        draw=Deferred(_KLEIN, "draw"),
        client_settings=frozenset({"steps"}),
        check=Deferred(_KLEIN, "check_options"),
    ),
    "passthrough": Backend(open_offline=Passthrough, open_live=Passthrough, light=True),
}


def backend_name(name: str) -> str:
    known = name.strip().lower() or DEFAULT
    if known not in BACKENDS:
        raise ServerError(f"There is no backend named '{name}'. Use one of: {', '.join(BACKENDS)}.")
    return known


def find(name: str) -> Backend:
    return BACKENDS[backend_name(name)]


def is_light(name: str) -> bool:
    """False for an unknown name, which a job in an older store may have."""
    return name in BACKENDS and BACKENDS[name].light


def live_opener(name: str) -> Callable[[Options], FrameRenderer]:
    if opener := find(name).open_live:
        return opener
    _refuse_image_model(name)
    raise ServerError(f"The {name} backend cannot render live. Record a clip and use `agr restyle`.")


def offline_opener(name: str, keyframes: int = 0) -> Callable[[Options], ClipRenderer]:
    """Refuses a backend that cannot restyle a clip or, if `keyframes` are wanted, parts of one."""
    backend = find(name)
    if not backend.open_offline:
        _refuse_image_model(name)
        raise ServerError(f"The {name} backend renders live only. Use `agr preview`.")
    if keyframes and not backend.keyframes:
        raise ServerError(f"The {name} backend restyles whole clips. Leave out --keyframes.")
    return backend.open_offline


def drawer(name: str) -> Callable[[Options, Canvas], Array]:
    if draw := find(name).draw:
        return draw
    raise ServerError(f"The {name} backend draws no pictures. Use klein.")


def _refuse_image_model(name: str) -> None:
    if find(name).draw:
        raise ServerError(f"The {name} backend draws sprites. Use `agr art generate --provider {name}`.")


def open_live(name: str, options: Options) -> FrameRenderer:
    return live_opener(name)(options)


def open_offline(name: str, options: Options) -> ClipRenderer:
    return offline_opener(name)(options)


def bundled_looks(name: str) -> list[str]:
    return looks() if (looks := find(name).looks) else []


def check_options(name: str, options: Options) -> None:
    """Refuse at once what the backend would refuse on any machine. No model is loaded."""
    if check := find(name).check:
        check(options)


def unload_models() -> bool:
    """Free the models in this process that no stream uses. Returns whether there were any."""
    return sum(backend.unload() for backend in BACKENDS.values() if backend.unload) > 0


def fitter() -> Callable[..., list[str]]:
    return import_module(FITTER).fit_look


def checked(picture: Array, size: tuple[int, int]) -> Array:
    """A backend's picture, once it is known to keep to the protocol for a frame of that width and height."""
    shape = (size[1], size[0], 3)
    if picture.dtype != np.uint8 or picture.shape != shape:
        raise ValueError(f"its picture is {picture.dtype} {picture.shape}, and must be uint8 {shape}")
    return picture
