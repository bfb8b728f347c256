"""`agr eval`: score whether a rendered video kept a clip's entities."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from anygame_cli._options import PATH, config_option, overwrite_option
from anygame_cli._progress import job_progress
from anygame_cli._reading import read_clip
from anygame_sdk.outputs import claim

if TYPE_CHECKING:
    from anygame_server.evaluation import Case

_WORST = 5
_EXAMPLES = """The video needs one picture for each frame of the clip, at any size. No detector is perfect, so
read each score beside the floor: the same detector on the true finished video.

\b
Examples:
  agr eval run.agr run.mp4
  agr eval run.agr run.mp4 --floor finished.mp4 --html report.html
  agr eval run.agr frames --json > scores.json
  agr eval run.agr run.mp4 --detector sam3      (needs the 'diffusion' extra, and wants a GPU)
"""


@click.command("eval", epilog=_EXAMPLES)
@click.argument("path", metavar="CLIP", type=PATH)
@click.argument("video", metavar="VIDEO|FOLDER", type=PATH)
@click.option(
    "--floor", type=PATH, metavar="VIDEO|FOLDER", help="The true finished video. Adds PSNR and SSIM."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
@click.option(
    "--html",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="Also write a page of timelines and worst frames.",
)
@click.option(
    "--detector",
    "detector_name",
    type=click.Choice(["calibrated", "sam3"]),
    default="calibrated",
    show_default=True,
    help="What finds entities in the video.",
)
@click.option("--model", metavar="FOLDER|HUB_ID", help="SAM 3's weights.  [default: facebook/sam3]")
@click.option("--lpips", is_flag=True, help="Add LPIPS against the floor. Needs the 'lpips' extra.")
@config_option
@overwrite_option
def command(
    path: Path,
    video: Path,
    floor: Path | None,
    as_json: bool,
    html: Path | None,
    detector_name: str,
    model: str | None,
    lpips: bool,
    config_path: Path | None,
    overwrite: bool,
) -> None:
    """Score whether VIDEO kept the entities of CLIP. Needs the 'train' extra."""
    from anygame_sdk.video import open_pictures
    from anygame_server.evaluation import Case, evaluate, write_page

    if model and detector_name != "sam3":
        raise click.UsageError("--model names SAM 3's weights. Drop it, or give --detector sam3.")
    with claim(html, inputs=[path, video, floor, config_path], overwrite=overwrite):
        pictures, truth = open_pictures(video), open_pictures(floor) if floor else None
        with read_clip(path, config_path) as clip, job_progress("The report") as report:
            detector = None
            if detector_name == "sam3":
                from anygame_server.evaluation.sam3 import Sam3Detector

                detector = Sam3Detector(clip.config, model)
            result = evaluate(
                clip,
                pictures,
                truth=truth,
                detector=detector,
                lpips=lpips,
                stills=bool(html),
                on_progress=report,
            )
            best = None
            if truth is not None:
                best = evaluate(
                    clip,
                    truth,
                    detector=detector,
                    stills=False,
                    on_progress=lambda stage, share: report(f"{stage} the floor", share),
                )
        case = Case(video.name, clip.game, result, best)
        (_print_json if as_json else _print_table)(case)
        for note in result.notes:
            click.echo(note, err=True)
        if html:
            write_page(html, [case], f"{video.name} against {path.name}")
    if html:
        click.echo(f"Wrote {html}", err=as_json)


def _print_json(case: Case) -> None:
    details = case.result.model_dump(
        exclude={"scores": True, "worst_frames": True, "entities": {"__all__": {"worst", "timeline"}}}
    )
    click.echo(
        json.dumps(case.result.scores | {"floor": case.floor and case.floor.scores} | details, indent=2)
    )


def _print_table(case: Case) -> None:
    from rich.console import Console

    from anygame_server.evaluation import summary_table

    Console(highlight=False).print(summary_table([case]))
    worst = [each for each in case.result.entities if each.lasting and each.temporal_match < 0.9][:_WORST]
    if worst:
        names = (f"{each.kind} {each.id} ({each.temporal_match:.0%})" for each in worst)
        click.echo(f"\nLeast matched: {', '.join(names)}")
