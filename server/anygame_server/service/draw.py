"""The Draw job: a prompt and a few pictures in, one PNG out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from PIL import Image

from anygame_sdk.config import Config
from anygame_sdk.errors import ServerError
from anygame_sdk.proto.render_pb2 import DrawRequest, Job
from anygame_server.backend import Canvas
from anygame_server.runner.work import Reporter
from anygame_server.service import registry
from anygame_server.service.blobs import Blobs
from anygame_server.service.styles import options_with

_SIDES = range(64, 2049, 16)
_MAX_REFERENCES = 4


def check_canvas(request: DrawRequest) -> None:
    if request.width not in _SIDES or request.height not in _SIDES:
        raise ServerError(f"A picture's sides are multiples of 16, from {_SIDES[0]} to {_SIDES[-1]}.")
    if len(request.references) > _MAX_REFERENCES:
        raise ServerError(f"A picture may follow at most {_MAX_REFERENCES} others.")


def draw(
    request: DrawRequest, settings: Mapping[str, object], blobs: Blobs, scratch: Path, reporter: Reporter
) -> Job:
    from anygame_sdk.video.pictures import read_picture  # its package loads the video codecs

    references = [read_picture(blobs.path(blob), "A reference")[..., :3] for blob in request.references]
    canvas, out = Canvas((request.width, request.height), references, request.seed), scratch / "drawn.png"
    options = replace(options_with(request.style, Config(), blobs, settings), progress=reporter.progress)
    picture = registry.drawer(request.style.backend)(options, canvas)
    Image.fromarray(registry.checked(picture, canvas.size)).save(out)
    return Job(results=[blobs.keep(out)])
