"""A preset and its recipe, as the command line changes them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from anygame_server.framediffuser.card import Card, base_on_card, look_on_card
from anygame_server.framediffuser.gbuffer import Conventions
from anygame_server.framediffuser.presets import PRESETS, Preset
from anygame_server.framediffuser.training.recipes import RECIPES, Conditioning, DiffuserRecipe
from anygame_server.training import TrainingError

_GENERAL = ("batch", "rate_scale")


def chosen(
    name: str,
    settings: Mapping[str, object],
    *,
    base: str | None = None,
    prompt: str | None = None,
    size: tuple[int, int] | None = None,
    look: str | Path | None = None,
) -> tuple[Preset, DiffuserRecipe]:
    card, recipe = PRESETS[name].card.model_dump(), RECIPES[name].model_dump()
    homes: list[tuple[dict[str, object], Iterable[str]]] = [
        (recipe["steps"], list(recipe["steps"])),
        (recipe, _GENERAL),
        (recipe["conditioning"], Conditioning.model_fields),
        (card["conventions"], Conventions.model_fields),
    ]
    home_of = {key: home for home, keys in homes for key in keys}
    for key, value in settings.items():
        if key not in home_of:
            raise TrainingError(f"The {name} preset has no setting '{key}'. It has: {', '.join(home_of)}.")
        home_of[key][key] = value
    base = base and base_on_card(base)
    given = {"base": base, "prompt": prompt, "size": size, "look": look_on_card(look)}
    card |= {key: value for key, value in given.items() if value}
    try:
        return replace(PRESETS[name], card=Card.model_validate(card)), DiffuserRecipe.model_validate(recipe)
    except ValidationError as error:
        fault = error.errors()[0]
        key = [part for part in fault["loc"] if isinstance(part, str)][-1]
        raise TrainingError(f"{fault['input']!r} will not do for {key}. {fault['msg']}.") from None
