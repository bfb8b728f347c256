"""The `agr` command. Each subcommand is the `command` of the module with its name, loaded on demand."""

from __future__ import annotations

import click

from anygame_cli._groups import LazyGroup

_COMMANDS = {
    "For a jam": ("demo", "preview", "studio", "record", "restyle", "share", "ship"),
    "Choose and make art": ("cast", "art", "looks", "fit", "guide"),
    "Find out what is wrong": ("doctor", "inspect", "export"),
    "Servers and batches": ("serve", "join", "jobs", "batch"),
    "Train and measure models": ("caption", "dataset", "train", "import", "eval"),
}
_EXAMPLES = """\b
Examples:
  agr demo                          (a sample, from grey boxes to a video)
  agr preview game.py               (play your own game styled)
  agr record game.py -o run.agr
  agr restyle run.agr -o run.mp4
  agr ship game.py -o entry
  agr restyle --help                (each command has examples of its own)
"""
_SETTINGS = {"help_option_names": ["-h", "--help"]}


@click.group("agr", cls=LazyGroup, sections=_COMMANDS, epilog=_EXAMPLES, context_settings=_SETTINGS)
@click.version_option(package_name="anygame")
def main() -> None:
    """See and play a grey-box game in finished art."""
