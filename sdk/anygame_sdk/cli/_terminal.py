"""Text that is safe to print, and to paste."""

from __future__ import annotations

import os
import shlex
import subprocess


def shell_line(*words: object) -> str:
    """A command as the user can paste it."""
    texts = [str(word) for word in words]
    return subprocess.list2cmdline(texts) if os.name == "nt" else shlex.join(texts)


def printable(text: str) -> str:
    """Text from a file or a server, with the characters that would steer a terminal spelled out."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
