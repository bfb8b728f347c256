"""Reads any SVG. resvg draws each of its shapes alone, so that a finish can light them and limbs can move."""

from __future__ import annotations

import io
import json
import re
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageFont

from anygame_sdk.frame import Array, Box, Rgb
from anygame_sdk.looks.art.index import Purpose
from anygame_sdk.looks.art.values import ArtFile, Cel, Joint, Layer
from anygame_sdk.looks.format.art.bitmaps import cropped
from anygame_sdk.looks.format.art.limits import MAX_REPLACED, MAX_SHAPES, SCENERY_SIDE, ArtError
from anygame_sdk.looks.format.art.svg_document import Document, Shape, parse
from anygame_sdk.looks.library.paths import numbers
from anygame_sdk.looks.library.plans import PLANS
from anygame_sdk.looks.look import Role
from anygame_sdk.names import printable

SECONDS = 20  # that a file may take to draw
#: Pixels along the longer side, at which each sort is drawn.
_SIDES = {
    "sprite": 288,
    "decoration": 192,
    "icon": 160,
    "material": 512,
    "scenery": 1024,
    "hud": 384,
    "backdrop": SCENERY_SIDE,
}
_BACKDROP_HEIGHT = 1080
_REPLACES = re.compile(r"(?:#([0-9a-f]{6})|picture)" + r"[\s,]+(-?[0-9]{1,5})" * 4, re.IGNORECASE)
_WORKER = Path(__file__).with_name("svg_worker.py")
_FAMILIES = ("font", "serif", "sans_serif", "cursive", "fantasy", "monospace")


def read_svg(data: bytes, purpose: Purpose) -> ArtFile:
    document, is_figure = parse(data), purpose in ("sprite", "icon")
    if document.outside:
        raise ArtError(
            f"refers to {printable(document.outside[:80])}, outside itself. Embed that, or remove it."
        )
    root, (width, height) = document.root, document.size
    replaced = _replaced(root)
    unit = _SIDES[purpose] / max(width, height)
    unit = min(unit, _BACKDROP_HEIGHT / height) if purpose == "backdrop" else unit
    size = max(round(width * unit), 1), max(round(height * unit), 1)
    root.attrib |= {"width": str(size[0]), "height": str(size[1]), "preserveAspectRatio": "none"}
    plan, role = _choice(document, "data-plan", tuple(PLANS)), _choice(document, "data-role", get_args(Role))
    is_finished = _choice(document, "data-finish", ("look", "none")) != "none" and is_figure
    is_finished &= len(document.shapes) <= MAX_SHAPES and all(
        s.element.tag != "image" for s in document.shapes
    )
    runs = _runs(document.shapes, is_finished) if is_figure else [document.shapes]
    pins = [_pin(document, element) for _, element in document.limbs if is_figure][:MAX_SHAPES]
    pictures = _drawn(document, [[shape.element for shape in run] for run in runs] + pins)
    layers = [
        _layer(pixels, run[0]) if is_figure else cropped(pixels)
        for run, pixels in zip(runs, pictures, strict=False)
        if pixels[..., 3].max() > 2
    ]
    if len(layers) > 1 and is_figure and _is_page(layers[0], size):
        del layers[0]
    if not layers:
        raise ArtError("shows nothing within its viewBox.")
    moving = sorted({layer.limb for layer in layers if layer.limb is not None})
    limbs = [_joint(document.limbs[i][0], i, layers, pictures[len(runs) + i]) for i in moving]
    layers = [each if each.limb is None else replace(each, limb=moving.index(each.limb)) for each in layers]
    style = "finished" if is_finished else "smooth"
    file = ArtFile(size, (Cel(tuple(layers)),), style, unit, plan, role, tuple(limbs))  # type: ignore[arg-type]
    return replace(file, replaces=replaced)


def _replaced(root: ElementTree.Element) -> tuple[tuple[Rgb | None, Box], ...]:
    """An element may have several entries, between semicolons."""
    entries = (entry.strip() for each in root.iter() for entry in each.get("data-replaces", "").split(";"))
    found = []
    for entry in filter(None, dict.fromkeys(entries)):
        if not (match := _REPLACES.fullmatch(entry)):
            raise ArtError(
                f'has data-replaces="{printable(entry[:40])}". Write a colour or the word picture, and then '
                'x, y, width and height, as in "#ffffff 398 0 4 600".'
            )
        x, y, width, height = map(int, match.groups()[1:])
        red, green, blue = bytes.fromhex(match[1] or "000000")
        found.append(((red, green, blue) if match[1] else None, (x, y, width, height)))
    if len(found) > MAX_REPLACED:
        raise ArtError(f"is over the limit of {MAX_REPLACED} entries of data-replaces. Use larger boxes.")
    return tuple(found)


def _choice(document: Document, name: str, options: Sequence[str]) -> str:
    value = document.root.get(name, "").strip().lower()
    if value and value not in options:
        raise ArtError(f'has {name}="{printable(value[:40])}". Use one of: {", ".join(options)}.')
    return value


def _dye(shape: Shape) -> Any:
    return next((dye for dye in ("team", "tint") if dye in shape.words), "")


def _runs(shapes: list[Shape], is_finished: bool) -> list[list[Shape]]:
    """The shapes of each layer. Unfinished ones need telling apart only by limb and dye."""
    runs: list[list[Shape]] = []
    for shape in shapes:
        last = runs[-1][0] if runs else None
        if last and not (is_finished or _dye(shape) or _dye(last)) and last.limb == shape.limb and runs[1:]:
            runs[-1].append(shape)
        else:
            runs.append([shape])
    if len(runs) > MAX_SHAPES or any((shape.limb or 0) >= MAX_SHAPES for shape in shapes):
        return [[shape._replace(words=frozenset(), limb=None) for shape in shapes]]
    return runs


def _pin(document: Document, limb: ElementTree.Element) -> list[ElementTree.Element]:
    """A dot at the limb's `data-pivot`, which then goes through the same transforms. None if it has none."""
    pivot = numbers(limb.get("data-pivot", ""))
    if len(pivot) != 2:
        return []
    radius = max(numbers(document.root.attrib["viewBox"])[2:]) / 60
    place = {"cx": str(pivot[0]), "cy": str(pivot[1]), "r": str(radius), "style": "fill:red;stroke:none"}
    if len(limb) and limb.tag != "text":
        return [ElementTree.SubElement(limb, "circle", place)]
    parent = next(each for each in document.root.iter() if limb in list(each))
    return [ElementTree.SubElement(parent, "circle", place, transform=limb.get("transform", ""))]


def _drawn(document: Document, pictures: list[list[ElementTree.Element]]) -> list[Array]:
    """Straight RGBA for each list of elements, in which those of the other lists are hidden."""
    if getattr(sys, "frozen", False):
        raise ArtError("cannot be drawn in a frozen game. Pack the art into a .look file, and play that.")
    mark, shown = secrets.token_hex(8), list[list[int]]()
    for number, elements in enumerate(pictures):
        shown.append([number])
        for element in elements:
            style = element.get("style", "").strip().rstrip(";")
            element.set("style", f"{style}{';' * bool(style)}{mark}{number};")
    with tempfile.TemporaryDirectory(prefix="anygame-") as folder:
        options: dict[str, object] = {"skip_system_fonts": True, "resources_dir": folder, "dpi": 96}
        if next(document.root.iter("text"), None) is not None:  # one font, so that it is the same everywhere
            font: Any = ImageFont.load_default(10)
            Path(folder, "font.ttf").write_bytes(font.font_bytes)
            options |= {f"{family}_family": font.getname()[0] for family in _FAMILIES}
            options["font_files"] = [str(Path(folder, "font.ttf"))]
        text = ElementTree.tostring(document.root, "unicode")
        job = json.dumps({"svg": text, "mark": mark, "pictures": shown, "options": options})
        stream = io.BytesIO(_worked(job.encode()))
    files = (io.BytesIO(stream.read(int.from_bytes(stream.read(4), "big"))) for _ in pictures)
    return [np.asarray(Image.open(file, formats=["PNG"]).convert("RGBA")) for file in files]


def _worked(job: bytes) -> bytes:
    try:
        done = subprocess.run(
            [sys.executable, "-P", str(_WORKER)],
            input=job,
            capture_output=True,
            timeout=SECONDS,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.TimeoutExpired:
        raise ArtError(f"took over the limit of {SECONDS} seconds to draw. Use fewer filters.") from None
    except OSError as error:
        raise ArtError(f"cannot be drawn here: {error.strerror}.") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ArtError(f"cannot be drawn ({printable(cause[:200])}).")
    return done.stdout


def _layer(pixels: Array, shape: Shape) -> Layer:
    """What is see-through or blurred is shading, and so is only painted on."""
    layer, alpha = cropped(pixels), pixels[..., 3]
    is_soft = alpha.max() < 200 or np.count_nonzero(alpha > 200) < 0.3 * np.count_nonzero(alpha > 8)
    is_flat = "flat" in shape.words or shape.element.tag == "text" or bool(is_soft)
    is_glow = "glow" in shape.words and not is_soft
    return replace(layer, flat=is_flat, glow=is_glow, dye=_dye(shape), limb=shape.limb)


def _is_page(layer: Layer, size: tuple[int, int]) -> bool:
    """Whether it is the white rect that editors put behind a drawing."""
    return layer.pixels.shape[1::-1] == size and not layer.dye and bool(layer.pixels[1:-1, 1:-1].min() >= 240)


def _joint(name: str, limb: int, layers: list[Layer], pin: Array) -> Joint:
    """Without a pivot, a wheel turns about its middle, a leg its top, and any other where the body is."""

    def points(chosen: Sequence[Layer]) -> Array:
        found = [(np.nonzero(each.pixels[::2, ::2, 3] > 2), complex(*each.corner)) for each in chosen]
        return np.concatenate([2 * (x + 1j * y) + corner for (y, x), corner in found] + [[]])

    own = points([layer for layer in layers if layer.limb == limb])
    body = points([layer for layer in layers if layer.limb is None])
    if pin[..., 3].any():
        rows, columns = np.nonzero(pin[..., 3])
        pivot = complex(columns.mean() + 0.5, rows.mean() + 0.5)
    elif not own.size:
        pivot = 0j
    elif name in ("wheel", "rotor") or not body.size:
        pivot = complex(own.real.min() + own.real.max(), own.imag.min() + own.imag.max()) / 2
    else:
        far = own.imag if name == "leg" else np.abs(own - body.mean())
        pivot = complex(own[far <= np.quantile(far, 0.15)].mean())
    return Joint(name, pivot.real, pivot.imag)
