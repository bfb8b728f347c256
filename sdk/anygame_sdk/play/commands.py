"""What `agr record` and `agr preview` do, for a game of any engine.

Each calls `report` once, when its files are written, and returns the exit status. If a pygame game cannot be
stopped, the process ends right after `report`.
"""

from __future__ import annotations

import itertools
import json
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from anygame_sdk.errors import AnygameError
from anygame_sdk.messages import Faults, note
from anygame_sdk.outputs import claim, whole_file
from anygame_sdk.play.game import Game
from anygame_sdk.play.plan import PlayPlan, PlayResult
from anygame_sdk.play.preview import Preview, art_for_game, open_styler
from anygame_sdk.play.stats import Stats
from anygame_sdk.styler import Styler

if TYPE_CHECKING:
    from anygame_sdk.client.style import ArtDirection

_PROGRESS_SECONDS = 10.0
_HEADER_BYTES = 1024
_REACH_SECONDS = 3.0
_READY_SECONDS = 3600.0  # a diffusion backend may have gigabytes to download


class SavedPlay(NamedTuple):
    """What a recording wrote, and where."""

    frames: int
    seconds: float
    clip: Path
    input: Path | None


def record_game(
    plan: PlayPlan[Any], clip: Path, report: Callable[[PlayResult, SavedPlay | None], None], overwrite: bool
) -> int:
    """Play as `plan` says, and write the frames to `clip`, an absolute path.

    An older clip there gets a numbered name, and any other file is refused, unless `overwrite` is true.
    """
    from anygame_sdk.clip.writer import is_clip

    recordings = {clip: is_clip} | ({plan.save_input: _is_saved_input} if plan.save_input else {})
    with claim(recordings=recordings, inputs=plan.inputs, overwrite=overwrite) as held:

        def finish(result: PlayResult, frames: int, seconds: float) -> int:
            places = held.place_of(clip), plan.save_input and held.place_of(plan.save_input)
            report(result, SavedPlay(frames, seconds, *places) if frames else None)
            return result.status

        if not isinstance(plan.game, Game):
            from anygame_sdk.play.godot.run import GodotRun

            godot = GodotRun(plan, Faults())
            godot.record(clip, _progress(plan.headless))
            return finish(godot.result, godot.frames, godot.duration)
        from anygame_sdk.play.pipeline import FramePipeline
        from anygame_sdk.play.runner import PygameRun

        pipeline = FramePipeline(plan.config, Faults())
        pipeline.record(clip, game=plan.game.name)
        run = PygameRun(
            plan,
            pipeline,
            lambda: finish(run.result, 0 if pipeline.clip_failed else pipeline.recorded, pipeline.duration),
            _progress(plan.headless),
        )
        return run.play()


def preview_game(
    plan: PlayPlan[Any],
    report: Callable[[PlayResult, Stats], None],
    *,
    look: str | None = None,
    art: str | Path | None = None,
    server: str | None = None,
    backend: str = "look",
    direction: ArtDirection | None = None,
    stats: Path | None = None,
    screenshot: Path | None = None,
    overwrite: bool = False,
    recast: bool = False,
) -> int:
    """Play as `plan` says, styled. A look keeps the cast of the game's last preview, unless told to `recast`.

    `look`, `art`, `server` and `backend` are as for `Session`, and `direction` has any prompt and model. The
    frame rates go to `stats` as JSON and the last picture to `screenshot` as a PNG; both are absolute paths.
    A file there that anygame did not write is refused, unless `overwrite` is true.
    """
    from anygame_sdk.looks import remembered
    from anygame_sdk.looks.casting import Prompt
    from anygame_sdk.play.local_styler import LocalStyler

    prompt = direction.prompt if direction else ""
    if backend.strip().lower() == "look":
        look = Prompt(prompt).look(look) or plan.config.look.name or None
    reader = art_for_game(art, plan.game.config_files, backend)
    memory = remembered.file_for(plan.game.name, plan.game.source)
    choices = None if recast or prompt else remembered.recall(memory)
    used = [*plan.inputs, Path(look).expanduser() if look else None, direction.anchor if direction else None]
    threads = plan.seed is None  # with them, a picture would depend on the real clock
    with claim(stats, screenshot, inputs=used, overwrite=overwrite) as held, ExitStack() as unplayed:
        styler = open_styler(
            look, plan.config, server, backend, direction, threads=threads, choices=choices, art=reader
        )
        unplayed.callback(styler.close)
        faults = Faults()
        preview = Preview(styler, look, plan.config, plan.config_files, faults, threads=threads, art=reader)
        preview.keep_screenshot = screenshot is not None
        _wait_for(styler, remote=server is not None)

        if choices and isinstance(styler, LocalStyler):
            note("The cast is as in the last preview. --recast chooses afresh.")

        def finish() -> int:
            if isinstance(styler, LocalStyler) and not prompt and (chosen := styler.choices):
                remembered.remember(memory, chosen)
            if run.result.frames:
                with faults.catching("The results were not all saved."):
                    _write_results(preview, stats, screenshot)
                    held.raise_diversions()
            report(run.result, preview.stats)
            return run.result.status

        if isinstance(plan.game, Game):
            from anygame_sdk.play.pipeline import FramePipeline
            from anygame_sdk.play.runner import PygameRun

            pipeline = FramePipeline(plan.config, faults)
            pipeline.show(preview)
            run: Any = PygameRun(plan, pipeline, finish)
            unplayed.pop_all()  # the run closes it, and a child that the game forks must not
            return run.play()
        from anygame_sdk.play.godot.run import GodotRun
        from anygame_sdk.play.godot.window import GodotWindow

        run = GodotRun(plan, faults)
        run.play(GodotWindow(preview, run))
        return finish()


def _is_saved_input(path: Path) -> bool:
    """As against a script that someone wrote, which has no need of the line `exact`."""
    with path.open("rb") as file:
        return b"exact" in file.read(_HEADER_BYTES).splitlines()


def _progress(headless: bool) -> Callable[[int, float], None]:
    """With no window to watch, a line now and then. A bar would cut into what the game prints."""
    due = time.monotonic() + _PROGRESS_SECONDS

    def report(frames: int, seconds: float) -> None:
        nonlocal due
        if headless and time.monotonic() > due:
            due = time.monotonic() + _PROGRESS_SECONDS
            note(f"{frames} frames so far ({seconds:.1f} s). Ctrl-C stops, and keeps them.")

    return report


def _wait_for(styler: Styler, remote: bool) -> None:
    """A server may take a while to load, but a remote one that cannot be reached is refused soon.

    The wait is in short turns, because Ctrl-C does not end one on Windows.
    """
    for turn in itertools.count():
        try:
            return styler.wait_ready(_REACH_SECONDS)
        except AnygameError:
            if styler.error or (remote and styler.trouble) or turn * _REACH_SECONDS > _READY_SECONDS:
                raise
            if turn == 0:
                note("Waiting for the server to load...")


def _write_results(preview: Preview, stats: Path | None, screenshot: Path | None) -> None:
    from PIL import Image

    if stats is not None:
        with whole_file(stats) as scratch:
            scratch.write_text(json.dumps(preview.stats.summary(), indent=2) + "\n", encoding="utf-8")
    if screenshot is not None and preview.screenshot is not None:
        with whole_file(screenshot) as scratch:
            Image.fromarray(preview.screenshot()).save(scratch, "PNG")
