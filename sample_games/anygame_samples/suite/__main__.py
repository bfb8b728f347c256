"""`python -m anygame_samples.suite`: build the suite, render it, and score the renders."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click
from rich.console import Console

from anygame_cli._options import overwrite_option
from anygame_samples.suite.building import Builder
from anygame_samples.suite.cases import CLIP, SCORED, TUNING, Doom, SuiteCase, SuiteError, built, chosen
from anygame_samples.suite.recorded import AGR
from anygame_sdk.errors import AnygameError, MissingExtraError
from anygame_sdk.outputs import claim, whole_file

_FOLDER = click.Path(file_okay=False, path_type=Path)
_suite = click.argument("suite", type=_FOLDER)
_only = click.option("--only", multiple=True, metavar="NAME", help="A case or a genre, with * for any text.")


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except AnygameError as error:
            raise click.ClickException(str(error)) from error
        except KeyboardInterrupt:
            click.echo("Cancelled. Finished cases are kept: run it again to go on.", err=True)
            raise click.exceptions.Exit(130) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
def main() -> None:
    """Measure whether a renderer keeps the entities of 30 seeded clips. Each command resumes.

    \b
    python -m anygame_samples.suite build suite
    python -m anygame_samples.suite render suite renders/neon -- --look neon
    python -m anygame_samples.suite score suite renders/neon
    """


@main.command()
@_suite
@_only
@click.option("--tuning", is_flag=True, help="Build ten cases with other seeds, to work on a renderer with.")
@overwrite_option
def build(suite: Path, only: tuple[str, ...], tuning: bool, overwrite: bool) -> None:
    """Write each case as SUITE/CASE/clip.agr and truth.mp4. Needs the gl extra and pygame."""
    cases = chosen(TUNING if tuning else SCORED, only)
    due = [case for case in cases if not case.is_built(suite)]
    if not only and not find_spec("vizdoom") and any(isinstance(case, Doom) for case in due):
        click.echo(f"The Doom cases are left out. {MissingExtraError('Building them', 'doom')}", err=True)
        due = [case for case in due if not isinstance(case, Doom)]
    with Builder() as builder:
        for case in _counted("Building", due):
            builder.build(case, suite, overwrite=overwrite)
    click.echo(f"{suite} holds {sum(case.is_built(suite) for case in cases)} of {len(cases)} cases.")


@main.command()
@_suite
@click.argument("renders", type=_FOLDER)
@_only
@click.argument("options", nargs=-1, metavar="[-- RESTYLE_OPTIONS]")
def render(suite: Path, renders: Path, only: tuple[str, ...], options: tuple[str, ...]) -> None:
    """Run `agr restyle` on each case that has no RENDERS/CASE.mp4 yet."""
    videos = {case: renders.absolute() / f"{case.name}.mp4" for case in built(suite, only)}
    due = [case for case, video in videos.items() if not video.exists()]
    for case in _counted("Rendering", due):
        clip = suite.absolute() / case.name / CLIP
        if subprocess.run([*AGR, "restyle", clip, "-o", videos[case], *options]).returncode:
            raise SuiteError(f"agr restyle failed on {case.name}. Mend that and run this again to go on.")
    click.echo(f"{renders} has {len(due)} new videos, and had {len(videos) - len(due)} already.")


@main.command()
@_suite
@click.argument(
    "renders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@_only
@click.option("--psnr", is_flag=True, help="Also compare pixels with the truth, for a renderer of its style.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of tables.")
@overwrite_option
def score(
    suite: Path, renders: tuple[Path, ...], only: tuple[str, ...], psnr: bool, as_json: bool, overwrite: bool
) -> None:
    """Score each folder of videos against the floor, and write its report.html and report.json.

    Needs the train extra.
    """
    from anygame_samples.suite import scoring
    from anygame_server.evaluation import summarize, summary_table, write_page

    cases = built(suite, only)
    videos = {folder: dict(zip(cases, scoring.find_videos(cases, folder), strict=True)) for folder in renders}
    pages = [folder / name for folder in videos for name in ("report.json", "report.html")]
    with claim(*pages, overwrite=overwrite):
        reports = {}
        for folder, video_of in videos.items():
            scored = [
                scoring.score(case, suite, video_of[case], psnr=psnr)
                for case in _counted(f"Scoring {folder}:", cases)
            ]
            each = {case.name: case.result.scores for case in scored}
            reports[str(folder)] = report = {"version": 1, **summarize(scored), "cases": each}
            with whole_file(folder / "report.json") as scratch:
                scratch.write_text(json.dumps(report, indent=1), encoding="utf-8")
            write_page(folder / "report.html", scored, title=folder.absolute().name)
            if not as_json:
                Console().print(summary_table(scored))
                click.echo(f"Cases scored: {len(cases)}. See {folder / 'report.html'}")
    if as_json:
        click.echo(json.dumps(reports, indent=1))


def _counted(doing: str, cases: Sequence[SuiteCase]) -> Iterator[SuiteCase]:
    for number, case in enumerate(cases, 1):
        click.echo(f"{doing} {case.name} ({number} of {len(cases)})", err=True)
        yield case


if __name__ == "__main__":
    main()
