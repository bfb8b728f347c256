"""Makes a case's clip and its true video."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from anygame_samples.crowd.script import FPS, Script
from anygame_samples.finished import FinishedPass
from anygame_samples.suite import doom
from anygame_samples.suite.cases import CLIP, FRAMES, TRUTH, Crowd, Doom, PygameExample, Sample, SuiteCase
from anygame_samples.suite.recorded import record, resampled
from anygame_sdk import Frame
from anygame_sdk.clip import ClipWriter
from anygame_sdk.config import Config
from anygame_sdk.frame import Array
from anygame_sdk.outputs import claim, whole_file
from anygame_sdk.video import write_pictures

_Pairs = Iterable[tuple[Frame, Array]]  # each frame, and its true picture


class Builder(ExitStack):
    """Keeps one finished pass for all cases, since painting its sky and tiles takes seconds."""

    @cached_property
    def _finished(self) -> FinishedPass:
        return self.enter_context(FinishedPass())

    def build(self, case: SuiteCase, suite: Path, *, overwrite: bool = False) -> None:
        with (
            claim(suite / case.name / CLIP, suite / case.name / TRUTH, overwrite=overwrite),
            ExitStack() as stack,
        ):
            scratch = stack.enter_context(whole_file(suite / case.name / CLIP))
            game, config, pairs = self._source(case, stack)
            clip = stack.enter_context(ClipWriter(scratch, config=config, game=game))
            times = [index / FPS for index in range(FRAMES)]
            write_pictures(suite / case.name / TRUTH, _truths(pairs, clip), times)

    def _source(self, case: SuiteCase, stack: ExitStack) -> tuple[str, Config, _Pairs]:
        if isinstance(case, Crowd):
            from anygame_samples.crowd.blockout import config_of, film  # its error names the missing extra

            script = Script(case.seed, case.genre, case.height, case.size[0] / case.size[1])
            frames = stack.enter_context(closing(film(script, case.size, FRAMES)))
            return f"crowd-{case.genre}", config_of(script), map(self._with_finished, frames)
        folder = Path(stack.enter_context(TemporaryDirectory()))
        if isinstance(case, Doom):
            return case.scenario, Config(), ((_flat(f), truth) for f, truth in doom.play(case, folder))
        assert isinstance(case, Sample | PygameExample)
        whole = stack.enter_context(record(case, folder))
        pair = self._with_finished if isinstance(case, Sample) else _with_own_art
        return whole.game, whole.config, map(pair, resampled(whole, case))

    def _with_finished(self, frame: Frame) -> tuple[Frame, Array]:
        return frame, self._finished.render(frame)


def _with_own_art(frame: Frame) -> tuple[Frame, Array]:
    return _flat(frame), frame.passes["color"]


def _flat(frame: Frame) -> Frame:
    """A game with real art as a grey-box one, so that no renderer is handed the truth."""
    return replace(frame, stored={**frame.stored, "color": frame.passes["primitive"]})


def _truths(pairs: _Pairs, clip: ClipWriter) -> Iterator[Array]:
    for frame, truth in pairs:
        clip.write(frame)
        yield truth
