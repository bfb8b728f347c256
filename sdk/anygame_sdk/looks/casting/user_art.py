"""Gives kinds and materials the user's files, in place of whatever else was cast for them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

from anygame_sdk.config import Casting, Config
from anygame_sdk.frame import Frame, Rgb
from anygame_sdk.looks.art.index import ROLE_TILES, Found, index_of, rank
from anygame_sdk.looks.art.naming import Tags, bare, key_of, plainest
from anygame_sdk.looks.art.values import UserArt, names_file
from anygame_sdk.looks.cast import GAME, KindArt, MaterialArt, View
from anygame_sdk.looks.finishes.colors import luma
from anygame_sdk.looks.look import Role
from anygame_sdk.names import NameTable, nearest, printable, with_class

_PATIENCE = 3.0  # game seconds of play, after which a file that matches nothing is reported
_MAX_TOLD = 12  # files that match nothing
_APART = 0.8  # the brightness of a second material that shares a tile with a lighter one


def without_files(config: Config) -> Config:
    """`config` without the entries of `[casting]` that name files."""
    kinds, materials = (
        {name: art for name, art in table.items() if not names_file(art)}
        for table in (config.casting.kinds, config.casting.materials)
    )
    return replace(config, casting=Casting(kinds, materials))


class UserCasting:
    """An entry of `agr.toml` wins over a file's name."""

    def __init__(self, art: UserArt, config: Config) -> None:
        self._art, self._index = art, index_of(art)
        self._kinds, self._materials = NameTable(config.casting.kinds), NameTable(config.casting.materials)
        self._given: tuple[object, object] = None, None
        self._cast: tuple[Mapping[str, KindArt], Mapping[str, MaterialArt]] = {}, {}
        self._colors: dict[str, Rgb] = {}  # the game's, by material
        self._used: set[str] = set(self._index.backdrops)
        self.has_seen_all = False  # of a clip
        self._noted: object = None
        self._lines: dict[str, str] = {}
        self._began: float | None = None
        self._is_told = self._is_above = False
        asked = dict.fromkeys([*config.casting.kinds.values(), *config.casting.materials.values()])
        self.problems = [
            *art.problems,
            *(
                f"agr.toml names {printable(path)}, which this look's file does not hold."
                for path in asked
                if names_file(path) and path not in art.named
            ),
        ]

    def over(
        self, frame: Frame, view: View, kinds: Mapping[str, KindArt], materials: Mapping[str, MaterialArt]
    ) -> tuple[Mapping[str, KindArt], Mapping[str, MaterialArt]]:
        """The same objects for as long as it is given the same."""
        if not self._art.files:
            return kinds, materials
        if kinds is not self._given[0] or materials is not self._given[1]:
            self._is_above = view == "top"
            self._used.update([self._index.tile_for("ground")] * self._is_above)  # it lies under everything
            self._colors |= {material.name: material.color for material in frame.materials}
            self._given, self._cast = (kinds, materials), (self._cast_kinds(kinds), self._tiled(materials))
        return self._cast

    def is_due(self, frame: Frame) -> bool:
        """Whether it is time to say what matches nothing."""
        if self._began is None and frame.entities:
            self._began = frame.time
        has_waited = self._began is not None and frame.time > self._began + _PATIENCE
        return not self._is_told and (self.has_seen_all or has_waited)

    def noted(self, notes: list[str]) -> list[str]:
        """Another casting's `notes`, with the user's files in place of the art that those have replaced."""
        if not notes and self._noted is self._cast:
            return notes
        tables: dict[str, Mapping[str, KindArt | MaterialArt]] = {
            "kind": self._cast[0],
            "material": self._cast[1],
        }
        lines = {
            f"{what} {name}": f"{printable(art.label)} ({art.reason})"
            for what, arts in tables.items()
            for name, art in arts.items()
            if art.source == "user"
        }
        new = [f"{what} -> {line}" for what, line in lines.items() if self._lines.get(what) != line]
        self._noted, self._lines = self._cast, lines
        return [note for note in notes if note.partition(" -> ")[0] not in lines] + new

    def unmatched(self) -> list[str]:
        """A sentence for each file that plays nothing."""
        self._is_told, sentences = True, []
        kinds, materials = self._cast
        for purpose, what, names in (("sprite", "kind", kinds), ("material", "material", materials)):
            idle = [path for path in self._index.paths[purpose] if path not in self._used]  # type: ignore[index]
            if len(idle) > _MAX_TOLD:
                sentences.append(f"{len(idle):,} pictures play no {what}, such as {printable(idle[0])}.")
                continue
            for path in idle:
                near = " or ".join(map(printable, nearest(bare(path.rpartition("/")[2]), names)))
                sentences.append(
                    f"{printable(path)} matches no {what}{' so far' * (not self.has_seen_all)}."
                    + f" Did you mean {near}?" * bool(near)
                )
        return sentences

    def _cast_kinds(self, kinds: Mapping[str, KindArt]) -> dict[str, KindArt]:
        rivals, cast = {key_of(name) for kind in kinds for name in with_class(kind)}, dict(kinds)
        for kind, own in kinds.items():
            if asked := self._kinds.get(*with_class(kind)):
                found = [(path, plainest(path)[1]) for path in self._art.named.get(asked, ())]
            else:
                found = self._index.for_kind(kind, rivals)
            if files := self._chosen(found):
                first = self._art.files[files[0][0]]
                role: Role = next((role for role in get_args(Role) if role == first.role), own.role)
                cast[kind] = replace(
                    own,
                    art=asked or files[0][0],
                    role=role,
                    dye=None,
                    source="user",
                    reason="agr.toml" if asked else "by its file's name",
                    keeps_color=False,
                    outline=own.outline if first.style == "finished" else None,
                    marked=False,
                    files=tuple(files),
                )
        uses = Counter(art.files for art in cast.values())
        return {
            kind: replace(art, keeps_color=True, marked=kinds[kind].marked)
            if art.files and uses[art.files] > 1
            else art
            for kind, art in cast.items()
        }

    def _chosen(self, found: Found) -> Found:
        """For each state and view, one file or a run of numbered ones. The plainest come first."""
        slots: dict[Tags, Found] = defaultdict(list)
        for path, tags in sorted(found, key=lambda each: rank(each[0])):
            slots[tags._replace(number=None, fit="", dye="", state=tags.state or "idle")].append((path, tags))
            self._used.add(path.removeprefix("./"))
        chosen: Found = []
        for slot in sorted(slots, key=lambda slot: (slot.state != "idle", slot.state != "move", slot[:3])):
            first = min(slots[slot], key=lambda each: (each[0].count("/"), each[1].number is not None))
            run = {
                tags.number: (path, tags) for path, tags in slots[slot][::-1] if _is_beside(path, first[0])
            }
            numbered = [run[number] for number in sorted(n for n in run if n is not None)]
            sizes = {self._art.files[path].size for path, _ in numbered}
            if None in run:
                chosen.append(run[None])
            else:  # pictures of several sizes with no state are variants, and not frames
                chosen += numbered if first[1].state or len(sizes) == 1 else numbered[:1]
        return chosen

    def _tiled(self, materials: Mapping[str, MaterialArt]) -> dict[str, MaterialArt]:
        cast, firsts = dict(materials), dict[str, str]()
        for name, own in materials.items():
            path, reason = self._tile_for(name, own)
            is_behind = own.role == "backdrop" or (own.role == "ground" and name == next(iter(materials)))
            if not path and is_behind and (backdrops := self._index.backdrops):
                cast[name] = replace(
                    own, art=backdrops[0], source="user", role="backdrop", reason="the backdrop"
                )
            if not path:
                continue
            role = "ground" if own.role == "backdrop" else own.role
            first = firsts.setdefault(path, name)
            is_lighter = luma(self._colors.get(name, (0, 0, 0))) > luma(self._colors.get(first, (0, 0, 0)))
            cast[name] = MaterialArt(
                path,
                1.0 if first == name else 1 / _APART if is_lighter else _APART,
                source="user",
                role=role,
                reason=reason,
                color=self._art.files[path].color,
                hollow=own.hollow and own.role != "backdrop",
                drifts=own.drifts,
                is_chosen=True,
            )
        return cast

    def _tile_for(self, name: str, own: MaterialArt) -> tuple[str, str]:
        if asked := self._materials.get(name):
            paths = self._art.named.get(asked, ())
            self._used.update(path.removeprefix("./") for path in paths)
            return (paths[0], "agr.toml") if paths else ("", "")
        names = {name: "by its file's name", re.sub(r"-[0-9a-f]{6}$", "", name): "by its file's name"}
        if own.role not in ("marking", "backdrop") and (own.art != GAME or own.color):
            names |= {own.art: f"it is {own.art}"} if own.art not in (GAME, "plain") else {}
            names |= dict.fromkeys(ROLE_TILES.get(own.role, ()), f"its role is {own.role}")
        elif own.role == "backdrop" and self._is_above:
            names |= dict.fromkeys(ROLE_TILES["ground"], "it fills the window")
        for each, reason in names.items():
            if path := self._index.tile(each):
                self._used.update(path for path, _ in self._index.find("material", each))
                return path, reason
        return "", ""


def _is_beside(path: str, other: str) -> bool:
    return path.rpartition("/")[0] == other.rpartition("/")[0]
