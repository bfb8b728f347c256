"""Reading `jobs.jsonl`: AnyGameRenderer's keys, and one for each option of `agr restyle`."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt

from anygame_sdk.client.style import located
from anygame_sdk.config import read_text
from anygame_sdk.errors import ConfigError
from anygame_server.captions.fields import Fields, Filled
from anygame_server.captions.files import read_caption, tidied

MAX_JOBS = 10_000
MAX_BYTES = 64 << 20
_MOST_SHOWN = 20  # faults
_EXAMPLE = 'Write one job to a line, as in {"clip": "run.agr", "out": "run.mp4", "look": "neon"}.'


def _portable(name: str) -> str:
    if re.search(r"[\x00-\x1f]", name):  # as "clips\run.agr" has
        raise ValueError("a single backslash starts an escape in json, so write / in paths")
    return name.replace("\\", "/")


def _as_typed(value: object) -> object:
    return str(value).lower() if isinstance(value, bool | int | float) else value


_Name = Annotated[str, AfterValidator(_portable)]


class _Line(Fields):
    name: str | int | None = None
    clip: _Name | None = None
    primitive: _Name | None = None
    out: _Name | None = None
    output: _Name | None = None
    frames: PositiveInt | None = None
    backend: str | None = None
    look: _Name | None = None
    prompt: str | None = None
    caption: str | None = None
    caption_file: _Name | None = None
    anchor: _Name | None = None
    describe: dict[Filled, Filled] | None = None
    config: _Name | None = None
    keyframes: Annotated[int, Field(ge=1, le=1000)] | None = None
    model: _Name | None = None
    lora: _Name | None = None
    set: dict[Filled, Annotated[Filled, BeforeValidator(_as_typed)]] | None = None


@dataclass(frozen=True)
class JobLine:
    """One line of a `jobs.jsonl`. Its paths start from that file's folder, and need not exist yet."""

    name: str
    primitive: Path  # the clip or video
    caption: str
    out: Path
    frames: int | None = None
    backend: str = ""
    look: str | Path | None = None  # a bundled look's name, or a file
    prompt: str = ""
    anchor: Path | None = None
    descriptions: Mapping[str, str] = field(default_factory=dict)
    config: Path | None = None
    keyframes: int = 0
    settings: Mapping[str, object] = field(default_factory=dict)  # with the model as `weights`, and `lora`
    line: int = field(default=0, compare=False)
    caption_file: Path | None = field(default=None, compare=False)


def read_jobs(path: str | Path, *, strict: bool = False) -> list[JobLine]:
    """Other tools may add keys, so only `strict` refuses those that it does not know."""
    path = Path(path)
    jobs, faults = list[JobLine](), list[str]()
    for text, number in _lines(read_text(path, MAX_BYTES)):
        if len(jobs) + len(faults) == MAX_JOBS:
            raise ConfigError(f"{path} has over {MAX_JOBS:,} jobs. Split it into several files.")
        try:
            jobs.append(_job(text, number, path, strict))
        except ConfigError as error:
            if text == "{" or text.startswith("["):
                raise ConfigError(f"{path}, line {number}: this is not one whole job. {_EXAMPLE}") from None
            faults.append(str(error))
    refuse_faults(faults)
    if not jobs:
        raise ConfigError(f"{path} has no jobs. {_EXAMPLE}")
    return jobs


def refuse_faults(faults: Sequence[str]) -> None:
    if faults:
        more = len(faults) - _MOST_SHOWN
        raise ConfigError("\n".join([*faults[:_MOST_SHOWN], *[f"And {more:,} more."] * (more > 0)]))


def _lines(text: str) -> list[tuple[str, int]]:
    """Files that were joined end to end each bring their byte order mark."""
    lines = (line.removeprefix("\ufeff").strip() for line in text.split("\n"))
    return [(line, number) for number, line in enumerate(lines, 1) if line]


def _job(text: str, number: int, path: Path, strict: bool) -> JobLine:
    where = f"{path}, line {number}"
    given = _Line.parse(text, where)
    for key, near in given.unknown().items():
        if strict and not key.startswith("_"):
            advice = f"Did you mean {near!r}?" if near else f"Use {', '.join(_Line.model_fields)}."
            raise ConfigError(f"{where}: there is no key {key!r}. {advice} A key of your own starts with _.")

    def beside(name: str) -> Path:
        return path.parent / os.path.expanduser(name)

    def either(key: str, alias: str) -> Path:
        names = {getattr(given, key), getattr(given, alias)} - {None, ""}
        if len(names) != 1:
            raise ConfigError(f'{where}: give "{key}" or "{alias}"{", not both" * bool(names)}.')
        return beside(names.pop())

    clip, out = either("clip", "primitive"), either("out", "output")
    caption_file = beside(given.caption_file) if given.caption_file else None
    try:
        written = tidied(given.caption, "The caption") if given.caption else ""
        caption = written or (read_caption(caption_file) if caption_file else "")
    except ConfigError as error:
        raise ConfigError(f"{where}: {error}") from None
    look = given.look or None
    is_file = look and (Path(look).suffix or "/" in look or os.path.isfile(beside(look)))
    settings = {name.lower().replace("-", "_"): value for name, value in (given.set or {}).items()}
    settings |= {name: value for name, value in [("weights", given.model), ("lora", given.lora)] if value}
    return JobLine(
        name=out.stem if given.name in (None, "") else str(given.name),
        primitive=clip,
        caption=caption,
        out=out,
        frames=given.frames,
        backend=given.backend or "",
        look=beside(look) if look and is_file else look,
        prompt=given.prompt or "",
        anchor=beside(given.anchor) if given.anchor else None,
        descriptions=given.describe or {},
        config=beside(given.config) if given.config else None,
        keyframes=given.keyframes or 0,
        settings=located(settings, path.parent),
        line=number,
        caption_file=caption_file,
    )
