"""Reading the names that game programmers give things."""

import re
import unicodedata


def split_words(name: str) -> list[str]:
    """The lower-case words of a name in any case style, such as `FastEnemy.big_boss`."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", unaccented(name))]


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))


def drawable(text: str) -> str:
    """Text for Pillow's own font, which draws any letter beyond ASCII as an empty box."""
    return unaccented(text).encode("ascii", "backslashreplace").decode()


def printable(text: str) -> str:
    """Text from a file or a server, with the characters that would steer a terminal spelled out."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
