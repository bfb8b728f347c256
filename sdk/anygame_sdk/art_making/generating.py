"""Fills a folder of art from an image model. The folder itself is the record of what is done."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from anygame_sdk.art_making.commission import Commission
from anygame_sdk.art_making.orders import Order, orders_for, style_request
from anygame_sdk.art_making.providers import DeclinedError, Provider, ProviderError, Request
from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array
from anygame_sdk.looks.art.naming import key_of
from anygame_sdk.looks.art.values import PICTURE_SUFFIXES
from anygame_sdk.names import nearest, printable, with_class
from anygame_sdk.outputs import claim, explained, whole_file
from anygame_sdk.outputs.paths import numbered
from anygame_sdk.restyling import OnProgress
from anygame_sdk.video.pictures import PictureError, read_picture

#: Hidden in the folder, so nothing in it plays: style pictures, all that was bought, and what was replaced.
KEEP = ".generated"
_MAX_FAILURES = 3  # in a row, after which the rest would probably be money wasted


@dataclass(frozen=True)
class Purchase:
    """What is about to be asked for."""

    provider: str  # the model, and where it runs
    charges: bool  # it may cost money
    pictures: int  # the files, and a style picture unless there is one for this prompt
    files: list[Path]


@dataclass
class Generated:
    written: list[Path] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)  # why, by kind or material
    notes: list[str] = field(default_factory=list)


def chosen_orders(orders: Sequence[Order], redo: Sequence[str], overwrite: bool) -> list[Order]:
    """Those named in `redo`, if it names any, or else those that have no art."""
    orders = list({key_of(order.path): order for order in orders}.values())  # names that differ only in case
    named = {
        key_of(name): [o for o in orders if key_of(name) in map(key_of, with_class(o.name))] for name in redo
    }
    for name in redo:
        if not named[key_of(name)]:
            near = ", ".join(map(printable, nearest(name, [order.name for order in orders])))
            raise LookError(
                f"There is nothing named '{printable(name[:100])}' to redo, or agr.toml casts it. "
                + (f"Did you mean {near}?" if near else "`agr art brief` lists the names.")
            )
    if redo:
        return [order for order in orders if any(order in found for found in named.values())]
    return [order for order in orders if overwrite or not order.has_art]


def generate(
    job: Commission,
    prompt: str,
    provider: Provider,
    redo: Sequence[str],
    overwrite: bool,
    confirm: Callable[[Purchase], bool],
    on_progress: OnProgress,
) -> Generated:
    orders = chosen_orders(list(orders_for(job, prompt, provider.has_alpha)), redo, overwrite)
    if not orders:
        return Generated(notes=["Everything has art already. Name what to --redo, or add --overwrite."])
    keep, result, failures = job.folder / KEEP, Generated(), 0
    style = keep / f"style-{hashlib.sha256(prompt.encode(errors='replace')).hexdigest()[:12]}.png"
    with claim(keep, names=()):
        count, files = len(orders) + (not style.exists()), [job.folder / order.path for order in orders]
        if not confirm(Purchase(provider.name, provider.charges, count, files)):
            return Generated(notes=["Nothing was sent."])

        def draw(request: Request, what: str, done: int) -> bytes:
            on_progress(f"Drawing {what}", share := done / len(orders))
            return provider.draw(request, lambda stage: on_progress(f"Drawing {what}: {stage}", share))

        with provider:
            if not style.exists():
                pixels, _ = _read(draw(style_request(job, prompt), "the style picture", 0), keep, "style")
                _save(Image.fromarray(pixels[..., :3]), style)
            with explained(style):
                reference = style.read_bytes()
            for done, order in enumerate(orders):
                try:
                    _deliver(order, draw(order.request(reference), order.name, done), job.folder, result)
                    failures = 0
                except DeclinedError as error:
                    result.failed[order.name], failures = str(error), failures + 1
                    if failures == _MAX_FAILURES and done + 1 < len(orders):
                        raise ProviderError(
                            f"{failures} pictures in a row failed. The last: {error}"
                        ) from None
    return result


def _read(data: bytes, keep: Path, name: str) -> tuple[Array, Path]:
    """What was paid for is on the disk before anything else can go wrong."""
    (kept,) = numbered(keep / "bought" / f"{name}.png")
    with whole_file(kept) as scratch:
        scratch.write_bytes(data)
    try:
        return read_picture(kept, "What came"), kept
    except PictureError:
        raise DeclinedError(f"What came is not a picture. It is kept as {kept}.") from None


def _deliver(order: Order, data: bytes, folder: Path, result: Generated) -> None:
    target, keep = folder / order.path, folder / KEEP
    pixels, kept = _read(data, keep, target.stem)
    try:
        picture = order.retouch(pixels)
    except DeclinedError as error:
        raise DeclinedError(f"{error} It is kept as {kept}.") from None
    older = [folder / path for path in order.own_files if (folder / path).exists()]
    for rival in (target.with_suffix(suffix) for suffix in PICTURE_SUFFIXES):
        if os.path.lexists(rival) and not any(rival.exists() and rival.samefile(file) for file in older):
            result.notes.append(f"{rival} is left alone. The new picture is {kept}.")
            return
    if older:
        (aside,) = numbered(keep / "replaced")
        for file in older:
            with explained(file):
                (place := aside / file.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
                file.replace(place)
        result.notes.append(f"The older art for {printable(order.name)} is kept in {aside}.")
    _save(picture, target)
    result.written.append(target)


def _save(picture: Image.Image, path: Path) -> None:
    with whole_file(path) as scratch:
        picture.save(scratch, "PNG", compress_level=3)
