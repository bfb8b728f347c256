"""The word lists of `lexicon.toml`, which capture, casting and captions read names with."""

import tomllib
from pathlib import Path

_TEXT = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")

#: Each table's lists by name, with their words in the file's order.
LEXICON: dict[str, dict[str, tuple[str, ...]]] = {
    table: {name: tuple(words.split()) for name, words in lists.items()}
    for table, lists in tomllib.loads(_TEXT).items()
}


def word_set(table: str, *names: str) -> frozenset[str]:
    """All the words of the lists called `names`, in one `table` of the lexicon."""
    return frozenset(word for name in names for word in LEXICON[table][name])
