"""OpenAI's images API, or any server that speaks it, as a provider."""

from __future__ import annotations

import base64
import os
import re
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from typing import Any, Self
from urllib.parse import urljoin, urlsplit

from anygame_sdk.art_making.providers import DeclinedError, ProviderError, Request
from anygame_sdk.client.address import Address
from anygame_sdk.errors import first_line
from anygame_sdk.extras import require_extra
from anygame_sdk.names import printable

OPENAI = "openai"
OPENAI_URL = "https://api.openai.com/v1"
DEFAULT_MODEL = "gpt-image-2.6-flare"
_OPENAI_KEY = "OPENAI_API_KEY"
_ANSWER_SECONDS = 600
_PAUSES = (2.0, 10.0, 30.0, 60.0)  # seconds after each "too many requests" that names no wait
_MAX_BYTES = 64 << 20  # of a picture that is fetched by its address
_OURS = {"model", "prompt", "size", "n", "image", "mask", "stream"}  # fields that no setting may change
_REFUSALS = ("moderation_blocked", "content_policy_violation")
#: The client also takes headers from the environment, which are meant for the user's usual endpoint.
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}


class OpenAiImages(ExitStack):
    """`endpoint` is OPENAI or an address. `key_env` names the environment variable that holds its key."""

    charges = True

    def __init__(self, endpoint: str, model: str, settings: Mapping[str, str], key_env: str) -> None:
        super().__init__()
        self._url = OPENAI_URL if endpoint == OPENAI else _checked(endpoint)
        self._is_usual = self._url == (os.environ.get("OPENAI_BASE_URL", "").rstrip("/ ") or OPENAI_URL)
        self.has_alpha = self._url == OPENAI_URL
        if self.has_alpha and not self._is_usual and not key_env:
            raise ProviderError(
                f"OPENAI_BASE_URL is set, so {_OPENAI_KEY} may not be OpenAI's key. "
                "Give that address as --provider, or name OpenAI's key with --key-env."
            )
        if self._is_usual and (self.has_alpha or os.environ.get(_OPENAI_KEY)):
            key_env = key_env or _OPENAI_KEY
        self._key = _key_in(key_env, self._url) if key_env else ""
        if fixed := _OURS & settings.keys():
            raise ProviderError(f"--set cannot change '{min(fixed)}'. Leave it out; --model names the model.")
        self._model, self._settings = model or DEFAULT_MODEL, dict(settings)
        self.name = f"{self._model} at {urlsplit(self._url).netloc}"
        require_extra("An OpenAI-compatible provider", "openai")

    def __enter__(self) -> Self:
        import openai

        self._http = openai.DefaultHttpxClient(
            follow_redirects=False,
            trust_env=self._url.startswith("https:"),  # a proxy could read a plain request
            event_hooks={"request": [self._sign]},
        )
        # It would repeat a request that timed out, and that may have been charged for.
        client = openai.OpenAI(
            base_url=self._url, api_key="-", max_retries=0, timeout=_ANSWER_SECONDS, http_client=self._http
        )
        self._images = self.enter_context(client).images
        return self

    def draw(self, request: Request, on_stage: Callable[[str], None]) -> bytes:
        import openai

        try:
            return self._picture_in(self._patiently(request, on_stage))
        except openai.APIStatusError as error:
            said = error.body.get("message") if isinstance(error.body, dict) else None
            sort = DeclinedError if error.code in _REFUSALS else ProviderError
            cause = f"answered {error.status_code}: {self._quoted(str(said or error.message))}"
            raise sort(f"{self.name} {cause} {self._advice(error)}".strip()) from None
        except openai.APIConnectionError as error:
            cause = self._quoted(first_line(error.__cause__ or error))
            raise ProviderError(
                f"{self.name} did not answer: {cause} Check the address and the connection."
            ) from None
        except (openai.OpenAIError, ValueError, TypeError, AttributeError, LookupError):
            raise ProviderError(
                f"{self.name} answered with no picture. Check that it is an OpenAI-compatible images API."
            ) from None

    def _patiently(self, request: Request, on_stage: Callable[[str], None]) -> Any:
        import openai

        for pause in _PAUSES:
            try:
                return self._ask(request)
            except openai.RateLimitError as error:
                if error.code == "insufficient_quota":
                    raise
                on_stage("waiting for the rate limit")
                asked = error.response.headers.get("retry-after", "")
                time.sleep(min(int(asked), _PAUSES[-1]) if asked.isdecimal() else pause)
        return self._ask(request)

    def _ask(self, request: Request) -> Any:
        files = [(f"{place}.png", png, "image/png") for place, png in enumerate(request.references, 1)]
        wishes = {"background": "transparent"} if request.transparent and self.has_alpha else {}
        return self._images.edit(
            model=self._model,
            prompt=request.prompt,
            image=files,
            size="{}x{}".format(*request.size),
            output_format="png",
            extra_body=wishes | self._settings,
        )

    def _picture_in(self, answer: Any) -> bytes:
        picture = answer.data[0]
        if picture.b64_json or picture.url.startswith("data:"):
            return base64.b64decode(picture.b64_json or picture.url.partition(",")[2])
        address, data = urljoin(f"{self._url}/", picture.url), bytearray()
        if address.startswith("https:") or _origin(address) == _origin(self._url):
            with suppress(Exception), self._http.stream("GET", address) as response:  # of any HTTP library
                for chunk in response.raise_for_status().iter_bytes():
                    if len(data := data + chunk) > _MAX_BYTES:
                        break
                else:
                    return bytes(data)
        raise ProviderError(f"{self.name} put the picture where it cannot be fetched. Have it send b64_json.")

    def _sign(self, request: Any) -> None:
        """The one place where a request gets the key: only if it goes to the host that the user named."""
        is_named = _origin(str(request.url)) == _origin(self._url)
        for name in list(request.headers):
            if name == "authorization" or not (name in _PLAIN_HEADERS or (is_named and self._is_usual)):
                del request.headers[name]
        if is_named and self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def _quoted(self, text: str) -> str:
        """A server may repeat the key in its complaint."""
        text = text.replace(self._key, "[the key]") if self._key else text
        return f"{printable(text[:300]).rstrip('.')}."

    def _advice(self, error: Any) -> str:
        if error.status_code in (401, 403):
            return "Check the key." if self._key else "Name the variable that holds its key with --key-env."
        if error.status_code == 404:
            return "Check --model, and that the address ends as the server expects, usually in /v1."
        if error.status_code < 400:
            return "Redirects are not followed. Give the new address as --provider."
        return "Reword --prompt or the description." if error.code in _REFUSALS else ""


def _origin(url: str) -> tuple[str, str, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)


def _checked(endpoint: str) -> str:
    """The error does not repeat the address, which may hold a key."""
    with suppress(ValueError):
        parts, (scheme, host, _) = urlsplit(endpoint), _origin(endpoint)
        is_plain = not (parts.query or parts.fragment or re.search(r"[@\\\s]", endpoint))
        if scheme in ("http", "https") and host and is_plain:
            return parts.geturl().rstrip("/")
    raise ProviderError(
        "--provider takes openai, klein, or an address such as http://127.0.0.1:1234/v1, "
        "with no password or query in it."
    )


def _key_in(variable: str, url: str) -> str:
    """The errors do not repeat `variable`, which may be the key itself."""
    key, (scheme, host, port) = os.environ.get(variable, "").strip(), _origin(url)
    name = _OPENAI_KEY if variable == _OPENAI_KEY else "The environment variable that --key-env names"
    if not re.fullmatch("[!-~]+", key):
        raise ProviderError(f"{name} does not hold a key. Set it to the key alone.")
    if scheme != "https" and not Address(host, port).is_loopback:
        raise ProviderError(f"The key would travel to {host} unencrypted. Use an https:// address.")
    return key
