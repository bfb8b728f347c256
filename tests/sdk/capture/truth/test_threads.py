import time
from concurrent.futures import ThreadPoolExecutor

import pygame

from anygame_sdk.sources.pygame.worker import CaptureThread


def test_a_loader_that_draws_during_a_flip_does_not_let_the_game_overtake_capture(rig, monkeypatch):
    start, done = CaptureThread.start, []

    def start_after_the_loader_drew(worker, job):
        with ThreadPoolExecutor(1) as loader:
            loader.submit(pygame.Surface((8, 8)).fill, "red").result()
        start(worker, job)

    monkeypatch.setattr(CaptureThread, "start", start_after_the_loader_drew)
    rig.capture.later(lambda: done.append(time.sleep(0.1)))
    rig.screen.fill("blue")
    assert done
