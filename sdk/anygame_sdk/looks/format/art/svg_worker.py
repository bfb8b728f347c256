"""A script that has resvg draw one SVG several times, each with other shapes hidden.

It is a process of its own, so that no drawing can stall the game, or take it down.
"""

import json
import re
import sys

import resvg_py


def main() -> None:
    job = json.load(sys.stdin.buffer)
    pieces = re.split(f"{job['mark']}([0-9]+);", job["svg"])  # text, then a shape's number, in turn
    for shown in job["pictures"]:
        text = "".join(
            piece if place % 2 == 0 else "" if int(piece) in shown else "display:none;"
            for place, piece in enumerate(pieces)
        )
        try:
            picture = resvg_py.svg_to_bytes(svg_string=text, **job["options"])
        except ValueError as error:
            sys.exit(str(error))
        sys.stdout.buffer.write(len(picture).to_bytes(4, "big") + picture)


if __name__ == "__main__":
    main()
