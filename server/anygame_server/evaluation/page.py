"""The report as one HTML file, with no scripts and nothing to fetch."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

from anygame_sdk.outputs import claim, whole_file
from anygame_server.evaluation.evidence import COLORS
from anygame_server.evaluation.result import EntityResult, Result, Still
from anygame_server.evaluation.summary import MAIN, MORE, Case, score_rows, summarize

_MOST_ENTITIES = 1000  # of a case
_MEANINGS = {
    "found": "found",
    "missing": "missing",
    "flat": "in flat colour",
    "overstays": "shown with no entity",
    "hidden": "mostly hidden",
    "studied": "calibration frame",
}


def write_page(
    path: str | Path, cases: Sequence[Case], title: str = "Entity benchmark", *, overwrite: bool = False
) -> None:
    """Without `overwrite`, it replaces only a file that anygame wrote and nobody has changed."""
    summary = summarize(cases)
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    style += "".join(f".{state}{{fill:{color};background:{color}}}" for state, color in COLORS.items())
    if len(cases) == 1:
        body = _case(cases[0].result, summary["all"])
    else:
        body = _cards(summary["all"]) + _genres(summary) + "<h2>Cases</h2>" + "".join(map(_folded, cases))
    page = (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{style}</style><main><h1>{escape(title)}</h1>{body}</main></html>"
    )
    with claim(path, overwrite=overwrite), whole_file(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")


def _case(result: Result, group: dict[str, Any]) -> str:
    facts = (
        f"{result.frames} frames at {result.fps:.3g} fps, less {len(result.calibration_frames)} for "
        f"calibration. {len(result.entities)} entities. Detector: {escape(result.detector)}."
    )
    notes = "".join(f'<p class="note">{escape(note)}</p>' for note in result.notes)
    more = "".join(
        f"<div><span>{metric.label}</span><b>{value}</b><small>{_floor(floor)}</small></div>"
        for metric, value, _, floor in score_rows(group, MORE)
    )
    parts = [f'<p class="quiet">{facts}</p>{notes}{_cards(group)}<div class="more">{more}</div>']
    if result.worst_frames:
        parts.append(
            '<h2>Worst frames</h2><p class="quiet">The game is on the left, the video on the right.</p>'
        )
        parts += map(_figure, result.worst_frames)
    if result.entities:
        parts.append(_entities(result))
    return "".join(parts)


def _floor(value: str) -> str:
    return "" if value == "-" else f"floor {value}"


def _cards(group: dict[str, Any]) -> str:
    cards = (
        f"<div><span>{metric.label}</span><b>{value}</b><small>{interval}</small><small>{_floor(floor)}</small>"
        f"<small>{metric.better} is better</small></div>"
        for metric, value, interval, floor in score_rows(group, MAIN)
    )
    return f'<div class="cards">{"".join(cards)}</div>'


def _genres(summary: dict[str, Any]) -> str:
    rows = [
        [f"{escape(genre)}<small>{group['cases']} case{'s' * (group['cases'] != 1)}</small>"]
        + [
            f"<b>{value}</b><small>{interval}</small><small>{_floor(floor)}</small>"
            for _, value, interval, floor in score_rows(group, MAIN)
        ]
        for genre, group in summary["genres"].items()
    ]
    table = _table(["Genre", *(metric.label for metric in MAIN)], rows, "genres")
    return f'<h2>By genre</h2><p class="quiet">Means over cases, with 95% bootstrap intervals.</p>{table}'


def _folded(case: Case) -> str:
    group = summarize([case])["all"]
    glance = ", ".join(f"{metric.label.lower()} {value}" for metric, value, *_ in score_rows(group, MAIN[:4]))
    heading = f'<b>{escape(case.name)}</b> <span class="quiet">{escape(case.genre)}: {glance}</span>'
    return f"<details><summary>{heading}</summary>{_case(case.result, group)}</details>"


def _entities(result: Result) -> str:
    legend = "".join(f'<span><i class="{state}"></i>{meaning}</span>' for state, meaning in _MEANINGS.items())
    rows = (_entity(entity, result.frames) for entity in result.entities[:_MOST_ENTITIES])
    table = _table(
        ["Entity", "Match", "Onset", f"Frames 0 to {result.frames - 1}", "Worst frame"], rows, "entities"
    )
    cut = f"<p>These are the worst {_MOST_ENTITIES}.</p>" if len(result.entities) > _MOST_ENTITIES else ""
    return f'<h2>Entities, worst first</h2><p class="legend">{legend}</p>{table}{cut}'


def _entity(entity: EntityResult, frames: int) -> list[str]:
    bars = "".join(
        f'<rect class="{state}" x="{start}" width="{stop - start}" height="1">'
        f"<title>{_MEANINGS[state]}: {start} to {stop - 1}</title></rect>"
        for state, start, stop in entity.timeline
    )
    if entity.onset is None or entity.on_time:
        onset = "on time" if entity.on_time else "<b>never</b>"
    else:
        early = entity.timeline[0][0] == "overstays"
        onset = "<b>early</b>" if early else f"<b>{entity.onset - entity.arrival} frames late</b>"
    remark = "" if entity.lasting else ", short-lived"
    return [
        f'{escape(entity.kind)} <span class="quiet">{entity.id}{remark}</span>',
        f"{entity.temporal_match:.0%}",
        onset,
        f'<svg viewBox="0 0 {frames} 1" preserveAspectRatio="none" shape-rendering="crispEdges">{bars}</svg>',
        _figure(entity.worst) if entity.worst else "",
    ]


def _figure(still: Still) -> str:
    caption = f"Frame {still.frame}: {escape(still.note)}"
    picture = f'<img alt="{caption}" src="data:image/jpeg;base64,{still.jpeg}">'
    return f"<figure>{picture}<figcaption>{caption}</figcaption></figure>"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]], name: str) -> str:
    head = "".join(f"<th>{heading}" for heading in headings)
    body = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
    return f'<div class="scroll"><table class="{name}"><tr>{head}{body}</table></div>'
