"""Following one job to its end, and saving what it made, through any breaks in the connection."""

from __future__ import annotations

import io
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import grpc

from anygame_sdk.client.link import BrokenOffError, Link
from anygame_sdk.client.transfer import download
from anygame_sdk.errors import ServerError
from anygame_sdk.outputs import frame_file, whole_file, whole_folder
from anygame_sdk.proto.render_pb2 import Draft, Job, JobId
from anygame_sdk.restyling import OnProgress

if TYPE_CHECKING:
    from anygame_sdk.proto.render_pb2_grpc import RenderStub

#: Given the contents of a fit's best look so far, and of a PNG that shows it.
OnDraft = Callable[[bytes, bytes], None]
OPEN = (Job.STATE_QUEUED, Job.STATE_RUNNING)
REUSED = "The server had the result of an identical job, so nothing was rendered. Add --fresh to do it again."


@dataclass
class JobWatcher:
    link: Link
    job: Job  # as last seen
    on_job: Callable[[Job], None]
    on_progress: OnProgress | None = None
    on_note: Callable[[str], None] | None = None  # takes the notes that come while the job runs
    on_draft: OnDraft | None = None
    _draft: Draft = field(default_factory=Draft)
    _told: set[str] = field(default_factory=set)

    def report(self, stage: str, share: float) -> None:
        if self.on_progress:
            self.on_progress(stage, share)

    def lost(self) -> None:
        self.report("Reconnecting to the server", self.job.progress)

    def wait(self) -> None:
        self.link.run(self._watch, self.lost)

    def notes(self) -> list[str]:
        """Those that are still to be told. Raises unless the job is done."""
        job = self.job
        if job.state != Job.STATE_DONE:
            raise ServerError(job.error or "The job was cancelled on the server.")
        return [note for note in job.notes if note not in self._told] + [REUSED] * job.reused

    def save(self, out_path: str | Path) -> None:
        job = self.job
        if job.expired:
            raise ServerError("The server has removed this job's result to save disk space. Submit it again.")
        frames, fetched = job.frames or range(len(job.results)), 0

        def report(size: int) -> None:
            self.report("Saving", (fetched + size / job.results[fetched].size) / len(job.results))

        def fetch(stub: RenderStub) -> None:
            nonlocal fetched
            while fetched < len(job.results):
                path = scratch / frame_file(frames[fetched]) if job.product == Job.PRODUCT_PNGS else scratch
                with path.open("a+b") as file:
                    download(stub, job.results[fetched], file, report)
                fetched += 1

        with (whole_folder if job.product == Job.PRODUCT_PNGS else whole_file)(out_path) as scratch:
            self.link.run(fetch, self.lost)

    def _watch(self, stub: RenderStub) -> None:
        for job in stub.Watch(JobId(id=self.job.id)):
            self.job = job
            self.on_job(job)
            if job.state in OPEN:
                self.report(job.stage, job.progress)
            if self.on_draft and job.HasField("draft") and job.draft != self._draft:
                self._take_draft(stub, self.on_draft)
            for note in job.notes:
                if self.on_note and job.state != Job.STATE_DONE and note not in self._told:
                    self._told.add(note)
                    self.on_note(note)
        if self.job.state in OPEN:
            raise BrokenOffError

    def _take_draft(self, stub: RenderStub, on_draft: OnDraft) -> None:
        draft = self._draft = self.job.draft
        look, preview = io.BytesIO(), io.BytesIO()
        # Newer drafts may have taken its place. If the server has gone, Watch says so.
        with suppress(grpc.RpcError):
            download(stub, draft.look, look)
            download(stub, draft.preview, preview)
            on_draft(look.getvalue(), preview.getvalue())
