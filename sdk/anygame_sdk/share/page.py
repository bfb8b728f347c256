"""`index.html`: one file with its style, script and data inside, so that it opens from disk."""

from __future__ import annotations

import html
import json
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

from anygame_sdk.share.boxes import FRAMES_IN_FILE, BoxSummary
from anygame_sdk.share.excerpt import Excerpt
from anygame_sdk.share.stacked_videos import plan_stacks
from anygame_sdk.share.views import PageView

#: Near the top of every page, so that a later run knows the folder for one that it may replace.
MARK = '<meta name="generator" content="agr share">'

_CHOICE = (
    '<label class="choice"><input type="radio" name="view" value="{number}" autocomplete="off"{checked}>'
    '<img src="view-{number}.jpg" alt=""><span dir="auto" title="{name}">{name}</span></label>'
)


def write_page(
    path: Path, title: str, excerpt: Excerpt, views: Sequence[PageView], summary: BoxSummary
) -> None:
    data = {
        "size": excerpt.size,
        "cells": {
            number: {"file": stack.file, "size": stack.cell, "corner": corner}
            for stack in plan_stacks(views, excerpt.size)
            for number, corner in zip(stack.views, stack.corners[1:], strict=False)
        },
        "starts": excerpt.starts,
        "views": [view.name for view in views],
        "kinds": list(summary.kinds),
        "colors": summary.colors,
        "framesInFile": FRAMES_IN_FILE,
    }
    page = Template(_asset("page.html")).substitute(
        mark=MARK,
        title=html.escape(title),
        aspect=f"{excerpt.size[0] / excerpt.size[1]:.5f}",
        if_sound="" if excerpt.sound else " hidden",
        last=len(excerpt.frames) - 1,
        choices=_choices("Looks", views, looks=True) + _choices("Passes", views, looks=False),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),  # or a name could end the tag
        style=_asset("page.css"),
        script=_asset("player.js") + _asset("boxes.js") + _asset("controls.js"),
    )
    path.write_text(page, "utf-8", errors="replace")  # a file's name need not be valid Unicode


def _choices(heading: str, views: Sequence[PageView], *, looks: bool) -> str:
    choices = "".join(
        _CHOICE.format(number=number, name=html.escape(view.name), checked=" checked" * (number == 0))
        for number, view in enumerate(views)
        if view.is_look == looks
    )
    return choices and f"<fieldset><legend>{heading}</legend><div>{choices}</div></fieldset>"


def _asset(name: str) -> str:
    return (files(__package__) / "web" / name).read_text("utf-8")
