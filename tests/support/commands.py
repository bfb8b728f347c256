"""Every `agr` command, running one in this process, and checking a line that a user could paste."""

import re
import shlex
from unittest import mock

import click
from click.testing import CliRunner

from anygame_cli import looks, main


def agr(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def files_in(folder):
    """What a command wrote, to compare with another run's."""
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def all_commands(command=main, words=()):
    """Each command and subcommand, by the words that follow `agr`."""
    found = {words: command}
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            found |= all_commands(command.get_command(context, name), (*words, name))
    if command is looks.command:
        found[(*words, "export")] = looks.export
    return found


def agr_words(line):
    """What follows `agr` in a line of shell, without a note in brackets, a comment or a redirection."""
    return shlex.split(re.split(r"\s{2,}\(|\s[>|&]", line)[0], comments=True)[1:]


def parse(words):
    """Raises click.UsageError unless `agr` takes these words. Nothing runs; no file or extra need exist."""
    with (
        mock.patch.object(click.Command, "invoke"),
        mock.patch("anygame_sdk.extras.find_spec"),
        mock.patch.object(click.Path, "convert", lambda self, value, *_: self.coerce_path_result(value)),
    ):
        main.main(words, "agr", standalone_mode=False)
