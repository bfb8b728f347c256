"""The README and the docs name only what exists."""

import re
from functools import cache
from pathlib import Path

import pytest

from support.commands import agr_words, all_commands, parse

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def links(page):
    text = re.sub(r"`[^`]*`", "", prose(page))
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", text) if "://" not in link]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@cache
def flags_by_command():
    return {
        words: {"--help", *(flag for param in command.params for flag in param.opts + param.secondary_opts)}
        for words, command in all_commands().items()
    }


@each_page
def test_links_lead_somewhere(page):
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link


def test_the_readme_lists_every_page():
    assert {ROOT / link for link in links(PAGES[0])} >= set(PAGES[1:])


@each_page
def test_commands_to_paste_parse(page):
    for language, block in FENCED.findall(page.read_text(encoding="utf-8")):
        for line in block.replace("\\\n", " ").splitlines():
            if language == "sh" and line.strip().startswith("agr "):
                parse(agr_words(line.strip()))


@each_page
def test_commands_and_flags_in_prose_exist(page):
    known = flags_by_command()
    for span in re.findall(r"`([^`]*)`", prose(page)):
        if span.startswith("agr "):
            words = span.partition(" -- ")[0].split()[1:]
            command = max((each for each in known if tuple(words[: len(each)]) == each), key=len)
            assert command or words[0].startswith("-"), span
            below = set().union(*(flags for each, flags in known.items() if each[: len(command)] == command))
            assert set(FLAG.findall(" ".join(words))) <= below, span


@each_page
def test_the_tests_and_scripts_that_are_named_exist(page):
    text = page.read_text(encoding="utf-8")
    for path, name in re.findall(r"\b(tests/[a-z0-9_/]+\.py)(?:::(\w+))?", text):
        source = (ROOT / path).read_text(encoding="utf-8")
        assert not name or f"def {name}(" in source, name
