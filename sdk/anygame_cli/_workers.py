"""What `agr batch` and `agr dataset` share: where their work runs, and how they tell of it."""

from __future__ import annotations

import click

from anygame_cli._options import together
from anygame_cli._terminal import shown
from anygame_sdk.extras import require_extra

MAX_WORKERS = 256


def _with_ray(_: click.Context, __: click.Parameter, address: str | None) -> str | None:
    if address is not None:
        require_extra("--ray", "cluster")
    return address


worker_options = together(
    click.option(
        "--ray",
        callback=_with_ray,
        metavar="ADDRESS",
        help="Run on a Ray cluster: HOST:PORT from one of its machines, ray://HOST:10001 from any other.",
    ),
    click.option(
        "--workers",
        type=click.IntRange(1, MAX_WORKERS),
        metavar="N",
        help="How many processes work at once. A model never shares its GPU.",
    ),
)


def raise_failures(complaints: list[str]) -> None:
    if complaints:
        advice = "Finished work is kept. Run the same command again to do the rest."
        raise click.ClickException(shown("\n".join([*complaints, advice])))
