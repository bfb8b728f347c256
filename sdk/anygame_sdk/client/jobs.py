"""Restyle and Fit from the client's side: upload, submit, watch, fetch."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import grpc

from anygame_sdk.client.address import Address
from anygame_sdk.client.channel import PassingError, open_stub
from anygame_sdk.client.embedded import EmbeddedServer
from anygame_sdk.client.style import make_style, name_or_file
from anygame_sdk.client.transfer import ANSWER_SECONDS, download, upload
from anygame_sdk.clip import Clip
from anygame_sdk.clip.codec import encode_config
from anygame_sdk.config import Config
from anygame_sdk.errors import LookError, ServerError
from anygame_sdk.outputs import frame_file, refuse_overwrite, whole_file, whole_folder
from anygame_sdk.proto.render_pb2 import Blob, Example, FitRequest, Job, JobId, RestyleRequest
from anygame_sdk.proto.render_pb2_grpc import RenderStub
from anygame_sdk.video.reading import open_pictures, picture_files
from anygame_sdk.video.writing import is_video_output

#: Told a stage's name and a share from 0 to 1. If it raises while the job runs, the job is cancelled.
OnProgress = Callable[[str, float], None]


def _ignore(stage: str, share: float) -> None:
    pass


class JobClient:
    """Each method returns notes for the user, and leaves its output untouched unless it succeeds."""

    def __init__(self, server: Address | EmbeddedServer) -> None:
        self._server = server

    def restyle(
        self,
        clip_path: str | Path,
        out_path: str | Path,
        *,
        look: str | Path | None = None,
        backend: str = "look",
        config: Config | None = None,
        on_progress: OnProgress | None = None,
    ) -> list[str]:
        """Render a clip to an .mp4 or a folder of PNGs. `config` replaces the clip's own."""
        report, look = on_progress or _ignore, name_or_file(look)
        refuse_overwrite(out_path, clip_path, look if isinstance(look, Path) else None)
        notes = _damage_notes(Path(clip_path))
        as_video = is_video_output(out_path)
        with (whole_file if as_video else whole_folder)(out_path) as scratch, self._connected() as stub:
            request = RestyleRequest(
                style=make_style(stub, look, backend, config),
                clip=_upload(stub, Path(clip_path), report),
                output=RestyleRequest.OUTPUT_MP4 if as_video else RestyleRequest.OUTPUT_PNGS,
            )
            job = _finish(stub, stub.Restyle(request, timeout=ANSWER_SECONDS), report)
            for index, blob in enumerate(job.results):
                download(stub, blob, scratch if as_video else scratch / frame_file(index))
                report("Saving", (index + 1) / len(job.results))
        return [*notes, *job.notes]

    def fit(
        self,
        clip_paths: Sequence[str | Path],
        out_path: str | Path,
        *,
        targets: Sequence[str | Path] = (),
        config: Config | None = None,
        on_progress: OnProgress | None = None,
    ) -> list[str]:
        """Fit a look to clips. `targets` has a video or folder for each; empty means their target passes."""
        report = on_progress or _ignore
        if targets and len(targets) != len(clip_paths):
            raise LookError(
                f"There are {len(targets)} targets for {len(clip_paths)} clips. Give one for each."
            )
        refuse_overwrite(out_path, *clip_paths, *targets)
        notes = [note for path in clip_paths for note in _damage_notes(Path(path))]
        for target in targets:
            open_pictures(target)  # the server could not say which file is unreadable
        with whole_file(out_path) as scratch, self._connected() as stub:
            request = FitRequest(config=None if config is None else encode_config(config))
            for index, path in enumerate(clip_paths):
                example = _target(stub, Path(targets[index]), report) if targets else Example()
                example.clip.CopyFrom(_upload(stub, Path(path), report))
                request.examples.append(example)
            job = _finish(stub, stub.Fit(request, timeout=ANSWER_SECONDS), report)
            download(stub, job.results[0], scratch)
        return [*notes, *job.notes]

    @contextmanager
    def _connected(self) -> Iterator[RenderStub]:
        server = self._server
        try:
            with open_stub(server.address if isinstance(server, EmbeddedServer) else server) as stub:
                yield stub
        except PassingError:
            if isinstance(server, EmbeddedServer):
                raise ServerError(f"The embedded server stopped: {server.last_words()}") from None
            raise


def _damage_notes(path: Path) -> list[str]:
    """Also refuses a file that is not a clip, by name and before it is uploaded."""
    with Clip(path) as clip:
        return [f"{path} {clip.damage}"] if clip.damage else []


def _upload(stub: RenderStub, path: Path, report: OnProgress) -> Blob:
    return upload(stub, path, lambda share: report("Uploading", share))


def _target(stub: RenderStub, path: Path, report: OnProgress) -> Example:
    if not path.is_dir():
        return Example(target_video=_upload(stub, path, report))
    example, files = Example(), picture_files(path)
    for index, file in enumerate(files):
        report("Uploading", index / len(files))
        example.target_pictures.append(upload(stub, file))
    return example


def _finish(stub: RenderStub, job: Job, report: OnProgress) -> Job:
    """Watch a job to its end. Leaving early, as on Ctrl-C, cancels it."""
    job_id = JobId(id=job.id)
    try:
        for job in stub.Watch(job_id):
            report(job.stage, job.progress)
    except BaseException:
        with suppress(grpc.RpcError):
            stub.Cancel(job_id, timeout=1)
        raise
    if job.state != Job.STATE_DONE:
        raise ServerError(job.error or "The job was cancelled on the server.")
    return job
