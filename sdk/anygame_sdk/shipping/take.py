"""Records a short take of a game, in a child process and with no window."""

from __future__ import annotations

import json
import signal
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from anygame_sdk.errors import AnygameError
from anygame_sdk.play.game import Game
from anygame_sdk.play.threads import start_thread
from anygame_sdk.shipping import Progress, ShipError
from anygame_sdk.shipping.children import PYTHON, run_child
from anygame_sdk.sources.godot.project import Project

_RATE = 60  # the most frames a second that are recorded
_LONGEST, _PATIENCE = 30, 300  # real seconds: from the first frame, and in all
#: Gets past most title screens, and then moves about. A click could quit, so there is none.
INPUT = "20 key return\n40 key space\n" + "".join(
    f"{60 + 40 * turn} hold {key} 25\n{80 + 40 * turn} key space\n"
    for turn, key in enumerate(("right", "down", "left", "up", "d", "w", "a", "s", "right", "up", "left"))
)


def record_take(
    game: Game | Project, config: Path | None, seconds: int, scratch: Path, progress: Progress
) -> Path:
    """Returns the clip, which is in `scratch`. Raises ShipError if the game fails."""

    def tick(waited: float) -> None:
        progress("Recording a take", waited / (waited + seconds / 2))
        if waited > _PATIENCE:
            raise ShipError(f"The take was not over after {_PATIENCE} seconds. Record one, and give --clip.")

    (scratch / "keys.txt").write_text(INPUT, "utf-8")
    job = json.dumps([isinstance(game, Game), vars(game), config and config.absolute(), seconds], default=str)
    failure = run_child([*PYTHON, __name__, job], scratch, tick, {"PYTHONHASHSEED": "0"})
    if failure is not None:
        raise ShipError(
            f"The game failed in a take with no window:\n{failure}\nIf it lacks a file, pack that with "
            "--include. If it only needs a player, record it with `agr record`, and give --clip."
        )
    return scratch / "take.agr"


def _main(is_pygame: bool, fields: dict[str, object], config: str | None, seconds: int) -> int:
    from anygame_sdk.play.commands import record_game
    from anygame_sdk.play.plan import PlayPlan, PlayResult, complete

    def report(result: PlayResult, _: object) -> None:
        print(*result.errors, sep="\n", file=sys.stderr, flush=True)

    paths = {
        name: Path(str(fields[name])) for name in ("source", "folder", "import_folder") if name in fields
    }
    values: dict = fields | paths | {"args": ()}
    game = Game(**values) if is_pygame else Project(**values)
    plan = complete(
        PlayPlan(game, headless=True, frames=_RATE * seconds, seconds=seconds, seed=0),
        None if game.is_sample else Path("keys.txt"),
        Path(config) if config else None,
    )
    signal.signal(signal.SIGINT, signal.default_int_handler)
    start_thread(partial(_cut_short, clip := Path("take.agr").absolute()), "anygame-take")
    return int(record_game(plan, clip, report, overwrite=True) == 1)


def _cut_short(clip: Path, sleep: Callable[[float], None] = time.sleep) -> None:
    """As Ctrl-C would, which keeps the frames so far. The game's own `time.sleep` is on a virtual clock."""
    while not clip.exists():
        sleep(0.5)
    sleep(_LONGEST)
    signal.raise_signal(signal.SIGINT)


if __name__ == "__main__":
    try:
        sys.exit(_main(*json.loads(sys.argv[1])))
    except AnygameError as error:
        sys.exit(str(error))
