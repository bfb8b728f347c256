"""Starting and stopping the gRPC server."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2

from anygame_sdk.client.address import Address
from anygame_sdk.client.channel import SHARED_OPTIONS
from anygame_sdk.errors import ServerError
from anygame_sdk.proto import render_pb2
from anygame_sdk.proto.render_pb2_grpc import add_RenderServicer_to_server
from anygame_server import logs
from anygame_server.service.identity import Keys, own_keys
from anygame_server.service.interceptor import CallInterceptor
from anygame_server.service.jobs import Jobs
from anygame_server.service.limits import MAX_CALLS
from anygame_server.service.models import Models
from anygame_server.service.servicer import Servicer

GRACE_SECONDS = 10  # for uploads and downloads to finish in
SERVICES = [
    service
    for module in (render_pb2, health_pb2, reflection_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
]
_OPTIONS = [
    *SHARED_OPTIONS,
    ("grpc.so_reuseport", 0),  # or a second server would share the port without a word
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
]


@contextmanager
def serving(
    address: Address,
    store: Path | Jobs,
    models: Models | None = None,
    *,
    keys: Keys | None = None,
    metrics_port: int | None = None,
    also_on: str | None = None,
) -> Iterator[Address]:
    """Serve until the block ends, keeping jobs and their files in `store`. Port 0 means any that is free.

    It speaks TLS and asks for the token of `keys`. Without them it uses this user's own, on loopback only.
    `also_on` is a second host to listen on, if the machine has it.
    """
    if not (keys or address.is_loopback):
        raise ServerError(
            f"Cannot listen on {address.host}: a server that is not shared listens on loopback only. "
            "Add --team, which makes an invite for other machines."
        )
    is_shared, keys = keys is not None, keys or own_keys()
    interceptor = CallInterceptor(SERVICES, keys.access.token)
    server = grpc.server(
        ThreadPoolExecutor(MAX_CALLS),
        interceptors=[interceptor],
        options=_OPTIONS,
        maximum_concurrent_rpcs=MAX_CALLS,
    )
    address = _listen(server, address.canonical, keys)
    if also_on:
        with suppress(ServerError):
            _listen(server, address._replace(host=also_on), keys)
    jobs = store if isinstance(store, Jobs) else Jobs(store)
    jobs.start(address.port)
    servicer = Servicer(jobs, {} if models is None else models)
    add_RenderServicer_to_server(servicer, server)
    health_pb2_grpc.add_HealthServicer_to_server(vitals := _Health(), server)
    reflection.enable_server_reflection([service.full_name for service in SERVICES], server)
    server.start()
    try:
        with ExitStack() as stack:
            if metrics_port:
                from anygame_server.service.metrics import exported  # slow to import for an embedded server

                stack.enter_context(exported(metrics_port, jobs.figures))
            logs.event("started", address=str(address), team=is_shared)
            yield address
    finally:
        logs.event("stopping")
        vitals.enter_graceful_shutdown()
        stopped = server.stop(GRACE_SECONDS)
        interceptor.end_endless_calls()
        jobs.stop(timeout=2)
        stopped.wait(GRACE_SECONDS + 2)
        jobs.close()
        logs.event("stopped")


def _listen(server: grpc.Server, address: Address, keys: Keys) -> Address:
    try:
        pair = keys.private_key.encode(), keys.access.certificate.encode()
        return address._replace(
            port=server.add_secure_port(str(address), grpc.ssl_server_credentials([pair]))
        )
    except RuntimeError:
        raise ServerError(
            f"Cannot listen on {address}: the port is in use or not allowed, or the host is not this "
            "machine's. Choose another with --port or --host."
        ) from None


class _Health(health.HealthServicer):
    def __init__(self) -> None:
        super().__init__()
        for service in SERVICES:
            self.set(service.full_name, health_pb2.HealthCheckResponse.SERVING)

    def Watch(self, request: object, context: grpc.ServicerContext) -> Iterator[object]:
        """Ends with the news that the server is stopping, which would otherwise wait for it."""
        for response in super().Watch(request, context):
            yield response
            if response.status == response.NOT_SERVING:
                return
