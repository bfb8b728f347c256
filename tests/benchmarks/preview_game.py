"""The game of the preview benchmark: a sample under `agr preview`, or alone. Its argument is a JSON plan.

It prints a line when the measured stretch begins, and its figures when that ends.
"""

import json
import os
import random
import runpy
import sys
import threading
import time
from types import SimpleNamespace

import psutil
import pygame
from stopwatch import Stopwatch, since, wrap

import anygame_cli as cli
from anygame_samples import arcade
from anygame_sdk import session
from anygame_sdk.play.stats import Stats

WARM_UP_SECONDS = 1.0  # or until the first picture
STAGES = {
    "pass derivation": ["anygame_sdk.sources.pygame.replayed:ReplayedPasses.__getitem__"],
    "encode": ["anygame_sdk.client.wire:FrameSender.encode"],
    "decode": ["anygame_sdk.client.stream:decode_picture"],
    "display": [
        f"anygame_sdk.play.preview:Preview.{name}" for name in ("flip", "picture", "listen", "submit")
    ],
}
#: What a sample does more than once a frame when it falls behind.
RULES = {
    "tower_defense": ["game:Game.update", "autopilot:Autopilot.update"],
    "survivor": ["game:Game.update", "autopilot:Autopilot.steer"],
    "kart": ["game:Race.update", "autopilot:Autopilot.controls"],
}


class Stretch:
    """Watches the flips, and ends the process after the measured ones."""

    def __init__(self, plan):
        self._plan = plan
        stages = {"rules": [f"anygame_samples.{plan.sample}.{name}" for name in RULES[plan.sample]]}
        stages |= STAGES if plan.server else {}
        if plan.server and plan.sample == "kart":
            stages["display"] = [*stages["display"], "anygame_sdk.sources.gl.gbuffer:GBuffer.paint"]
        self._stopwatch = Stopwatch(stages)
        self._begins = self._start = self._offset = self._preview = None
        self._frames = self._scrolled = 0
        self._enemies = []

    def watch(self):
        """Call it just before the game starts, so that capture's hooks lie inside ours."""
        self._earlier_threads = {thread.id for thread in psutil.Process().threads()}
        if self._plan.server:
            self._preview = session._stage.preview
            wrap("anygame_sdk.play.preview:Preview.submit", self._submit)
        if self._plan.sample == "tower_defense" and self._plan.scale > 1:
            _scale_up(self._plan.scale)
        wrap("pygame.display:flip", self._flip)

    def _submit(self, submit, preview, frame):
        submit(preview, frame)
        if self._start is not None:
            self._scrolled += frame.camera.offset != self._offset
            if self._plan.sample == "survivor" and self._frames % 10 == 0:
                self._enemies.append(_enemies_in(frame))
        self._offset = frame.camera.offset

    def _flip(self, flip):
        flip()
        now = time.perf_counter()
        if self._start is not None:
            self._frames += 1
            if now >= self._begins + self._plan.seconds:
                self._finish(now - self._begins)
        elif self._begins is None:
            self._begins = now + WARM_UP_SECONDS
        elif now >= self._begins and (self._preview is None or self._preview.client.latest()):
            self._begins, self._start = now, self._read()
            if self._preview:
                self._preview.stats = Stats()
            print("{}", flush=True)

    def _read(self):
        """The game's threads are this one, and those that software OpenGL starts."""
        ours = {thread.native_id for thread in threading.enumerate()} | self._earlier_threads
        others = [t for t in psutil.Process().threads() if t.id not in ours and self._plan.sample == "kart"]
        drawing = sum(thread.user_time + thread.system_time for thread in others)
        return self._stopwatch.read() | {"game's threads": time.thread_time() + drawing}

    def _finish(self, seconds):
        figures = self._preview.stats.summary() if self._preview else {"game_fps": self._frames / seconds}
        figures |= {
            "seconds": since(self._start, self._read()),
            "frames": self._frames,
            "scrolled": self._scrolled / self._frames,
            "enemies": self._enemies,
        }
        print(json.dumps(figures), flush=True)
        os._exit(0)


def _enemies_in(frame):
    from anygame_samples.survivor import actors

    kinds = {kind.__name__ for kind in actors.Enemy.__subclasses__()}
    return sum(entity.kind in kinds for entity in frame.entities)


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
    stretch, arguments = Stretch(plan), ["--autopilot", f"--skip={plan.skip}"]
    if plan.server:
        wrap("anygame_sdk.play.game:Game.run", lambda run, game: (stretch.watch(), run(game)))
        cli.main(["preview", plan.sample, f"--server={plan.server}", *plan.options, "--", *arguments])
    else:
        stretch.watch()
        sys.argv[1:] = arguments
        runpy.run_module(f"anygame_samples.{plan.sample}", run_name="__main__")


if __name__ == "__main__":
    main(SimpleNamespace(**json.loads(sys.argv[1])))
