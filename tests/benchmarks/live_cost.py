"""What live streams cost `agr serve --team`, with all of its processes: CPU time, latency and memory.

Streams take turns, one frame at a time, so the figures do not depend on the number of cores.
"""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from machine import describe
from team_server import cpu_seconds, family, team_server

from anygame_sdk.client import LiveClient
from anygame_sdk.config import Config

sys.path.insert(0, str(Path(__file__).parent.parent))
from support.frames import make_frame

SIZE, WARM_UP = (640, 360), 60


def megabytes(server):
    """Shared pages are counted once on Linux, and not at all elsewhere."""
    usages = [each.memory_full_info() for each in family(server)]
    return sum(getattr(usage, "pss", usage.uss) for usage in usages) / 2**20


def settle(server):
    while (before := cpu_seconds(server)) and (time.sleep(1) or cpu_seconds(server) > before + 0.02):
        pass


def round_trip(client, index):
    frame = make_frame(index, size=SIZE, entities=12, layers=False)
    client.submit(frame)
    while not ((shown := client.latest()) and shown.frame is frame):
        time.sleep(0.0002)
    return time.perf_counter() - shown.submitted_at


def measure(backend, streams, frames):
    with tempfile.TemporaryDirectory() as folder, team_server(Path(folder)) as (server, address):
        settle(server)
        idle = megabytes(server)
        with ExitStack() as stack:
            clients = []
            for _ in range(streams):
                clients.append(
                    stack.enter_context(LiveClient(server=str(address), backend=backend, config=Config()))
                )
                clients[-1].wait_ready(120)
            for index in range(WARM_UP * streams):
                round_trip(clients[index % streams], index // streams)
            settle(server)
            before = cpu_seconds(server)
            trips = [round_trip(clients[n % streams], WARM_UP + n // streams) for n in range(frames)]
            cpu = (cpu_seconds(server) - before) / frames
            return 1000 * cpu, 1000 * np.median(trips), idle, megabytes(server)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=1000)
    frames = parser.parse_args().frames
    print(describe())
    print("backend      streams  CPU ms a frame  round trip ms  idle MB  busy MB")
    for backend, streams in (("passthrough", 1), ("look", 1), ("look", 8)):
        cpu, trip, idle, busy = measure(backend, streams, frames)
        print(f"{backend:12} {streams:7} {cpu:15.2f} {trip:14.2f} {idle:8.0f} {busy:8.0f}", flush=True)


if __name__ == "__main__":
    main()
