"""The game of the preview benchmark: a sample under `agr preview`, or alone. Its argument is a JSON plan.

It prints its figures, and runs on the release that is the baseline too.
"""

import functools
import importlib.util
import json
import os
import pkgutil
import random
import runpy
import sys
import time
from types import SimpleNamespace

import pygame

from anygame_samples import arcade

WARM_UP_SECONDS = 1.0  # after the first picture


def wrap(name, wrapper):
    """Have `wrapper(function, ...)` called in place of "module:function" or "module:Class.method"."""
    owner_name, attribute = name.rsplit("." if "." in name.partition(":")[2] else ":", 1)
    owner = pkgutil.resolve_name(owner_name)
    function = getattr(owner, attribute)
    setattr(owner, attribute, functools.wraps(function)(lambda *a, **k: wrapper(function, *a, **k)))


class Stretch:
    """Counts pictures, styled or else raw, and ends the process after the measured ones."""

    def __init__(self, seconds):
        self._seconds, self._first, self._began, self._frames = seconds, None, None, 0

    def count_styled(self, real, stats, *args, **kwargs):
        real(stats, *args, **kwargs)
        self._count(stats.__init__, stats.summary)

    def flip(self, real):
        real()
        self._count(lambda: None, lambda: {"game_fps": self._frames / (time.time() - self._began)})

    def _count(self, restart, figures):
        now = time.time()
        self._first, self._frames = self._first or now, self._frames + 1
        if not self._seconds or (self._began and now > self._began + self._seconds):
            print(json.dumps({"first": self._first} | (figures() if self._seconds else {})), flush=True)
            os._exit(0)
        if self._began is None and now > self._first + WARM_UP_SECONDS:
            self._began, self._frames = now, 0
            restart()


def _hold_horde(crowd):
    """Set aside the enemies in view beyond `crowd`, and bring them back as others die or are left behind."""
    reserve = []  # each with its place in the view

    def reinforce(real, horde, time, view):
        real(horde, time, view)
        if not pygame.display.get_init():  # the skipped play is the full swarm's
            return
        in_view = view.inflate(20, 20).collidepoint  # by their centres
        seen = [enemy for enemy in horde.enemies if in_view(enemy.pos)]
        for enemy in seen[crowd:]:
            horde.enemies.remove(enemy)
            reserve.append((enemy, enemy.pos - view.topleft))
        for _ in range(min(crowd - len(seen), len(reserve))):
            enemy, place = reserve.pop()
            enemy.pos = place + view.topleft
            horde.enemies.append(enemy)

    wrap("anygame_samples.survivor.horde:Horde.reinforce", reinforce)


def _scale_up(scale):
    """Tower defense has one fixed level, so it is drawn small and scaled to the window, as pixel art is."""
    canvas = pygame.Surface(arcade.WINDOW, 0, 32)

    def set_mode(real, size):
        real((size[0] * scale, size[1] * scale))
        return canvas

    def flip(real):
        window = pygame.display.get_surface()
        window.blit(pygame.transform.scale(canvas, window.get_size()), (0, 0))
        real()

    wrap("pygame.display:set_mode", set_mode)
    wrap("pygame.display:flip", flip)


def main(plan):
    random.seed(1)
    if plan.sample != "tower_defense":  # the kart is drawn finer, and survivor shows more of its world
        arcade.WINDOW = (arcade.WINDOW[0] * plan.scale, arcade.WINDOW[1] * plan.scale)
    if plan.crowd:
        _hold_horde(plan.crowd)
    stretch, arguments = Stretch(plan.seconds), ["--autopilot", f"--skip={plan.skip}"]

    def start(run, *args, **kwargs):
        """Just before the game, so that capture's hooks lie inside the scaling."""
        if plan.sample == "tower_defense" and plan.scale > 1:
            _scale_up(plan.scale)
        run(*args, **kwargs)

    if plan.styled:
        wrap("anygame_sdk.play.stats:Stats.count_styled", stretch.count_styled)
        wrap("anygame_sdk.play.game:Game.run", start)
        cli = "anygame_sdk.cli" if importlib.util.find_spec("anygame_sdk.cli") else "anygame_cli"
        importlib.import_module(cli).main(["preview", plan.sample, *plan.options, "--", *arguments])
    else:
        wrap("pygame.display:flip", stretch.flip)
        sys.argv[1:] = arguments
        start(runpy.run_module, f"anygame_samples.{plan.sample}", run_name="__main__")


if __name__ == "__main__":
    main(SimpleNamespace(**json.loads(sys.argv[1])))
