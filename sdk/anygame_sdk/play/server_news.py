"""Telling the user what a live server has said."""

from __future__ import annotations

from anygame_sdk.client import LiveClient
from anygame_sdk.play.trouble import Trouble, note


class ServerNews:
    def __init__(self, client: LiveClient) -> None:
        self._client = client
        self._casting: dict[str, str] = {}

    def tell(self, trouble: Trouble) -> None:
        """Print the casting as it changes, and keep `trouble` up to date with the connection."""
        for message in self._client.take_notes():
            if message == self._client.trouble:
                trouble.report(message, once="server")
            else:
                part, _, player = message.partition(" -> ")
                if not player or self._casting.get(part) != player:  # a reload tells only what it changed
                    note(message)
                    self._casting[part] = player
        if self._client.trouble is None:
            trouble.withdraw("server")
        if (error := self._client.error) is None:
            trouble.withdraw("refusal")
        else:
            trouble.report(f"The game is shown unstyled. {error}", once="refusal")
