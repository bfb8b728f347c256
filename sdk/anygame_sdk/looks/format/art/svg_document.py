"""An SVG's elements, with nothing that reaches outside it, and what their names say of each shape."""

from __future__ import annotations

import copy
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from anygame_sdk.errors import first_line
from anygame_sdk.looks.art.naming import words_of
from anygame_sdk.looks.format.art.limits import MAX_TEXT_BYTES, ArtError
from anygame_sdk.looks.library.paths import numbers

MAX_ELEMENTS = 20_000  # counting each copy that a `use` makes
MAX_NESTING = 64
LIMBS = ("leg", "arm", "wing", "tail", "fin", "wheel", "rotor", "weapon", "head", "flame")

_SVG = "http://www.w3.org/2000/svg"
_SHAPES = ("path", "rect", "circle", "ellipse", "polygon", "polyline", "line", "text", "image")
_GROUPS = ("svg", "g", "a", "switch")
_DROPPED = ("script", "foreignObject", "metadata")
_EMBEDDED = re.compile(r"data:image/(png|jpe?g|gif|webp);base64,\s*(iVBOR|/9j/|R0lG|UklG)", re.IGNORECASE)
_LENGTH = re.compile(r"\s*([0-9.]+(?:e[-+]?\d+)?)\s*(px|pt|pc|mm|cm|in|)\s*")
_PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}


class Shape(NamedTuple):
    element: Element
    words: frozenset[str]  # of its own and its groups' classes and names
    limb: int | None


@dataclass
class Document:
    root: Element
    size: tuple[float, float]  # in its own pixels
    shapes: list[Shape] = field(default_factory=list)  # back to front
    limbs: list[tuple[str, Element]] = field(default_factory=list)
    outside: str = ""  # a file that it refers to, which was dropped


def parse(data: bytes) -> Document:
    try:
        root = ElementTree.fromstring(data.lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise ArtError(f"is not valid SVG, or is half written ({first_line(error)}).") from None
    root.tag = _local(root.tag)
    if root.tag != "svg":
        raise ArtError("is not an SVG: its outermost element must be <svg>.")
    document = Document(root, _size(root))
    _clean(document, root, 0)
    root.set("xmlns", _SVG)
    budget = [MAX_ELEMENTS - sum(1 for _ in root.iter()), MAX_TEXT_BYTES]
    _expand(root, {each.get("id"): each for each in reversed(list(root.iter()))}, 0, budget)
    document.shapes = list(_shapes(document, root, frozenset(), None))
    return document


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _size(root: Element) -> tuple[float, float]:
    """It also gives the root a `viewBox`, if that has none."""
    stated = [_LENGTH.fullmatch(root.get(side, "")) for side in ("width", "height")]
    sides = [(numbers(each[1]) or [0])[0] * _PIXELS[each[2]] for each in stated if each]
    box = numbers(root.get("viewBox") or root.get("viewbox") or "")
    box = box if len(box) == 4 else [0, 0, *sides]
    if len(box) != 4 or not all(1e-3 < side < 1e6 for side in box[2:]) or not all(map(math.isfinite, box)):
        raise ArtError('has no size. Give its <svg> a box, such as viewBox="0 0 100 100".')
    root.set("viewBox", " ".join(map(repr, box)))
    zoom = sides[0] / box[2] if len(sides) == 2 and 1 <= sides[0] < 1e6 else 1
    return box[2] * zoom, box[3] * zoom


def _clean(document: Document, element: Element, depth: int) -> None:
    """Drop scripts, foreign elements, and every reference but to an element or an embedded bitmap."""
    if depth > MAX_NESTING:
        raise ArtError(f"is over the limit of {MAX_NESTING} nested elements. Ungroup some.")
    for name, value in list(element.attrib.items()):
        if (local := _local(name)) == "href":
            del element.attrib[name]
            is_picture = element.tag in ("image", "feImage")
            if _EMBEDDED.match(value) if is_picture else value.startswith("#"):
                element.set("href", value)
            elif element.tag in ("image", "use"):
                document.outside = value
        elif local != name:
            del element.attrib[name]
            if local == "label":
                element.set("data-name", value)
    element[:] = [
        child
        for child in element
        if _local(child.tag) not in _DROPPED
        and child.tag in (_local(child.tag), f"{{{_SVG}}}{_local(child.tag)}")
    ]
    for child in element:
        child.tag = _local(child.tag)
        _clean(document, child, depth + 1)


def _expand(parent: Element, by_id: dict[str | None, Element], depth: int, budget: list[int]) -> None:
    """Make each `use` that is drawn a group round a copy, so that its shapes can be told apart."""
    if depth > MAX_NESTING or min(budget) < 0:
        raise ArtError(
            f"is over the limit of {MAX_ELEMENTS:,} elements, {MAX_NESTING} deep, counting each <use>."
        )
    for element in parent:
        if element.tag == "use" and (target := by_id.get(element.get("href", "#")[1:])) is not None:
            for each in target.iter():
                budget[0] -= 1
                budget[1] -= sum(map(len, each.attrib.values())) + len(each.text or "")
            inner, (x, y) = copy.deepcopy(target), (numbers(element.attrib.pop(n, "")) or [0] for n in "xy")
            if inner.tag in ("symbol", "svg"):
                inner.tag = "svg"
                inner.attrib |= {n: element.attrib[n] for n in ("width", "height") if n in element.attrib}
            element.tag, element[:] = "g", [inner]
            element.set("transform", f"{element.get('transform', '')} translate({x[0]} {y[0]})")
            del element.attrib["href"]
        if element.tag in _GROUPS:
            _expand(element, by_id, depth + 1, budget)


def _shapes(document: Document, parent: Element, words: frozenset[str], limb: int | None) -> Iterator[Shape]:
    for element in parent:
        if element.tag not in (*_SHAPES, *_GROUPS):
            continue
        own = [
            word for name in ("class", "id", "data-name") for word in words_of(element.get(name, "")[:200])
        ]
        name, its = next((word for word in own if word in LIMBS), ""), limb
        if name and limb is None and (element.tag in _GROUPS or name in element.get("class", "")):
            its = len(document.limbs)
            document.limbs.append((name, element))
        if element.tag in _SHAPES:
            yield Shape(element, words.union(own), its)
        else:
            yield from _shapes(document, element, words.union(own), its)
