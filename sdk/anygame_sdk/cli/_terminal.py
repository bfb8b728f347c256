"""Text that is safe to print, and to paste."""

from __future__ import annotations

import os
import re
import shlex


def shell_line(*words: object) -> str:
    """A command as the user can paste it."""
    return " ".join(map(quote_for_windows if os.name == "nt" else shlex.quote, map(str, words)))


def quote_for_windows(word: str) -> str:
    """`subprocess.list2cmdline` leaves & ( and ; bare, since it does not expect a shell."""
    if re.fullmatch(r"[\w./\\:=+-]+", word):
        return word
    escaped = re.sub(r'(\\*)"', r'\1\1\\"', word)
    return '"' + re.sub(r"(\\+)\Z", r"\1\1", escaped) + '"'


def printable(text: str) -> str:
    """Text from a file or a server, with the characters that would steer a terminal spelled out."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
