"""Commands that a user can paste."""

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
