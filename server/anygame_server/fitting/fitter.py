"""The stages of a fit, in order, with a draft after each that leaves a look worth keeping."""

from __future__ import annotations

import os
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch

from anygame_sdk.config import Config
from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array, Frame
from anygame_sdk.lazy import Lazy
from anygame_sdk.looks.casting import Caster
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.format.manifest import MAX_SUBJECTS
from anygame_sdk.looks.format.store import save_look
from anygame_sdk.looks.look import Look
from anygame_sdk.looks.painting import ArrayPainter, Composer
from anygame_server.backend import Example, OnDraft, Progress
from anygame_server.fitting.anchor import apply_anchor
from anygame_server.fitting.backdrops import with_backdrop
from anygame_server.fitting.borrowing import borrow_missing_art, bundled_donors
from anygame_server.fitting.plates import build_plates
from anygame_server.fitting.scenery import fit_scenery
from anygame_server.fitting.selections import select_frames
from anygame_server.fitting.subjects import fit_subjects

SCENERY_STEPS = 400
_MAX_THREADS = 4  # these tensors are small, and a busy machine pays dearly for threads that wait
_PREVIEW_CHOICES = 12


@dataclass
class Fitter:
    examples: Sequence[Example]
    out: Path
    progress: Progress
    config: Config
    on_draft: OnDraft | None

    def run(self, anchor: Path | None, base: str | Path | None) -> list[str]:
        torch.set_num_threads(min(max((os.cpu_count() or 1) // 2, 1), _MAX_THREADS))
        shown = [example for example in self.examples if example.paintings or len(example.targets)]
        share = 1.0 if anchor is None else 0.5 if shown else 0.0
        if shown or anchor is None:
            look, notes = self._learn(
                shown or self.examples, [open_look(base)] if base else bundled_donors(), share
            )
        else:
            look, notes = open_look(base), []
        if anchor:
            stage = self._stage("", share, 0.98)
            look, more = apply_anchor(look, anchor, self._frames, self.config, stage, self._draft)
            notes += more
        self.progress("Saving", 0.98)
        save_look(look, self.out)
        self._publish()
        return notes

    def _learn(self, examples: Sequence[Example], donors: list[Look], share: float) -> tuple[Look, list[str]]:
        def stage(name: str, start: float, end: float) -> Progress:
            return self._stage(name, share * start, share * end)

        def filled(look: Look) -> tuple[Look, list[str]]:
            return borrow_missing_art(look, self._frames, self.config, donors)

        selections = select_frames(examples, stage("Reading the pictures", 0.0, 0.05))
        kinds = {entity.kind for each in selections for shot in each.shots for entity in shot.entities}
        if len(kinds) > MAX_SUBJECTS:
            raise LookError(
                f"The clip has {len(kinds)} kinds of entity, and a look holds {MAX_SUBJECTS}. "
                "See what was captured with `agr inspect`, and merge kinds in agr.toml."
            )
        plates = build_plates(selections, stage("Finding the bare scenery", 0.05, 0.1))
        scenery = fit_scenery(self.out.stem, plates, SCENERY_STEPS, stage("Learning the scenery", 0.1, 0.3))
        stand_in = filled(scenery)[0]
        self._draft(stand_in)
        if all(selection.painted for selection in selections):
            scenery = with_backdrop(scenery, plates, self._frames)
        for found in fit_subjects(selections, plates, stand_in, stage("Learning subjects", 0.3, 0.98)):
            look, borrowed = filled(replace(scenery, subjects=found.subjects))
            if not found.final:
                self._draft(look)
        materials = [f"materials: {', '.join(scenery.material_names)}"] if scenery.material_names else []
        return look, [
            *(note for selection in selections for note in selection.notes),
            *found.notes,
            *materials,
            *borrowed,
        ]

    def _stage(self, name: str, start: float, end: float) -> Progress:
        return lambda own_name, done: self.progress(name or own_name, start + (end - start) * done)

    def _draft(self, look: Look) -> None:
        if self.on_draft:
            save_look(look, self.out, quick=True)
            self._publish()

    def _publish(self) -> None:
        if self.on_draft:
            self.on_draft(self.out, self._preview())

    def _preview(self) -> Array:
        """A frame as the game drew it, beside the same frame as the saved look plays it."""
        frame, look = self._preview_frame, open_look(self.out)
        picture = ArrayPainter().paint(Composer(look).compose(frame, Caster(look, self.config).watch(frame)))
        return np.hstack([frame.passes["color" if "color" in frame.stored else "semantic"], picture])

    @cached_property
    def _frames(self) -> Sequence[Frame]:
        """Those of every example, one clip after another."""
        starts = [0, *accumulate(len(example.frames) for example in self.examples)]

        def read(index: int) -> Frame:
            clip = bisect_right(starts, index) - 1
            return self.examples[clip].frames[index - starts[clip]]

        return Lazy(read, range(starts[-1]))

    @cached_property
    def _preview_frame(self) -> Frame:
        """A busy frame that nobody painted, since a painted one would flatter the look."""
        example = self.examples[0]
        spread = np.linspace(0, len(example.frames) - 1, _PREVIEW_CHOICES).astype(int).tolist()
        frames = (example.frames[index] for index in {*spread} - {*example.paintings} or spread)
        return max(frames, key=lambda frame: (len({e.kind for e in frame.entities}), len(frame.entities)))
