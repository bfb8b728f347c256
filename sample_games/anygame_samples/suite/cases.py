"""The cases, and where a built suite keeps them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from anygame_sdk.errors import AnygameError

FRAMES = 124
CLIP, TRUTH = "clip.agr", "truth.mp4"
_TUNING_SEEDS = 500  # added to a scored case's seed


class SuiteError(AnygameError):
    """The suite cannot be built or scored."""


@dataclass(frozen=True)
class SuiteCase:
    genre: str
    seed: int

    @property
    def name(self) -> str:
        return f"{self.genre}-{self.seed}"

    def is_built(self, suite: Path) -> bool:
        return all((suite / self.name / name).is_file() for name in (CLIP, TRUTH))


@dataclass(frozen=True)
class Sample(SuiteCase):
    """A sample under its autopilot, with the finished pass as its truth."""

    game: str
    flags: str


@dataclass(frozen=True)
class Crowd(SuiteCase):
    """A scripted crowd, with the finished pass as its truth. Its genre is its camera."""

    height: int  # the protagonist's, at 768 rows
    size: tuple[int, int] = (672, 384)


@dataclass(frozen=True)
class PygameExample(SuiteCase):
    """One of pygame's examples, with its own art as the truth."""

    game: str


@dataclass(frozen=True)
class Doom(SuiteCase):
    """A scenario of ViZDoom, with its own art as the truth."""

    scenario: str
    open_air: bool = False  # its ceiling is the sky, which ViZDoom does not tell


_LARGE = (1344, 768)
SCORED: tuple[SuiteCase, ...] = (
    Sample("tower-defense", 1, "tower_defense", "--skip 30"),
    Sample("tower-defense", 2, "tower_defense", "--skip 75"),
    Sample("tower-defense", 3, "tower_defense", "--skip 120"),
    Sample("survivor", 1, "survivor", "--skip 10"),
    Sample("survivor", 2, "survivor", "--skip 25"),
    Sample("survivor", 3, "survivor", "--skip 40"),
    Sample("kart", 1, "kart", "--skip 2"),
    Sample("kart", 2, "kart", "--skip 12 --track 1"),
    Sample("kart", 3, "kart", "--skip 22 --track 2"),
    Crowd("follow", 1, 150),
    Crowd("follow", 2, 230),
    Crowd("follow", 3, 360),
    Crowd("top-down", 4, 60),
    Crowd("top-down", 5, 100),
    Crowd("top-down", 6, 20, _LARGE),
    Crowd("isometric", 7, 50),
    Crowd("isometric", 8, 85),
    Crowd("isometric", 9, 140),
    Crowd("side", 10, 90),
    Crowd("side", 11, 170),
    Crowd("side", 12, 560, _LARGE),
    PygameExample("pygame", 1, "aliens"),
    PygameExample("pygame", 2, "aliens"),
    PygameExample("pygame", 3, "aliens"),
    PygameExample("pygame", 4, "chimp"),
    PygameExample("pygame", 5, "chimp"),
    Doom("doom", 1, "defend_the_center", open_air=True),
    Doom("doom", 2, "defend_the_line"),
    Doom("doom", 3, "health_gathering", open_air=True),
    Doom("doom", 4, "take_cover"),
)
_TUNED_ON = (
    "tower-defense-2 survivor-2 kart-2 follow-2 top-down-4 isometric-8 side-11 pygame-1 pygame-4 doom-2"
)
#: Like some of the scored cases but with other seeds, for work on a detector or a renderer.
TUNING = tuple(
    replace(case, seed=case.seed + _TUNING_SEEDS) for case in SCORED if case.name in _TUNED_ON.split()
)


def chosen(cases: Sequence[SuiteCase], patterns: Sequence[str]) -> list[SuiteCase]:
    """Those that a pattern names, by their own name or their genre's. With no pattern, all."""

    def fits(case: SuiteCase, pattern: str) -> bool:
        return any(fnmatchcase(name, pattern.casefold()) for name in (case.name, case.genre))

    for pattern in patterns:
        if not any(fits(case, pattern) for case in cases):
            names = ", ".join(case.name for case in cases)
            raise SuiteError(f"No case or genre is named {pattern!r}. The cases are: {names}.")
    return [case for case in cases if not patterns or any(fits(case, pattern) for pattern in patterns)]


def built(suite: Path, patterns: Sequence[str] = ()) -> list[SuiteCase]:
    """The chosen cases of a suite's folder. Tuning cases count only where there are no scored ones."""
    for cases in (SCORED, TUNING):
        if present := [case for case in cases if case.is_built(suite)]:
            return chosen(present, patterns)
    raise SuiteError(f"{suite} holds no suite. Make one with: python -m anygame_samples.suite build FOLDER")
