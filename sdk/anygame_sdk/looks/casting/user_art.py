"""Gives kinds and materials the user's files, in place of whatever else was cast for them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

from anygame_sdk.config import Casting, Config
from anygame_sdk.frame import Frame, Rgb
from anygame_sdk.looks.art.index import Found, index_of, rank
from anygame_sdk.looks.art.naming import Tags, bare, key_of, plainest, words_of
from anygame_sdk.looks.art.values import UserArt, names_file
from anygame_sdk.looks.cast import GAME, KindArt, MaterialArt, View
from anygame_sdk.looks.casting.kinds import suggestion
from anygame_sdk.looks.casting.packs import Pack
from anygame_sdk.looks.finishes.colors import luma
from anygame_sdk.looks.library import LIBRARY
from anygame_sdk.looks.look import Role
from anygame_sdk.looks.perception import difference
from anygame_sdk.names import NameTable, printable, with_class

_PATIENCE = 3.0  # game seconds of play, after which a file that matches nothing is reported
_MAX_TOLD = 12  # files that match nothing
_NEAR, _SAME = 45.0, 12.0  # in CIELAB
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
        self._kind_colors: dict[str, Rgb] = {}
        self._pack = Pack(art, self._index) if self._index.is_pack else None
        self._used: set[str] = {*self._index.backdrops, *self._index.role_tiles}
        self.has_seen_all = False  # of a clip
        self._noted: object = None
        self._lines: dict[str, str] = {}
        self._began: float | None = None
        self._is_told = self._is_above = self._in_setting = False
        asked = dict.fromkeys([*config.casting.kinds.values(), *config.casting.materials.values()])
        self.problems = [
            *_briefly(art.problems, 1 if self._pack else _MAX_TOLD),
            *(
                f"agr.toml names {printable(path)}, which this look's file does not hold."
                for path in asked
                if names_file(path) and path not in art.named
            ),
        ]

    def over(
        self,
        frame: Frame,
        view: View,
        kinds: Mapping[str, KindArt],
        materials: Mapping[str, MaterialArt],
        *,
        in_setting: bool,
    ) -> tuple[Mapping[str, KindArt], Mapping[str, MaterialArt]]:
        """The same objects while it is given the same. Only `in_setting` do materials have roles."""
        if not self._art.files:
            return kinds, materials
        if (kinds, materials) != self._given:
            self._is_above, self._in_setting = view == "top" and in_setting, in_setting
            self._colors |= {material.name: material.color for material in frame.materials}
            self._kind_colors |= {each.kind: each.team or each.color for each in frame.entities[::-1]}
            self._given = (kinds, materials) if in_setting else (dict(kinds), dict(materials))  # which change
            self._cast = self._cast_kinds(kinds), self._tiled(materials)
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
        """A sentence for each file that plays nothing. Most of a pack never does."""
        self._is_told, sentences = True, list[str]()
        if self._pack:
            return sentences
        kinds, materials = self._cast
        for purpose, what, names in (("sprite", "kind", kinds), ("material", "material", materials)):
            idle = [path for path in self._index.paths[purpose] if path not in self._used]  # type: ignore[index]
            classes = {key_of(with_class(name)[1]) for name in names if "." in name}  # for varieties to come
            idle = [
                path for path in idle if key_of(path.rpartition("/")[2].rpartition(".")[0]) not in classes
            ]
            if len(idle) > _MAX_TOLD:
                sentences.append(f"{len(idle):,} pictures play no {what}, such as {printable(idle[0])}.")
                continue
            for path in idle:
                advice = suggestion(path.rpartition("/")[2].partition(".")[0], names)
                late = "" if self.has_seen_all else " so far"
                sentences.append(printable(f"{path} matches no {what}{late}. {advice}".strip()))
        return sentences + [
            f"{printable(path)} is not used. Name it panel, button or plate, or for an emblem such as heart."
            for path in self._index.paths["icon"][:_MAX_TOLD]
            if "_".join(words_of(bare(path.rpartition("/")[2]))) not in LIBRARY
            and not path.casefold().startswith(("shapes/", "effects/"))
        ]

    def _cast_kinds(self, kinds: Mapping[str, KindArt]) -> dict[str, KindArt]:
        rivals, cast = {key_of(name) for kind in kinds for name in with_class(kind)}, dict(kinds)
        for kind, own in kinds.items():
            reason = "by its file's name"
            if asked := self._kinds.get(*with_class(kind)):
                found, reason = (
                    [(path, plainest(path)[1]) for path in self._art.named.get(asked, ())],
                    "agr.toml",
                )
            elif not (found := self._index.for_kind(kind, rivals)) and self._pack:
                name = self._pack.name_for(kind, own, self._kind_colors.get(kind))
                found, reason = self._index.find("sprite", name), "the nearest in the pack"
            if files := self._chosen(found):
                first = self._art.files[files[0][0]]
                role: Role = next((role for role in get_args(Role) if role == first.role), own.role)
                cast[kind] = replace(
                    own,
                    art=asked or files[0][0],
                    role=role,
                    dye=None,
                    source="user",
                    reason=reason,
                    keeps_color=False,
                    marked=False,
                    files=tuple(files),
                )
        uses = Counter(art.files for art in cast.values())
        dyes = {} if self._in_setting else self._kind_colors
        return {
            kind: replace(art, keeps_color=True, dye=dyes.get(kind), marked=kinds[kind].marked)
            if art.files and uses[art.files] > 1
            else art
            for kind, art in cast.items()
        }

    def _chosen(self, found: Found) -> Found:
        """For each state and view, one file or a run of numbered ones. The plainest come first."""
        slots: dict[Tags, Found] = defaultdict(list)
        whole = [
            each
            for each in found
            if "sheet" not in each[0].lower().rpartition("/")[2] or self._art.files[each[0]].cels[1:]
        ]
        for path, tags in sorted(
            whole or found, key=lambda each: rank(each[0])
        ):  # an uncut sheet is a last resort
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
            is_behind |= own.role == "floor" and self._is_above and self._is_like_the_fill(name, materials)
            if not path and is_behind and self._in_setting and (backdrop := self._backdrop_for(name)):
                color = self._art.files[backdrop].color
                cast[name] = replace(
                    own, art=backdrop, source="user", role="backdrop", color=color, reason="the backdrop"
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

    def _is_like_the_fill(self, name: str, materials: Mapping[str, MaterialArt]) -> bool:
        """Tiles in about the window's own colour would hide the backdrop, and show nothing in its place."""
        colors = [self._colors.get(each) for each in (name, next(iter(materials)))]
        return bool(colors[0] and colors[1] and difference(colors[0], colors[1]) < _SAME)

    def _backdrop_for(self, material: str) -> str:
        """A pack's is used only if it is near the game's own colour, which all else was chosen against."""
        color = self._colors.get(material, (0, 0, 0))
        spares = sorted(
            (difference(self._art.files[path].color, color), path) for path in self._index.spare_backdrops
        )
        return next(iter(self._index.backdrops or [path for apart, path in spares if apart < _NEAR]), "")

    def _tile_for(self, name: str, own: MaterialArt) -> tuple[str, str]:
        if asked := self._materials.get(name):
            paths = self._art.named.get(asked, ())
            self._used.update(path.removeprefix("./") for path in paths)
            return (paths[0], "agr.toml") if paths else ("", "")
        names = {name: "by its file's name", re.sub(r"-[0-9a-f]{6}$", "", name): "by its file's name"}
        if not self._in_setting:
            names[own.art] = f"it is {own.art}"
        elif own.role not in ("marking", "backdrop") and (own.art != GAME or own.color):
            names |= {own.art: f"it is {own.art}"} if own.art not in (GAME, "plain") else {}
            names |= dict.fromkeys(self._index.names_for(own.role), f"its role is {own.role}")
        elif own.role == "backdrop" and self._is_above:
            names |= dict.fromkeys(self._index.names_for("ground"), "it fills the window")
        for each, reason in names.items():
            if path := self._index.tile(each):
                self._used.update(path for path, _ in self._index.find("material", each))
                return path, reason
        return "", ""


def _briefly(problems: tuple[str, ...], most: int) -> tuple[str, ...]:
    more = len(problems) - most
    return (*problems[:most], f"{more:,} more of your files cannot be used.") if more > 1 else problems


def _is_beside(path: str, other: str) -> bool:
    return path.rpartition("/")[0] == other.rpartition("/")[0]
