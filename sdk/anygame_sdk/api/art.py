"""The bundled library of drawings."""

from __future__ import annotations

from anygame_sdk.looks.casting.drawings import drawings
from anygame_sdk.looks.casting.words import words_in
from anygame_sdk.looks.library import LIBRARY, Entry


def find_art(words: str = "") -> list[Entry]:
    """The library's drawings that answer to all of `words`, the closest first, as `agr art list` prints them.

    Args:
        words: Names, tags, roles or settings, such as "shark" or "underwater enemy". Part of a name will do
            if no drawing has the whole word. With none, every drawing is listed, by name.
    """
    scores = dict.fromkeys(LIBRARY, 0.0)
    for word in words_in(words) or words.split():
        named = dict(drawings().ranked({word: 1.0, f"role:{word}": 0.1, f"suits:{word}": 0.1}))
        if not any(named.values()):
            named = {name: float(word in name) for name in LIBRARY}
        scores = {name: score + named[name] for name, score in scores.items() if named[name]}
    return [LIBRARY[name] for name in sorted(scores, key=lambda name: (-scores[name], name))]
