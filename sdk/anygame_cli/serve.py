"""`agr serve`: a render server that outlasts one command."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from anygame_sdk.client.address import DEFAULT_PORT, Address
from anygame_sdk.play.ending import raising_when_terminated

if TYPE_CHECKING:
    from anygame_sdk.client.invites import Access

_LOOPBACK = "127.0.0.1"
_OTHER_LOOPBACK = {_LOOPBACK: "::1", "::1": _LOOPBACK}
_EVERYWHERE = ("0.0.0.0", "::")
_EXAMPLES = f"""\b
Examples:
  agr serve
  agr preview game.py --server 127.0.0.1:{DEFAULT_PORT}    (in another terminal)
  agr serve --team --models models.toml
  agr serve --team --new-invite    (if the invite has leaked)
"""


@click.command("serve", epilog=_EXAMPLES)
@click.option("--team", is_flag=True, help="Share it, and print an invite. Without this it is yours alone.")
@click.option("--new-invite", is_flag=True, help="With --team: lock out everyone who has the old invite.")
@click.option("--host", help=f"Where to listen.  [default: {_LOOPBACK}, or every network with --team]")
@click.option(
    "--port",
    default=DEFAULT_PORT,
    show_default=True,
    type=click.IntRange(0, 65535),
    help="0 picks a free one.",
)
@click.option(
    "--models",
    "models_path",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A TOML file of the diffusion models that clients may choose with --model.",
)
@click.option(
    "--store",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="FOLDER",
    help="Where to keep jobs, uploads and results.  [default: in your cache folder]",
)
@click.option(
    "--disk-budget",
    default=20.0,
    show_default=True,
    type=float,
    metavar="GB",
    help="The oldest uploads and results are removed to stay under it.",
)
@click.option(
    "--metrics-port",
    type=click.IntRange(1, 65535),
    metavar="PORT",
    help="Serve Prometheus metrics there, on loopback and with a token.",
)
@click.option(
    "--log",
    "level",
    type=click.Choice(["debug", "info", "warning"], case_sensitive=False),
    help="What to write to stderr, as JSON lines.  [default: warning, or info with --team]",
)
def command(
    team: bool,
    new_invite: bool,
    host: str | None,
    port: int,
    models_path: Path | None,
    store: Path | None,
    disk_budget: float,
    metrics_port: int | None,
    level: str | None,
) -> None:
    """Run a render server for previews and jobs, until Ctrl-C."""
    if new_invite and not team:
        raise click.UsageError("--new-invite is for a team's server. Add --team.")
    if not 0 < disk_budget <= 1e6:
        raise click.BadParameter("give a number of GB above 0, such as 50.", param_hint="--disk-budget")
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # it would log a busy port before we explain it
    from anygame_server import logs
    from anygame_server.service.jobs import Hosting, Jobs
    from anygame_server.service.models import TeamModels, load_models
    from anygame_server.service.server import serving
    from anygame_server.service.team import team_keys

    models = load_models(models_path) if models_path else {}
    keys = team_keys(new_token=new_invite) if team else None
    wanted = Address((host or (_EVERYWHERE[0] if team else _LOOPBACK)).strip("[] ").lower(), port)
    with ExitStack() as stack:
        stack.enter_context(logs.to_stderr(level or ("info" if team else "warning")))
        hosting = Hosting(shared=True, budget=int(disk_budget * (1 << 30)), eager=team)
        jobs = stack.enter_context(closing(Jobs(store and store.absolute(), hosting, port)))
        waiting = jobs.figures()["queued"]
        address = stack.enter_context(
            serving(
                wanted,
                jobs,
                TeamModels(models) if team else models,
                keys=keys,
                metrics_port=metrics_port,
                also_on=_OTHER_LOOPBACK.get(wanted.canonical.host),
            )
        )
        stack.enter_context(raising_when_terminated(SystemExit(0)))
        if keys:
            stack.enter_context(_invited(address, keys.access))
        else:
            click.echo(
                f"Serving on {address}, to you alone. Use it with --server {address}; stop it with Ctrl-C."
            )
        if metrics_port:
            from anygame_server.service.metrics import token_file

            click.echo(f"Metrics are on port {metrics_port}, for the bearer token in {token_file()}.")
        if waiting:
            click.echo(f"Taking up {waiting} unfinished job{'s' * (waiting > 1)} from {jobs.folder}.")
        while True:
            time.sleep(3600)  # unlike waiting on a lock, Ctrl-C ends this on every system


@contextmanager
def _invited(address: Address, access: Access) -> Iterator[None]:
    """Prints the invite. For the block, the operator's own commands need none."""
    from anygame_sdk.client.invites import forget, remember
    from anygame_server.service.team import own_hosts

    hosts = [*own_hosts(), _LOOPBACK] if address.host in _EVERYWHERE else [address.host]
    shared, own = (Address(host, address.port) for host in (hosts[0], hosts[-1]))
    if not shared.is_loopback:  # there, clients know this user's servers by their certificates
        remember(shared, access)
    lines = [
        f"Serving your team on {shared}, with TLS and a token. Each teammate runs `agr join` and pastes:",
        f"\n  {access.invite(shared)}\n",
        "Send it privately: whoever has it can use this server and see its jobs.",
    ]
    if others := hosts[1:-1]:
        lines.append(f"If they know this machine as {' or '.join(others)}, put that after the @ instead.")
    if shared.is_loopback:
        lines.append("Only this machine can reach that address.")
    click.echo("\n".join([*lines, f"Here, use it with --server {own}; stop it with Ctrl-C."]))
    try:
        yield
    finally:
        if not shared.is_loopback:
            forget(shared)
