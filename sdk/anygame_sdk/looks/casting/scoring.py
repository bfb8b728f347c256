"""The one scoring function, which chooses settings, views and drawings alike.

What a game says is a set of tags with weights, and so is what each candidate offers. A tag is a word, such
as `shark`, or a fact with a colon or a hash, such as `role:enemy` or `#stars`.
A misfit has a negative weight.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

Tags = dict[str, float]
_Name = TypeVar("_Name")

#: How much a word counts, by where it was found.
PROMPT, TITLE, KIND, NAME, SCREEN = 12.0, 4.0, 2.5, 1.5, 1.0


class Candidates(Generic[_Name]):
    """Things to choose among, each with the tags that it offers."""

    def __init__(self, offers: Mapping[_Name, Tags]) -> None:
        self.offers = offers
        self._names = list(offers)
        self._offering: dict[str, list[tuple[int, float]]] = {}
        for index, tags in enumerate(offers.values()):
            for tag, weight in tags.items():
                self._offering.setdefault(tag, []).append((index, weight))

    def __contains__(self, tag: str) -> bool:
        return tag in self._offering

    def ranked(self, wanted: Tags) -> list[tuple[_Name, float]]:
        """Each with its score, the best first: the sum of wanted times offered weight, over all tags."""
        scores = [0.0] * len(self._names)
        for tag, want in wanted.items():
            for index, offer in self._offering.get(tag, ()):
                scores[index] += want * offer
        return sorted(zip(self._names, scores, strict=True), key=lambda pair: -pair[1])

    def grounds(self, name: _Name, wanted: Tags) -> list[str]:
        """The tags that spoke for a candidate, the loudest first."""
        offered = self.offers[name]
        gains = {tag: want * offered.get(tag, 0.0) for tag, want in wanted.items()}
        return sorted((tag for tag, gain in gains.items() if gain > 0), key=lambda tag: -gains[tag])


def want(tags: Tags, more: Iterable[str], weight: float) -> None:
    """Raise each of `more` to `weight`. Saying a word twice does not make it count twice."""
    for tag in more:
        tags[tag] = max(tags.get(tag, weight), weight)


def fading(words: Iterable[str], first: float, step: float, least: float) -> Tags:
    """Tags for a list whose earlier words matter more."""
    tags: Tags = {}
    for place, word in enumerate(words):
        tags.setdefault(word, max(first - step * place, least))
    return tags


def weighted(words: Iterable[str]) -> Tags:
    """Tags for a list of the lexicon, in which `word=2` has a weight other than 1."""
    pairs = (word.partition("=") for word in words)
    return {word: float(weight or 1) for word, _, weight in pairs}
