"""Checks the text of an `agr.toml`, and says what is wrong with it."""

from __future__ import annotations

import difflib
import re
import reprlib
import tomllib
from dataclasses import fields, replace
from typing import Annotated, Any, Literal, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    create_model,
)

from anygame_sdk.config.values import CaptionHints, Casting, Config, Layers, LookName, LookOptions, Role
from anygame_sdk.errors import ConfigError
from anygame_sdk.names import printable

MAX_NAME = 200  # characters in the name of a kind or material

MAX_SPLITS = 8  # attributes for one class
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


def _attributes(value: object) -> tuple[str, ...]:
    """One name or a list of them. An empty name or list turns splitting off."""
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError('give an attribute\'s name in quotes, or a list such as ["team", "level"]')
    if len(names) > MAX_SPLITS or any(len(name) > MAX_NAME for name in names):
        raise ValueError(f"give at most {MAX_SPLITS} attributes, of up to {MAX_NAME} characters each")
    return tuple(dict.fromkeys(filter(None, map(str.strip, names))))


def _table(table: type, **more: Any) -> Any:
    """A type that checks a TOML table against the settings of the dataclass `table`, and makes one."""
    settings: dict[str, Any] = {
        each.name: (_TYPES[str(each.type)], None) for each in fields(table) if each.compare
    }
    rules = ConfigDict(extra="forbid", allow_inf_nan=False)
    model = create_model(table.__name__, __config__=rules, **settings, **more)

    def made(found: BaseModel) -> object:
        return table(**{name: getattr(found, name) for name in found.model_fields_set & settings.keys()})

    return Annotated[model, AfterValidator(made)]


#: By a field's annotation.
_TYPES: dict[str, Any] = {
    "str": str,
    "Literal['', 'top', 'side']": Literal["top", "side"],
    "Literal['', 'look', 'game']": Literal["look", "game"],
    "Literal['', 'box', 'wire', 'cylinder', 'sphere']": Literal["box", "wire", "cylinder", "sphere"],
    "LookName": Literal[get_args(LookName)[1:]],
    "dict[str, Role]": Annotated[dict[str, Role], BeforeValidator(_undotted)],
    "list[str]": Annotated[list[str], BeforeValidator(lambda it: [it] if isinstance(it, str) else it)],
    "Renames": Annotated[dict[str, Annotated[str, Field(max_length=MAX_NAME)]], BeforeValidator(_undotted)],
    "Splits": Annotated[dict[str, Annotated[Any, AfterValidator(_attributes)]], BeforeValidator(_undotted)],
    "dict[str, str]": Annotated[dict[str, str], BeforeValidator(_undotted)],
    "dict[str, float]": Annotated[
        dict[str, Annotated[float, Field(ge=-1e9, le=1e9)]], BeforeValidator(_undotted)
    ],
}
_TABLES = {"layers": Layers, "look": LookOptions, "casting": Casting, "caption": CaptionHints}
_TYPES |= {table.__name__: _table(table) for table in _TABLES.values()}
_FILE = TypeAdapter[Config](_table(Config, version=(Literal[1], 1)))


def refuse_long_keys(text: str, source: str) -> None:
    if key := _LONG_KEY.search(text):
        line = text.count("\n", 0, key.start()) + 1
        raise ConfigError(f"{source}, line {line}: a name may have up to 16 dotted parts. Put it in quotes.")


def checked(text: str, source: str) -> Config:
    refuse_long_keys(text, source)
    try:
        found = tomllib.loads(text)
        config = _FILE.validate_python(found)
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(
            f"{source} is not valid TOML: {_brief(error)}. Each line is a [table], a # comment, or a setting "
            'such as Enemy = "goblin", typed with straight quotes and plain spaces, and with / in a path.'
        ) from None
    except ValidationError as error:
        raise ConfigError(f"{source}: " + "; ".join(_problems(error))) from None
    except (RecursionError, ValueError):
        raise ConfigError(f"{source} has hundreds of nested brackets or a number too long to read.") from None
    return replace(config, layers=replace(config.layers, written="layers" in found), text=text)


def _names(table: type) -> list[str]:
    return [each.name for each in fields(table) if each.compare]


def _problems(error: ValidationError) -> list[str]:
    top = ["version", *_names(Config)]
    settings = top + [f"{key}.{name}" for key, table in _TABLES.items() for name in _names(table)]
    problems = []
    for problem in error.errors(include_url=False)[:_MAX_PROBLEMS]:
        where = _brief(".".join(map(str, problem["loc"])))
        if problem["type"] == "extra_forbidden" and where.startswith("casting."):
            problems.append(
                f"'{where.partition('.')[2]}' belongs under [casting.kinds] or [casting.materials]"
            )
        elif problem["type"] == "extra_forbidden":
            near = [name for name in settings if name.endswith(f".{where.lower()}")]
            near = near or difflib.get_close_matches(where.lower(), settings, n=1, cutoff=0.4)
            advice = f"did you mean {' or '.join(map(repr, near))}?" if near else f"use {', '.join(top)}"
            problems.append(f"'{where}' is not a setting; {advice}")
        elif where == "version":
            problems.append("this anygame reads version 1; upgrade anygame or write version = 1")
        else:
            cause = problem["msg"].removeprefix("Value error, ").lower()
            problems.append(f"'{where}' is {_brief(reprlib.repr(problem['input']))}: {cause}")
    more = error.error_count() - _MAX_PROBLEMS
    return [*problems, f"and {more:,} more"] if more > 0 else problems


def _brief(value: object) -> str:
    """Some of the file's own text, fit to print on one line. Its end is kept, where tomllib says the line."""
    text = str(value)
    return printable(text if len(text) <= 160 else f"{text[:100]}...{text[-50:]}")
