"""What draws pictures for `generate_art`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from anygame_sdk.errors import AnygameError


class ProviderError(AnygameError):
    """An image model cannot be reached or used."""


class DeclinedError(ProviderError):
    """It would not draw this picture, and may draw others."""


class Request(NamedTuple):
    prompt: str
    size: tuple[int, int]  # multiples of 16, within 3:1, and about a million pixels
    references: Sequence[bytes]  # PNGs that the prompt speaks of, in order
    transparent: bool = False  # a wish, which a provider may ignore


class Provider(AbstractContextManager["Provider"], Protocol):
    """Nothing is sent or started until it is entered."""

    name: str  # the model and where it runs, for the user
    charges: bool  # a picture may cost money
    has_alpha: bool  # it is known to honour `Request.transparent`

    def draw(self, request: Request, on_stage: Callable[[str], None]) -> bytes:
        """The contents of a picture file. `on_stage` is told of any wait, such as a download."""
