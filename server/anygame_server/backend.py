"""What a backend declares, and the protocols that its renderers meet. See docs/contributing.md."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, Self, runtime_checkable

from pydantic import BaseModel, ConfigDict, ValidationError

from anygame_sdk.config import Config
from anygame_sdk.errors import ConfigError, ServerError
from anygame_sdk.frame import Array, Frame

#: Reports a job's stage and the share of the whole job that is done. It raises to cancel the job.
Progress = Callable[[str, float], None]
#: Takes the file of a fit's best look so far, and an RGB picture made with it. The file stays the caller's.
OnDraft = Callable[[Path, Array], None]
#: OWNER/NAME on the Hugging Face Hub.
HUB_ID_FORM = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


class NoMemoryError(ServerError, MemoryError):
    """A model does not fit. The service unloads any other and tries once more before it tells the user."""


def is_short_of_memory(error: BaseException) -> bool:
    """Libraries say it in words, under all sorts of error."""
    words = r"out of memory|not enough memory|allocate memory|(can't|failed to) allocate|bad[_ ]alloc"
    return isinstance(error, MemoryError) or bool(re.search(words, str(error), re.IGNORECASE))


def _ignore_progress(stage: str, share: float) -> None:
    """Unlike a lambda, it can be pickled for a worker."""


@dataclass(frozen=True)
class Options:
    """What a client asked for."""

    look: str | Path | None = None  # a bundled look's name, an uploaded file, or None for the default
    prompt: str = ""
    anchor: Path | None = None
    config: Config = field(default_factory=Config)
    progress: Progress = _ignore_progress  # for slow work before the first picture
    caption: str = ""  # ready-made, in place of one written from the prompt
    settings: Mapping[str, object] = field(default_factory=dict)  # the model's table, then the client's
    #: Where to keep work for resuming. An identical request gets it again, until one succeeds. May not exist.
    workspace: Path | None = None
    hud: bool = False  # a `HudRenderer` may paint the effects and HUD itself


class Settings(BaseModel):
    """The base of a backend's settings. Values from a command line arrive as strings."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def of(cls, options: Options) -> Self:
        try:
            return cls.model_validate(dict(options.settings))
        except ValidationError as error:
            problems = []
            for problem in error.errors():
                name, cause = ".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, ")
                if problem["type"] == "extra_forbidden":
                    known = ", ".join(cls.model_fields) or "none"
                    problems.append(f"This backend has no setting '{name}'. It has {known}.")
                else:
                    subject = f"The setting {name} is {problem['input']!r}: " if name else ""
                    problems.append(f"{subject}{cause.rstrip('.')}.")
            raise ConfigError(" ".join(problems)) from None


@dataclass(frozen=True)
class Example:
    """A clip to fit on, with the finished picture of each of its frames or with paintings of a few."""

    frames: Sequence[Frame]
    targets: Sequence[Array] = ()  # RGB, the frame's shape at any scale; read in ascending order, repeatedly
    paintings: Mapping[int, Array] = field(default_factory=dict)  # RGBA as it arrived, by frame index


class Renderer(Protocol):
    """Pictures are uint8 RGB at the frame's size, without effects or HUD unless it is a `HudRenderer`."""

    def take_notes(self) -> list[str]:
        """Lines for the user, such as the casting, that have come up since the last call."""


class FrameRenderer(Renderer, Protocol):
    """Renders one live stream. Frames may be skipped, and their size may change."""

    passes: frozenset[str]  # the stored passes that it reads; clients send no others

    def render(self, frame: Frame) -> Array: ...


class ClipRenderer(Renderer, Protocol):
    def render_clip(self, frames: Sequence[Frame]) -> Iterator[Array]:
        """One picture for each frame, in order."""


@runtime_checkable
class KeyframeRenderer(Protocol):
    """A clip renderer that is slow enough to be worth running on part of a clip."""

    def render_keyframes(self, frames: Sequence[Frame], count: int) -> Iterator[tuple[int, Array]]:
        """Places in `frames`, ascending, and their pictures, for up to `count` stretches."""


@runtime_checkable
class HudRenderer(Protocol):
    """A renderer that can paint effects and HUD in its own style, if `Options.hud` lets it."""

    def has_hud(self, frame: Frame) -> bool:
        """Whether its picture of `frame` has them."""


def has_hud(renderer: Renderer, frame: Frame) -> bool:
    return isinstance(renderer, HudRenderer) and renderer.has_hud(frame)


@dataclass(frozen=True)
class Canvas:
    """What an image model is given besides its prompt."""

    size: tuple[int, int]  # width and height, in multiples of 16
    references: Sequence[Array]  # RGB
    seed: int


@dataclass(frozen=True)
class Backend:
    """What a backend offers. Reading it imports none of the backend's code."""

    open_offline: Callable[[Options], ClipRenderer] | None = None
    open_live: Callable[[Options], FrameRenderer] | None = None
    draw: Callable[[Options, Canvas], Array] | None = None  # one RGB picture, for `agr art generate`
    drawing: bool = False  # its live renderer reads `frame.drawing`, so clients send their strokes
    keyframes: bool = False  # its offline renderer is also a KeyframeRenderer
    light: bool = False  # it needs no GPU or weights, and restyles a clip in about the time that it played
    client_settings: frozenset[str] = frozenset()  # those that a client may change
    tags: Mapping[str, str] = field(default_factory=dict)  # for its videos and pictures
    looks: Callable[[], list[str]] | None = None  # the names of its bundled looks, the default first
    #: Raises what opening would raise on any machine, without loading a model.
    check: Callable[[Options], object] | None = None
    #: Frees a live model that it keeps between streams, and says whether there was one.
    unload: Callable[[], bool] | None = None
