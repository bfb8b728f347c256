"""`agr join`: get access to a teammate's server."""

from __future__ import annotations

import os

import click

from anygame_sdk.client.address import DEFAULT_PORT, Address

_EXAMPLES = f"""\b
Examples:
  agr join    (asks for the invite, which keeps it from other users and your shell's history)
  agr join agr1-CODE@192.168.1.20:{DEFAULT_PORT}
  agr join --leave 192.168.1.20:{DEFAULT_PORT}
"""


@click.command("join", epilog=_EXAMPLES)
@click.argument("invite", nargs=-1, metavar="[INVITE]")
@click.option("--leave", metavar="HOST:PORT", help="Forget that server instead.")
def command(invite: tuple[str, ...], leave: str | None) -> None:
    """Join a teammate's render server, with the invite that `agr serve --team` printed."""
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    from anygame_sdk.client import invites
    from anygame_sdk.client.channel import check_server

    if leave and invite:
        raise click.UsageError("Give an invite or --leave, not both.")
    if leave:
        if not invites.forget(address := Address.parse(leave)):
            known = ", ".join(map(str, invites.joined())) or "none"
            raise click.ClickException(f"You have not joined {address}. You have joined {known}.")
        click.echo(f"Left {address}.")
        return
    address, access = invites.redeem("".join(invite) or click.prompt("Invite", hide_input=True))
    check_server(address, seconds=15, access=access)
    invites.remember(address, access)
    click.echo(f'Joined. Use it with --server {address}, or Session(server="{address}").')
