"""`index.html`: one file with its style, script and data inside, so that it opens from disk."""

from __future__ import annotations

import html
import json
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

from anygame_sdk.share.boxes import FRAMES_IN_FILE, Census
from anygame_sdk.share.cut import Cut
from anygame_sdk.share.pairs import gutter
from anygame_sdk.share.views import View

#: Near the top of every page, so that a later run knows the folder for one that it may replace.
MARK = '<meta name="generator" content="agr share">'

_CHOICE = (
    '<label class="choice"><input type="radio" name="view" value="{number}" autocomplete="off"{checked}>'
    '<img src="view-{number}.jpg" alt=""><span dir="auto" title="{name}">{name}</span></label>'
)


def write_page(path: Path, title: str, cut: Cut, views: Sequence[View], census: Census) -> None:
    data = {
        "size": cut.size,
        "gutter": gutter(cut.size),
        "starts": cut.starts,
        "views": [view.name for view in views],
        "kinds": list(census.kinds),
        "colors": census.colors,
        "framesInFile": FRAMES_IN_FILE,
    }
    page = Template(_asset("page.html")).substitute(
        mark=MARK,
        title=html.escape(title),
        aspect=f"{cut.size[0] / cut.size[1]:.5f}",
        last=len(cut.frames) - 1,
        choices=_choices("Looks", views, looks=True) + _choices("Passes", views, looks=False),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),  # or a name could end the tag
        style=_asset("page.css"),
        script=_asset("player.js") + _asset("boxes.js") + _asset("controls.js"),
    )
    path.write_text(page, "utf-8", errors="replace")  # a file's name need not be valid Unicode


def _choices(heading: str, views: Sequence[View], *, looks: bool) -> str:
    choices = "".join(
        _CHOICE.format(number=number, name=html.escape(view.name), checked=" checked" * (number == 0))
        for number, view in enumerate(views)
        if view.is_look == looks
    )
    return choices and f"<fieldset><legend>{heading}</legend><div>{choices}</div></fieldset>"


def _asset(name: str) -> str:
    return (files(__package__) / "web" / name).read_text("utf-8")
