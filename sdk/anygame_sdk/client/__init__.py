"""Talking to a render server. gRPC is imported only when a connection is made."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from anygame_sdk.on_demand import on_demand

if TYPE_CHECKING:
    from pathlib import Path

    from anygame_sdk.client.jobs import JobClient, JobOptions
    from anygame_sdk.client.live import LiveClient

__all__ = ["LiveClient", "connect"]
__getattr__ = on_demand(__name__, LiveClient="live")


@contextmanager
def connect(
    server: str | None = None,
    models: Mapping[str, object] | None = None,
    *,
    folder: Path | None = None,
    options: JobOptions | None = None,
) -> Iterator[JobClient]:
    """A client for jobs on the server at HOST:PORT, or on an embedded one with `models` for the block.

    An embedded one keeps its job in `folder`, if that is given.
    """
    from anygame_sdk.client.address import Address
    from anygame_sdk.client.embedded import EmbeddedServer
    from anygame_sdk.client.jobs import JobClient

    if server is not None:
        yield JobClient(Address.parse(server), options)
        return
    with EmbeddedServer(models=models, folder=folder) as embedded:
        yield JobClient(embedded, options)
