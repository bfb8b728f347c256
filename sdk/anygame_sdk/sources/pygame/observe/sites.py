"""A site is a line of the game that draws, or that calls something which draws."""

from __future__ import annotations

from dataclasses import dataclass, field
from inspect import CO_OPTIMIZED
from types import FrameType
from typing import Any

from anygame_sdk.names import NameTable
from anygame_sdk.sources.classify import spellings
from anygame_sdk.sources.pygame.observe import objects, vocabulary
from anygame_sdk.sources.pygame.observe.bytecode import Chain, Inputs, Item, inputs_of
from anygame_sdk.sources.pygame.observe.vocabulary import CAMERAS, PLACES, stem, words
from anygame_sdk.sources.pygame.strokes import HUD

LOOP, SELF, OTHER = range(3)
_HOSTS = {"anygame_sdk", "anygame_cli", "runpy", "threading"}  # they run the game, and are no part of it
_BUILTINS = {"enumerate", "zip", "sorted", "reversed", "list", "tuple", "range", "len"}
_VISUALS = {"image", "img", "sprite", "surface", "surf", "draw", "render"}
_SPOTS = [{"x", "y"}, {"cx", "cy"}, {"px", "py"}, {"screen_x", "screen_y"}, {"pos"}, {"position"}, {"center"}]


@dataclass(slots=True)
class Suspect:
    """A variable that may hold the thing being drawn."""

    chain: Chain
    role: int
    name: str  # what to call a dict or Rect that is found there
    passed: bool = False  # it is only handed on whole, so the callee knows better what it is for
    patience: float = 1000  # how many more tuples or placeless values it may hold, if it never held an owner
    vouched: bool = False  # names say that it is what is drawn, even if it has no position of its own


@dataclass(slots=True, eq=False)
class Site:
    code: Any = None  # held so that its id stays its own
    function: str = ""
    qualified: str = ""  # with its class
    host: bool = False  # it is not the game's code, so its names say nothing
    suspects: list[Suspect] = field(default_factory=list)  # likeliest first; narrowed as values are seen
    forced: str | None = None  # the layer that agr.toml gives its function or class
    named: str | None = None  # the layer that its function's name announces
    hud_class: bool = False  # it is in a class named like part of the HUD
    menu: bool = False
    accent: bool = False  # it uses a variable named like an effect
    shadow: bool = False
    loop: int = 0  # where the innermost loop that feeds it begins
    subject: str = ""  # the thing that its variables are named after: `player` for `player_x`
    series: bool = False  # `subject` names a collection that it loops over
    volley: bool = False  # those are shots, which are no part of whoever keeps the list
    counted: bool = False  # it draws once for each number of a range, as for the dashes of a line
    grid: bool = False  # it draws the cells of a level, in a loop within a loop
    figurine: bool = False  # its function draws one thing at the place that it is given
    scenic: bool = False  # it uses a variable named like a path or a wall
    painted: bool = False  # it draws a board or a path, or at a point of one
    backdrop: bool = False  # it is named like scenery that is only there to be looked at
    copies: bool = False  # it has variables that it may rebind, which a copy of them would keep alive
    sole: str = ""  # the variable that has held its owner, and is looked at before all others
    constant: bool = False  # it reads no variable that could place it
    literal: bool = False  # it reads no variable at all but its surface, so what it draws never changes
    main_loop: bool = False
    wiped: int = -2  # the frame in which it last cleared a surface

    def repeats(self, frame: int) -> bool:
        """Note that it cleared a surface in this frame. Did it in the last, too?"""
        last, self.wiped = self.wiped, frame
        return last == frame - 1


NO_SITE = Site(constant=True)


def read_site(frame: FrameType, layers: NameTable[str]) -> Site:
    """Everything that the code at this point says about what it draws."""
    code = frame.f_code
    if str(frame.f_globals.get("__name__")).partition(".")[0] in _HOSTS:
        return Site(code, host=True)
    inputs = inputs_of(code, frame.f_lasti)
    function, holder = code.co_name, _holder(code)
    site = Site(code, function, code.co_qualname, main_loop=inputs.main_loop)
    listed = [layers.get(name) for name in spellings(code.co_qualname)]
    site.forced = next((layer for layer in listed if layer not in (None, "mixed")), None)
    site.copies = bool(code.co_flags & CO_OPTIMIZED) and inputs.rebinds
    site.loop = inputs.loops[0].offset if inputs.loops else 0
    site.menu = not vocabulary.MENUS.isdisjoint(words(code.co_qualname))
    if not inputs.main_loop:
        painter = "" if objects.runs(frame.f_globals.get(holder)) else holder
        site.named = vocabulary.layer_of_function(function) or vocabulary.layer_of_painter(painter)
        site.hud_class = not vocabulary.HUD_WORDS.isdisjoint(words(holder))
    names = [name for chain in inputs.direct if chain != ("range",) for name in _names(chain)]
    site.accent = any(not vocabulary.EFFECT_WORDS.isdisjoint(words(name)) for name in names)
    site.shadow = any("shadow" in words(name) for name in (function, *names))
    site.scenic = any(not vocabulary.WAYS.isdisjoint(words(name)[:1]) for name in names if "GRID" not in name)
    ways = [name for chain in inputs.indirect for name in _names(chain) if "path" in words(name)]
    site.painted = bool(ways) or not vocabulary.SURFACES.isdisjoint(words(f"{holder} {function}"))
    site.named = HUD if any(map(vocabulary.is_shown_piece, names)) and not site.named else site.named
    site.constant = (
        not any(set(words(name)) & PLACES for name in names if name != "rect") and not inputs.loops
    )
    site.literal = all(_names(chain)[-1].isupper() for chain in inputs.direct[2:])
    site.counted = bool(inputs.loops) and all(_counts(loop.inputs) for loop in inputs.loops)
    site.grid = len({loop.loop_end for loop in inputs.loops}) > 1
    site.figurine = _is_figurine(inputs, code, site.grid)
    site.suspects = _suspects(inputs, code, holder)
    if not site.named and (site.figurine or not inputs.loops):
        _vouch(site, holder)
    if site.figurine:
        site.subject, site.grid = _portrayed(function), False
    else:
        site.subject, site.series = _subject(inputs, function)
        site.subject = _whole(site.subject, holder) if inputs.loops else site.subject
    site.volley = site.series and not vocabulary.SHOTS.isdisjoint(words(site.subject)[-1:])
    site.suspects = [suspect for suspect in site.suspects if suspect.role == LOOP or not site.volley]
    site.backdrop = not vocabulary.BACKDROPS.isdisjoint(words(f"{holder} {function} {site.subject}"))
    if "mixed" in listed:
        site.named, site.hud_class, site.menu = None, False, False
    return site


def _holder(code: Any) -> str:
    return str(code.co_qualname).rpartition(".")[0].rpartition(".")[2]


def _names(chain: Chain) -> list[str]:
    steps = (step.key if isinstance(step, Item) and not step.variable else step for step in chain)
    return [step for step in steps if isinstance(step, str)]


def _counts(inputs: list[Chain]) -> bool:
    """Whether a loop runs over mere numbers. With `range(len(coins))` it runs over the coins."""
    return ("range",) in inputs and ("len",) not in inputs


def _collection(inputs: list[Chain]) -> str:
    """The name of what a loop runs over; empty for a count."""
    if _counts(inputs):
        return ""
    names = [name for chain in inputs for name in reversed(_names(chain))]
    return next((stem(n) for n in names if stem(n) and n not in _BUILTINS | {"values", "items"}), "")


def _whole(name: str, holder: str) -> str:
    """`snake` for the `segments` or `body` that a Snake draws."""
    return holder.lower() if vocabulary.is_actor(holder) and set(words(name)) <= vocabulary.PIECES else name


def _portrayed(function: str) -> str:
    """`goblin` for `draw_goblin`."""
    return stem(function) if vocabulary.is_actor(function) else ""


def _is_figurine(inputs: Inputs, code: Any, grid: bool) -> bool:
    """Whether it is like `draw_house(x, y)`. A loop over anything that it was handed is not a detail."""
    parameters = set(code.co_varnames[: code.co_argcount])
    if inputs.main_loop or not any(spot <= parameters for spot in _SPOTS):
        return False
    if grid:
        return bool(_portrayed(code.co_name))
    own = {*code.co_varnames[code.co_argcount :], *_BUILTINS, *set().union(*_SPOTS)}
    lists = [loop.inputs for loop in inputs.loops if not _counts(loop.inputs)]
    return all(chain[0] in own for chains in lists for chain in chains)


def _vouch(site: Site, holder: str) -> None:
    """Suspect `self` in `Monster.draw`, and `monster` in `show(monster, x, y)`, though it has no position."""
    for name in site.code.co_varnames[: site.code.co_argcount]:
        if name == "self":
            actor = not vocabulary.ACTORS.isdisjoint(words(holder)[-1:])
            vouched = (actor and site.figurine) or ((actor or site.figurine) and not stem(site.function))
        else:
            vouched = site.figurine and vocabulary.is_actor(name)
        if vouched:
            role = SELF if name == "self" else OTHER
            others = [suspect for suspect in site.suspects if suspect.chain != (name,)]
            loops = sum(suspect.role == LOOP for suspect in others)
            others.insert(loops, Suspect((name,), role, "" if role == SELF else stem(name), vouched=True))
            site.suspects = others


def _subject(inputs: Inputs, function: str) -> tuple[str, bool]:
    for loop in inputs.loops:
        name = _collection(loop.inputs)
        if vocabulary.layer_of_thing(loop.name) and ("range",) not in loop.inputs:
            name = stem(loop.name)
        if name:
            return name, True
    name, whole = _placed(inputs), "" if inputs.main_loop else _portrayed(function)
    speaks = vocabulary.is_actor(name) or vocabulary.layer_of_thing(name)
    return (name if speaks or not whole else whole), False  # `head_x` in `draw_player` is the player's


def _placed(inputs: Inputs) -> str:
    """What the variables that place a drawing are named after."""
    for chain in inputs.direct + inputs.indirect:
        names = _names(chain)
        for before, name in zip(["", *names], names, strict=False):
            if name[-1:] in ("x", "y") and name[:-1] in vocabulary.ACTORS:
                return name[:-1]
            subject = stem(name) or (stem(before) if vocabulary.is_actor(before) else "")
            if name.isupper() and not vocabulary.is_actor(subject) and not vocabulary.layer_of_thing(subject):
                continue  # a landmark, such as HORIZON_Y
            if subject and set(words(name)) & PLACES and CAMERAS.isdisjoint(words(f"{before} {name}")):
                return subject
    for chain in () if inputs.loops else inputs.direct:
        name = _names(chain)[-1]
        if name.islower() and vocabulary.is_actor(stem(name).rpartition("_")[2]):
            return stem(name)
    return ""


def _suspects(inputs: Inputs, code: Any, holder: str) -> list[Suspect]:
    chains = inputs.direct + inputs.indirect
    suspects = []
    for loop in inputs.loops:
        if any((loop.name,) in inner.inputs for inner in inputs.loops if inner.offset > loop.offset):
            continue  # a row of things
        name = _whole(stem(loop.name) or _collection(loop.inputs), holder)
        suspects.append(Suspect((loop.name,), LOOP, name))
        for chain in chains:  # enemies[i], but not the row in board[i][j]
            if (step := Item(loop.name, True)) in chain:
                element = chain[: chain.index(step) + 1]
                if not any(type(rest) is Item and rest.variable for rest in chain[len(element) :]):
                    suspects.append(Suspect(element, LOOP, stem(_names(element)[-1])))
    parameters = code.co_varnames[: code.co_argcount]
    if parameters[:1] == ("self",):
        suspects.append(Suspect(("self",), SELF, ""))
    for chain in sorted(chains, key=lambda chain: chain[0] not in parameters):
        if chain[0] in parameters[parameters[:1] == ("self",) :] or not inputs.loops:
            suspects += _holders(chain)
    suspects.sort(key=lambda suspect: suspect.passed)
    unique = {suspect.chain: suspect for suspect in reversed(suspects)}
    return [suspect for suspect in suspects if unique[suspect.chain] is suspect]


def _holders(chain: Chain) -> list[Suspect]:
    """The parts of a chain that are used whole or for a place or picture: not `player` in `player.hp`."""
    holders = []
    for end in range(1, len(chain) + 1):
        name = _names(chain[:end])[-1]
        if set(words(name)) & CAMERAS or name.isupper():
            break
        following = _names(chain[end : end + 1])
        if not following or set(words(following[0])) & (PLACES | _VISUALS):
            holders.append(Suspect(chain[:end], OTHER, stem(name), passed=end == len(chain)))
    return holders
