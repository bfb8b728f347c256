"""`agr looks`: what looks hold, as a list, a gallery, or files for any engine."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, get_args

import click

from anygame_cli._options import PATH, overwrite_option
from anygame_cli._progress import job_progress
from anygame_cli._terminal import printable
from anygame_sdk.errors import LookError
from anygame_sdk.outputs import OutputError, claim, refuse_inputs, whole_file

_EXAMPLES = """\b
Examples:
  agr looks
  agr looks mine.look --json
  agr looks --gallery gallery.png
  agr looks clay --library --gallery library.png
  agr looks export storybook -o art      (sprite sheets and tiles; see its --help)
"""
_EXPORT_EXAMPLES = """\b
Examples:
  agr looks export storybook -o art
  agr looks export mine.look -o art --cell 64 --facings 4 --phases 4
  agr looks export mine.look -o agr-art --as-art     (to edit, and play in any bundled look)
"""
_MAX_IN_GALLERY = 16
_WIDTH = 100  # characters


class _Looks(click.Command):
    """A group could not also take names as arguments."""

    def make_context(
        self, info_name: str | None, args: list[str], parent: click.Context | None = None, **extra: Any
    ) -> click.Context:
        if args[:1] == ["export"]:
            return export.make_context(f"{info_name} export", args[1:], parent, **extra)
        return super().make_context(info_name, args, parent, **extra)


@click.command("looks", cls=_Looks, epilog=_EXAMPLES)
@click.argument("names", metavar="[NAME|FILE]...", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
@click.option("--gallery", metavar="PNG", type=PATH, help="Also draw the looks.")
@click.option("--library", is_flag=True, help="In the gallery, draw the library's drawings in each look.")
@overwrite_option
def command(
    names: tuple[str, ...], as_json: bool, gallery: Path | None, library: bool, overwrite: bool
) -> None:
    """List, draw or export looks. With no NAME or FILE, the bundled ones."""
    from anygame_sdk.looks.format import default_first, find_look, open_look
    from anygame_sdk.looks.gallery import draw_gallery, draw_library, draw_panel, summary

    if library and not gallery:
        raise click.UsageError("--library is for a picture. Add --gallery library.png.")
    if gallery:
        if gallery.suffix.lower() != ".png":
            raise OutputError(f"The gallery is a PNG, so name it {gallery.stem or 'gallery'}.png.")
        if len(names) > _MAX_IN_GALLERY:
            raise LookError(f"A gallery holds up to {_MAX_IN_GALLERY} looks. Name fewer.")
    summaries, panels = [], []
    wanted = names or default_first()
    with (
        claim(gallery, inputs=names, overwrite=overwrite),
        job_progress(str(gallery or "The list")) as report,
    ):
        for place, name in enumerate(wanted):
            look, title = find_look(name) if names else open_look(name), Path(name).name
            summaries.append(summary(look, title))
            if gallery:
                report("Drawing", place / len(wanted))
                panels.append((draw_library if library else draw_panel)(look, title))
        if gallery:
            with whole_file(gallery) as scratch:
                draw_gallery(panels).save(scratch, "PNG")
    click.echo(json.dumps({"looks": summaries}, indent=2) if as_json else _listing(summaries))
    if gallery:
        click.echo(f"Wrote {gallery}", err=as_json)


@click.command("export", epilog=_EXPORT_EXAMPLES, context_settings={"show_default": True})
@click.argument("name", metavar="NAME|FILE")
@click.option("-o", "--output", required=True, metavar="FOLDER", type=PATH)
@click.option(
    "--cell", type=click.IntRange(8, 1024), help="A cell's longer side in pixels.  [default: the art's own]"
)
@click.option("--facings", default=32, type=click.IntRange(1, 64), help="The most rows in a sheet.")
@click.option("--phases", default=16, type=click.IntRange(1, 32), help="The most columns in a sheet.")
@click.option(
    "--max-size", default=4096, type=click.IntRange(512, 8192), help="No picture is wider or taller."
)
@click.option("--as-art", is_flag=True, help="Write what it learned as an agr-art folder, with no manifest.")
@overwrite_option
def export(
    name: str,
    output: Path,
    cell: int | None,
    facings: int,
    phases: int,
    max_size: int,
    as_art: bool,
    overwrite: bool,
) -> None:
    """Write a look as sprite sheets, seamless tiles and a JSON manifest, for any engine."""
    from anygame_sdk.looks.format import find_look
    from anygame_sdk.looks.format.export import MANIFEST, Limits, export_look

    refuse_inputs(output, name)
    look = find_look(name)
    if as_art:
        from anygame_sdk.art_making.exporting import export_art

        return click.echo(f"Wrote {len(export_art(look, output, overwrite=overwrite))} pictures to {output}")
    with job_progress(str(output)) as report:
        export_look(
            look,
            output,
            Limits(cell, facings, phases, max_size),
            partial(report, "Drawing sheets"),
            overwrite=overwrite,
        )
    click.echo(f"Wrote {len(look.subjects)} sheets, {len(look.materials)} tiles and {MANIFEST} to {output}")


def _listing(summaries: list[dict[str, Any]]) -> str:
    from anygame_sdk.looks.look import Role

    lines = []
    for look in summaries:
        lines.append(click.style(printable(look["name"]), bold=True))
        for role in get_args(Role):
            lines += _row(role, (subject for subject in look["subjects"] if subject["role"] == role))
        lines += [*_row("materials", look["materials"]), ""]
    if any(art["borrowed"] for look in summaries for art in look["subjects"] + look["materials"]):
        lines.append("* Borrowed from a bundled look, because no painting showed it.")
    return "\n".join([*lines, "Cast these names in agr.toml, under [casting.kinds] and [casting.materials]."])


def _row(label: str, arts: Iterable[dict[str, Any]]) -> list[str]:
    names = ", ".join(printable(art["name"]) + "*" * art["borrowed"] for art in arts)
    return textwrap.wrap(
        names, _WIDTH, initial_indent=f"  {label:<11}", subsequent_indent=" " * 13, break_on_hyphens=False
    )
