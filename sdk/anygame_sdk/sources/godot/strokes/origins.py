"""Gives each of an item's calls its source and owner, as the stack does for a pygame game's."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import CodeType
from typing import Any

from anygame_sdk.frame import Rgb
from anygame_sdk.lexicon import word_set
from anygame_sdk.rules import Rules
from anygame_sdk.sources.godot.bridge import BridgeError
from anygame_sdk.sources.godot.rewriting import Line
from anygame_sdk.sources.godot.strokes import skeletons
from anygame_sdk.sources.godot.strokes.skeletons import Skeleton, plain
from anygame_sdk.sources.pygame.observe.appearance import SPECK
from anygame_sdk.sources.pygame.observe.groups import Source, fixed
from anygame_sdk.sources.pygame.observe.owners import Owner, Owners
from anygame_sdk.sources.pygame.strokes import EFFECTS, ENTITY, SCENERY, Stroke

Role = tuple[
    str, str, str, str
]  # an item's layer if that is certain, its name, its owner's, and its material
Step = tuple[int, int, int]  # a line, and the numbers of the objects in its variables
Route = tuple[Step, ...]  # outermost first; empty for what the engine draws
Origin = tuple[Source, Owner | None]

PIECE = -1  # in place of a line, for a piece of a picture. Whether it is marks, and its look, follow
TILE = -2  # likewise, for plain tiles. The number of what names their material follows

_KINDS = {"kind", "type", "variant", "species", "team", "faction", "name", "alive"}
_LISTS = ("die", "hurt", "attack", "jump", "modes", "hit_points", "places")
_SWEEP_FRAMES = 64
_MAX_KEPT = 20_000


def telling_pattern(rules: Rules) -> str:
    """Matches the variables that capture may read of an object."""
    asked = {name for names in rules.split.entries.values() for name in names if name.isidentifier()}
    words = sorted(_KINDS | asked | word_set("pygame", *_LISTS) | {"px", "cx", "gx", "col", "cell"})
    return f"(?i)(^|_)({'|'.join(words)})(_|$)"


@lru_cache(maxsize=4096)
def _class(name: str) -> type:
    """One that stands for a class of the game's."""
    return type(name, (), {"__module__": "godot"})


def _spell(values: dict[str, Any], enums: Mapping[str, Mapping[int, str]]) -> None:
    for key, members in enums.items():
        if type(values.get(key)) is int:
            values[key] = members.get(values[key], values[key])


class Origins:
    def __init__(self, lines: Sequence[Line], rules: Rules) -> None:
        self.owners = Owners(rules)
        self._lines = lines
        self._codes: dict[Any, tuple[CodeType, int]] = {}
        self._fixed: dict[Any, Source] = {}
        self._objects: dict[int, Any] = {}  # by number: a dict or an instance that has its telling values
        self._classes: dict[int, str] = {}
        self._enums: dict[int, dict[str, Mapping[int, str]]] = {}  # by a dict's id, then by its keys
        self._used: set[int] = set()
        self._stacks: dict[tuple[int, Route], Skeleton] = {}
        self._colors: dict[str, Rgb] = {}  # of each named material

    def begin(self, described: Mapping[int, tuple[str, dict[str, Any]]]) -> None:
        """Take the values that came with a frame."""
        if self.owners.frame % _SWEEP_FRAMES == 0:
            self._objects = {number: self._objects[number] for number in self._used & self._objects.keys()}
            self._classes = {number: self._classes[number] for number in self._objects.keys() & self._classes}
            self._enums = {
                id(obj): self._enums[id(obj)] for obj in self._objects.values() if id(obj) in self._enums
            }
            self._used, self._stacks = set(), {}
        if len(self._codes) + len(self._fixed) > _MAX_KEPT:
            self._codes, self._fixed = {}, {}
        for number, (name, values) in described.items():
            if (known := self._objects.get(number)) is None:
                known = self._objects[number] = _class(name)() if name else {}
            own = known if type(known) is dict else vars(known)
            own.update(values)
            _spell(own, self._enums.get(id(known), {}))

    def keep(self, numbers: set[int]) -> None:
        """These objects are still named by an item's calls."""
        self._used |= numbers

    def find(self, role: Role, number: int, route: Route, stroke: Stroke) -> Origin:
        """`number` is that of the item's owner, or 0."""
        layer, name, kind, _ = role
        node = self._node(number, kind)
        if route and route[0][0] == PIECE:
            return self._of_piece(role, node, route[0])
        if route and route[0][0] == TILE:
            tile = self._objects.get(route[0][1])
            material = str(tile.get("material") or "") if type(tile) is dict else ""
            return self._settled(
                self._with_own_material((layer or SCENERY, name, kind, material), stroke), node, ()
            )
        if layer:
            return self._settled(self._with_own_material(role, stroke), node, route)
        if not route:
            frame = Skeleton(*self._built_in(name, node, max(stroke.rect.size) <= SPECK), {"self": node}, {})
        elif (known := self._stacks.get((number, route))) is None:
            frame = self._stacks[number, route] = self._stack(node, route)
        else:
            frame = known
        return self.owners.find(frame)  # type: ignore[arg-type]

    def _stack(self, node: Any, route: Route) -> Skeleton:
        frame = None
        for number, *objects in route:
            line = self._line(number)
            values = {
                plain(name): self._objects.get(each)
                for name, each in zip(line.variables, objects, strict=False)
            }
            for name, value in values.items():
                if type(value) is dict:
                    self._name_members(value, line, name)
            self._name_entry(*values.values())
            values["self"] = None if frame else node
            frame = Skeleton(*self._code(number), values, values, frame)
        assert frame is not None
        return frame

    def _name_members(self, value: dict[str, Any], line: Line, variable: str) -> None:
        """A dictionary holds an enum's member as a bare number, so the script's enums say what it means."""
        if id(value) not in self._enums:
            self._enums[id(value)] = {
                key: members for key in value if (members := line.enum_for(variable, key))
            }
            _spell(value, self._enums[id(value)])

    def _name_entry(self, thing: Any = None, entry: Any = None) -> None:
        """With `var data = TYPES[enemy.type]`, that entry's name says what the number means."""
        if type(thing) is dict and type(entry) is dict and type(name := entry.get("name")) is str:
            for key in ("kind", "type"):
                if type(thing.get(key)) is int:
                    self._enums[id(thing)][key] = {thing[key]: name}
                    thing[key] = name

    def _with_own_material(self, role: Role, stroke: Stroke) -> Role:
        """A name stands for the first colour under it. Stripes and edges have materials of their own."""
        is_named = not role[3] or self._colors.setdefault(role[3], stroke.color) == stroke.color
        return role if is_named else (*role[:3], "")

    def _node(self, number: int, kind: str) -> Any:
        """The tree has better names for a node than its class."""
        node = self._objects.get(number)
        if node is not None:
            self._used.add(number)
            if number not in self._classes and type(node) is not dict:
                self._classes[number], node.__class__ = kind, _class(kind or type(node).__name__ or "Node")
        return node

    def _of_piece(self, role: Role, node: Any, step: Step) -> Origin:
        """Pieces of one form and colour are drawn as if by one line. Marks are kept as they are."""
        is_marks = step[1]
        if role[0] or is_marks:
            return self._settled((role[0] or EFFECTS, *role[1:]), node, ())
        holder = "Node" if node is None else type(node).__name__
        if (key := (holder, step)) not in self._codes:
            self._codes[key] = skeletons.compiled(holder, "shape", ["draw(surface, position)"])
        return self.owners.find(Skeleton(*self._codes[key], {"self": node}, {}))  # type: ignore[arg-type]

    def _settled(self, role: Role, node: Any, route: Route) -> Origin:
        layer, name, _, material = role
        code, offset = self._code(route[-1][0]) if route else self._built_in(name, node, True)
        site = self.owners.site(Skeleton(code, offset, {}, {}))  # type: ignore[arg-type]
        owner = None if node is None else self.owners.owner(node)
        if owner is not None and owner.seen != self.owners.frame:
            self.owners.greet(owner)
        if layer == ENTITY and owner is not None:
            return self.owners.sources.hinted(site, owner.kind), owner
        if (key := (site, layer, material)) not in self._fixed:
            self._fixed[key] = fixed(layer, site, material=material or None if not route else None)
        return self._fixed[key], owner

    def _line(self, number: int) -> Line:
        if not 0 <= number < len(self._lines):
            raise BridgeError("it names a line that no script has")
        return self._lines[number]

    def _code(self, number: int) -> tuple[CodeType, int]:
        """The lines of a function share one code object, by which their strokes are grouped."""
        line = self._line(number)
        if (key := (line.script, line.statement.start)) not in self._codes:
            self._codes |= {(line.script, at): code for at, code in skeletons.of_function(line).items()}
        return self._codes[key]

    def _built_in(self, name: str, node: Any, is_speck: bool) -> tuple[CodeType, int]:
        """A part of an entity is drawn as if by that. Loose nodes of one name are drawn as if from a grid."""
        holder = "Node" if node is None else type(node).__name__
        if (key := (holder, name, is_speck)) not in self._codes:
            word = plain(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower() or "shape")
            if node is not None:
                body = [f"draw(surface, self.position, self.{word})"]
            elif is_speck:
                body = [f"for {word} in {word}s:", f" draw(surface, {word}.position)"]
            else:
                body = [f"for row in {word}:", " for cell in row:", "  draw(surface, row, cell.position)"]
            self._codes[key] = skeletons.compiled(holder, "draw", body)
        return self._codes[key]
