"""`agr inspect`: what capture found in a clip."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from anygame_cli._options import PATH, config_option, overwrite_option
from anygame_cli._progress import job_progress
from anygame_cli._reading import read_clip
from anygame_cli._terminal import printable, shell_line

_BRIEF = 30  # groups
_EXAMPLES = """\b
Examples:
  agr inspect run.agr
  agr inspect run.agr --why Enemy
  agr inspect run.agr --sheet run.png
  agr inspect run.agr --json --config agr.toml
"""


@click.command("inspect", epilog=_EXAMPLES)
@click.argument("path", metavar="CLIP|VIDEO", type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the tables.")
@click.option(
    "--why", is_flag=False, flag_value="", metavar="[NAME]",
    help="Say only why each group of strokes has its layer, or those that go by NAME.",
)  # fmt: skip
@click.option("--sheet", type=PATH, metavar="PNG", help="Also draw a contact sheet.")
@config_option
@overwrite_option
def command(
    path: Path, as_json: bool, why: str | None, sheet: Path | None, config_path: Path | None, overwrite: bool
) -> None:
    """Show the kinds, materials and camera that capture found in CLIP, and the frames to paint."""
    from anygame_sdk.inspection.contact_sheet import contact_sheet
    from anygame_sdk.inspection.contents import ClipContents
    from anygame_sdk.inspection.groups import named
    from anygame_sdk.outputs import OutputError, claim, whole_file

    if sheet is not None and sheet.suffix.lower() != ".png":
        raise OutputError(f"Cannot write {sheet}: a contact sheet is a PNG. End its name with .png.")
    with (
        claim(sheet, inputs=[path, config_path], overwrite=overwrite),
        read_clip(path, config_path, warn=False) as clip,
        job_progress(str(sheet or "The list")) as report,
    ):
        contents = ClipContents(clip, lambda share: report("Reading the clip", share))
        summary = contents.summary()
        summary["paint"]["commands"] = _commands(path, summary["paint"]["frames"], config_path)
        if sheet is not None:
            with whole_file(sheet) as scratch:
                contact_sheet(contents, f"{path.name}: {_overview(summary)}").save(scratch, "PNG")
    if why is not None:
        summary["groups"] = named(summary["groups"], why, path)
    if as_json:
        click.echo(json.dumps(summary, indent=2))
    elif why is not None:
        _print_why(summary)
    else:
        _print(path, summary)
    if sheet is not None:
        click.echo(f"Wrote {sheet}", err=as_json)


def _overview(summary: dict[str, Any]) -> str:
    frames, (width, height) = summary["frames"], summary["size"]
    timing = f"{summary['duration']:.1f} s at {summary['fps']:.0f} fps"
    return f"{frames} frame{'s' * (frames != 1)} of {width}x{height}, {timing}"


def _print(path: Path, summary: dict[str, Any]) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    camera = summary["camera"]
    unit = "units" if camera["type"] == "3d" else "px"
    click.echo(f"{path}: {_overview(summary)}")
    if summary["damage"]:
        click.echo(f"Damage: it {summary['damage']}")
    if summary["game"]:
        click.echo(f"Game: {printable(summary['game'])}")
    travel = f", travelling {camera['travel']:g} {unit}" if camera["travel"] else ""
    click.echo(f"Camera: {camera['type'].replace('3d', '3D')}{travel}")
    click.echo(f"Stored passes: {', '.join(summary['passes'])}")
    if summary["kinds"]:
        console.print(_kinds_table(summary["kinds"], unit))
    elif not summary["advice"]:
        click.echo("\nNo entities were found. Name their classes under [layers] entities in agr.toml.")
    console.print(_materials_table(summary["materials"]))
    if groups := [group for group in summary["groups"] if group["notable"]]:
        console.print(_groups_table(groups[:_BRIEF]))
    if rest := len(summary["groups"]) - len(groups[:_BRIEF]):
        click.echo(f"--why explains all groups, with {rest} more.")
    _print_paint(summary["paint"])
    _print_advice(summary["advice"])


def _print_advice(advice: str) -> None:
    if advice:
        click.echo("\n" + "\n".join(map(printable, advice.split("\n"))))


def _print_why(summary: dict[str, Any]) -> None:
    for group in summary["groups"]:
        verdict = f"{group['layer']}, {group['confidence']:.0%} sure, in {group['frames']} of the frames"
        click.echo(f"{printable(group['name'])}: {verdict}")
        lists = {"because": "reasons", "also seen": "other_signs", "names": "names", "drawn by": "functions"}
        for label, key in lists.items():
            if group[key]:
                click.echo(f"  {label}: {printable(', '.join(group[key]))}")
    _print_advice(summary["advice"])


def _print_paint(paint: dict[str, Any]) -> None:
    frames, (*exports, fit) = paint["frames"], paint["commands"]
    click.echo(f"Frame{'s' * (len(frames) > 1)} to paint: {', '.join(map(str, frames))}")
    if left := [*paint["kinds_left"], *paint["materials_left"]]:
        click.echo(f"Not in plain view there: {printable(', '.join(left))}")
    steps = [*exports, "# repaint, and save under the names below", fit]
    click.echo("\n".join(f"  {printable(step)}" for step in steps))


def _commands(path: Path, frames: list[int], config_path: Path | None) -> list[str]:
    """What to type to export each frame, and then to fit."""
    clip = os.path.join(".", path) if str(path).startswith("-") else str(path)
    config = ["--config", str(config_path)] if config_path else []
    exports = [["export", clip, "--frame", str(n), "-o", f"frame{n}.png", *config] for n in frames]
    paints = [word for n in frames for word in ("--paint", f"{n}=painted{n}.png")]
    fit = ["fit", clip, *paints, "-o", "mine.look", *config]
    return [shell_line("agr", *words) for words in (*exports, fit)]


def _table(name: str, *numbers: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column(name, overflow="fold")
    for heading in numbers:
        table.add_column(heading, justify="right")
    return table


def _kinds_table(kinds: list[dict[str, Any]], unit: str) -> Table:
    table = _table("Kind", "Count", "At once", f"Size ({unit})", f"Speed ({unit}/s)", "Frames")
    digits = 0 if unit == "px" else 1
    for kind in kinds:
        size = " x ".join(f"{side:.{digits}f}" for side in kind["size"])
        cells = kind["count"], kind["most_at_once"], size, f"{kind['speed']:.{digits}f}", kind["frames"]
        table.add_row(printable(kind["name"]), *map(str, cells))
    return table


def _groups_table(groups: list[dict[str, Any]]) -> Table:
    table = _table("Group")
    for heading in ("Layer", "Sure", "Because"):
        table.add_column(heading, justify="right" if heading == "Sure" else "left")
    for group in groups:
        reasons = printable(", ".join(group["reasons"][:3])) or "nothing says otherwise"
        table.add_row(printable(group["name"]), group["layer"], f"{group['confidence']:.0%}", reasons)
    return table


def _materials_table(materials: list[dict[str, Any]]) -> Table:
    table = _table("Material", "Colour", "Share")
    for material in materials:
        code = "#" + bytes(material["color"]).hex()
        swatch = Text.assemble(("  ", f"on {code}"), " ", code)
        table.add_row(printable(material["name"]), swatch, f"{material['share']:.1%}")
    return table
