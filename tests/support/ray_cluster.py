"""A real Ray cluster that stays on loopback: `python -m support.ray_cluster NODES`.

It prints its address, and ends when its standard input closes.
"""

import secrets
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import psutil

from support.servers import child

GPUS = 2  # on each node. They are only numbers to Ray's scheduler


def environment(folder):
    """For the cluster and for whatever connects to it."""
    return {
        # On any system, 0 makes Ray use 127.0.0.1, where it would look up the route to a public DNS server.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "",  # or Ray reports that its reports are off
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(),
        "RAY_TMPDIR": folder,
    }


@contextmanager
def ray_cluster(nodes=1, **variables):
    """Yields its `address`, the `env` that a client needs, its temporary `folder` and its `process`."""
    with TemporaryDirectory() as folder:  # pytest's own are too long for the names of Ray's sockets
        # Without this file in its home, Ray asks three clouds' metadata addresses where it is.
        Path(folder, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        env = environment(folder)
        own = dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "ANYGAME_CACHE"], folder)
        command = [sys.executable, "-m", __name__, nodes]
        with child(command, env=env | own | variables, stdin=subprocess.PIPE, cwd=folder) as head:
            address = head.stdout.readline().strip()
            assert address.startswith("127.0.0.1:"), head.communicate(timeout=60)
            process = psutil.Process(head.pid)
            try:
                yield SimpleNamespace(address=address, env=env, folder=Path(folder), process=process)
            finally:
                family = process.children(recursive=True)
                head.communicate(timeout=60)
                for member in psutil.wait_procs(family, timeout=2)[1]:
                    member.kill()


def main(nodes):
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    for _ in range(nodes):
        cluster.add_node(
            node_ip_address="127.0.0.1",
            num_cpus=2,
            num_gpus=GPUS,
            resources={"TPU": 0},  # with one, Ray would ask Google's metadata address about it
            object_store_memory=80 << 20,
            include_dashboard=False,
            include_log_monitor=False,
            no_monitor=True,
        )
    print(cluster.address, flush=True)
    sys.stdin.read()
    cluster.shutdown()


if __name__ == "__main__":
    main(int(sys.argv[1]))
