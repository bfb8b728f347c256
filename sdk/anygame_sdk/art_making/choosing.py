"""The provider that the user named. There is no default, so nothing leaves the machine unasked."""

from __future__ import annotations

from collections.abc import Mapping

from anygame_sdk.art_making.klein import KLEIN, Klein
from anygame_sdk.art_making.openai_images import OpenAiImages
from anygame_sdk.art_making.providers import Provider, ProviderError


def provider_named(
    name: str | None, model: str, settings: Mapping[str, str], key_env: str, server: str | None
) -> Provider:
    if not (name := (name or "").strip()):
        raise ProviderError(
            "Name who draws, with --provider: openai, the address of a server with OpenAI's images API, or "
            "klein, which needs an NVIDIA GPU here or on --server. "
            "A coding agent can draw too: see `agr guide --install`."
        )
    if name.lower() == KLEIN:
        if key_env:
            raise ProviderError("klein takes no key. Leave out --key-env.")
        return Klein(server, model, settings)
    if server is not None:
        raise ProviderError("--server is for --provider klein. Leave it out.")
    return OpenAiImages(name if "/" in name else name.lower(), model, settings, key_env)
