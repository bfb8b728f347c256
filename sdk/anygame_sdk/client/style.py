"""What a client asks a server to render with."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from anygame_sdk.client.transfer import upload
from anygame_sdk.clip.codec import encode_config
from anygame_sdk.config import Config
from anygame_sdk.errors import ConfigError, LookError
from anygame_sdk.file_limits import PICTURE
from anygame_sdk.looks.locating import check_look_file
from anygame_sdk.proto.render_pb2 import Blob, Setting, Style

if TYPE_CHECKING:
    from anygame_sdk.proto.render_pb2_grpc import RenderStub

MAX_TEXT = 100_000  # characters of a prompt or a caption
MAX_CLIPS = 64  # in one fit


@dataclass(frozen=True)
class ArtDirection:
    """What a backend is told besides its look and the game's config."""

    prompt: str = ""
    caption: str = ""
    anchor: Path | None = None
    model: str = ""  # a name that the server knows or, for an embedded server, a folder or a hub id
    settings: Mapping[str, str] = field(default_factory=dict)
    descriptions: Mapping[str, str] = field(default_factory=dict)  # by kind; they win over the config's

    @property
    def is_plain(self) -> bool:
        """Whether a look can follow it with no server."""
        return not (self.caption or self.anchor or self.model or self.settings)

    def as_operator(self, backend: str) -> tuple[ArtDirection, dict[str, dict[str, object]]]:
        """For an embedded server, whose user is its operator: what is left to send, and its models."""
        table = located({**({"weights": self.model} if self.model else {}), **self.settings}, Path.cwd())
        models = {"local": table | {"backend": backend.strip().lower()}} if table else {}
        return replace(self, model="", settings={}), models


def names_weights(setting: str) -> bool:
    """Whether a setting holds a path or a hub id."""
    return setting in ("lora", "base") or setting.endswith("weights")


def located(settings: Mapping[str, object], folder: Path) -> dict[str, object]:
    """`settings` with paths that start from `folder` made absolute. What is not there may be a hub id."""
    paths = {
        name: folder / os.path.expanduser(value)
        for name, value in settings.items()
        if names_weights(name) and isinstance(value, str) and value
    }
    return {
        **settings,
        **{name: str(path.absolute()) for name, path in paths.items() if os.path.exists(path)},
    }


def make_style(
    stub: RenderStub, look: str | Path | None, backend: str, config: Config | None, direction: ArtDirection
) -> Style:
    """`look` comes from `name_or_file`. Files are uploaded."""
    return style_with(partial(upload, stub), look, backend, config, direction)


def style_with(
    send: Callable[[Path], Blob],
    look: str | Path | None,
    backend: str,
    config: Config | None,
    direction: ArtDirection,
) -> Style:
    check_style(look, direction)
    style = Style(
        backend=backend,
        config=None if config is None else encode_config(config),
        prompt=direction.prompt,
        caption=direction.caption,
        anchor=send(direction.anchor) if direction.anchor else None,
        model=direction.model,
        settings=[Setting(name=name, value=value) for name, value in direction.settings.items()],
        descriptions=[Setting(name=kind, value=words) for kind, words in direction.descriptions.items()],
    )
    if isinstance(look, Path):
        style.look_file.CopyFrom(send(look))
    elif look:
        style.look_name = look
    return style


def check_style(look: str | Path | None, direction: ArtDirection) -> None:
    """Refuse what is missing or past a limit, without reading a file."""
    check_look_file(look)
    if direction.anchor:
        PICTURE.check(direction.anchor)
    check_text(direction.prompt, direction.caption)


def check_text(prompt: str, caption: str) -> None:
    if max(len(prompt), len(caption)) > MAX_TEXT:
        raise ConfigError(f"The prompt or caption is over the limit of {MAX_TEXT:,} characters. Shorten it.")


def check_clip_count(clips: int) -> None:
    if not 1 <= clips <= MAX_CLIPS:
        raise LookError(f"Give 1 to {MAX_CLIPS} clips to fit on.")
