"""The models that a server's operator offers. Clients choose among them by name."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from pathlib import Path

from anygame_sdk.client.style import located
from anygame_sdk.config import read_text
from anygame_sdk.errors import ConfigError, ServerError
from anygame_sdk.proto.render_pb2 import Style
from anygame_server.service import registry

#: Each model's settings by its name. `backend` is among them.
Models = Mapping[str, Mapping[str, object]]

_LAYOUT = 'Each model is a table such as [models.mine], with backend = "h3" and that backend\'s settings.'


class TeamModels(dict[str, Mapping[str, object]]):
    """The models of a team's server, where a backend with none is refused: it would download its default."""


def load_models(path: Path) -> Models:
    """Read a models file. Paths in it start from its folder."""
    try:
        tables = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        advice = "Use plain spaces and straight quotes, single ones around a path with backslashes."
        raise ConfigError(f"{path} is not valid TOML: {error}. {advice}") from None
    if tables.pop("version", 1) != 1:
        raise ConfigError(f"{path}: this anygame reads version 1. Upgrade anygame or write version = 1.")
    models = tables.pop("models", None)
    if tables or not models or not isinstance(models, dict):
        cause = f"has '{next(iter(tables))}' outside [models]" if tables else "names no model"
        raise ConfigError(f"{path} {cause}. {_LAYOUT}")
    for name, table in models.items():
        if not isinstance(table, dict) or not isinstance(table.get("backend"), str):
            raise ConfigError(f"{path}: the model '{name}' has no backend. {_LAYOUT}")
        models[name] = located(table, path.parent) | {"backend": registry.backend_name(table["backend"])}
    return models


def settings_of(style: Style, models: Models) -> dict[str, object]:
    """The chosen model's settings, under those that the client may change and did."""
    backend = registry.backend_name(style.backend)
    offered = [name for name, table in models.items() if table["backend"] == backend]
    if style.model and style.model not in offered:
        advice = (
            f"Use one of: {', '.join(offered)}." if offered else "Its operator can add one with --models."
        )
        raise ServerError(f"This server has no {backend} model named '{style.model}'. {advice}")
    if isinstance(models, TeamModels) and not offered and not registry.is_light(backend):
        raise ServerError(
            f"This server offers no {backend} model. Its operator can add one with --models; "
            f'a table with only backend = "{backend}" offers the default.'
        )
    table = models[style.model or offered[0]] if offered else {}
    chosen = {setting.name: setting.value for setting in style.settings}
    if chosen and (refused := chosen.keys() - (allowed := registry.find(backend).client_settings)):
        raise ServerError(
            f"A client cannot set '{min(refused)}' for the {backend} backend. It may set "
            f"{', '.join(sorted(allowed)) or 'nothing'}; the rest belongs in the server's models file."
        )
    return {name: value for name, value in table.items() if name != "backend"} | chosen
