"""`Session`: record a game, or play it in a look, from inside its own loop."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from anygame_sdk.errors import AnygameError
from anygame_sdk.frame import STATES, STORED_PASSES, Array, Frame
from anygame_sdk.frozen import freeze_support
from anygame_sdk.messages import Faults, note, warn
from anygame_sdk.play import current
from anygame_sdk.sources.hints import HintValues

if TYPE_CHECKING:
    from anygame_sdk.play.pipeline import FramePipeline

_NO_HINT = nullcontext()
_MAX_NAME = 200  # characters
_MAX_NUMBER = 1e9
_MAX_WAIT = 600  # seconds


class Session:
    """Inside its `with` block, every `pygame.display.flip` or `update` is a frame.

    A failure never reaches the game as an exception: it is a RuntimeWarning, and the game goes on. With
    nothing to record or show a session does nothing, and under `agr record` or `agr preview` it joins theirs.

    Args:
        record: The clip to write. An older clip there is kept under a numbered name.
        look: A bundled look's name, or a .look file. It turns on styled play in the game's window.
        server: "host:port" of an `agr serve` that styles the frames. It turns on styled play too.
        art: A folder of your own art, in place of `agr-art` beside the main script. It turns on styled play.
        backend: What styles the frames. A "look" is painted in this process. Any other needs `server`, or
            starts one in the background.
        config: A file to use in place of the `agr.toml` beside the main script.
        wait: Seconds for which the game may be held at its start, until a server has styled its first frame.
            A look in this process needs none.
        overwrite: Replace whatever is at `record`. Otherwise a file that is not a clip is refused.
        keys: Whether F8 changes the view and F9 the look. If not, the game gets both, and no hint is shown.
    """

    def __init__(
        self,
        record: str | Path | None = None,
        look: str | Path | None = None,
        server: str | None = None,
        *,
        art: str | Path | None = None,
        backend: str = "look",
        config: str | Path | None = None,
        wait: float = 0.0,
        overwrite: bool = False,
        keys: bool = True,
    ) -> None:
        freeze_support()  # or each copy of a frozen game would start another
        self._record, self._look, self._server, self._keys = record, look, server, keys
        self._art, self._shows = art, any(each is not None for each in (look, server, art))
        self._backend, self._config, self._wait, self._overwrite = backend, config, wait, overwrite

    def __enter__(self) -> Self:
        if self._record is None and not self._shows:
            return self
        if current.pipeline is not None:
            note(
                "A session is already running, so this one joins it: its record, look and server are unused."
            )
            return self
        try:
            current.start(self._new_pipeline(), self)
        except (AnygameError, OSError, TypeError, ValueError) as error:
            warn(f"The game runs without anygame. {error}")
        return self

    def __exit__(self, *_: object) -> None:
        current.stop(self)

    @property
    def active(self) -> bool:
        """Whether frames are being recorded or shown."""
        return current.pipeline is not None and current.pipeline.active

    def camera(self, x: float, y: float) -> None:
        """Until the next call, the window's top-left corner is at (`x`, `y`) in the world, in pixels."""
        if current.pipeline is not None:
            left, top = _checked("camera", "x", x, _number), _checked("camera", "y", y, _number)
            if left is not None and top is not None:
                current.pipeline.capture.camera(left, top)

    def scenery(self, name: str) -> AbstractContextManager[object]:
        """Mark what is drawn inside the block as scenery of the material `name`."""
        if current.pipeline is None or _checked("scenery", "name", name, _name) is None:
            return _NO_HINT
        return current.pipeline.capture.scenery(name)

    def entity(
        self,
        obj: object,
        *,
        kind: str | None = None,
        heading: float | None = None,
        flip: bool | None = None,
        height: float | None = None,
        tint: tuple[int, ...] | None = None,
        opacity: float | None = None,
        state: str | None = None,
    ) -> AbstractContextManager[object]:
        """Mark what is drawn inside the block as the entity `obj`, which keeps its id for life.

        Args:
            obj: The game's object, or a number, string or tuple that stays the same for its life.
            kind: Its name in casting and in agr.toml; by default the class of `obj`.
            heading: Where it faces, in radians clockwise from right.
            flip: Whether its picture is mirrored left to right.
            height: Pixels that it stands above the ground.
            tint: A passing colour such as a hit flash: RGB, or RGBA with alpha as its strength, 0 to 255.
            opacity: From 0 (unseen) to 1.
            state: What it is doing: "idle", "move", "jump", "attack", "hurt" or "die".
        """
        if current.pipeline is None:
            return _NO_HINT
        if heading is not None and not (type(heading) is float and -_MAX_NUMBER <= heading <= _MAX_NUMBER):
            heading = _checked("entity", "heading", heading, _number)
        try:
            values = _hint_values(kind, flip, height, tint, opacity, state)
        except (TypeError, ValueError, OverflowError):  # a bad value, or one that cannot be hashed
            given = kind, flip, height, tint, opacity, state
            fields = zip(HintValues._fields, given, _CONVERTERS, strict=True)
            values = HintValues(*(None if v is None else _checked("entity", n, v, f) for n, v, f in fields))
        return current.pipeline.capture.entity(obj, values, heading)

    def hud(self) -> AbstractContextManager[object]:
        """Mark what is drawn inside the block as HUD, which goes back over the styled picture."""
        return _NO_HINT if current.pipeline is None else current.pipeline.capture.hud()

    def effects(self) -> AbstractContextManager[object]:
        """Mark what is drawn inside the block as effects: health bars, range rings, beams, particles."""
        return _NO_HINT if current.pipeline is None else current.pipeline.capture.effects()

    def present(self, make_frame: Callable[[int, float], Frame], *, bgra: bool = False) -> Array | None:
        """Hand over a frame that was not drawn on pygame surfaces. Call it just before the flip.

        `make_frame` gets the frame's index and game time in seconds, and is called only while the session is
        active. Returns the RGB picture to show in place of the game's own, or None to show the game's own.
        With `bgra` it is BGRA, which saves a conversion, and is only good until the next call.
        """
        return None if current.pipeline is None else current.pipeline.present(make_frame, bgra=bgra)

    def _new_pipeline(self) -> FramePipeline:
        from anygame_sdk.config import FILE_NAME, find_config, load_config
        from anygame_sdk.sources.pygame import import_pygame

        import_pygame()
        from anygame_sdk.play.pipeline import FramePipeline
        from anygame_sdk.play.preview import Preview, art_for_game, open_styler

        if not isinstance(self._wait, int | float) or not 0 <= self._wait <= _MAX_WAIT:
            raise ValueError(f"wait={self._wait!r:.60} must be a number of seconds from 0 to {_MAX_WAIT}.")
        script = getattr(sys.modules.get("__main__"), "__file__", None)
        folder = Path(script).parent if script else Path.cwd()
        look, config_file = _found(self._look, folder), _found(self._config, folder)
        config, faults = find_config(folder) if config_file is None else load_config(config_file), Faults()
        pipeline = FramePipeline(config, faults)
        if self._record is not None:
            from anygame_sdk.outputs import refuse_inputs

            with faults.catching("Nothing is recorded."):
                clip = Path(self._record).expanduser()
                refuse_inputs(clip, script, config_file, look)
                pipeline.record(clip, game=Path(script or "").stem, overwrite=self._overwrite)
        if self._shows:
            with faults.catching("The game is shown unstyled."):
                art = art_for_game(
                    _found(self._art, folder, os.path.isdir), [folder / FILE_NAME], str(self._backend)
                )
                look = look or (art and config.look.name) or None  # only a look has `art`
                styler = open_styler(look, config, self._server, str(self._backend), art=art)
                watched = [folder / FILE_NAME if config_file is None else Path(config_file)]
                preview = Preview(styler, look, config, watched, faults, keys=self._keys, art=art)
                pipeline.show(preview)
                preview.wait(self._wait)
        return pipeline


def wanted_passes() -> Collection[str]:
    """The stored passes of the coming frame that anything will read."""
    return STORED_PASSES if current.pipeline is None else current.pipeline.wanted


def hud_strokes(size: tuple[int, int]) -> list[list[Any]]:
    """For a game whose pictures all come through `present`: the new strokes on each surface of `size`."""
    return [] if current.pipeline is None else current.pipeline.capture.hud_strokes(size)


def _found(
    name: str | Path | None, folder: Path, exists: Callable[[Any], bool] = os.path.isfile
) -> str | Path | None:
    """A file that the current folder lacks may be in the game's `folder`, as it is in a frozen game."""
    if name is None or exists(name) or not exists(folder / name):
        return name
    return folder.absolute() / name


@lru_cache(maxsize=1024, typed=True)
def _hint_values(*values: Any) -> HintValues:
    return HintValues(
        *(None if v is None else convert(v) for v, convert in zip(values, _CONVERTERS, strict=True))
    )


def _checked(hint: str, name: str, value: Any, convert: Callable[[Any], Any]) -> Any:
    """`value` in the form that capture takes, or None after a warning."""
    try:
        return convert(value)
    except (TypeError, ValueError, OverflowError):
        if current.pipeline is not None:
            message = f"session.{hint}() ignores {name}={value!r:.60}: it must be {_EXPECTED[convert]}."
            current.pipeline.faults.report(message, once=f"{hint} {name}")
        return None


def _number(value: Any) -> float:
    if not math.fabs(value) <= _MAX_NUMBER:
        raise ValueError
    return float(value)


def _share(value: Any) -> float:
    if not -0.01 <= value <= 1.01:  # a fade may overshoot by rounding
        raise ValueError
    return min(max(float(value), 0.0), 1.0)


def _name(value: Any) -> str:
    if not isinstance(value, str) or not 0 < len(value) <= _MAX_NAME:
        raise ValueError
    return value


def _state(value: Any) -> str:
    return STATES[STATES.index(value)]


def _flag(value: Any) -> bool:
    return bool(value)


def _color(value: Any) -> tuple[int, ...]:
    channels = tuple(round(channel) for channel in value)
    if len(channels) not in (3, 4) or min(channels) < 0 or max(channels) > 255:
        raise ValueError
    return (*channels, 255)[:4]


_CONVERTERS: tuple[Callable[[Any], Any], ...] = (_name, _flag, _number, _color, _share, _state)  # by field
_EXPECTED: dict[Callable[[Any], Any], str] = {
    _number: "a finite number, within a billion of zero",
    _share: "a number from 0 to 1",
    _name: f"text of 1 to {_MAX_NAME} characters",
    _state: f"one of {', '.join(STATES)}",
    _flag: "True or False",
    _color: "three or four numbers from 0 to 255",
}
