"""Reading an `agr.toml`."""

from __future__ import annotations

import codecs
import io
from dataclasses import replace
from pathlib import Path

from anygame_sdk.config.values import FILE_NAME, Config
from anygame_sdk.errors import ConfigError

MAX_BYTES = 1 << 20
BOM = "\ufeff"


def parse_config(text: str, source: str = FILE_NAME) -> Config:
    """Read the text of an `agr.toml`. `source` names it in errors."""
    if not text:
        return Config()
    if len(text) > MAX_BYTES:
        raise ConfigError(f"{source} is over the {MAX_BYTES >> 20} MB limit. Is it the right file?")
    from anygame_sdk.config.schema import checked  # a game with no agr.toml plays without pydantic

    return checked(text, source)


def load_config(path: str | Path) -> Config:
    """Read an `agr.toml` from disk."""
    return replace(parse_config(read_text(Path(path)), str(path)), folder=Path(path).absolute().parent)


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """A small file that a user wrote."""
    try:
        with path.open("rb") as raw, io.TextIOWrapper(raw, encoding_of(raw.peek(2))) as file:
            text = file.read(limit + 2).removeprefix(BOM)  # a pipe or a device has no size to ask for
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}.") from None
    if len(text) > limit:
        raise ConfigError(f"{path} is over the {limit >> 20} MB limit. Is it the right file?")
    return text


def encoding_of(start: bytes) -> str:
    """PowerShell's > writes UTF-16. A byte order mark is decoded with the text, so it is written back too."""
    return {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(start[:2], "utf-8")


def find_config(folder: str | Path) -> Config:
    """The `agr.toml` in `folder`, or the defaults when there is none."""
    path = Path(folder) / FILE_NAME
    return load_config(path) if path.exists() else Config()
