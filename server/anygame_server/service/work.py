"""Doing one job, in whichever process."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from anygame_sdk.errors import AnygameError
from anygame_sdk.proto.render_pb2 import FitRequest, Job
from anygame_server.backend import is_short_of_memory
from anygame_server.service.blobs import Blobs
from anygame_server.service.failures import explain
from anygame_server.service.store import Request

#: Takes the fields of a job that have changed, and says whether the job is still wanted.
Hear = Callable[[Job], bool]


class Order(NamedTuple):
    id: str
    request: Request
    settings: Mapping[str, object]


class Ending(NamedTuple):
    job: Job  # the fields that have changed
    spoiled: bool = False  # the process or its GPU may be unfit for more
    short_of_memory: bool = False
    crashed: bool = False


class _CancelledError(Exception):
    pass


class Reporter:
    """A job's way to speak. Any call may raise to cancel it. Progress goes out every `interval` seconds."""

    def __init__(self, hear: Hear, interval: float = 0) -> None:
        self._hear, self._interval = hear, interval
        self._stage, self._next = "", 0.0

    def progress(self, stage: str, share: float) -> None:
        if stage != self._stage or time.monotonic() >= self._next:
            self.publish(stage=stage, progress=share)
            self._stage, self._next = stage, time.monotonic() + self._interval

    def publish(self, **fields: Any) -> None:
        """Show a `draft`, or add `notes`."""
        if any(fields.values()) and not self._hear(Job(**fields)):
            raise _CancelledError


def perform(order: Order, blobs: Blobs, reporter: Reporter) -> Ending:
    try:
        # These load the video codecs, which a server that only previews never needs.
        if isinstance(order.request, FitRequest):
            from anygame_server.service.fit import fit

            job = fit(order.request, blobs, blobs.scratch(order.id), reporter)
        else:
            from anygame_server.service.restyle import restyle

            job = restyle(order.request, order.settings, blobs, blobs.scratch(order.id), reporter)
    except _CancelledError:
        return Ending(Job(state=Job.STATE_CANCELLED))
    except (Exception, SystemExit) as error:
        short = is_short_of_memory(error)
        spoiled = short or not isinstance(error, AnygameError)
        return Ending(Job(state=Job.STATE_FAILED, error=explain(error)), spoiled, short)
    finally:
        blobs.clear_scratch(order.id)
    job.state, job.progress = Job.STATE_DONE, 1
    return Ending(job)
