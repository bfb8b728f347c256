"""FLUX.2 klein as a provider: each picture is a job on an anygame server."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from anygame_sdk.art_making.providers import Request
from anygame_sdk.client import connect
from anygame_sdk.client.requests import DrawSubmission
from anygame_sdk.client.style import ArtDirection
from anygame_sdk.extras import require_extra

KLEIN = "klein"


class Klein(ExitStack):
    """On the `server` at HOST:PORT, or else on this machine."""

    charges = has_alpha = False

    def __init__(self, server: str | None, model: str, settings: Mapping[str, str]) -> None:
        super().__init__()
        self.name = f"FLUX.2 klein on {server or 'this machine'}"
        self._server = server
        self._direction = ArtDirection(model=model, settings=settings)
        self._models: Mapping[str, object] = {}
        if server is None:
            require_extra("The klein provider", "diffusion")
            self._direction, self._models = self._direction.as_operator(KLEIN)

    def __enter__(self) -> Self:
        self._scratch = Path(self.enter_context(TemporaryDirectory(prefix="anygame-")))
        self._client = self.enter_context(connect(self._server, self._models))
        return self

    def draw(self, request: Request, on_stage: Callable[[str], None]) -> bytes:
        files = [self._scratch / f"{number}.png" for number in range(len(request.references))]
        for file, picture in zip(files, request.references, strict=True):
            file.write_bytes(picture)
        direction, out = replace(self._direction, prompt=request.prompt), self._scratch / "art.png"
        work = DrawSubmission(KLEIN, direction, files, request.size, secrets.randbits(32))
        self._client.draw(work, out, lambda stage, _: on_stage(stage))
        return out.read_bytes()
