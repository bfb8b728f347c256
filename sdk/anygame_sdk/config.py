"""`agr.toml`: corrections to capture and casting that leave the game's code alone."""

from __future__ import annotations

import difflib
import tomllib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, PrivateAttr, ValidationError

from anygame_sdk.errors import ConfigError

FILE_NAME = "agr.toml"
MAX_BYTES = 1 << 20


def _undotted(table: object) -> object:
    """TOML reads an unquoted `Enemy.fast = ...` as a nested table; here it is one name."""
    if not isinstance(table, dict):
        return table
    flat: dict[str, object] = {}
    for name, value in table.items():
        flat |= {f"{name}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {name: value}
    return flat


_Names = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
_Renames = Annotated[dict[str, str], BeforeValidator(_undotted)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Layers(_Table):
    """Names of classes, kinds or drawing functions whose drawing belongs to each layer."""

    hud: _Names = []
    effects: _Names = []
    scenery: _Names = []
    entities: _Names = []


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
    heights: Annotated[dict[str, float], BeforeValidator(_undotted)] = {}  # kind -> pixels, for 2D depth
    casting: Casting = Casting()
    descriptions: _Renames = {}  # kind or material -> what it is, in words, for casting and captions
    caption: CaptionHints = CaptionHints()
    _text: str = PrivateAttr("")

    @property
    def text(self) -> str:
        """The file as written, which clips embed."""
        return self._text


def parse_config(text: str, source: str = FILE_NAME) -> Config:
    """Read the text of an `agr.toml`. `source` names it in errors."""
    try:
        config = Config.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(
            f"{source} is not valid TOML: {error}. Each line is a [table], a # comment, or a setting such as "
            'Enemy = "goblin", typed with straight quotes and plain spaces.'
        ) from None
    except ValidationError as error:
        raise ConfigError(f"{source}: " + "; ".join(_problems(error))) from None
    config._text = text
    return config


def load_config(path: str | Path) -> Config:
    """Read an `agr.toml` from disk."""
    return parse_config(read_text(Path(path)), str(path))


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """A small file that a user wrote."""
    try:
        if path.stat().st_size > limit:
            raise ConfigError(f"{path} is over the {limit >> 20} MB limit. Is it the right file?")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}.") from None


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
    for problem in error.errors():
        where = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden" and where.startswith("casting."):
            problems.append(f"'{problem['loc'][-1]}' belongs under [casting.kinds] or [casting.materials]")
        elif problem["type"] == "extra_forbidden":
            near = difflib.get_close_matches(where.lower(), settings, n=1, cutoff=0.4)
            advice = f"did you mean '{near[0]}'?" if near else f"the settings are {', '.join(settings)}"
            problems.append(f"'{where}' is not a setting; {advice}")
        elif where == "version":
            problems.append("this anygame reads version 1; upgrade anygame or write version = 1")
        else:
            problems.append(f"'{where}' is {problem['input']!r}: {problem['msg'].lower()}")
    return problems
