"""Groups of commands that load on demand, so that each pays only for its own imports."""

from __future__ import annotations

import atexit
import difflib
import gc
import importlib
import io
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import click

from anygame_sdk.errors import AnygameError

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_rarely() -> None:
    """For a command whose imports and crowds make many objects, and little garbage."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or the last collection would walk through every module


class LazyGroup(click.Group):
    """`sections` has the commands' names, under each heading of the help.

    Each is the `command` of this package's module with that name after `prefix`.
    """

    def __init__(
        self, *args: Any, sections: Mapping[str, Sequence[str]], prefix: str = "", **options: Any
    ) -> None:
        super().__init__(*args, **options)
        self._sections, self._prefix = sections, prefix
        self._names = [name for names in sections.values() for name in names]

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._names:
            return None
        command: click.Command = importlib.import_module(f"{__package__}.{self._prefix}{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        near = difflib.get_close_matches(args[0].lower(), self._names, 1)
        if near and args[0] not in self._names and not ctx.resilient_parsing:
            ctx.fail(f"No such command {args[0]!r}. Did you mean {near[0]!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Each command's whole first sentence, which click would cut short."""
        width = max(map(len, self._names))
        for heading, names in self._sections.items():
            commands = {name.ljust(width): self.get_command(ctx, name) for name in names}
            rows = [(name, command.get_short_help_str(200)) for name, command in commands.items() if command]
            with formatter.section(heading):
                formatter.write_dl(rows)

    def main(self, *args: Any, **options: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):  # a name that the console cannot show is no reason to fail
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        return super().main(*args, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except AnygameError as error:
            raise click.ClickException("\n".join([str(error), *getattr(error, "__notes__", ())])) from error
        except (KeyboardInterrupt, click.Abort):
            click.echo("Cancelled.", err=True)
            raise click.exceptions.Exit(130) from None
