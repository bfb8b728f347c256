"""Live play through a server, with the user's art packed into the look that it is sent."""

from __future__ import annotations

import tempfile
from pathlib import Path

from anygame_sdk.client import LiveClient
from anygame_sdk.client.style import ArtDirection
from anygame_sdk.config import Config
from anygame_sdk.looks.format import DEFAULT, look_with_art
from anygame_sdk.looks.format.art import ArtReader
from anygame_sdk.looks.locating import name_or_file


class PackingClient(LiveClient):
    """A `LiveClient` for a look, which reads `art` again at each `change`."""

    def __init__(
        self,
        server: str | None,
        look: str | Path | None,
        config: Config,
        direction: ArtDirection | None,
        art: ArtReader,
    ) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="anygame-", ignore_cleanup_errors=True)
        self._reader, self._wanted, self._packed = art, name_or_file(look), art.read(config)
        sent = look_with_art(self._wanted, self._packed, Path(self._folder.name))
        super().__init__(server=server, look=sent, config=config, direction=direction)

    def change(self, *, look: str | Path | None = None, config: Config | None = None) -> bool:
        if self.trouble and not self.error:  # nothing is packed while the server is out of reach
            return False
        wanted, art = look or self._wanted, self._reader.read(config or self._config)
        if art is not self._packed and not look:
            look = wanted or DEFAULT
        is_changed = super().change(
            look=look and look_with_art(look, art, Path(self._folder.name)), config=config
        )
        if is_changed:
            self._wanted, self._packed = wanted, art
        else:
            self._reader.forget()
        return is_changed

    def close(self) -> None:
        super().close()
        self._folder.cleanup()
