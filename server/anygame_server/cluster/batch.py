"""Checking a batch before any work: mistakes in its file, jobs that are done, and jobs that cannot run."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from anygame_sdk.clip import check_clip
from anygame_sdk.config import load_config
from anygame_sdk.errors import AnygameError, ConfigError, LookError
from anygame_sdk.outputs import FRAME_FILES
from anygame_sdk.video.pictures import read_picture
from anygame_sdk.video.writing import claim_pictures, is_video_output
from anygame_server.backend import Options, Progress
from anygame_server.captions.jobs_file import JobLine, read_jobs, refuse_faults
from anygame_server.cluster.restyle_jobs import is_finished, weights_files
from anygame_server.service import registry


@dataclass(frozen=True)
class Defaults:
    """The command line's choices."""

    backend: str = ""
    settings: Mapping[str, object] = field(default_factory=dict)
    accepted: bool = False  # H3's licence

    def apply_to(self, backend: str) -> bool:
        """Whether `settings` do."""
        return not registry.is_light(backend) and self.backend in ("", backend)


@dataclass
class BatchPlan:
    waiting: list[JobLine] = field(default_factory=list)
    finished: list[JobLine] = field(default_factory=list)
    hopeless: dict[int, str] = field(default_factory=dict)  # the reasons, by line
    notes: dict[int, str] = field(default_factory=dict)


def plan_batch(
    path: Path, defaults: Defaults, progress: Progress, *, again: bool = False, overwrite: bool = False
) -> BatchPlan:
    """A fault in the file itself stops everything. A fault in what a job reads stops only that job."""
    jobs, plan, check = _read(path, defaults), BatchPlan(), _Checker()
    for done, job in enumerate(jobs):
        progress("Checking the jobs", done / len(jobs))
        if not again and is_finished(job.out):
            plan.finished.append(job)
            if newer := _newer_input(job):
                plan.notes[job.line] = f"{job.out} is older than {newer}. Delete it to have it made again."
            continue
        try:
            if damage := check(job):
                plan.notes[job.line] = f"{job.primitive} {damage}"
            with claim_pictures(job.out, overwrite=overwrite):  # and again when its turn comes
                plan.waiting.append(job)
        except AnygameError as error:
            plan.hopeless[job.line] = str(error)
    return plan


def _read(path: Path, defaults: Defaults) -> list[JobLine]:
    if defaults.backend:
        defaults = replace(defaults, backend=registry.backend_name(defaults.backend))
    jobs, faults = [], []
    for job in read_jobs(path, strict=True):
        try:
            is_video_output(job.out)
            jobs.append(_completed(job, defaults))
        except AnygameError as error:
            faults.append((job.line, str(error)))
    faults += _collisions(jobs, path)
    refuse_faults([f"{path}, line {line}: {fault}" for line, fault in sorted(faults)])
    if defaults.settings and not any(defaults.apply_to(job.backend) for job in jobs):
        raise ConfigError(f"--model and --set apply to no line of {path}. Name a diffusion --backend.")
    return jobs


def _completed(job: JobLine, defaults: Defaults) -> JobLine:
    """A line with a caption and no backend is AnyGameRenderer's, whose model is H3."""
    usual = defaults.backend or ("h3" if job.caption else registry.DEFAULT)
    backend = registry.backend_name(job.backend or (registry.DEFAULT if job.look else usual))
    shared = dict(defaults.settings) if defaults.apply_to(backend) else {}
    if backend == "h3" and defaults.accepted:
        shared["accept_licence"] = "true"
    return replace(job, backend=backend, settings=shared | dict(job.settings))


def _inputs(job: JobLine) -> list[Path]:
    named = (job.primitive, job.look, job.anchor, job.config, job.caption_file)
    return [*(path for path in named if isinstance(path, Path)), *weights_files(job)]


def _collisions(jobs: Sequence[JobLine], path: Path) -> Iterator[tuple[int, str]]:
    readers = dict.fromkeys(_identities(path), "the jobs file")
    for job in reversed(jobs):
        for file in _inputs(job):
            readers |= dict.fromkeys(_identities(file), f"an input of line {job.line}")
            if (real := Path(os.path.realpath(file))).match(FRAME_FILES):
                readers |= dict.fromkeys(
                    _identities(real.parent), f"the folder of an input of line {job.line}"
                )
    writers: dict[object, int] = {}
    for job in jobs:
        known_as = _identities(job.out)
        if read := [readers[each] for each in known_as if each in readers]:
            yield job.line, f"{job.out} is also {read[0]}, and would be overwritten. Choose another output."
        elif (first := writers.setdefault(known_as[0], job.line)) != job.line:
            yield job.line, f"{job.out} is also the output of line {first}. Give each job its own."


def _identities(path: Path) -> list[object]:
    """Its name as a laptop's disk would match it, blind to case, and then the file itself if there is one."""
    real = os.path.realpath(path)
    identities: list[object] = [unicodedata.normalize("NFC", real).casefold()]
    with suppress(OSError):
        if (status := os.stat(real)).st_ino:  # some network drives number no file
            identities.append((status.st_dev, status.st_ino))
    return identities


def _newer_input(job: JobLine) -> Path | None:
    written = job.out.stat().st_mtime
    return next((p for p in _inputs(job) if os.path.exists(p) and p.stat().st_mtime > written), None)


class _Checker:
    """Raises what a job would fail with at its start. What many lines share is looked at once."""

    def __init__(self) -> None:
        self._clip, self._config, self._style = cache(check_clip), cache(load_config), cache(_check_style)
        self._anchor = cache(lambda path: read_picture(path).shape)

    def __call__(self, job: JobLine) -> str | None:
        """Any damage to its clip, whose intact frames will still serve."""
        damage = self._clip(job.primitive)
        registry.offline_opener(job.backend, job.keyframes)
        self._style(job.backend, job.look, bool(job.prompt), bool(job.caption), tuple(job.settings.items()))
        if job.config:
            self._config(job.config)
        if job.anchor:
            self._anchor(job.anchor)
        return damage


def _check_style(
    backend: str,
    look: str | Path | None,
    prompt: bool,
    caption: bool,
    settings: tuple[tuple[str, object], ...],
) -> None:
    if look and not registry.find(backend).drawing:
        raise LookError(f'The {backend} backend takes no look. Leave out "look" or "backend".')
    options = Options(look=look, prompt="x" * prompt, caption="x" * caption, settings=dict(settings))
    registry.check_options(backend, options)
