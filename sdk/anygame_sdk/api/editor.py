"""Seeing and changing a clip's cast, a frame at a time."""

from __future__ import annotations

import os
import tempfile
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from PIL import Image

from anygame_sdk.api.art import find_art
from anygame_sdk.api.cast import clip_problems
from anygame_sdk.client.clip_limits import recorded_header
from anygame_sdk.clip import Clip
from anygame_sdk.config import FILE_NAME, Config
from anygame_sdk.config.writing import Entry, edited, entries_in, value_in
from anygame_sdk.editing import gallery, own_art
from anygame_sdk.editing.files import Change, GameFiles
from anygame_sdk.editing.problems import Problem, located
from anygame_sdk.editing.stills import Stills, Style
from anygame_sdk.editing.things import Thing, Things
from anygame_sdk.errors import AnygameError, ConfigError
from anygame_sdk.frame import Array
from anygame_sdk.frame.strokes import LAYERS
from anygame_sdk.looks.art.locating import art_folders
from anygame_sdk.looks.art.values import FOLDER_NAME, UserArt
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.casting import Caster
from anygame_sdk.looks.format import DEFAULT, find_look
from anygame_sdk.looks.format.art import ArtReader
from anygame_sdk.looks.look import Look
from anygame_sdk.names import printable, with_class
from anygame_sdk.restyling import OnProgress

_OPTIONS = {"name": "look", "setting": "setting", "view": "view", "hud": "HUD"}  # of [look]


class _Superseded(Exception):
    """There has been another change since a clip began to be cast."""


class Editor:
    """A clip whose agr.toml and art can be changed and shown at once, as in `agr studio`.

    Each change is saved as it is made, among the user's own edits and comments, and can be undone. Until
    `settle` is called, the cast and the pictures are drafts. Threads may share one. Raises AnygameError.

    Args:
        clip: An .agr file, or a blockout video.
        config: The agr.toml to read and change. By default beside the clip. A new one starts as the clip's.
        art: The folder of art, which need not exist yet. By default `agr-art` beside `config`.
        look: A bundled look's name or a .look file, to show until another is chosen.
        on_progress: Told a stage's name and a share from 0 to 1 while the clip is opened.
    """

    def __init__(
        self,
        clip: str | Path,
        *,
        config: str | Path | None = None,
        art: str | Path | None = None,
        look: str | Path | None = None,
        on_progress: OnProgress = lambda stage, share: None,
    ) -> None:
        path, header = Path(clip).absolute(), recorded_header(Path(clip))
        self.config_file = Path(config or path.with_name(FILE_NAME)).expanduser().absolute()
        usual = [*filter(os.path.isdir, art_folders(None, [path, self.config_file]))]
        usual.append(self.config_file.with_name(FOLDER_NAME))
        self.art_folder = Path(art or usual[0]).expanduser().absolute()
        blank = header.config if config else edited(header.config, {Entry("", "game"): header.game})
        self._files = GameFiles(self.config_file, self.art_folder, blank, self._check)
        first = self._files.read()
        if not config and first.game not in ("", header.game):
            raise ConfigError(
                f"{self.config_file} is for the game '{printable(first.game)}', and this clip is of another. "
                "Move the clip to a folder of its own, or name another file with --config."
            )
        self._given = {first.look.name: look} if look else {}  # by the [look] name that it stands in for
        self._reader, self._lock = ArtReader([self.art_folder], path.parent), threading.RLock()
        self._with_art = lru_cache(8)(partial(_with_art, lru_cache(8)(find_look)))
        self._style = self._styled(first)
        self._stills = Stills(path, self._style, on_progress)
        self._problems: tuple[object, list[Problem]] = None, []
        self._settling = threading.Lock()
        self.revision = 0  # grows whenever a picture may have changed
        self.trouble = ""  # why the agr.toml as it was last saved cannot be used, if so

    def __enter__(self) -> Editor:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stills.close()

    def use(self, clip: str | Path) -> None:
        """Go on with another recording of the same game."""
        stills = Stills(Path(clip).absolute(), self._style, lambda stage, share: None)
        with self._settling, self._lock:
            self._stills, self.revision = stills, self.revision + 1

    @property
    def clip(self) -> Clip:
        """As it was recorded."""
        return self._stills.recorded

    @property
    def config(self) -> Config:
        return self._style.config

    @property
    def look(self) -> str | Path:
        return self._look_for(self.config)

    @property
    def has_finish(self) -> bool:
        """Whether settings and the library apply: the game is 2D, and the look is not a fitted one."""
        return gallery.has_finish(self._style.look, self._stills.reading.renderer.cast)

    @property
    def is_settled(self) -> bool:
        return self._stills.is_settled(self._style)

    @property
    def history(self) -> tuple[list[str], list[str]]:
        """What `undo` and `redo` would do, in words. The next of each is the last."""
        return [each.label for each in self._files.undoing], [each.label for each in self._files.redoing]

    def refresh(self) -> None:
        """Take in what the user has saved by hand. A bad agr.toml is told in `trouble`, and not used."""
        with self._lock:
            try:
                style = self._styled(self._files.read())
                if style.key != self._style.key:
                    Caster(style.look, style.config)
                    self._style, self.revision = style, self.revision + 1
                self.trouble = ""
            except AnygameError as error:
                self.trouble = str(error)

    def settle(self) -> None:
        """Cast the whole clip, as `restyle` does. It gives up if there is another change meanwhile."""

        def check(stage: str, share: float) -> None:
            if self._style is not style:
                raise _Superseded

        with self._settling, suppress(_Superseded):
            if not self._stills.is_settled(style := self._style):
                self._stills.settle(style, check)
                with self._lock:
                    self.revision += 1

    def cast(self, frame: int = 0) -> Cast:
        """A draft that follows a new layer or name has only the kinds that are in `frame`."""
        return self._stills.cast(self._style, frame)

    def problems(self) -> list[Problem]:
        """Those of `agr cast`, as last settled, each with the frame and the thing that it is about."""
        reading = self._stills.reading
        if self._problems[0] is not reading:
            self._problems = reading, located(clip_problems(reading.clip, reading.renderer.cast), reading)
        return self._problems[1]

    def clearest_frames(self) -> Mapping[str, int]:
        """For each kind a frame that shows it whole, and for each material its first, as last settled."""
        return self._stills.reading.clearest

    def raw(self, frame: int) -> Array:
        """The game's own picture, as uint8 RGB."""
        return self.clip[frame].passes["final"]

    def styled(self, frame: int) -> Array:
        """A frame in finished art, as uint8 RGB."""
        return self._stills.picture(self._style, frame)

    def sketch(self, frame: int, **options: Any) -> Array:
        """A draft of what `styled` would give after `set_look(**options)`. Nothing is saved."""
        config = replace(self.config, look=replace(self.config.look, **options))
        with self._lock:
            style = self._styled(config, options.get("name"))
        return self._stills.sketch(style, frame)

    def things(self, frame: int) -> list[Thing]:
        """Each kind, material and group of strokes in a frame, with its layer and the reasons for that."""
        return Things(*self._stills.frame(self.config, frame)).all

    def thing_at(self, frame: int, x: int, y: int) -> Thing | None:
        """The one of `things` that shows at a pixel. None outside the window."""
        return Things(*self._stills.frame(self.config, frame)).at(x, y)

    def art_for(self, name: str, words: str = "") -> list[gallery.Art]:
        """What could play a kind or material, the likeliest first. `words` are as for `find_art`."""
        look, cast = self._style.look, self._whole_cast()
        if name in cast.materials and name not in cast.kinds:
            return gallery.for_material(look, cast, words)
        return gallery.for_kind(look, cast, name, words, find_art(words), find_art(with_class(name)[1]))

    def icon(self, sort: str, label: str, kind: str = "") -> Image.Image:
        """A small picture of one of `art_for`, or of a `file` of the user's, in any `kind`'s colour.

        The sort `game` is the kind as the game drew it.
        """
        cast, reading = self._whole_cast(), self._stills.reading
        frame = reading.clip[reading.clearest[kind]] if kind in reading.clearest else None
        own = [each for each in frame.entities if each.kind == kind] if frame else []
        entity = max(own, key=lambda each: each.visible, default=None)
        if sort == "game":
            return gallery.close_up(frame, entity) if frame and entity else Image.new("RGBA", (1, 1))
        color, tint = (
            entity.team or entity.color if entity else None,
            kind in cast.kinds and cast.kinds[kind].keeps_color,
        )
        return gallery.icon(self._style.look, cast, sort, label, color, tint)

    def set_look(self, **options: str) -> None:
        """Set any of `name`, `setting`, `view` and `hud` under [look]. An empty one is worked out again."""
        if not options.keys() <= _OPTIONS.keys():
            raise ConfigError(f"[look] has only {', '.join(_OPTIONS)}.")
        label = ", ".join(f"{_OPTIONS[key]}: {value or 'automatic'}" for key, value in options.items())
        self._given = {name: look for name, look in self._given.items() if name != options.get("name")}
        self._make(Change(label, {Entry("look", key): value for key, value in options.items()}))

    def set_art(self, name: str, art: str) -> None:
        """Cast a kind or material as one of `art_for`, as "game" for its own shapes, or with "" afresh."""
        self._make(Change(f"{name}: {art or 'automatic'}", {self._casting(name): art}))

    def set_role(self, kind: str, role: str) -> None:
        """One of hero, enemy, tower, vehicle, shot, pickup, prop and burst, or "" to work it out."""
        self._make(Change(f"{kind}: {role or 'automatic role'}", {Entry("casting.roles", kind): role}))

    def set_layer(self, group: str, layer: str) -> None:
        """Move a thing's `group` to scenery, entities, effects or hud, or with "" leave it to capture."""
        if layer not in ("", *LAYERS) or not group:
            raise ConfigError(f"Name a group, and one of the layers: {', '.join(LAYERS)}.")
        self._make(Change(f"{group}: {layer or 'automatic layer'}", {Entry("layers", group): layer}))

    def rename(self, kind: str, name: str) -> None:
        """Call a kind something else, which casts it by that name. Another kind's name makes the two one."""
        with self._lock:
            config, name = self._files.read(), name.strip()
            found = [old for old, new in config.kinds.items() if new == kind] or [kind]
            values = {Entry("kinds", old): name * (name != old) for old in found}
            for table in ("casting.kinds", "casting.roles"):
                old, new = Entry(table, kind), Entry(table, name or found[0])
                if (value := value_in(config, old)) and old.key.casefold() != new.key.casefold():
                    values |= {old: "", new: value_in(config, new) or value}
            self._make(Change(f"{kind} is {name or found[0]}", values))

    def add_art(self, name: str, data: bytes, filename: str) -> None:
        """Save a picture as a kind's or material's art. What it replaces is kept in the folder `__replaced`.

        Args:
            data: The file's contents.
            filename: Its name, for the suffix and for a sheet's tag such as `strip6`.
        """
        with self._lock, tempfile.TemporaryDirectory(prefix="anygame-") as scratch:
            cast, config, entry = self._whole_cast(), self._files.read(), self._casting(name)
            place = own_art.place_for(name, filename, cast)
            file = own_art.staged(data, filename, place, Path(scratch))
            older = own_art.files_for(name, self._reader.list(config).sources, cast)
            is_overruled = "." in name and entries_in(config, entry.table).get(with_class(name)[1])
            is_found = own_art.files_for(name, [place], cast) and not is_overruled
            change = Change(
                f"{name}: {filename}",
                {entry: "" if is_found else place},
                [self.art_folder / path for path in older],
                {self.art_folder / place: file},
            )
            self._make(change)

    def undo(self) -> None:
        """Take back the last change. What the user has edited by hand since stays."""
        self._then_refresh(self._files.undo)

    def redo(self) -> None:
        self._then_refresh(self._files.redo)

    def _make(self, change: Change) -> None:
        self._then_refresh(partial(self._files.make, change))

    def _then_refresh(self, action: Callable[[], None]) -> None:
        with self._lock:
            action()
            self.refresh()

    def _check(self, config: Config) -> None:
        Caster(self._styled(config).look, config)

    def _look_for(self, config: Config) -> str | Path:
        return self._given.get(config.look.name) or config.look.name or DEFAULT

    def _styled(self, config: Config, look: str | None = None) -> Style:
        return Style(
            config, self._with_art(look or self._look_for(config), self._reader.read(config) or None)
        )

    def _whole_cast(self) -> Cast:
        settled, latest = self._stills.reading.renderer.cast, self._stills.latest_cast
        kinds, materials = {**settled.kinds, **latest.kinds}, {**settled.materials, **latest.materials}
        return replace(latest, kinds=kinds, materials=materials)

    def _casting(self, name: str) -> Entry:
        cast = self._whole_cast()
        is_material = name in cast.materials and name not in cast.kinds
        return Entry("casting.materials" if is_material else "casting.kinds", name)


def _with_art(find: Callable[[str | Path], Look], look: str | Path, art: UserArt | None) -> Look:
    return find(look).with_art(art) if art else find(look)
