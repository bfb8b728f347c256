"""What a look makes of a prompt such as "haunted pirate ship, in clay"."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from anygame_sdk.errors import LookError
from anygame_sdk.lexicon import LEXICON
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.casting.drawings import drawings
from anygame_sdk.looks.casting.places import places
from anygame_sdk.looks.casting.words import MAX_TEXT, all_words_in, stem, stems, words_in
from anygame_sdk.names import printable

_Chosen = TypeVar("_Chosen")
_LOOK_OF = {stem(word): look for look, words in LEXICON["look_words"].items() for word in words}
_SMALL = stems("game_words", "small")
_TELLING = 0.45  # a drawing or a setting that offers a word with less weight does not honour it


@dataclass(frozen=True)
class Prompt:
    text: str = ""

    def check(self) -> None:
        """Raises LookError if no look could make anything of it."""
        words = [word for word in all_words_in(self.text) if word not in _SMALL]
        if self.text.strip() and not any(w in _LOOK_OF or w in drawings() or w in places() for w in words):
            raise LookError(
                f"Nothing in the prompt '{printable(self.text[:100])}' names a look, a setting or a drawing. "
                "A look is not a diffusion model: see `agr art list`, or name another --backend."
            )

    @property
    def words(self) -> tuple[str, ...]:
        """Those that may say where the game is set and who is in it."""
        return tuple(word for word in all_words_in(self.text) if word not in _SMALL and word not in _LOOK_OF)

    def look(self, chosen: _Chosen | None) -> _Chosen | str | None:
        """The `chosen` look, or else the last bundled one that the words ask for, if any."""
        return chosen or next((_LOOK_OF[w] for w in reversed(words_in(self.text)) if w in _LOOK_OF), None)

    def unhonoured(self, cast: Cast | None, look: str) -> list[str]:
        """The words, as typed, that `cast` in `look` does not show. With no Cast, those that none could."""
        if cast is None:
            offers = [*drawings().offers.values(), *places().offers.values()]
        else:
            offers = [drawings().offers.get(art.art.lower(), {}) for art in cast.kinds.values()]
            offers += [tags for place, tags in places().offers.items() if place == (cast.setting, cast.view)]

        def is_honoured(word: str) -> bool:
            if word in _LOOK_OF:
                return _LOOK_OF[word] == look
            return word in _SMALL or any(tags.get(word, 0.0) >= _TELLING for tags in offers)

        typed = re.findall(r"[^\W\d_]+", self.text[:MAX_TEXT])
        phrases = [*((word,) for word in typed), *pairwise(typed)]  # two words may be one, as in `jelly fish`
        read = ((phrase, words_in(" ".join(phrase))) for phrase in phrases)
        kept = {w for phrase, words in read if words and all(map(is_honoured, words)) for w in phrase}
        left = [word for word in dict.fromkeys(typed) if word not in kept]
        return left + [f"all after {MAX_TEXT} characters"] * (len(self.text) > MAX_TEXT)

    def problem(self, cast: Cast | None, look: str) -> str:
        """A sentence on `unhonoured`, or nothing."""
        words = ", ".join(f"'{printable(word)}'" for word in self.unhonoured(cast, look))
        return words and (
            f"The prompt's {words} could not be honoured. `agr art list WORD` finds a drawing, and "
            "[look] setting and [casting.kinds] in agr.toml choose outright. Other styles need a --backend."
        )
