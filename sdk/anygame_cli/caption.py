"""`agr caption`: the caption that a diffusion backend is given."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from anygame_cli._options import PATH, config_option, describe_option, overwrite_option, template_option
from anygame_cli._progress import job_progress

if TYPE_CHECKING:
    from anygame_server.captions import AnchorRole, Caption, Template

_EXAMPLES = """\b
Examples:
  agr caption run.agr --prompt clay
  agr caption run.agr --prompt "a rainy city in oil paint" > caption.txt
  agr caption run.agr --describe "Goblin=a rat in a tin helmet"
  agr caption blockout.mp4 --describe "red=a pirate" --describe "blue=a crab"
  agr caption run.agr --spec --reference primitive.mp4 > spec.json
  agr caption run.agr --template mine.toml
  agr caption spec.json
  agr caption jobs.jsonl       (a line of JSON for each job, with its caption)
  agr caption caption.txt      (checks a ready-made caption)
"""


def _list_presets(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from anygame_server.captions import PRESETS

        for name, style in PRESETS.items():
            click.echo(
                textwrap.fill(style.look, 100, initial_indent=f"{name:12}", subsequent_indent=" " * 12)
            )
        context.exit()


def _show_template(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from anygame_server.captions.template import OWN_TEXT

        click.echo(OWN_TEXT, nl=False)
        context.exit()


@click.command("caption", epilog=_EXAMPLES)
@click.argument("path", metavar="CLIP|VIDEO|spec.json|jobs.jsonl", type=PATH)
@click.option(
    "--prompt", default="", metavar="TEXT", help="A style in words, or a preset.  [default: photoreal]"
)
@describe_option
@click.option(
    "--anchor-as",
    type=click.Choice(["first-frame", "style"]),
    help="Word it for an anchor picture that is the finished first frame, or art in the wanted style.",
)
@click.option("--prose", is_flag=True, help="Print the plain prose that vace gets, not the six sections.")
@click.option("--spec", is_flag=True, help="Print a spec.json for AnyGameRenderer's make_caption.py.")
@template_option
@click.option(
    "--show-template",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_template,
    help="Print anygame's own template.",
)
@click.option(
    "--reference", metavar="VIDEO|FOLDER", help="Also write the blockout that the caption describes."
)
@click.option(
    "--presets",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_presets,
    help="List the presets.",
)
@config_option
@overwrite_option
def command(
    path: Path,
    prompt: str,
    descriptions: dict[str, str],
    anchor_as: str | None,
    prose: bool,
    spec: bool,
    template_path: Path | None,
    reference: str | None,
    config_path: Path | None,
    overwrite: bool,
) -> None:
    """Print the caption that tells a video model what each colour stands for. Warnings go to stderr."""
    from anygame_server import captions

    anchor: AnchorRole | None = (
        "first_frame" if anchor_as == "first-frame" else "style" if anchor_as else None
    )
    if prose + spec + bool(template_path) > 1 or (spec and anchor):
        raise click.UsageError("Give one of --prose, --spec and --template. A spec has no anchor.")
    suffix = path.suffix.lower()
    if suffix in (".json", ".jsonl", ".txt") and (descriptions or reference or config_path):
        raise click.UsageError(
            f"--describe, --reference and --config are for a clip or a video. Edit {path}."
        )
    if suffix in (".jsonl", ".txt"):
        if prompt or anchor or prose or spec or template_path:
            raise click.UsageError(
                f"{path} is already worded, so it takes no --prompt, --anchor-as, --prose, --spec "
                "or --template."
            )
        return _print_jobs(path) if suffix == ".jsonl" else _print_file(path)
    template = captions.read_template(template_path)
    if suffix == ".json":
        caption = captions.write_caption(captions.read_spec(path), prompt, anchor, template)
    else:
        caption = _of_clip(path, config_path, descriptions, prompt, anchor, template, reference, overwrite)
    _print(caption.prose if prose else caption.spec if spec else caption.text, caption.warnings)


def _print(text: str, warnings: Iterable[str]) -> None:
    click.echo(text.encode(errors="replace"))  # UTF-8, as a caption file is read, whatever the locale
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)


def _print_file(path: Path) -> None:
    from anygame_server.captions import caption_warnings, read_caption

    text = read_caption(path)
    _print(text, caption_warnings(text))


def _print_jobs(path: Path) -> None:
    from anygame_server.captions import caption_warnings, read_jobs

    jobs = read_jobs(path)
    if not any(job.caption for job in jobs):
        raise click.ClickException(
            f'{path}, line {jobs[0].line}: give a "caption" or a "caption_file". No job here has one; '
            "`agr caption CLIP --prompt TEXT` prints what a prompt becomes."
        )
    for job in (job for job in jobs if job.caption):
        warnings = caption_warnings(job.caption)
        if not job.primitive.is_file():
            warnings.append(f"There is no video at {job.primitive}.")
        line = json.dumps({"name": job.name, "caption": job.caption}, ensure_ascii=False)
        _print(line, (f"{job.name}: {warning}" for warning in warnings))


def _of_clip(
    path: Path,
    config_path: Path | None,
    descriptions: dict[str, str],
    prompt: str,
    anchor: AnchorRole | None,
    template: Template,
    reference: str | None,
    overwrite: bool,
) -> Caption:
    from anygame_cli._reading import read_clip
    from anygame_sdk.video.writing import claim_pictures
    from anygame_server.captions.clips import caption_clip

    with (
        claim_pictures(reference, [path, config_path], overwrite=overwrite) if reference else nullcontext(),
        read_clip(path, config_path) as clip,
        job_progress(reference or "The caption") as report,
    ):
        return caption_clip(clip, descriptions, prompt, anchor, template, reference, report)
