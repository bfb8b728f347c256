"""Records small games that know their own actors, and scores what capture found in them.

A game in `GAMES` is an ordinary script with an endless loop and no clock. Capture never calls these:

    def truth():        # at each flip: (identity, box in the window) for each actor
    def true_camera():  # optional: the world position of the window's top-left corner
    FRAMES = 120        # optional

The score follows CLEAR MOT: boxes are paired one to one in each frame by overlap, and a pair stays together
for as long as it overlaps enough.
"""

import os
import random
import sys
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pygame
from scipy.optimize import linear_sum_assignment

import anygame_sdk as agr

GAMES = Path(__file__).parents[1] / "sdk" / "capture" / "truth" / "games"
FRAMES = 80
OVERLAP = 0.7  # intersection over union, for a captured box to count as a true one


class _Over(BaseException):
    """Ends a game from inside its flip."""


@dataclass
class Score:
    matched: int = 0
    false: list = field(default_factory=list)  # (frame, kind, box)
    missed: list = field(default_factory=list)  # (frame, identity, box)
    switches: list = field(default_factory=list)  # (frame, identity, id): either had another partner before
    camera_error: float = 0.0  # the worst, in pixels

    @property
    def precision(self):
        return self.matched / max(1, self.matched + len(self.false))

    @property
    def recall(self):
        return self.matched / max(1, self.matched + len(self.missed))

    def __str__(self):
        faults = {"false": self.false, "missed": self.missed, "switches": self.switches}
        lines = [f"{len(found)} {name}: {found[:6]}" for name, found in faults.items() if found]
        figures = f"precision {self.precision:.3f}, recall {self.recall:.3f}, camera {self.camera_error:g} px"
        return "\n".join([figures, *lines])


def names():
    return sorted(path.stem for path in GAMES.glob("[!_]*.py"))


def play(script, clip, config=None, seed=0):
    """Record `script` in this process. Returns (actors, camera or None) for each frame."""
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    game, truths = {"__name__": "__main__", "__file__": str(script)}, []

    def flip(*_):
        camera = tuple(game["true_camera"]()) if "true_camera" in game else None
        actors = game["truth"]() if "truth" in game else ()
        truths.append(([(identity, pygame.Rect(box)) for identity, box in actors], camera))
        if len(truths) >= game.get("FRAMES", FRAMES):
            raise _Over

    code = compile(script.read_text(encoding="utf-8"), str(script), "exec")
    settings = clip.with_suffix(".toml")
    settings.write_text(config or "", encoding="utf-8")
    random.seed(seed)
    try:
        with (
            patch.object(sys, "path", [str(GAMES), *sys.path]),
            patch.multiple(pygame.display, flip=flip, update=flip),
            agr.Session(record=clip, config=settings),
        ):
            exec(code, game)
    except _Over:
        pass
    finally:
        pygame.quit()
    return truths


def score(clip, truths, start=0):
    """Compare a recording with what `play` returned. Boxes wholly outside the window count for nothing."""
    result, ids, identities, origin = Score(), {}, {}, None
    with agr.open_clip(clip) as frames:
        for frame, (actors, camera) in list(zip(frames, truths, strict=True))[start:]:
            window = pygame.Rect((0, 0), frame.size)
            actors = [(identity, box) for identity, box in actors if window.colliderect(box)]
            entities = [entity for entity in frame.entities if window.colliderect(entity.box)]
            pairs = _pair(actors, entities, ids)
            for row, column in pairs.items():
                identity, found = actors[row][0], entities[column].id
                if ids.get(identity, found) != found or identities.get(found, identity) != identity:
                    result.switches.append((frame.index, identity, found))
                ids[identity], identities[found] = found, identity
            result.matched += len(pairs)
            result.missed += [(frame.index, a, tuple(b)) for n, (a, b) in enumerate(actors) if n not in pairs]
            paired = set(pairs.values())
            result.false += [(frame.index, e.kind, e.box) for n, e in enumerate(entities) if n not in paired]
            if camera is not None:
                gap = np.subtract(frame.camera.offset, camera)
                origin = gap if origin is None else origin
                result.camera_error = max(result.camera_error, float(np.abs(gap - origin).max()))
    return result


def grade(name, folder, seed=0):
    """Play one of `GAMES` with no configuration, and score it."""
    clip = Path(folder) / f"{name}.agr"
    return score(clip, play(GAMES / f"{name}.py", clip, seed=seed))


def _pair(actors, entities, ids):
    """Which entity, if any, each actor is: both by their place in the list."""
    worth = np.zeros((len(actors), len(entities)))
    for row, (identity, box) in enumerate(actors):
        for column in box.collidelistall([entity.box for entity in entities]):
            entity = entities[column]
            shared = np.prod(box.clip(entity.box).size)
            overlap = shared / (box.w * box.h + entity.box[2] * entity.box[3] - shared)
            if overlap >= OVERLAP:
                worth[row, column] = overlap + (ids.get(identity) == entity.id)
    rows, columns = linear_sum_assignment(worth, maximize=True)
    return {row: column for row, column in zip(rows, columns, strict=True) if worth[row, column]}
