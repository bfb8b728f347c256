"""The manual's pages, and the examples in them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


def page_text(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def examples(name, language):
    return [block for its_language, block in FENCED.findall(page_text(name)) if its_language == language]
