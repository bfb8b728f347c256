"""Compares the ids in two clips of one seeded Godot play, each recorded with its own --renderer.

python tests/benchmarks/godot_ids.py compatibility.agr forward.agr
"""

import sys

import numpy as np
from scipy import ndimage

from anygame_sdk import open_clip


def inland(instance):
    """The pixels whose eight neighbours all have their id."""
    return ndimage.maximum_filter(instance, 3) == ndimage.minimum_filter(instance, 3)


def main(first, second):
    covered = differing = within = unlike = 0
    with open_clip(first) as one, open_clip(second) as other:
        for pair in zip(one, other, strict=True):
            a, b = (frame.passes["instance"] for frame in pair)
            covered += np.count_nonzero(a | b)
            differing += np.count_nonzero(a != b)
            within += np.count_nonzero((a != b) & inland(a) & inland(b))
            ours, theirs = ([(e.id, e.kind, e.box) for e in frame.entities] for frame in pair)
            unlike += ours != theirs
        print(f"{len(one)} frames, {unlike} with other ids, kinds or boxes")
    print(f"{differing:,} of {covered:,} entity pixels differ, {within:,} of them away from an outline")


if __name__ == "__main__":
    main(*sys.argv[1:])
