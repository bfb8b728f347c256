"""How soon `agr serve --team`, under a memory cap, refuses each oversized or malformed request."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import grpc
import psutil
from machine import describe
from team_server import cpu_seconds, family, team_server

from anygame_sdk.client.channel import check_server, explained
from anygame_sdk.client.loopback import loopback_access
from anygame_sdk.errors import ServerError

sys.path.insert(0, str(Path(__file__).parent.parent))
from support.bad_input import CASES, unlimited_channel


def is_idle(process):
    before = cpu_seconds(process)
    time.sleep(1)
    return cpu_seconds(process) - before < 0.02


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) >> 10


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap", type=int, default=1024, help="MB for the server, and for each worker")
    parser.add_argument("--only", default="", help="words in the names of the cases to run")
    args = parser.parse_args()
    if sys.platform != "linux":
        parser.error("this benchmark caps memory with RLIMIT_DATA, which needs Linux")
    print(describe(), f"\nload average {os.getloadavg()[0]:.1f}\n\n  wall     CPU  request")
    missed = 0
    with tempfile.TemporaryDirectory() as folder, team_server(Path(folder)) as (server, address):
        server.rlimit(psutil.RLIMIT_DATA, (args.cap << 20,) * 2)
        while not is_idle(server):  # its workers are starting
            continue
        for name, (case, words) in CASES.items():
            if args.only not in name:
                continue
            with unlimited_channel(address, loopback_access(address)) as channel:
                grpc.channel_ready_future(channel).result(30)
                request, refusal = case(channel), "accepted"
                started, cpu = time.perf_counter(), cpu_seconds(server)
                try:
                    with explained(address):
                        request()
                except ServerError as error:
                    refusal = str(error)
                wall, cpu = time.perf_counter() - started, cpu_seconds(server) - cpu
            missed += wall > 1 or words not in refusal
            print(f"{wall:5.2f} s {cpu:5.2f} s  {name}", "" if words in refusal else f"WRONG: {refusal}")
        check_server(address, 30)
        peaks = ", ".join(f"{peak_megabytes(each)} MB" for each in family(server))
    print(f"\n{missed} slow or wrong. Peak memory of the server, then its workers: {peaks}")
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
