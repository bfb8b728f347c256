"""Where a server listens."""

from __future__ import annotations

import ipaddress
import re
from typing import NamedTuple

from anygame_sdk.errors import ServerError

DEFAULT_PORT = 7654
_HOST_AND_PORT = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+)):([0-9]{1,5})")
_LOCALHOST = re.compile(r"localhost(\.localdomain)?\.?|127(\.0)?\.1|::ffff:(127\.0\.0\.1|7f00:1)")


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Address:
        match = _HOST_AND_PORT.fullmatch(text.strip().lower())
        if not match or not 0 < int(match[3]) < 1 << 16:
            raise ServerError(
                f"'{text}' is not a server address. Write HOST:PORT, as in 127.0.0.1:{DEFAULT_PORT}."
            )
        return cls(match[1] or match[2], int(match[3]))

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.canonical.host).is_loopback
        except ValueError:
            return False

    @property
    def canonical(self) -> Address:
        """`localhost` is 127.0.0.1, whatever the system's resolver says."""
        return self._replace(host="127.0.0.1") if _LOCALHOST.fullmatch(self.host) else self

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
