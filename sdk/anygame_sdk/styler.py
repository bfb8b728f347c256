"""What styles frames in play: a look in this process (`play.local_styler`), or a server (`client.live`)."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from anygame_sdk.config import Config
from anygame_sdk.frame import Array, Frame

if TYPE_CHECKING:
    from anygame_sdk.looks.draw_list import DrawList


@dataclass(frozen=True, eq=False)
class Styled:
    """A frame and its picture."""

    frame: Frame
    picture: Array | DrawList  # a server's uint8 RGB, or a look's draw list
    submitted_at: float  # time.perf_counter
    has_hud: bool = False  # the picture has its effects and HUD; if not, the game's own are laid over it


class Styler(Protocol):
    """Takes frames and keeps the newest picture. Only `wait_ready` and `change` raise, or take long."""

    error: str | None  # a lasting failure, after which no pictures come until a `change`
    trouble: str | None  # a passing one, which is also among the notes
    looks: tuple[str, ...]  # the bundled ones, the default first

    @property
    def passes(self) -> Collection[str]:
        """The stored passes that it reads."""

    @property
    def patience(self) -> float:
        """Seconds for which a frame may go without a picture only because the backend is slow."""

    def wait_ready(self, timeout: float) -> None:
        """Wait up to `timeout` seconds until it can take frames. Raises AnygameError if it cannot."""

    def submit(self, frame: Frame) -> None:
        """Offer a frame. It replaces one that is still waiting."""

    def latest(self) -> Styled | None:
        """The newest picture, if there is one."""

    def take_notes(self) -> list[str]:
        """Lines for the user since the last call, such as the casting."""

    def change(self, *, look: str | Path | None = None, config: Config | None = None) -> bool:
        """Cast afresh, in another `look` or `config` if one is given. Any thread may call it.

        Returns False if that must be tried again later. A refusal raises, and play goes on as it was.
        """

    def close(self) -> None:
        """No more frames will come."""
