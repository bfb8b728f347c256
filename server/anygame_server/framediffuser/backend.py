"""FrameDiffuser as a backend of the service. Imports take seconds, so each waits for the checks before it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from anygame_sdk.errors import ConfigError
from anygame_sdk.extras import require_extra
from anygame_sdk.names import printable
from anygame_sdk.video.pictures import read_picture
from anygame_server.backend import Options
from anygame_server.framediffuser.settings import DiffuserSettings

if TYPE_CHECKING:
    from anygame_sdk.looks.gbuffer import LookPasses
    from anygame_server.framediffuser.stream import DiffuserStream


def check_options(options: Options) -> DiffuserSettings:
    settings = DiffuserSettings.of(options)
    if not settings.weights:
        raise ConfigError(
            "The framediffuser backend needs a model. Give --model FOLDER from `agr train framediffuser` "
            "or, with a GPU, a published scene: --model DowntownWest outdoors, --model Hillside indoors."
        )
    if options.caption:
        raise ConfigError("The framediffuser backend takes no caption. Use --prompt, --anchor and --look.")
    return settings


def open_live(options: Options) -> DiffuserStream:
    settings = check_options(options)
    require_extra("The framediffuser backend", "diffusion")
    anchor = read_picture(options.anchor, "The anchor") if options.anchor else None

    from anygame_server.framediffuser.sources import find_source

    source = find_source(settings.weights).on_base(settings.base)
    art = _art(options, source.card.look)

    from anygame_server.framediffuser.hardware import choose_tuning, is_large

    tuning = choose_tuning(settings, large=is_large(source.card.base))

    from anygame_server.framediffuser.loading import open_stream

    stream = open_stream(source, tuning, settings, options.prompt.strip(), options.progress)
    if anchor is not None:
        stream.start_from(anchor)
    if art is not None:
        stream.paint_passes_with(art)
    return stream


def _art(options: Options, trained_on: str) -> LookPasses | None:
    """By default, the look that the model was trained on."""
    if not (options.look or trained_on):
        return None
    from anygame_sdk.looks.format import bundled_names, open_look
    from anygame_sdk.looks.gbuffer import LookPasses

    if not options.look and trained_on not in bundled_names():
        raise ConfigError(
            f"This model was trained on the look {printable(trained_on)}. Give that with --look."
        )
    return LookPasses(open_look(options.look or trained_on), options.config)
