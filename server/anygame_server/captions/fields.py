"""JSON objects as people write them: keys in any case, and messages that name the key at fault."""

from __future__ import annotations

import difflib
import json
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from anygame_sdk.errors import ConfigError

Filled = Annotated[str, Field(min_length=1)]


class Fields(BaseModel):
    model_config = ConfigDict(extra="allow", str_strip_whitespace=True)

    @classmethod
    def parse(cls, text: str, where: str) -> Self:
        try:
            return cls.model_validate(json.loads(text, object_pairs_hook=_without_repeats, strict=False))
        except ValidationError as error:
            raise ConfigError(f"{where}: {'; '.join(map(_problem, error.errors()[:5]))}.") from None
        except (ValueError, RecursionError) as error:
            cause = str(error) if "\n" in text else str(error).replace("line 1 ", "")
            raise ConfigError(
                f"{where} is not valid JSON: {cause}. Use straight double quotes, no comments, no comma "
                "after the last item, and / in paths."
            ) from None

    @model_validator(mode="before")
    @classmethod
    def _in_lower_case(cls, given: Any) -> Any:
        return {_key(name): value for name, value in given.items()} if isinstance(given, dict) else given

    def unknown(self) -> dict[str, str | None]:
        """Each key that is not a field, and the field that it may be a slip for."""
        return {
            name: next(iter(difflib.get_close_matches(name, type(self).model_fields, 1, 0.7)), None)
            for name in self.model_extra or ()
        }


def _key(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen: dict[str, Any] = {}
    for name, value in pairs:
        if seen.setdefault(_key(name), value) not in [value]:  # `in`, unlike ==, holds for NaN
            raise ValueError(f"{name!r} is given twice")
    return dict(pairs)


def _problem(problem: Any) -> str:
    where = " ".join(str(part + 1) if isinstance(part, int) else part for part in problem["loc"])
    if problem["type"] in ("model_type", "dict_type"):
        return f"{where or 'it'} should be an object in {{braces}}"
    if problem["type"] == "missing":
        return f"'{where}' is missing"
    return f"'{where}': {problem['msg'].removeprefix('Value error, ').lower()}"
