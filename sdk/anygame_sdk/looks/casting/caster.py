"""Watches a game's frames, and says what its Cast is so far."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from anygame_sdk.config import Config
from anygame_sdk.errors import LookError
from anygame_sdk.frame import Frame
from anygame_sdk.looks.cast import GAME, Cast, KindArt, View
from anygame_sdk.looks.casting.choices import Choices
from anygame_sdk.looks.casting.drawn import Arts, DrawnCasting
from anygame_sdk.looks.casting.kinds import suggestion
from anygame_sdk.looks.casting.materials import MaterialCasting
from anygame_sdk.looks.casting.prompts import Prompt
from anygame_sdk.looks.casting.subjects import SubjectCasting
from anygame_sdk.looks.casting.user_art import UserCasting, without_files
from anygame_sdk.looks.library import LIBRARY
from anygame_sdk.looks.look import SKY, SPACE, Look
from anygame_sdk.looks.settings import SETTINGS
from anygame_sdk.names import NameTable, printable, with_class


class Caster:
    """Casts one game in `look`. Raises LookError if `config` names art that does not exist.

    Args:
        config: The game's `agr.toml`, whose entries win over everything.
        prompt: Words that say where the game is set and who is in it.
        choices: Another caster's, to agree with.
    """

    def __init__(self, look: Look, config: Config, prompt: str = "", choices: Choices | None = None) -> None:
        self._look, self._config, self._prompt = look, _checked(without_files(config)), Prompt(prompt)
        self._prompt.check()
        self._given = choices or Choices()
        if look.art.files:  # what was mended may since have been drawn again
            self._given = replace(self._given, mends={})
        self._problems: tuple[str, ...] = ()
        self._notes: list[str] = []
        self._has_begun = False
        self._casting: DrawnCasting | _InSubjects = (
            DrawnCasting(look, self._config, self._prompt, self._given)
            if look.finish
            else self._in_subjects()
        )
        self.cast = Cast()  # as `watch` last gave it
        self._user, self._asked = UserCasting(look.art, config), config.casting
        self._roles = NameTable(config.casting.roles)
        self.tell(*self._user.problems)

    @property
    def drawn(self) -> DrawnCasting | None:
        """None for a fitted look or a 3D game, which only subjects can play."""
        return self._casting if isinstance(self._casting, DrawnCasting) else None

    @property
    def choices(self) -> Choices:
        return self.drawn.director.choices if self.drawn else self._given

    def watch(self, frame: Frame) -> Cast:
        """The Cast for `frame`, the game's next. It is the same object for as long as nothing changes."""
        cast = self._for(frame).watch(frame)
        cast = *cast[:2], *self._user.over(frame, *cast[1:], in_setting=self.drawn is not None)
        if self._roles:
            cast = *cast[:2], {kind: self._in_role(kind, art) for kind, art in cast[2].items()}, cast[3]
        if self._user.is_due(frame):
            self.tell(*self._user.unmatched())
        if not self._has_begun:
            self._begin(None if self.drawn else Cast(""))
        old = self.cast
        if cast != (old.setting, old.view, old.kinds, old.materials) or self._problems != old.problems:
            self.cast = Cast(*cast, self._problems)
        return self.cast

    def read_ahead(self, frames: Iterable[Frame]) -> None:
        """See a whole clip's `frames` before watching them, so that no art or view changes on screen."""
        materials: set[str] = set()
        for frame in frames:
            self._for(frame).see(frame)
            materials.update(material.name for material in frame.materials)
        cast = self._casting.conclude()
        self.tell(*_absent(self._asked.kinds | self._asked.roles, cast.kinds, "kind"))
        self.tell(*_absent(self._asked.materials, materials, "material"))
        self._user.has_seen_all = True
        self._begin(cast)

    def tell(self, *problems: str) -> None:
        """Add sentences to the Cast's problems, and to the notes."""
        new = [problem for problem in problems if problem and problem not in self._problems]
        self._problems += tuple(new)
        self._notes += new

    def take_notes(self) -> list[str]:
        """A line for the user on each choice and problem since the last call."""
        notes, self._notes = self._notes, []
        return self._user.noted(self._casting.take_notes()) + notes

    def _in_role(self, kind: str, art: KindArt) -> KindArt:
        role = self._roles.get(*with_class(kind))
        return replace(art, role=role) if role else art

    def _begin(self, cast: Cast | None) -> None:
        self._has_begun = True
        if self._prompt.text:
            self.tell(self._prompt.problem(cast, self._look.name))

    def _for(self, frame: Frame) -> DrawnCasting | _InSubjects:
        if frame.camera.is_3d and self.drawn:
            self._casting = self._in_subjects()
        return self._casting

    def _in_subjects(self) -> _InSubjects:
        """Entries of `agr.toml` that ask for a finish are set aside."""
        subjects, casting = self._look.subjects.values(), self._config.casting
        names = {name.casefold() for each in subjects for name in (each.name, each.spare_of, *each.aliases)}
        finished = {GAME, *LIBRARY} - names
        for kind, art in casting.kinds.items():
            if art in finished:
                self.tell(
                    f"agr.toml casts '{printable(kind)}' as '{art}', which needs a bundled look and a 2D "
                    "game. Name one of the subjects that `agr looks` lists."
                )
        kinds = {kind: art for kind, art in casting.kinds.items() if art not in finished}
        return _InSubjects(self._look, replace(self._config, casting=replace(casting, kinds=kinds)))


class _InSubjects:
    """Casts a look's own subjects and materials, and nothing else."""

    def __init__(self, look: Look, config: Config) -> None:
        self._kinds = SubjectCasting(look, config)
        self._materials = MaterialCasting(look, config, self._kinds.setting)

    def see(self, frame: Frame) -> None:
        self._kinds.watch(frame)

    def conclude(self) -> Cast:
        return Cast("", kinds=self._kinds.parts)

    def watch(self, frame: Frame) -> Arts:
        self._kinds.watch(frame)
        self._materials.watch(frame)
        view: View = "3d" if frame.camera.is_3d else "side" if self._materials.side_on else "top"
        return (
            SPACE if self._kinds.setting.in_space else "meadow",
            view,
            self._kinds.parts,
            self._materials.grounds,
        )

    def take_notes(self) -> list[str]:
        return self._kinds.notes.take() + self._materials.notes.take()


def _checked(config: Config) -> Config:
    """`config` with its setting spelled as it is in `SETTINGS`. A material cast as sky or space counts."""
    backdrops = {art.casefold() for art in config.casting.materials.values()}
    setting = "".join(config.look.setting.casefold().replace("_", " ").split())
    setting = setting or (SPACE if SPACE in backdrops else "")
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
