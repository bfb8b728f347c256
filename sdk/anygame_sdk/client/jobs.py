"""Restyle, Fit and Draw from the client's side: upload, submit, watch, fetch."""

from __future__ import annotations

import os
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from anygame_sdk.client.address import Address
from anygame_sdk.client.channel import open_stub
from anygame_sdk.client.embedded import EmbeddedServer
from anygame_sdk.client.job_watcher import JobWatcher, OnDraft
from anygame_sdk.client.link import Link
from anygame_sdk.client.requests import DrawSubmission, FitSubmission, RestyleSubmission
from anygame_sdk.client.style import ArtDirection
from anygame_sdk.client.transfer import ANSWER_SECONDS
from anygame_sdk.config import Config
from anygame_sdk.errors import ServerError
from anygame_sdk.looks.locating import look_file, name_or_file
from anygame_sdk.outputs import FRAME_FILES, OutputError, claim
from anygame_sdk.proto.render_pb2 import Job, JobId, ListJobsRequest, Submission
from anygame_sdk.restyling import OnProgress
from anygame_sdk.video.writing import claim_pictures, is_video_output


@dataclass(frozen=True)
class JobOptions:
    """How a client submits and waits for its jobs."""

    fresh: bool = False  # do the work even if the server has an identical job's result
    detach: bool = False  # submit and leave, writing nothing
    on_job: Callable[[Job], None] = lambda job: None  # from its submission on, whenever it changes
    #: Whether an exception that ends the wait, such as Ctrl-C or one from `on_progress`, cancels the job.
    cancels: Callable[[BaseException], bool] = lambda error: True


class JobClient:
    """Each method that has an output returns notes for the user, and writes only if it succeeds.

    It refuses to replace a file that anygame did not write, or that has changed since, without `overwrite`.
    """

    def __init__(self, server: Address | EmbeddedServer, options: JobOptions | None = None) -> None:
        self._link, self._options = Link(server), options or JobOptions()

    def restyle(
        self,
        clip_path: str | Path,
        out_path: str | Path,
        *,
        look: str | Path | None = None,
        backend: str = "look",
        direction: ArtDirection | None = None,
        keyframes: int = 0,
        config: Config | None = None,
        overwrite: bool = False,
        on_progress: OnProgress | None = None,
        on_note: Callable[[str], None] | None = None,
    ) -> list[str]:
        """Render a clip to an .mp4 or a folder of PNGs. `config` replaces the clip's own.

        `on_note` takes the notes that come while the job runs, which are then not returned.
        """
        look, direction = name_or_file(look), direction or ArtDirection()
        inputs = [clip_path, direction.anchor, look_file(look)]
        with claim_pictures(out_path, inputs, overwrite=overwrite):
            as_video = is_video_output(out_path)
            work = RestyleSubmission(Path(clip_path), look, backend, direction, config, keyframes, as_video)
            job = _new_job(Job.PRODUCT_MP4 if as_video else Job.PRODUCT_PNGS, [clip_path], out_path)
            return self._run(
                work, JobWatcher(self._link, job, self._options.on_job, on_progress, on_note), out_path
            )

    def fit(
        self,
        clip_paths: Sequence[str | Path],
        out_path: str | Path,
        *,
        targets: Sequence[str | Path] = (),
        paintings: Mapping[int, str | Path] | None = None,
        anchor: str | Path | None = None,
        look: str | Path | None = None,
        config: Config | None = None,
        overwrite: bool = False,
        on_progress: OnProgress | None = None,
        on_draft: OnDraft | None = None,
    ) -> list[str]:
        """Fit a look to one clip's `paintings`, by frame, or to a video or folder in `targets` for each clip.

        With neither, `anchor` restyles `look`; with no anchor either, the clips' target passes are used.
        """
        look, painted = name_or_file(look), [(frame, Path(path)) for frame, path in (paintings or {}).items()]
        inputs = [*clip_paths, *targets, *dict(painted).values(), anchor, look_file(look)]
        clips, art = list(map(Path, clip_paths)), Path(anchor) if anchor else None
        work = FitSubmission(clips, list(map(Path, targets)), painted, art, look, config)
        job = _new_job(Job.PRODUCT_LOOK, clips, out_path)
        watcher = JobWatcher(self._link, job, self._options.on_job, on_progress, on_draft=on_draft)
        with claim(out_path, inputs=inputs, overwrite=overwrite):
            return self._run(work, watcher, out_path)

    def draw(self, work: DrawSubmission, out_path: Path, on_progress: OnProgress | None = None) -> list[str]:
        """Have an image model draw one PNG, into a scratch file of the caller's."""
        job = Job(id=uuid.uuid4().hex, product=Job.PRODUCT_PICTURE, label=out_path.name)
        return self._run(work, JobWatcher(self._link, job, self._options.on_job, on_progress), out_path)

    def jobs(self) -> list[Job]:
        """Oldest first, without their results or notes."""
        answer = self._link.run(lambda stub: stub.ListJobs(ListJobsRequest(), timeout=ANSWER_SECONDS))
        return list(answer.jobs)

    def follow(
        self,
        job: Job,
        out_path: str | Path | None = None,
        *,
        overwrite: bool = False,
        on_progress: OnProgress | None = None,
        on_note: Callable[[str], None] | None = None,
    ) -> list[str]:
        """Wait for one of `jobs`, and save its result if there is an `out_path`."""
        if out_path is not None:
            _check_output(out_path, job)
        with claim(
            out_path, overwrite=overwrite, names=[FRAME_FILES] if job.product == Job.PRODUCT_PNGS else None
        ):
            return self._finish(
                JobWatcher(self._link, job, self._options.on_job, on_progress, on_note), out_path
            )

    def cancel(self, job_id: str) -> Job:
        return self._link.run(lambda stub: stub.Cancel(JobId(id=job_id), timeout=ANSWER_SECONDS))

    def leave_running(self) -> None:
        """Have an embedded server finish its job after this client has gone."""
        if embedded := self._link.embedded:
            embedded.stay()

    def _run(
        self,
        work: RestyleSubmission | FitSubmission | DrawSubmission,
        watcher: JobWatcher,
        out_path: str | Path,
    ) -> list[str]:
        notes, job = work.check(), watcher.job
        submission = Submission(id=job.id, label=job.label, fresh=self._options.fresh)
        watcher.job = self._link.run(lambda stub: work.submit(stub, submission, watcher.report), watcher.lost)
        self._options.on_job(watcher.job)
        if self._options.detach:
            self.leave_running()
            return notes
        return notes + self._finish(watcher, out_path)

    def _finish(self, watcher: JobWatcher, out_path: str | Path | None) -> list[str]:
        try:
            watcher.wait()
        except BaseException as error:
            if self._options.cancels(error):
                with suppress(ServerError), open_stub(self._link.address) as stub:
                    stub.Cancel(JobId(id=watcher.job.id), timeout=1)
                self._forget(watcher.job)
            raise
        if watcher.job.state == Job.STATE_FAILED:
            self._forget(watcher.job)
        notes = watcher.notes()
        if out_path is not None:
            watcher.save(out_path)
            self._forget(watcher.job)
        return notes

    def _forget(self, job: Job) -> None:
        """An embedded server's folder can go, unless it holds another job that nobody has fetched."""
        if (embedded := self._link.embedded) and embedded.keeps_folder:
            with suppress(ServerError), open_stub(embedded.address) as stub:
                jobs = stub.ListJobs(ListJobsRequest(), timeout=ANSWER_SECONDS).jobs
                spent = (Job.STATE_FAILED, Job.STATE_CANCELLED)
                embedded.keeps_folder = any(it.id != job.id and it.state not in spent for it in jobs)


def _new_job(product: Job.Product, clips: Sequence[str | Path], out_path: str | Path) -> Job:
    label = f"{', '.join(Path(clip).name for clip in clips)} -> {Path(out_path).name}"
    return Job(id=uuid.uuid4().hex, product=product, label=label.encode(errors="replace").decode())


def _check_output(out_path: str | Path, job: Job) -> None:
    """Whoever fetches a job may not know what it made."""
    if job.product == Job.PRODUCT_LOOK:
        if os.path.exists(out_path) and Path(out_path).suffix.lower() != ".look":
            raise OutputError(f"This job makes a look, which would replace {out_path}. Name a .look file.")
    elif job.product == Job.PRODUCT_PICTURE:
        if Path(out_path).suffix.lower() != ".png":
            raise OutputError(f"This job makes a picture, so it cannot be saved as {out_path}. Name a .png.")
    elif is_video_output(out_path) != (as_video := job.product == Job.PRODUCT_MP4):
        made, fix = ("a video", "an .mp4") if as_video else ("PNG frames", "a folder")
        raise OutputError(f"This job makes {made}, so it cannot be saved as {out_path}. Name {fix}.")
