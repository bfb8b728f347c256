"""Steps, validation, checkpoints and Ctrl-C."""

from __future__ import annotations

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict
from functools import partial

import torch
from accelerate.utils import reduce

from anygame_sdk.outputs import OutputError
from anygame_server.training.checkpoint import Checkpoint
from anygame_server.training.draws import Draw
from anygame_server.training.learner import StageLearner
from anygame_server.training.log import Log
from anygame_server.training.run import TrainingRun
from anygame_server.training.task import Task, TrainingError, TrainingStage


def train(task: Task, stage: TrainingStage, run: TrainingRun) -> list[float]:
    """Bring `task.model` to the end of `stage`, from its checkpoint in `run.folder` if there is one.

    A finished stage only loads its weights, so the same calls in the same order resume a run of many
    stages. Returns the loss of each step taken now. Ctrl-C saves, then raises KeyboardInterrupt.
    """
    if stage.batch % (count := run.processes.num_processes):
        raise TrainingError(
            f"A batch of {stage.batch} cannot be shared evenly by {count} processes. Change one of them."
        )
    try:
        with ExitStack() as stack:
            return _Loop(task, stage, run, stack).finish()
    except torch.cuda.OutOfMemoryError:
        raise TrainingError(
            "The GPU ran out of memory. Lower --micro-batch or, for a restyler, add --offload: neither "
            "changes the result. Or train on smaller pictures."
        ) from None


class _Loop:
    def __init__(self, task: Task, stage: TrainingStage, run: TrainingRun, stack: ExitStack) -> None:
        self._task, self._stage, self._run, self._stack = task, stage, run, stack
        self._path = run.checkpoint(stage)
        self._settings = {**asdict(stage), "seed": run.seed, **task.settings()}
        saved = Checkpoint.read(self._path) if self._path.exists() else None
        if saved:
            saved.require(self._settings, self._path)
        self._learner = stack.enter_context(closing(StageLearner(task, stage, run)))
        if saved:
            self._learner.restore(saved)
        self._done = saved.step if saved else 0
        self._saved_at = time.monotonic()
        self._log: Log | None = None

    def finish(self) -> list[float]:
        if self._done == self._stage.steps:
            return []
        if self._run.processes.is_main_process:
            self._log = self._stack.enter_context(closing(self._open_log()))
        self._stack.enter_context(_denormals_flushed())
        interrupted = self._stack.enter_context(_deferred_interrupt())
        self._report()
        losses = []
        while self._done < self._stage.steps:
            losses.append(self._step())
            self._report()
            overdue = time.monotonic() - self._saved_at >= 60 * self._run.save_minutes
            stop, save = self._mean(interrupted.is_set(), overdue)
            validate = self._validation_due()
            if stop or save or validate or self._done == self._stage.steps:  # a validation may fail
                self._save()
            if stop:
                raise KeyboardInterrupt
            if validate:
                self._validate()
        if self._mean(interrupted.is_set())[0]:
            raise KeyboardInterrupt
        return losses

    def _open_log(self) -> Log:
        try:
            return Log(self._path.parent, self._done)
        except OSError as error:
            raise OutputError(
                f"Cannot write into {self._run.folder}: {error.strerror}. Choose a writable folder."
            ) from None

    def _step(self) -> float:
        stage, step = self._stage, self._done
        if stage.refresh_every and step and step % stage.refresh_every == 0:
            draw = Draw(self._run.seed, f"{stage.name} refresh", step)
            self._learner.evaluate(partial(self._task.refresh, draw))
        loss, norm = self._mean(*self._learner.gradients(step))
        if not math.isfinite(loss + norm):
            raise TrainingError(
                f"The loss or its gradient is not a finite number at step {step + 1} of {stage.name}. "
                "Train into a new folder with a lower learning rate, or resume with --precision fp32."
            )
        rates = self._learner.update(step)
        self._done += 1
        if self._log:
            self._log.scalars("train", {"loss": loss, "gradient_norm": norm}, self._done)
            self._log.scalars("rate", rates, self._done)
        return loss

    def _validation_due(self) -> bool:
        times, steps = self._run.validations, self._stage.steps
        return self._done * times // steps > (self._done - 1) * times // steps

    def _validate(self) -> None:
        validation = self._learner.evaluate(self._task.validate)
        if self._log:
            self._log.validation(validation, self._done)

    def _save(self) -> None:
        checkpoint = self._learner.checkpoint(self._done, self._settings)
        if self._run.processes.is_main_process:
            checkpoint.write(self._path)
        self._run.processes.wait_for_everyone()
        self._saved_at = time.monotonic()

    def _report(self) -> None:
        self._run.report(f"Training {self._stage.name}", self._done / self._stage.steps)

    def _mean(self, *values: float) -> list[float]:
        """Over the processes, so that all of them decide alike."""
        return reduce(torch.tensor(values, dtype=torch.float32, device=self._run.device), "mean").tolist()


@contextmanager
def _denormals_flushed() -> Iterator[None]:
    """Tiny gradients otherwise slow a CPU several times over."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Turns Ctrl-C or a polite kill into a flag, so that a step is never half taken. A second Ctrl-C acts."""
    asked = threading.Event()

    def note(number: int, _: object) -> None:
        if asked.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        asked.set()

    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                stack.callback(signal.signal, number, signal.signal(number, note))
        yield asked
