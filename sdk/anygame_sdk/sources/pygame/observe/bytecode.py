"""Which variables feed a call, read from bytecode so that no source file is needed."""

from __future__ import annotations

import dis
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from anygame_sdk.sources.pygame.observe.vocabulary import CAMERAS, words

_LOADS = ("LOAD_FAST", "LOAD_GLOBAL", "LOAD_NAME", "LOAD_DEREF", "LOAD_CLOSURE")
_STORES = ("STORE_FAST", "STORE_GLOBAL", "STORE_NAME", "STORE_DEREF")
_BEATS = (("display", "flip"), ("display", "update"), ("event", "get"))


class Item(NamedTuple):
    """A subscript in a chain: a constant, or the name of a variable."""

    key: Any
    variable: bool


#: A variable and the attributes or items read from it: ("self", "player", "rect").
Chain = tuple[Any, ...]
_Step = tuple[int, int, str, Any]


class Assignment(NamedTuple):
    offset: int
    name: str
    inputs: list[Chain]
    loop_end: int  # where the loop ends, if this sets a `for` variable; else 0
    paces: bool = False  # that loop shows frames, so its variable is a time rather than a thing


@dataclass
class Inputs:
    """What one call reads."""

    direct: list[Chain] = field(default_factory=list)
    indirect: list[Chain] = field(default_factory=list)  # through earlier assignments
    loops: list[Assignment] = field(default_factory=list)  # the `for` variables among those, innermost first
    rebinds: bool = False  # its function assigns to a variable, or deletes one
    main_loop: bool = False  # the call is inside a loop that shows frames or reads events


def inputs_of(code: CodeType, offset: int) -> Inputs:
    """The inputs of the call at `offset`."""
    reads, stores, main_loops = _scan(code)
    call = reads[max(at for at in reads if at <= offset)]
    inputs = Inputs(direct=call, rebinds=bool(stores) or dis.opmap["DELETE_FAST"] in code.co_code[::2])
    inputs.main_loop = any(start <= offset <= end for start, end in main_loops)
    queue, seen = [(chain, offset, False) for chain in call], set()
    while queue:
        chain, before, scrolls = queue.pop(0)
        for name in _variables(chain):
            store = next((s for s in reversed(stores) if s.name == name and s.offset < before), None)
            if store is None or store.offset in seen:
                continue
            seen.add(store.offset)
            if store.loop_end > offset and not store.paces:
                inputs.loops.append(store)
            elif not store.loop_end:
                # What a camera offset was worked out from, often the player, is not what is being drawn.
                through_camera = scrolls or not CAMERAS.isdisjoint(words(name))
                inputs.indirect += [] if through_camera else store.inputs
                queue += [(source, store.offset, through_camera) for source in store.inputs]
    inputs.loops.sort(key=lambda store: (store.loop_end, store.offset))
    return inputs


@lru_cache(maxsize=256)
def _scan(code: CodeType) -> tuple[dict[int, list[Chain]], list[Assignment], list[tuple[int, int]]]:
    """The chains read by each call, every assignment, and the span of each main loop."""
    reads: dict[int, list[Chain]] = {0: []}
    stores: list[Assignment] = []
    jumps: list[tuple[int, int]] = []
    pending: list[tuple[int, Chain]] = []  # (line, chain) since the statement began
    previous, loop_end = "", 0
    around: list[list[tuple[int, Chain]]] = []  # what each open comprehension and its statement have read
    steps = list(_with_comprehensions(_steps(code)))
    for index, (offset, line, name, value) in enumerate(steps):
        if previous in ("store", "POP_TOP") and name not in ("store", "UNPACK_SEQUENCE"):
            if around:
                around[-1] += pending
            pending, loop_end = [], 0
        if name == "enter":
            around += [list(pending), []]
        elif name == "leave":
            inside, before = around.pop() + pending, around.pop()
            # As in Python 3.11, where it is a function: it shows only the local variables that it takes.
            taken = {*code.co_varnames, *code.co_cellvars, *code.co_freevars} - value
            inside = [read for read in inside if read not in before]
            pending = before + [
                (at, (each,)) for at, chain in inside for each in _variables(chain) if each in taken
            ]
        elif name == "load":
            pending.append((line, (value,)))
        elif name == "attribute" and previous in ("load", "attribute", "item"):
            pending[-1] = (line, (*pending[-1][1], value))
        elif name == "item" and (item := _item(steps, index, pending)):
            pending[-1] = (line, (*pending[-1][1], item))
        elif name in ("item", "attribute"):
            name = "other"
            steps[index] = (offset, line, name, value)
        elif name == "store":
            stores.append(Assignment(offset, value, [chain for at, chain in pending if at >= line], loop_end))
        elif name == "FOR_ITER":
            loop_end = value
        elif "CALL" in name or name == "YIELD_VALUE":
            reads[offset] = [chain for at, chain in pending if at >= line]
        elif "JUMP_BACKWARD" in name:
            jumps.append((value, offset))
        previous = name
    flips = [at for at, chains in reads.items() if any(chain[-2:] in _BEATS[:2] for chain in chains)]
    stores = [s._replace(paces=any(s.offset < at < s.loop_end for at in flips)) for s in stores]
    beats = [at for at, chains in reads.items() if any(map(_is_beat, chains))]
    return reads, stores, [(start, end) for start, end in jumps if any(start <= at <= end for at in beats)]


def _variables(chain: Chain) -> tuple[str, ...]:
    return chain[0], *(step.key for step in chain if isinstance(step, Item) and step.variable)


def _is_beat(chain: Chain) -> bool:
    """Whether a game does this once a frame."""
    counter = chain[:-1] in ((), ("self",))  # `tick` is also a usual name for the number of the frame
    return (chain[-1] in ("tick", "tick_busy_loop") and not counter) or chain[-2:] in _BEATS


def _item(steps: list[_Step], index: int, pending: list[tuple[int, Chain]]) -> Item | None:
    """The subscript at `index`, if it is a plain one that extends the last chain."""
    (_, _, container, _), (_, _, name, value) = steps[index - 2 : index]
    if container not in ("load", "attribute", "item") or len(pending) < 1 + (name == "load"):
        return None
    if name == "load":
        pending.pop()
        return Item(value, True)
    return Item(value, False) if name in ("LOAD_CONST", "LOAD_SMALL_INT") else None


def _with_comprehensions(steps: Iterator[_Step]) -> Iterator[_Step]:
    """From Python 3.12 a comprehension is inlined, and would look like statements in the middle of another.

    This puts each between "enter" and "leave", and drops the saving and restoring of its variables.
    """
    opened: list[tuple[set[str], list[int]]] = []  # each one's variables, and where its loops end
    restored: set[str] = set()
    previous = ""
    for step in steps:
        offset, line, name, value = step
        if name == "LOAD_FAST_AND_CLEAR":
            if not opened or opened[-1][1]:
                opened.append((set(), []))
                yield offset, line, "enter", None
            opened[-1][0].add(value)
        elif name == "store" and value in restored:
            restored.remove(value)
        elif opened and (name == "END_ASYNC_FOR" or offset in opened[-1][1][:1]):
            restored = set(variables := opened.pop()[0])
            yield offset, line, "leave", variables
        elif not (restored and name == "POP_TOP" and previous == "END_FOR"):
            if opened and name == "FOR_ITER":
                opened[-1][1].append(value)
            yield step
        previous = name


def _steps(code: CodeType) -> Iterator[_Step]:
    """(offset, line, operation, argument), with the differences between Python versions ironed out."""
    for instruction in dis.get_instructions(code):
        name, value, offset = instruction.opname, instruction.argval, instruction.offset
        line = (instruction.positions and instruction.positions.lineno) or 0
        if name == "LOAD_FAST_AND_CLEAR":
            yield offset, line, name, value
        elif name.startswith(_LOADS + _STORES):
            first, *rest = value if isinstance(value, tuple) else (value,)
            yield offset, line, "load" if name.startswith("LOAD") else "store", first
            for second in rest:
                yield offset, line, "store" if name.endswith("STORE_FAST") else "load", second
        elif name in ("LOAD_ATTR", "LOAD_METHOD"):
            yield offset, line, "attribute", value
        elif name == "BINARY_SUBSCR" or (name == "BINARY_OP" and instruction.argrepr == "[]"):
            yield offset, line, "item", None
        elif name != "EXTENDED_ARG":
            yield offset, line, name, value
