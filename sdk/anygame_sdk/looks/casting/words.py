"""Turns names, titles and sentences into the words that tags are made of."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from anygame_sdk.lexicon import LEXICON
from anygame_sdk.looks.library import LIBRARY
from anygame_sdk.looks.settings import SETTINGS
from anygame_sdk.names import split_words

MAX_TEXT = 400  # characters that are read of any one text

_ENDINGS = re.compile(
    r"(?<=..)(?:(?P<y>ies?)|(?<=[lr])(?P<f>ves)|(?:(?<=ch|sh|ss|to)|(?<=x))es|(?<![sui])s)$"
)
_SHORTEST_HALF = 3  # letters, in a word that was typed as two run together


@cache
def stem(word: str) -> str:
    """One spelling for a word's singular and plural. It need not be a word: `zombies` gives `zomby`."""
    return _ENDINGS.sub(lambda found: found.lastgroup or "", word) if len(word) > 3 else word


def stems(table: str, *names: str) -> frozenset[str]:
    """The words of some of a table's lists in the lexicon, or of all of them."""
    return frozenset(stem(word) for name in names or LEXICON[table] for word in LEXICON[table][name])


@lru_cache(maxsize=2048)
def words_in(text: str) -> tuple[str, ...]:
    """The stems of a text in order, in English where the lexicon can translate.

    Neighbours that make one known word are joined (`JellyFish`), and two known words that were run together
    are parted (`playercar`).
    """
    text, known = text[:MAX_TEXT], _known()
    if not text.isascii():
        text = _unspaced().sub(lambda found: f" {_translations()[found[0].lower()]} ", text)
    words: list[str] = []
    for typed in split_words(text):
        word = stem(typed)
        if words and (joined := stem(words[-1] + typed)) in known:
            words[-1] = joined
        elif word in known:
            words.append(word)
        else:
            words += _halves(stem(_translations().get(word, word)), known)
    return tuple(words)


def all_words_in(text: str) -> tuple[str, ...]:
    """`words_in` a sentence, and also each of the words that it joined: a `pirate ship` is about pirates."""
    apart = (word for typed in text[:MAX_TEXT].split() for word in words_in(typed))
    return tuple(dict.fromkeys([*words_in(text), *apart]))


def _halves(word: str, known: frozenset[str]) -> tuple[str, ...]:
    if word not in known and len(word) > 2 * _SHORTEST_HALF:
        for cut in range(_SHORTEST_HALF, len(word) - _SHORTEST_HALF + 1):
            if stem(word[:cut]) in known and word[cut:] in known:
                return stem(word[:cut]), word[cut:]
    return (word,)


@cache
def _known() -> frozenset[str]:
    words = {word for entry in LIBRARY.values() for word in (*entry.name.split("_"), *entry.tags)}
    words |= {name.replace("_", "") for name in LIBRARY}
    words |= {word for setting in SETTINGS.values() for word in setting.tags}
    cues = (word for cues in LEXICON["setting_cues"].values() for word in cues)
    words |= {word.partition("=")[0] for word in cues}
    return (
        frozenset(map(stem, words))
        | stems("parts")
        | stems("kind_words")
        | frozenset(map(stem, LEXICON["means"]))
        | frozenset(map(stem, LEXICON["like"]))
    )


@cache
def _translations() -> dict[str, str]:
    pairs = ((word, english) for english, words in LEXICON["translations"].items() for word in words)
    return {stem(word): english for word, english in pairs}


@cache
def _unspaced() -> re.Pattern[str]:
    """Words in other scripts, which are found anywhere in a text, the longest first."""
    words = sorted((word for word in _translations() if not word.isascii()), key=len, reverse=True)
    return re.compile("|".join(words), re.IGNORECASE)
