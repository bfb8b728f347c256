"""Reading the names that game programmers give things."""

import re


def split_words(name: str) -> list[str]:
    """The lower-case words of a name in any case style, such as `FastEnemy.big_boss`."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def printable(text: str) -> str:
    """Text from a file or a server, with the characters that would steer a terminal spelled out."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
