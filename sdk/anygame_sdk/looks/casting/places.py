"""Chooses a 2D game's setting and view, and holds them steady."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from typing import Literal

from anygame_sdk.config import LookOptions
from anygame_sdk.lexicon import LEXICON
from anygame_sdk.looks.casting.choices import Place
from anygame_sdk.looks.casting.scoring import Candidates, Tags, fading, weighted
from anygame_sdk.looks.casting.sightings import DOWN, UP
from anygame_sdk.looks.casting.survey import ACTORS, News, Survey
from anygame_sdk.looks.casting.words import stem
from anygame_sdk.looks.library import LIBRARY
from anygame_sdk.looks.settings import SETTINGS

View = Literal["top", "side"]

_SURE = 3.0  # a setting that leads all others by this much needs no more watching
_BETTER = 1.5  # one that leads by this much replaces a guess
_HABIT = 0.4  # the lead that the setting on screen starts with
_MENU = 0.4  # what a menu's colours and layout count for
_ORDERED = 100.0
_NOBODY = 0.6  # how abstract a game is taken to be while it has shown no entity
_COLORS = 2.5
_INHABITANT = 0.8  # what a drawing's name says, shared among the settings that it suits
_WAIT = 2.0  # game seconds of play in which the lead that is needed falls to nothing
_GUESSES = 3  # places that may be shown before one is settled
_VIEWS: tuple[View, ...] = ("top", "side")


class PlaceFinder:
    """A title screen gets a guess, and the first seconds of play settle it.

    After that, a first jump may turn the view to the side. And in case what was taken for play was only a
    menu, the first scene to have nothing but new kinds may move a game that is plainly set elsewhere.
    """

    def __init__(
        self, survey: Survey, asked: LookOptions, modelled: Collection[str], known: Place | None
    ) -> None:
        self._survey, self._asked, self._modelled = survey, asked, modelled
        self.place, self.settled = known or Place(), known is not None
        self.may_move = known is None
        self._guesses, self._lead = int(self.settled), 0.0
        places()  # before the game is waiting

    @property
    def may_turn(self) -> bool:
        if self.settled and (self.place.view == "side" or "side" not in SETTINGS[self.place.setting].views):
            return False
        return not self._asked.view

    @property
    def may_steer(self) -> bool:
        """Whether it matters if the game turns its hero, who would then not always face one way."""
        return "#steered" not in self._survey.layout and (self.place.ahead is not None or not self.settled)

    def weigh(self, news: News) -> None:
        survey = self._survey
        enough = _SURE * (1 - survey.played / _WAIT) if survey.kinds else math.inf
        if not self.settled and (news.learnt or self._lead >= enough or not self._guesses):
            place, self._lead = self._likeliest()
            self.settled = place.modelled or self._lead >= enough
            is_play = news.scene and "#actors" in _company(survey)
            is_better = (is_play or self._lead >= _BETTER) and self._guesses < _GUESSES
            if self.settled or is_better or not self._guesses:
                self._guesses += place != self.place or not self._guesses
                self.place = place
        elif self.settled and self.may_move and news.cut:
            place, lead = self._likeliest()
            self.may_move = False
            self.place = place if lead >= _SURE and not self.place.modelled else self.place
        elif news.learnt:
            self._turn()

    def conclude(self) -> None:
        if not self.settled:
            self.place = self._likeliest()[0]
        self.settled, self.may_move = True, False
        self._turn()

    def _turn(self) -> None:
        if "#jump" in self._survey.layout and self.may_turn:
            self.place = replace(self.place, view="side", ahead=None)
        if "#steered" in self._survey.layout:
            self.place = replace(self.place, ahead=None)

    def _likeliest(self) -> tuple[Place, float]:
        """With its lead over any other setting."""
        survey, asked = self._survey, self._asked
        layout = (
            survey.layout if survey.kinds else {tag: _MENU * weight for tag, weight in survey.layout.items()}
        )
        wanted = survey.words | layout | _company(survey) | {"#always": 1.0}
        wanted |= {f"setting:{self.place.setting}": _HABIT * bool(self._guesses)}
        wanted |= {f"setting:{asked.setting}": _ORDERED, f"view:{asked.view}": _ORDERED}
        (best, score), *others = places().ranked(wanted)
        lead = score - next(each for place, each in others if place[0] != best[0])
        grounds = [said for tag in places().grounds(best, wanted) if (said := _said(tag))]
        reason = "agr.toml" if asked.setting else f"by {', '.join(grounds[:3])}" if grounds else "by default"
        return Place(*best, reason, _ahead(survey.layout, *best), self._is_modelled()), lead

    def _is_modelled(self) -> bool:
        kinds = {k: seen for k, seen in self._survey.kinds.items() if seen.name.noun or k in self._modelled}
        named = sum(kind in self._modelled and seen.figure.detail != "sprite" for kind, seen in kinds.items())
        return named >= max(3, 0.8 * len(kinds))


@cache
def places() -> Candidates[tuple[str, View]]:
    offers: dict[tuple[str, View], Tags] = {}
    for name, setting in SETTINGS.items():
        lives = (entry for entry in LIBRARY.values() if name in entry.settings and len(entry.settings) < 4)
        tags = {stem(entry.name.replace("_", "")): _INHABITANT / len(entry.settings) for entry in lives}
        tags |= fading(map(stem, setting.tags), 1.0, 0.02, 0.7) | {stem(name): 1.7}
        tags = _sum(tags, _cues("setting_cues", name), {f"#colors:{name}": _COLORS, f"setting:{name}": 1.0})
        for view in _VIEWS:
            usual = 0.8 if view == setting.views[0] else 0.0 if view in setting.views else -6.0
            offers[name, view] = _sum(tags, _cues("view_cues", view), {f"view:{view}": 1.0, "#always": usual})
    return Candidates(offers)


def _sum(*all_tags: Tags) -> Tags:
    return {tag: sum(each.get(tag, 0.0) for each in all_tags) for tags in all_tags for tag in tags}


def _cues(table: str, name: str) -> Tags:
    cues = weighted(LEXICON[table].get(name, ()))
    return {tag if tag.startswith("#") else stem(tag): weight for tag, weight in cues.items()}


def _said(tag: str) -> str:
    if tag.startswith("#"):
        return " ".join(LEXICON["cue_names"].get(tag[1:].partition(":")[0], ()))
    return "" if ":" in tag else f"'{tag}'"


def _company(survey: Survey) -> Tags:
    """Whether the game is played by characters or by shapes."""
    names = [seen.name for seen in survey.kinds.values()]
    parts = {name.part for name in names}
    if survey.is_rally:
        return {"#abstract": 2.0}
    if parts.isdisjoint((*ACTORS, "tower")):
        roles = {LIBRARY[name.noun].role for name in names if name.noun in LIBRARY and not name.is_shape}
        if not roles.isdisjoint(("hero", "enemy", "vehicle")):
            return {"#figures": 1.0}
        is_abstract = any(name.is_shape for name in names) or bool(parts & {"ball", "piece"})
        sides = [min(seen.figure.width, seen.figure.height) for seen in survey.kinds.values()]
        return {"#abstract": float(is_abstract) if names else _NOBODY, "#tiles": min(sides, default=0) >= 60}
    hero = survey.kinds.get(survey.hero or "")
    ways, is_level = hero.directions if hero else set(), "#jump" in survey.layout
    if hero and hero.figure.pointed and survey.layout.keys() >= {"#steered", "#dark", "#open"}:
        return {"#actors": 1.0, "#pilot": 1.0}
    is_shooter = survey.layout.keys() >= {"#upwards", "#dark", "#open"}
    is_below = survey.layout.keys() >= {"#upwards", "#open"}
    return {
        "#actors": 1.0,
        "#walker": float(is_level or (bool(ways & {UP, DOWN}) and not is_below)),
        "#catcher": float(is_below and "shot" not in parts and not is_shooter),
        "#shooter": is_shooter * (1.0 if "shot" in parts else 0.6),
        "#gunner": float(is_below and "shot" in parts),
    }


def _ahead(layout: Tags, setting: str, view: View) -> float | None:
    if "#steered" in layout or (view == "side" and setting not in ("space", "sky")):
        return None
    if setting in ("highway", "racetrack") and "#road" in layout:
        return 0.0 if "#across" in layout else -math.pi / 2 if "#straight" in layout else None
    if "#upwards" in layout and setting != "racetrack":
        return -math.pi / 2
    return 0.0 if "#rightwards" in layout and setting in ("space", "sky", "highway") else None
