"""Watches a game's frames, and says what its Cast is so far."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from anygame_sdk.config import Config
from anygame_sdk.errors import LookError
from anygame_sdk.frame import Frame
from anygame_sdk.looks.cast import GAME, Cast, KindArt, View
from anygame_sdk.looks.casting.choices import Choices
from anygame_sdk.looks.casting.kinds import KindCasting, suggestion
from anygame_sdk.looks.casting.materials import MaterialCasting
from anygame_sdk.looks.casting.prompts import Prompt
from anygame_sdk.looks.casting.scenery import SceneryCasting
from anygame_sdk.looks.casting.setting import SettingFinder
from anygame_sdk.looks.casting.subjects import SubjectCasting
from anygame_sdk.looks.library import LIBRARY
from anygame_sdk.looks.look import SKY, SPACE, Look
from anygame_sdk.looks.settings import SETTINGS
from anygame_sdk.names import printable


class Caster:
    """Casts one game in `look`. Raises LookError if `config` names art that does not exist.

    Args:
        config: The game's `agr.toml`, whose entries win over everything.
        prompt: Words that say where the game is set and who is in it.
        choices: Another caster's, to agree with.
    """

    def __init__(self, look: Look, config: Config, prompt: str = "", choices: Choices | None = None) -> None:
        self._look, self._config, self._prompt = look, _checked(config), Prompt(prompt)
        self._prompt.check()
        self._given = choices or Choices()
        self._finder = SettingFinder()
        self._materials: SceneryCasting | MaterialCasting
        self._problems: list[str] = []
        self._notes: list[str] = []
        self._told: dict[str, str] = {}
        self._subjects: SubjectCasting | None = None
        self.kinds = KindCasting(look, self._config, self._prompt, self._given) if look.finish else None
        self._arts: Mapping[str, KindArt] | None = None
        self._has_begun = False
        if self.kinds is None:
            self._use_subjects()
        else:
            self._materials = SceneryCasting(look, config)
        self.cast = Cast()  # as `watch` last gave it

    @property
    def choices(self) -> Choices:
        return self.kinds.director.choices if self.kinds else self._given

    def watch(self, frame: Frame) -> Cast:
        """The Cast for `frame`, the game's next. It is the same object for as long as nothing changes."""
        self._see(frame, deciding=True)
        if not self._has_begun:
            self._begin(Cast("") if self._subjects else None)
        if self._subjects and isinstance(self._materials, MaterialCasting):
            self._materials.watch(frame)
            setting = "space" if self._finder.in_space else "meadow"
            view: View = "3d" if frame.camera.is_3d else "side" if self._materials.side_on else "top"
            self._arts = self._subjects.parts
        elif self.kinds and isinstance(self._materials, SceneryCasting):
            setting, view = self.kinds.director.place.setting, self.kinds.director.place.view
            self._materials.watch(frame, setting, view)
            if self._arts is None:
                self._arts = self._report(self.kinds)
        old = self.cast
        now = (setting, view, self._arts or {}, self._materials.grounds, tuple(self._problems))
        if now != (old.setting, old.view, old.kinds, old.materials, old.problems):
            self.cast = Cast(*now)
        return self.cast

    def read_ahead(self, frames: Iterable[Frame]) -> None:
        """See a whole clip's `frames` before watching them, so that no art or view changes on screen."""
        materials: set[str] = set()
        for frame in frames:
            self._see(frame, deciding=False)
            if isinstance(self._materials, SceneryCasting):
                self._materials.see(frame)
            materials.update(material.name for material in frame.materials)
        if self.kinds:
            self.kinds.director.conclude()
            place = self.kinds.director.place
            cast = Cast(place.setting, place.view, self.kinds.arts())
        else:
            cast = Cast("", kinds=self._subjects.parts if self._subjects else {})
        self._tell(*_absent(self._config.casting.kinds, cast.kinds, "kind"))
        self._tell(*_absent(self._config.casting.materials, materials, "material"))
        self._begin(cast)

    def take_notes(self) -> list[str]:
        """A line for the user on each choice and problem since the last call."""
        notes, self._notes = self._notes, []
        subjects = self._subjects.take_notes() if self._subjects else []
        choices = [note for note in notes if note not in self._problems]
        return (
            subjects
            + choices
            + self._materials.take_notes()
            + [note for note in notes if note not in choices]
        )

    def _begin(self, cast: Cast | None) -> None:
        self._has_begun = True
        if self._prompt.text:
            self._tell(self._prompt.problem(cast, self._look.name))

    def _see(self, frame: Frame, *, deciding: bool) -> None:
        if frame.camera.is_3d and self._subjects is None:
            self._use_subjects()
        if self._subjects:
            self._subjects.watch(frame)
        elif self.kinds and self.kinds.director.watch(frame, deciding=deciding):
            self._arts = None

    def _use_subjects(self) -> None:
        """3D games and fitted looks have no finish, so only subjects can play."""
        subjects, casting = self._look.subjects.values(), self._config.casting
        names = {name.casefold() for each in subjects for name in (each.name, each.spare_of, *each.aliases)}
        flat = {
            kind: art for kind, art in casting.kinds.items() if art in (GAME, *LIBRARY) and art not in names
        }
        kinds = {kind: art for kind, art in casting.kinds.items() if kind not in flat}
        self._subjects = SubjectCasting(
            self._look, replace(self._config, casting=replace(casting, kinds=kinds)), self._finder
        )
        self.kinds, self._materials = None, MaterialCasting(self._look, self._config, self._finder)
        for kind, art in flat.items():
            self._tell(
                f"agr.toml casts '{printable(kind)}' as '{art}', which needs a bundled look and a 2D game. "
                "Name one of the subjects that `agr looks` lists."
            )

    def _report(self, kinds: KindCasting) -> dict[str, KindArt]:
        arts, place = kinds.arts(), kinds.director.place
        lines = (
            {"setting": f"{place.setting}, {place.view} view ({place.reason})"}
            if kinds.director.settled and not place.modelled
            else {}
        )
        for kind, art in arts.items():
            if kind in kinds.director.parts or kinds.is_ordered(kind):
                lines[f"kind {kind}"] = f"{art.label} ({art.reason})"
        self._notes += [f"{what} -> {line}" for what, line in lines.items() if self._told.get(what) != line]
        self._told = lines
        return arts

    def _tell(self, *problems: str) -> None:
        new = [problem for problem in problems if problem and problem not in self._problems]
        self._problems += new
        self._notes += new


def _checked(config: Config) -> Config:
    """`config` with its setting spelled as it is in `SETTINGS`. A material cast as sky or space counts."""
    backdrops = {art.casefold() for art in config.casting.materials.values()}
    setting = "".join(config.look.setting.casefold().replace("_", " ").split()) or SPACE * (
        SPACE in backdrops
    )
    if setting and setting not in SETTINGS:
        raise LookError(
            f"agr.toml asks for the setting '{printable(config.look.setting[:100])}', but there is none. "
            f"{suggestion(setting[:100], SETTINGS)}The settings are: {', '.join(SETTINGS)}."
        )
    view = config.look.view or ("side" if SKY in backdrops else "")
    return replace(config, look=replace(config.look, setting=setting, view=view))


def _absent(cast: Iterable[str], present: Iterable[str], what: str) -> list[str]:
    """A note for each name in agr.toml's casting that the clip lacks, which may be a slip of the keys."""
    known = {part.casefold() for name in present for part in (name, name.partition(".")[0])}
    return [
        f"agr.toml casts '{name}', but this clip has no such {what}"
        for name in cast
        if name.casefold() not in known
    ]
