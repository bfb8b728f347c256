"""From a request's `Style` to a backend's `Options`."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from anygame_sdk.client.style import check_text
from anygame_sdk.config import MAX_BYTES, Config, parse_config
from anygame_sdk.errors import ConfigError
from anygame_sdk.proto.render_pb2 import Blob, FitRequest, Style
from anygame_server.backend import Options
from anygame_server.service.models import Models, settings_of


class Files(Protocol):
    def path(self, blob: Blob) -> Path: ...


def config_of(message: Style | FitRequest) -> Config | None:
    """The `agr.toml` that came with a request, if one did."""
    if len(message.config) > MAX_BYTES:
        raise ConfigError("The agr.toml is over the limit of 1 MB. Is it the right file?")
    return parse_config(message.config) if message.HasField("config") else None


def options_of(style: Style, config: Config, files: Files, models: Models) -> Options:
    return options_with(style, config, files, settings_of(style, models))


def options_with(style: Style, config: Config, files: Files, settings: Mapping[str, object]) -> Options:
    """For a job, which keeps the settings that its model had when it was submitted."""
    check_text(style.prompt, style.caption)
    descriptions = {line.name: line.value for line in style.descriptions}
    return Options(
        look=files.path(style.look_file) if style.HasField("look_file") else style.look_name or None,
        prompt=style.prompt,
        anchor=files.path(style.anchor) if style.HasField("anchor") else None,
        config=config.with_descriptions(descriptions),
        caption=style.caption,
        settings=settings,
        hud=True,
    )
