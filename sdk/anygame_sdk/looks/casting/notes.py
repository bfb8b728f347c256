"""Lines for the user on what has been cast."""


class Notes(dict[str, str]):
    """The latest line on each kind or material, until it is taken."""

    def take(self) -> list[str]:
        lines = list(self.values())
        self.clear()
        return lines
