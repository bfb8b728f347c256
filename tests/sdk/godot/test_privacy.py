"""What a Godot run leaves open to other users of the machine."""

import os
import stat
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from anygame_sdk.folders import cache_folder
from anygame_sdk.sources.godot.bridge import VERSION, Bridge
from anygame_sdk.sources.godot.project import ADDON, find_project, private_copy
from support.godot import need_engine


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project.godot").write_text("config_version=5\n", "utf-8")
    return find_project(str(tmp_path))


@pytest.mark.skipif(os.name != "posix", reason="reads file modes")
def test_the_copy_is_closed_and_importing_it_opens_no_port(project):
    engine, seen, ports = need_engine(), set(), set()
    (project.folder / "hero.gd").write_text("class_name Hero\nextends Node\n", "utf-8")
    (cache_folder() / "godot").mkdir(0o755, parents=True)
    with ThreadPoolExecutor() as pool:
        copy = pool.submit(private_copy, project, engine)
        while not copy.done():
            time.sleep(0.01)
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    if "--import" in process.cmdline():
                        seen.add(process.pid)
                        connections = psutil.net_connections("tcp")
                        ports |= {it.laddr.port for it in connections if it.pid == process.pid}
    assert seen and not ports
    assert stat.S_IMODE(copy.result().parent.stat().st_mode) == 0o700


def test_the_game_does_not_play_for_a_listener_without_the_answer(project):
    engine = need_engine()
    command = [engine.path, "--headless", "--path", private_copy(project, engine)]
    with Bridge() as bridge:
        bridge._answer = b"0" * 32
        with subprocess.Popen(
            [*command, "--script", f"res://{ADDON}/boot.gd"],
            env=os.environ | bridge.environment,
            stderr=subprocess.PIPE,
        ) as game:
            try:
                assert bridge.accept(60)
                bridge.send({"version": VERSION})
                assert b"could not reach either" in game.communicate(timeout=60)[1]
            finally:
                game.kill()
