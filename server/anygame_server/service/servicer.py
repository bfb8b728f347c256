"""The Render service's methods. The interceptor handles errors."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from itertools import chain

from grpc import ServicerContext as Context

from anygame_sdk.client.clip_limits import check_clip_limits
from anygame_sdk.client.style import check_clip_count
from anygame_sdk.config import Config
from anygame_sdk.proto import render_pb2 as pb
from anygame_sdk.proto.render_pb2_grpc import RenderServicer
from anygame_server.service import live, registry
from anygame_server.service.draw import check_canvas
from anygame_server.service.jobs import Jobs
from anygame_server.service.limits import MAX_STREAMS, BusyError
from anygame_server.service.models import Models, settings_of
from anygame_server.service.styles import config_of, options_of


class Servicer(RenderServicer):
    def __init__(self, jobs: Jobs, models: Models) -> None:
        self.jobs = jobs
        self._models = models
        self._blobs = jobs.blobs
        self._slots = threading.Semaphore(MAX_STREAMS)

    def Live(self, requests: Iterator[pb.LiveRequest], context: Context) -> Iterator[pb.LiveResponse]:
        if not self._slots.acquire(blocking=False):
            raise BusyError(f"The server already has {MAX_STREAMS} live streams. Close another preview.")
        if not context.add_callback(self._slots.release):  # the client has gone already
            self._slots.release()
            return
        first = next(requests, pb.LiveRequest())
        backend = registry.backend_name(first.open.style.backend)
        registry.live_opener(backend)  # a mistake is no reason to unload a job's model
        settings_of(first.open.style, self._models)
        with self.jobs.giving_way(backend):
            requests, workers = chain([first], requests), self.jobs.live_workers
            yield from live.stream(requests, self._blobs, self._models, workers, context.is_active)

    def ChangeLive(self, request: pb.LiveChange, context: Context) -> pb.LiveReady:
        return live.change(request)

    def FindBlob(self, blob: pb.Blob, context: Context) -> pb.BlobState:
        return self._blobs.state(blob)

    def Upload(self, chunks: Iterator[pb.Chunk], context: Context) -> pb.BlobState:
        return pb.BlobState(received=self._blobs.receive(chunks, self.jobs.reserve).size, complete=True)

    def Fetch(self, request: pb.FetchRequest, context: Context) -> Iterator[pb.Chunk]:
        yield from self._blobs.send(request.blob, request.offset)

    def Restyle(self, request: pb.RestyleRequest, context: Context) -> pb.Job:
        """What is cheap to refuse is refused now, and not after an hour in the queue."""
        style = request.style
        style.backend = registry.backend_name(style.backend)
        options = options_of(style, config_of(style) or Config(), self._blobs, self._models)
        registry.offline_opener(style.backend, request.keyframes)
        if not registry.is_light(style.backend):  # checking a look is loading it
            registry.check_options(style.backend, options)
        check_clip_limits(self._blobs.path(request.clip))
        return self.jobs.submit(request, options.settings)

    def Fit(self, request: pb.FitRequest, context: Context) -> pb.Job:
        check_clip_count(len(request.examples))
        config_of(request)
        for example in request.examples:
            check_clip_limits(self._blobs.path(example.clip))
        return self.jobs.submit(request, {})

    def Draw(self, request: pb.DrawRequest, context: Context) -> pb.Job:
        style = request.style
        style.backend = registry.backend_name(style.backend)
        registry.drawer(style.backend)
        check_canvas(request)
        options = options_of(style, Config(), self._blobs, self._models)
        registry.check_options(style.backend, options)
        return self.jobs.submit(request, options.settings)

    def Watch(self, request: pb.JobId, context: Context) -> Iterator[pb.Job]:
        yield from self.jobs.watch(request.id, context.is_active)

    def Cancel(self, request: pb.JobId, context: Context) -> pb.Job:
        return self.jobs.cancel(request.id)

    def ListJobs(self, request: pb.ListJobsRequest, context: Context) -> pb.ListJobsResponse:
        return pb.ListJobsResponse(jobs=self.jobs.summaries())
