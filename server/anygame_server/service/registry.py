"""The backends by name. Each is imported on first use, so nobody pays for one that they do not run."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType

import numpy as np

from anygame_sdk.errors import ServerError
from anygame_sdk.frame import Array
from anygame_server.backend import ClipRenderer, FrameRenderer, Options

DEFAULT = "look"

#: Modules with `open_offline(options)` and, where frames can be rendered one by one, `open_live(options)`.
#: One that has looks of its own names them with `bundled_looks()`, its default first. `CLIENT_SETTINGS`
#: names the settings that a client may change, and `METADATA` holds tags for its videos and pictures.
#: One that keeps a live model between streams frees it in `unload()`, and says if there was one.
BACKENDS = {
    "look": "anygame_server.look_backend",
    "h3": "anygame_server.restyler.h3.backend",
    "vace": "anygame_server.restyler.vace.backend",
    "framediffuser": "anygame_server.framediffuser.backend",
    "passthrough": "anygame_server.service.passthrough",
}
#: These need no GPU and no weights, and restyle a clip in about the time that it took to play.
LIGHT = frozenset({"look", "passthrough"})
FITTER = "anygame_server.fitting"


def backend_name(name: str) -> str:
    known = name.strip().lower() or DEFAULT
    if known not in BACKENDS:
        raise ServerError(f"There is no backend named '{name}'. Use one of: {', '.join(BACKENDS)}.")
    return known


def check_live(name: str) -> None:
    if not hasattr(_module(name), "open_live"):
        raise ServerError(f"The {name} backend cannot render live. Record a clip and use `agr restyle`.")


def open_live(name: str, options: Options) -> FrameRenderer:
    check_live(name)
    return _module(name).open_live(options)


def bundled_looks(name: str) -> list[str]:
    return getattr(_module(name), "bundled_looks", list)()


def client_settings(name: str) -> frozenset[str]:
    return getattr(_module(name), "CLIENT_SETTINGS", frozenset())


def metadata(name: str) -> dict[str, str]:
    tags = {"comment": f"Restyled by anygame with the {name} backend", "anygame_backend": name}
    return tags | getattr(_module(name), "METADATA", {})


def check_options(name: str, options: Options) -> None:
    """Refuse at once what the backend would refuse on any machine. No model is loaded."""
    if check := getattr(_module(name), "check_options", None):
        check(options)


def open_offline(name: str, options: Options) -> ClipRenderer:
    return _module(name).open_offline(options)


def unload_models() -> bool:
    """Free the models in this process that no stream uses. Returns whether there were any."""
    modules = [sys.modules.get(name) for name in BACKENDS.values()]
    return sum(getattr(module, "unload", bool)() for module in modules) > 0


def fitter() -> Callable[..., list[str]]:
    return import_module(FITTER).fit_look


def checked(picture: Array, size: tuple[int, int]) -> Array:
    """A backend's picture, once it is known to keep to the protocol for a frame of that width and height."""
    shape = (size[1], size[0], 3)
    if picture.dtype != np.uint8 or picture.shape != shape:
        raise ValueError(f"its picture is {picture.dtype} {picture.shape}, and must be uint8 {shape}")
    return picture


def _module(name: str) -> ModuleType:
    return import_module(BACKENDS[backend_name(name)])
