"""Servers on loopback for tests, and a backend whose behaviour each test scripts."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import grpc
import psutil

from anygame_sdk.client.address import Address
from anygame_sdk.client.invites import SERVER_NAME
from anygame_server.backend import Backend
from anygame_server.service import registry
from anygame_server.service.passthrough import Passthrough
from anygame_server.service.server import serving

AGR = [sys.executable, "-m", "anygame_cli"]
TESTS = str(Path(__file__).parent.parent)


@contextmanager
def local_server(port=0, models=None, **options):
    """A server in this process. Yields HOST:PORT."""
    registry.unload_models()  # with an earlier test's model to free, a job short of memory would run twice
    with (
        TemporaryDirectory() as folder,
        serving(Address("127.0.0.1", port), Path(folder), models, **options) as address,
    ):
        yield str(address)


@contextmanager
def child(command, **options):
    """A process whose output is text, which can import `support` and is killed after the block."""
    paths = os.pathsep.join(filter(None, [TESTS, os.environ.get("PYTHONPATH")]))
    env = {**os.environ, "PYTHONPATH": paths, **options.pop("env", {})}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([str(part) for part in command], env=env, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def served(tmp_path):
    """`agr serve` in a child. Yields the process and HOST:PORT."""
    with child([*AGR, "serve", "--port", "0"], env={"TMPDIR": str(tmp_path)}) as process:
        yield process, re.search(r"127\.0\.0\.1:\d+", process.stdout.readline())[0]


def bare_channel(address, access):
    """TLS, and no token of its own."""
    credentials = grpc.ssl_channel_credentials(access.certificate.encode())
    options = [("grpc.ssl_target_name_override", SERVER_NAME), ("grpc.enable_http_proxy", 0)]
    return grpc.secure_channel(str(address), credentials, options)


def call(channel, method, authorization=None):
    """The status of a call with one empty request, and its first response."""
    metadata = [("authorization", authorization)] * (authorization is not None)
    try:
        responses = channel.stream_stream(method)(iter([b""]), metadata=metadata, timeout=30)
        return grpc.StatusCode.OK, next(responses, None)
    except grpc.RpcError as error:
        return error.code(), None


def script_backend(monkeypatch, render):
    """Register the backend "scripted", which calls `render(frame)` and else acts as passthrough."""
    opened = []

    class Scripted(Passthrough):
        def __init__(self, options):
            self.options, self.notes = options, ["Knight is played by [hero]"]
            opened.append(self)

        def render(self, frame):
            picture = render(frame)
            return super().render(frame) if picture is None else picture

        def take_notes(self):
            notes, self.notes = self.notes, []
            return notes

    monkeypatch.setitem(registry.BACKENDS, "scripted", Backend(open_offline=Scripted, open_live=Scripted))
    return opened


def redeclare(monkeypatch, name, **fields):
    monkeypatch.setitem(registry.BACKENDS, name, replace(registry.BACKENDS[name], **fields))


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return value


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def styled(client, frame):
    """Submit a frame until its picture comes."""

    def arrived():
        assert client.error is None
        if (latest := client.latest()) and latest.frame is frame:
            return latest
        client.submit(frame)

    return eventually(arrived)
