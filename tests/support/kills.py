"""Jobs on a real `agr serve` that is killed, at seeded points of their progress, and started again."""

import hashlib
import random
import re
import sqlite3
import subprocess
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import numpy as np
import psutil

from anygame_sdk.client.address import Address
from anygame_sdk.client.jobs import JobClient
from anygame_sdk.proto.render_pb2 import Job
from support.frames import make_frame, write_clip
from support.servers import AGR, eventually, is_gone

PHASES = ("upload", "work", "download")


class Server:
    def __init__(self, store, command=AGR):
        self.store, self.port, self._command = store, 0, command
        self._start()

    @property
    def client(self):
        return JobClient(Address("127.0.0.1", self.port))

    def kill(self):
        """Only the server itself is killed. Its workers must end by themselves."""
        workers = psutil.Process(self.process.pid).children(recursive=True)
        with self.process:
            self.process.kill()
        eventually(lambda: all(map(is_gone, workers)))

    def restart(self):
        self.kill()
        self._start()

    def close(self):
        if self.process.poll() is None:
            self.kill()

    def _start(self):
        command = [*self._command, "serve", "--port", str(self.port), "--store", str(self.store)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", self.process.stdout.readline())[1])


def noisy_clip(path, seed, frames, size, **options):
    """Noise does not compress, so the clip and its results take several chunks each."""
    noise = np.random.default_rng(seed)

    def frame(index):
        plain = make_frame(index + seed, size=size, time=index / 30, **options)
        color = noise.integers(0, 256, plain.stored["color"].shape, np.uint8)
        return replace(plain, index=index, stored={**plain.stored, "color": color})

    return write_clip(path, map(frame, range(frames)))


def contents(path):
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}


def run_with_kills(folder, jobs, kills, seed, at_once=3):
    """Each of `jobs` takes a client, a folder to write in and `on_progress`.

    A kill is timed by one job's progress, and finds the others wherever they happen to be.
    Returns how many kills were aimed at each phase, and how many times one found a job there.
    """
    chance, lock = random.Random(seed), threading.Lock()
    points = [[] for _ in jobs]
    for number in range(kills):
        points[number % len(jobs)].append((number % len(PHASES), chance.uniform(0.05, 0.7)))
    phases, aimed, found, missed = {}, Counter(), Counter(), []

    def run(number, client):
        ahead = sorted(points[number])

        def on_progress(stage, share):
            if stage.startswith("Reconnecting"):
                return
            phase = {"Uploading": 0, "Saving": 2}.get(stage, 1)
            phases[number] = "queue" if stage.startswith("Waiting") else PHASES[phase]
            with lock:
                if ahead and (phase, share) >= ahead[0]:
                    ahead.pop(0)
                    aimed[phases[number]] += 1
                    found.update(list(phases.values()))
                    server.restart()

        jobs[number](client, folder, on_progress)
        del phases[number]
        missed.extend((number, PHASES[phase], round(share, 2)) for phase, share in ahead)

    with closing(Server(folder / "store")) as server:
        clients = [server.client for _ in jobs]
        for client in clients:
            client.jobs()  # a server that has never answered is not waited for
        with ThreadPoolExecutor(at_once) as pool:
            list(pool.map(run, range(len(jobs)), clients))
        ended = [(job.state, job.reused) for job in server.client.jobs()]
    assert ended == [(Job.STATE_DONE, False)] * len(jobs), f"jobs were lost or doubled: {ended}"
    assert aimed.total() == kills, f"only {aimed.total()} kills took place, and not {missed}"
    _check_store(folder / "store")
    return aimed, found


def _check_store(store):
    with closing(sqlite3.connect(store / "jobs.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    for file in filter(lambda path: path.is_file(), (store / "blobs").rglob("*")):
        assert contents(file) == {file.name: file.name}, f"{file} is damaged or left over"
