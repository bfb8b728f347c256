"""Prints a table of each bundled look against the floor, the input and an OpenCV filter.

    python -m anygame_samples.suite build SUITE
    python tests/benchmarks/suite_table.py SUITE RENDERS [--only NAME]... [--render-only]

Videos and scores are kept. After a change to a look, delete its videos; only those that come out
different are scored again. Exits with 1 if a target is missed. Needs opencv-python-headless.
"""

import argparse
import sys
from pathlib import Path

import cv2
import machine

from anygame_samples.suite.cases import CLIP, built
from anygame_sdk import open_clip
from anygame_sdk.video import write_pictures
from anygame_server.backend import Options
from anygame_server.look_backend import bundled_looks, open_offline

ROWS = [*bundled_looks(), "unstyled", "opencv"]
COLUMNS = {
    "temporal_match": "Temporal match",
    "position_match": "Position match",
    "unrendered_rate": "Unrendered",
    "hallucination_rate": "Hallucination",
    "on_time": "On time",
    "never_appears": "Never appears",
    "missed_count_changes": "Missed count changes",
}


def cartoon(picture):
    """OpenCV's usual cartoon recipe: smoothed colours under dark outlines."""
    grey = cv2.medianBlur(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), 3)
    lines = cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 9, 4)
    smooth = cv2.bilateralFilter(picture, 7, 60, 7)
    return cv2.bitwise_and(smooth, smooth, mask=lines)


def pictures(row, frames, config):
    if row in bundled_looks():
        return open_offline(Options(look=row, config=config)).render_clip(frames)
    unstyled = (frame.passes["color"] for frame in frames)
    return map(cartoon, unstyled) if row == "opencv" else unstyled


def render(case, suite, renders, rows):
    if due := [row for row in rows if not (renders / row / f"{case.name}.mp4").exists()]:
        with open_clip(suite / case.name / CLIP) as clip:
            frames = list(clip)  # decoded once for all rows
            for row in due:
                write_pictures(
                    renders / row / f"{case.name}.mp4", pictures(row, frames, clip.config), clip.times
                )


def line(name, scores, floor):
    match = scores["temporal_match"]
    cells = [f"{match['value']:.1%} ({100 * match['low']:.0f}-{100 * match['high']:.0f})"]
    cells += [f"{match['value'] / floor['temporal_match']['value']:.1%}"]
    values = [(scores.get(key) or {}).get("value") for key in list(COLUMNS)[1:]]
    cells += ["-" if value is None else f"{value:.1%}" for value in values]
    return f"| {' | '.join([name, *cells])} |"


def misses(summaries, floor):
    if floor["temporal_match"]["value"] < 0.85 or floor["hallucination_rate"]["value"] > 0.1:
        yield "the floor is under 85% temporal match or over 10% hallucination"
    for look in (row for row in summaries if row in bundled_looks()):
        scores = summaries[look]["all"]["scores"]
        if scores["temporal_match"]["value"] < 0.95 * floor["temporal_match"]["value"]:
            yield f"{look} is under 95% of the floor's temporal match"
        if (scores.get("missed_count_changes") or {}).get("value"):
            yield f"{look} misses a count change"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("suite", type=Path)
    parser.add_argument("renders", type=Path)
    parser.add_argument("--only", action="append", default=[], help="a case or a genre")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--render-only", action="store_true")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    cases = built(args.suite, args.only)
    for case in cases:
        print("Rendering", case.name, file=sys.stderr)
        render(case, args.suite, args.renders, args.rows)
    if args.render_only:
        return

    from anygame_samples.suite.scoring import score
    from anygame_server.evaluation import summarize

    summaries = {}
    for row in args.rows:
        print("Scoring", row, file=sys.stderr)
        videos = [(case, args.renders / row / f"{case.name}.mp4") for case in cases]
        summaries[row] = summarize([score(case, args.suite, video, stills=False) for case, video in videos])
    floor = summaries[args.rows[0]]["all"]["floor"]
    first, *others = COLUMNS.values()
    print(f"{len(cases)} cases on {machine.describe()}\n")
    print(f"| Video | {first} | Of the floor | {' | '.join(others)} |\n{'|---' * (len(COLUMNS) + 2)}|")
    print(line("floor", floor, floor))
    for row, summary in summaries.items():
        print(line(row, summary["all"]["scores"], floor))
    print(f"\nTemporal match by genre: floor, {', '.join(summaries)}")
    for genre, part in summaries[args.rows[0]]["genres"].items():
        parts = [part["floor"], *(summary["genres"][genre]["scores"] for summary in summaries.values())]
        print(f"{genre:14}", *(f"{scores['temporal_match']['value']:6.1%}" for scores in parts))
    sys.exit("; ".join(misses(summaries, floor)) or None)


if __name__ == "__main__":
    main()
