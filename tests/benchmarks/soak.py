"""Eight live clients and one restyle after another, on one `agr serve --team`, with the look backend.

Each frame has a patch whose colour spells its client and its number, which are read back from the picture.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import psutil
from machine import AGR, describe
from team_server import team_server

from anygame_sdk.client import LiveClient
from anygame_sdk.client.address import Address
from anygame_sdk.config import Config
from anygame_sdk.frame import Camera

sys.path.insert(0, str(Path(__file__).parent.parent))
from support.frames import make_frame, write_clip

CLIENTS, SIZE, LOOP, JOB_FRAMES = 8, (320, 180), 40, 3000
LOOKS = ("storybook", "clay", "ink", "neon", "pixel")
MAX_GROWTH, MAX_AGE_P95 = 0.05, 0.25  # from the second period to the last; seconds
_CENTRE = SIZE[0] // 2, SIZE[1] // 2


@dataclass
class Tally:
    """Since the last report."""

    ages: list = field(default_factory=list)  # from submitting a frame to having its picture
    oldest: float = 0.0  # the greatest age of a picture that was still the newest
    sent: int = 0
    wrong: int = 0
    jobs: int = 0


def badge(client, index):
    return 16 + 32 * client, 8 + 16 * (index % 16), 128


def frame_of(scenes, client, index, fps):
    """A scene that scrolls to and fro, under the badge."""
    left = round(60 * math.sin(math.tau * index / LOOP))
    x, y = _CENTRE
    effects = np.zeros((SIZE[1], SIZE[0], 4), np.uint8)  # a look keeps these as the game drew them
    effects[y - 10 : y + 10, x - 10 : x + 10] = (*badge(client, index), 255)
    scene = scenes[index % LOOP]
    stored = {**scene.stored, "effects": effects}
    return replace(scene, index=index, time=index / fps, stored=stored, camera=Camera((left, 0.0)))


class Soak:
    def __init__(self, address, folder, fps):
        self.tally, self.over = Tally(), threading.Event()
        self.playing = threading.Barrier(CLIENTS + 1, timeout=120)
        self._address, self._folder, self._fps = address, folder, fps
        self._scenes = [make_frame(index, size=SIZE, entities=12, layers=False) for index in range(LOOP)]

    def play(self, number):
        server = f"{'localhost' if number % 2 else '127.0.0.1'}:{self._address.port}"
        with LiveClient(server=server, look=LOOKS[number // 2], config=Config()) as client:
            client.wait_ready(120)
            while not (shown := client.latest()):
                client.submit(frame_of(self._scenes, number, 0, self._fps))
                time.sleep(0.1)
            self.playing.wait()
            due, index = time.perf_counter(), 0
            while not self.over.is_set():
                due, index = max(due, time.perf_counter() - 1) + 1 / self._fps, index + 1
                client.submit(frame_of(self._scenes, number, index, self._fps))
                self.tally.sent += 1
                while (left := due - time.perf_counter()) > 0:
                    time.sleep(min(left, 0.004))
                    if (newest := client.latest()) is None:
                        raise SystemExit(f"Client {number} lost its stream: {client.error or client.trouble}")
                    if index > 2:
                        self.tally.oldest = max(self.tally.oldest, time.perf_counter() - shown.submitted_at)
                    if newest is not shown:
                        self._check(number, shown := newest)

    def _check(self, number, styled):
        self.tally.ages.append(time.perf_counter() - styled.submitted_at)
        found = styled.picture[_CENTRE[1], _CENTRE[0]].astype(int)
        self.tally.wrong += int(np.abs(found - badge(number, styled.frame.index)).max() > 4)

    def restyle(self, clip):
        """As a teammate would, in a process of its own."""
        options = ["-o", self._folder / "run.mp4", "--fresh", "--server", str(self._address)]
        while not self.over.is_set():
            subprocess.run([*AGR, "restyle", clip, *options], check=True, capture_output=True)
            self.tally.jobs += 1

    def record(self):
        frames = (frame_of(self._scenes, 0, index, 30) for index in range(JOB_FRAMES))
        return write_clip(self._folder / "run.agr", frames)


def peak_megabytes(server, seconds):
    """The most resident memory of the server, its workers and this process, in a sample each second."""
    samples, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        groups = [server], server.children(), [psutil.Process()]
        samples.append([sum(each.memory_info().rss for each in group) / 2**20 for group in groups])
        time.sleep(1)
    return np.max(samples, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--fps", type=float, default=10, help="of each client")
    args = parser.parse_args()
    print(describe())
    # Half of the clients send compressed frames in messages, as they would from another machine.
    Address.is_loopback = property(lambda address: address.host != "localhost")
    memories, ages, wrong = [], [], 0
    with (
        tempfile.TemporaryDirectory() as folder,
        team_server(Path(folder)) as (server, address),
        ThreadPoolExecutor(CLIENTS + 1) as pool,
    ):
        soak = Soak(address, Path(folder), args.fps)
        try:
            tasks = [pool.submit(soak.restyle, soak.record())]
            tasks += [pool.submit(soak.play, number) for number in range(CLIENTS)]
            soak.playing.wait()
            print(
                "minute  server workers clients MB   sent  shown wrong  age p50   p95 oldest ms  jobs  load"
            )
            for period in range(1, 11):
                memory = peak_megabytes(server, 6 * args.minutes)
                for task in filter(lambda task: task.done(), tasks):
                    task.result()
                tally, soak.tally = soak.tally, Tally()
                middle, high = np.percentile(tally.ages, [50, 95])
                memories, ages, wrong = [*memories, memory], [*ages, high], wrong + tally.wrong
                print(
                    f"{period * args.minutes / 10:6.1f} {memory[0]:7.0f} {memory[1]:7.0f} {memory[2]:7.0f}   "
                    f"{tally.sent:7} {len(tally.ages):6} {tally.wrong:5} {1000 * middle:8.0f} "
                    f"{1000 * high:5.0f} {1000 * tally.oldest:6.0f}    {tally.jobs:5} "
                    f"{os.getloadavg()[0]:5.1f}",
                    flush=True,
                )
        finally:
            soak.over.set()
    growth = (memories[-1] / memories[1] - 1).max()
    print(f"no memory grew by over {growth:+.1%} after the second period; {wrong} pictures were wrong")
    sys.exit(bool(wrong or growth > MAX_GROWTH or max(ages) > MAX_AGE_P95))


if __name__ == "__main__":
    main()
