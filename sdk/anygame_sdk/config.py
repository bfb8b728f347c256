"""`agr.toml`: corrections to capture and casting that leave the game's code alone."""

from __future__ import annotations

import difflib
import re
import reprlib
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, ValidationError

from anygame_sdk.errors import ConfigError
from anygame_sdk.names import NameTable, printable

FILE_NAME = "agr.toml"
MAX_BYTES = 1 << 20
MAX_NAME = 200  # characters in the name of a kind or material

_MAX_PROBLEMS = 5  # that one message lists
#: Reading a key of n dotted parts takes tomllib time and memory in proportion to n squared.
_LONG_KEY = re.compile(
    r"""(?:^|[{,\[])[ \t]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){16}""",
    re.MULTILINE,
)


def _undotted(table: object) -> object:
    """TOML reads an unquoted `Enemy.fast = ...` as a nested table; here it is one name."""
    if not isinstance(table, dict):
        return table
    flat: dict[str, object] = {}
    for name, value in table.items():
        flat |= {f"{name}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {name: value}
    return flat


_Names = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
_Renames = Annotated[dict[str, Annotated[str, Field(max_length=MAX_NAME)]], BeforeValidator(_undotted)]
_Texts = Annotated[dict[str, str], BeforeValidator(_undotted)]
_Heights = Annotated[dict[str, Annotated[float, Field(ge=-1e9, le=1e9)]], BeforeValidator(_undotted)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Layers(_Table):
    """Names of classes, kinds or drawing functions whose drawing belongs to each layer."""

    hud: _Names = []
    effects: _Names = []
    scenery: _Names = []
    entities: _Names = []
    mixed: _Names = []  # they draw several layers or entities, so capture looks inside them


class Casting(_Table):
    """Which of a look's subjects plays a kind, and which of its materials plays one of the game's."""

    kinds: _Renames = {}
    materials: _Renames = {}


class CaptionHints(_Table):
    """What a caption says in place of what it would work out from the clip."""

    setting: str = ""
    camera: str = ""
    sound: str = ""
    scenery: _Names = []  # kinds to leave grey, as part of the setting
    art: str = ""  # the style of the game's own finished art, for the captions of a paired set


class Config(_Table):
    version: Literal[1] = 1
    layers: Layers = Layers()
    kinds: _Renames = {}  # the name that capture found -> the name to use
    split: _Renames = {}  # class -> the attribute whose value tells its kinds apart
    materials: _Renames = {}  # the name that capture found -> the name to use
    heights: _Heights = {}  # kind -> pixels, for 2D depth
    casting: Casting = Casting()
    descriptions: _Texts = {}  # kind or material -> what it is, in words, for casting and captions
    caption: CaptionHints = CaptionHints()
    _text: str = PrivateAttr("")

    @property
    def text(self) -> str:
        """The file as written, which clips embed."""
        return self._text

    def with_descriptions(self, lines: Mapping[str, str]) -> Config:
        """With more descriptions, each of which replaces any of its own for that name."""
        given = NameTable(lines)
        kept = {name: line for name, line in self.descriptions.items() if given.find(name) is None}
        return self.model_copy(update={"descriptions": {**kept, **lines}})


def parse_config(text: str, source: str = FILE_NAME) -> Config:
    """Read the text of an `agr.toml`. `source` names it in errors."""
    if len(text) > MAX_BYTES:
        raise ConfigError(f"{source} is over the {MAX_BYTES >> 20} MB limit. Is it the right file?")
    if key := _LONG_KEY.search(text):
        line = text.count("\n", 0, key.start()) + 1
        raise ConfigError(f"{source}, line {line}: a name may have up to 16 dotted parts. Put it in quotes.")
    try:
        config = Config.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(
            f"{source} is not valid TOML: {_brief(error)}. Each line is a [table], a # comment, or a setting "
            'such as Enemy = "goblin", typed with straight quotes and plain spaces.'
        ) from None
    except ValidationError as error:
        raise ConfigError(f"{source}: " + "; ".join(_problems(error))) from None
    except (RecursionError, ValueError):
        raise ConfigError(f"{source} has hundreds of nested brackets or a number too long to read.") from None
    config._text = text
    return config


def load_config(path: str | Path) -> Config:
    """Read an `agr.toml` from disk."""
    return parse_config(read_text(Path(path)), str(path))


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """A small file that a user wrote."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)  # a pipe or a device has no size to ask for
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}.") from None
    if len(text) > limit:
        raise ConfigError(f"{path} is over the {limit >> 20} MB limit. Is it the right file?")
    return text


def find_config(folder: str | Path) -> Config:
    """The `agr.toml` in `folder`, or the defaults when there is none."""
    path = Path(folder) / FILE_NAME
    return load_config(path) if path.exists() else Config()


def _problems(error: ValidationError) -> list[str]:
    settings = list(Config.model_fields)
    settings += [f"layers.{name}" for name in Layers.model_fields]
    settings += [f"casting.{name}" for name in Casting.model_fields]
    settings += [f"caption.{name}" for name in CaptionHints.model_fields]
    problems = []
    for problem in error.errors(include_url=False)[:_MAX_PROBLEMS]:
        where = _brief(".".join(map(str, problem["loc"])))
        if problem["type"] == "extra_forbidden" and where.startswith("casting."):
            problems.append(
                f"'{where.partition('.')[2]}' belongs under [casting.kinds] or [casting.materials]"
            )
        elif problem["type"] == "extra_forbidden":
            near = difflib.get_close_matches(where.lower(), settings, n=1, cutoff=0.4)
            advice = f"did you mean '{near[0]}'?" if near else f"use {', '.join(Config.model_fields)}"
            problems.append(f"'{where}' is not a setting; {advice}")
        elif where == "version":
            problems.append("this anygame reads version 1; upgrade anygame or write version = 1")
        else:
            problems.append(
                f"'{where}' is {_brief(reprlib.repr(problem['input']))}: {problem['msg'].lower()}"
            )
    more = error.error_count() - _MAX_PROBLEMS
    return [*problems, f"and {more:,} more"] if more > 0 else problems


def _brief(value: object) -> str:
    """Some of the file's own text, fit to print on one line. Its end is kept, where tomllib says the line."""
    text = str(value)
    return printable(text if len(text) <= 160 else f"{text[:100]}...{text[-50:]}")
