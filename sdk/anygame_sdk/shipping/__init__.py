"""What `agr ship` writes: see docs/shipping.md. A shipped game starts in `play.shipped`."""

from collections.abc import Callable

from anygame_sdk.errors import AnygameError

#: Told a stage's name, and a share of it from 0 to 1.
Progress = Callable[[str, float], None]


class ShipError(AnygameError):
    """A game cannot be shipped."""
