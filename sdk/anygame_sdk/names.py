"""Reading the names that game programmers give things."""

import re


def split_words(name: str) -> list[str]:
    """The lower-case words of a name in any case style, such as `FastEnemy.big_boss`."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]
