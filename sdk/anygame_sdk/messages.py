"""Telling the user what went wrong without disturbing the game."""

from __future__ import annotations

import contextlib
import sys
import warnings
from collections.abc import Iterator
from types import FrameType

from anygame_sdk.errors import AnygameError
from anygame_sdk.game_code import is_ours


def note(message: str) -> None:
    """Print something worth knowing that is not a fault."""
    if sys.stderr is not None:  # a windowed program on Windows has none
        print(f"agr: {message}", file=sys.stderr, flush=True)


def warn(message: str) -> None:
    """Warn at the line of the game that called us."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and is_ours(frame.f_globals):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RuntimeWarning, stacklevel=level)


class Faults:
    """The faults of one session. Each is a warning when it happens, and is kept for the command's exit."""

    def __init__(self) -> None:
        self._faults: dict[str, str] = {}
        self.silent = False  # set while a command is about to print the faults itself

    @property
    def messages(self) -> list[str]:
        return list(self._faults.values())

    def report(self, message: str, once: str | None = None) -> None:
        """Warn, unless the same message, or one with the same `once`, was reported before."""
        if (once or message) not in self._faults:
            self._faults[once or message] = message
            if not self.silent:
                warn(message)

    def withdraw(self, once: str) -> None:
        """Forget a fault that has mended itself."""
        self._faults.pop(once, None)

    @contextlib.contextmanager
    def catching(self, consequence: str) -> Iterator[None]:
        """Report an AnygameError from the block, after a sentence that says what follows from it."""
        try:
            yield
        except AnygameError as error:
            self.report(f"{consequence} {error}")
