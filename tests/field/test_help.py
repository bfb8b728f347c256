import click
import pytest
from click.testing import CliRunner

from anygame_cli import main
from anygame_sdk.shell import quote_for_windows
from support.commands import agr_words, all_commands, parse


@pytest.mark.parametrize("words", all_commands(), ids=lambda words: " ".join(("agr", *words)))
def test_help_has_examples_that_parse(words):
    shown = CliRunner().invoke(main, [*words, "--help"], prog_name="agr").output
    lines = [line.strip() for line in shown.partition("Examples:\n")[2].splitlines()]
    examples = [agr_words(line) for line in lines if line.startswith("agr ")]
    assert any(tuple(example[: len(words)]) == words for example in examples)
    for example in examples:
        parse(example)


@pytest.mark.parametrize("line", ["agr paint", "agr inspect", "agr train inverse a -o b --stpes 3"])
def test_a_wrong_example_would_be_caught(line):
    with pytest.raises(click.UsageError):
        parse(agr_words(line))


def test_help_groups_the_commands_with_a_jams_first():
    shown = CliRunner().invoke(main, ["--help"]).output
    first = shown.partition("For a jam:\n")[2].partition("\n\n")[0]
    assert "preview" in first and "dataset" not in first
    assert shown.index("For a jam:") < shown.index("  dataset ")


def test_a_mistyped_command_gets_a_suggestion():
    assert "Did you mean 'record'?" in CliRunner().invoke(main, ["recrod", "game.py"]).output


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\jeux\été.agr", r"C:\jeux\été.agr"),
        ("R&D(2).agr", '"R&D(2).agr"'),
        ("my frames\\", r'"my frames\\"'),
        ('a "b"', r'"a \"b\""'),
        ("", '""'),
    ],
)
def test_a_suggested_command_can_be_pasted_on_windows(word, quoted):
    assert quote_for_windows(word) == quoted
