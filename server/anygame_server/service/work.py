"""A client's request as work for a worker."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from anygame_sdk.proto.render_pb2 import DrawRequest, FitRequest, Job
from anygame_server.backend import Backend
from anygame_server.runner.work import Reporter
from anygame_server.service import registry
from anygame_server.service.blobs import Blobs
from anygame_server.service.draw import draw
from anygame_server.service.store import Request

#: What a restyle with a look imports, for a worker that starts before its first job.
PRELOAD = ("anygame_server.service.restyle", registry.LOOK_MODULE)


@dataclass(frozen=True)
class RequestWork:
    """Calling it does the job, puts the results in the store, and returns the job's last fields."""

    request: Request
    settings: Mapping[str, object]
    store: Path
    durable: bool
    backends: Mapping[str, Backend] = field(default_factory=lambda: registry.BACKENDS)

    def __call__(self, scratch: Path, reporter: Reporter) -> Job:
        registry.BACKENDS.update(self.backends)  # a worker knows those that its server was given
        blobs = Blobs(self.store, durable=self.durable)
        # These load the video codecs, which a server that only previews never needs.
        if isinstance(self.request, FitRequest):
            from anygame_server.service.fit import fit

            job = fit(self.request, blobs, scratch, reporter)
        elif isinstance(self.request, DrawRequest):
            job = draw(self.request, self.settings, blobs, scratch, reporter)
        else:
            from anygame_server.service.restyle import restyle

            job = restyle(self.request, self.settings, blobs, scratch, reporter)
        job.state, job.progress = Job.STATE_DONE, 1
        return job
