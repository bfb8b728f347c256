"""The README, the docs and the changelog name only what exists."""

import re
from functools import cache

import pytest

from anygame_sdk import find_art
from anygame_sdk.looks.settings import SETTINGS
from support.commands import agr_words, all_commands, parse
from support.docs import FENCED, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SOURCES, SUFFIXES = ("sdk", "server", "sample_games", "proto"), (".py", ".gd", ".js", ".html", ".md", ".toml")
FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")

each_page = pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)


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
    if page.name == "figures.md":
        for name in re.findall(r"`(\w+\.py)[` ]", text):
            assert (ROOT / "tests/benchmarks" / name).exists(), name


def test_every_picture_is_shown():
    shown = {(page.parent / link).resolve() for page in PAGES for link in links(page)}
    assert {path.resolve() for path in ROOT.glob("docs/images/*.*g")} <= shown


def test_the_manual_counts_the_settings_and_drawings_rightly():
    text = " ".join(" ".join(prose(page) for page in PAGES).split())
    assert set(re.findall(r"(\d+) \**settings", text)) == {str(len(SETTINGS))}
    assert all(name in prose(ROOT / "docs/looks.md") for name in SETTINGS)
    assert {int(count) <= len(find_art("")) for count in re.findall(r"(\d+) drawings", text)} == {True}


def test_code_and_messages_point_to_pages_that_exist():
    sources = (path for folder in SOURCES for path in (ROOT / folder).rglob("*") if path.suffix in SUFFIXES)
    text = "\n".join(path.read_text(encoding="utf-8") for path in [ROOT / "run.py", *sources])
    pointers = set(re.findall(r"\b(docs/[\w-]+\.md)(?:#([\w-]+))?", text))
    assert pointers
    for name, anchor in pointers:
        assert (ROOT / name).exists() and (not anchor or anchor in anchors(ROOT / name)), name
