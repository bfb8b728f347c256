import hashlib
import importlib.util
import json
import signal
import subprocess
import sys
import textwrap

import pytest
from PIL import Image

from anygame_sdk import open_clip
from support.playing import ENVIRONMENT, START, agr, python, record, write_game

LOOP = """
    while True:
        pygame.event.get()
        screen.fill((30, 90, 30))
        pygame.display.flip()
        clock.tick(60)
"""

RESTLESS = """
    import random, time
    class Dot:
        def __init__(self):
            self.x, self.y = random.Random().randrange(150), random.randrange(110)
        def draw(self):
            pygame.draw.rect(screen, (200, 30, 30), (self.x, self.y, 9, 9))
    dots = [Dot()]
    pygame.time.set_timer(pygame.USEREVENT, 70)
    while True:
        step = clock.tick(60)
        for event in pygame.event.get():
            if event.type in (pygame.USEREVENT, pygame.MOUSEBUTTONDOWN):
                dots.append(Dot())
        dots[0].x += step * pygame.key.get_pressed()[pygame.K_RIGHT] / 9
        screen.fill((hash("word") % 99, int(time.time() * 1000) % 99, 0))
        for dot in dots:
            dot.draw()
        pygame.display.flip()
"""


def frames(folder):
    with open_clip(folder / "a.agr") as clip:
        assert clip.damage is None
        return len(clip)


def test_a_module_records_and_the_next_step_is_named(tmp_path):
    result = agr(
        tmp_path, "record", "-m", "pygame.examples.aliens", "--headless", "--frames", 9, "-o", "a.agr"
    )
    assert result.returncode == 0, result.stderr
    assert frames(tmp_path) == 9 and "agr restyle a.agr -o a.mp4" in result.stdout


def test_a_seed_and_input_replay_byte_for_byte(tmp_path):
    write_game(tmp_path, RESTLESS)
    (tmp_path / "keys.txt").write_text("3 hold right 9\n5 click 4 4")
    clips = []
    for hash_seed, more in [("1", ["--input", "keys.txt"]), ("2", ["--input", "keys.txt"]), ("0", [])]:
        arguments = ["record", "game.py", "-o", "a.agr", "--headless", "--seed", 5, "--seconds", 0.5, *more]
        assert agr(tmp_path, *arguments, env=ENVIRONMENT | {"PYTHONHASHSEED": hash_seed}).returncode == 0
        clips.append((tmp_path / "a.agr").read_bytes())
    assert clips[0] == clips[1] != clips[2] and frames(tmp_path) == 30


def test_plain_play_in_a_window_is_left_alone_and_not_saved(tmp_path):
    body = """
        import os, time
        print(type(time.time).__name__, type(clock).__module__, os.environ["PYTHONHASHSEED"])
        pygame.display.flip()
    """
    write_game(tmp_path, body)
    unseeded = ENVIRONMENT | {"PYTHONHASHSEED": "random"}
    result = agr(tmp_path, "record", "game.py", "-o", "a.agr", env=unseeded)
    assert result.stdout.startswith("builtin_function_or_method pygame.time random\n")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.agr", "game.py"]


def test_play_in_a_window_saves_private_input_that_replays_it(tmp_path):
    write_game(tmp_path, RESTLESS + "        sum(range(2_000_000))  # a slow machine")
    saved = tmp_path / "live.input.txt"
    saved.write_text("version 1\nexact\n")
    saved.chmod(0o666)
    live = agr(tmp_path, "record", "game.py", "-o", "live.agr", "--frames", 15, "--save-input", saved)
    assert live.returncode == 0 and (sys.platform == "win32" or saved.stat().st_mode & 0o077 == 0)
    assert record(tmp_path, "--input", saved).returncode == 0
    assert (tmp_path / "a.agr").read_bytes() == (tmp_path / "live.agr").read_bytes()


@pytest.mark.parametrize("other", [["--headless"], ["--input", "keys.txt"]])
def test_saving_input_with_no_live_play_is_refused(tmp_path, other):
    result = agr(tmp_path, "record", "survivor", "-o", "a.agr", "--save-input", "saved.txt", *other)
    assert result.returncode == 2 and "--save-input" in result.stderr and other[0] in result.stderr


def test_a_sample_given_input_does_not_play_itself(tmp_path):
    saving = ["--frames", 12, "--save-input", "live.input.txt"]
    assert agr(tmp_path, "record", "survivor", "-o", "live.agr", *saving).returncode == 0
    assert agr(
        tmp_path, "record", "survivor", "-o", "a.agr", "--headless", "--input", "live.input.txt"
    ).stdout
    assert (tmp_path / "a.agr").read_bytes() == (tmp_path / "live.agr").read_bytes()


def test_a_games_own_frames_are_the_same_under_record_and_preview(tmp_path):
    body = """
        import hashlib
        veil = pygame.Surface((160, 120), pygame.SRCALPHA)
        veil.fill((0, 40, 0, 20))
        for frame in range(30):
            screen.blit(veil, (0, 0))  # never cleared, so any stray pixel would show
            pygame.draw.circle(screen, (250, 99, 0), (frame * 4, 60), 8)
            screen.blit(pygame.font.Font(None, 20).render(str(frame), True, "white", "black"), (2, 2))
            pygame.display.flip()
            print(hashlib.sha1(pygame.image.tobytes(screen, "RGB")).hexdigest())
            clock.tick(40)
    """
    write_game(tmp_path, body)
    plain = python(tmp_path, "game.py").stdout.splitlines()[-30:]
    recorded = record(tmp_path, "--frames", 99)
    assert recorded.stdout.splitlines()[:30] == plain
    assert recorded.returncode == 0 and "ended by itself after 30 frames" in recorded.stdout
    with open_clip(tmp_path / "a.agr") as clip:
        assert hashlib.sha1(clip[0].passes["final"].tobytes()).hexdigest() == plain[0]
    shown = agr(tmp_path, "preview", "game.py", "--headless", "--stats", "s.json", "--screenshot", "s.png")
    assert shown.returncode == 0 and shown.stdout.splitlines()[:30] == plain
    stats = json.loads((tmp_path / "s.json").read_text())
    assert {"game_fps", "styled_fps", "dropped", "latency_p95_ms"} <= stats.keys() and stats["frames"] == 30
    assert Image.open(tmp_path / "s.png").size == (160, 120)


def test_a_script_runs_as_python_would_run_it(tmp_path):
    body = """
        import os, sys, helper, anygame_sdk
        print(__name__, sys.argv[1:], open("level.txt").read(), os.environ["AGR_HEADLESS"])
        with anygame_sdk.Session(record="other.agr"):
            pygame.display.flip()
        pygame.display.update()
        pygame.quit()
        exit()
    """
    write_game(tmp_path, body, "my game/game.py")
    write_game(tmp_path, "", "my game/helper.py", start="")
    write_game(tmp_path, "meadow", "my game/level.txt", start="")
    result = agr(tmp_path, "record", "my game/game.py", "-o", "a.agr", "--headless", "--", "--frames", "x")
    assert result.returncode == 0 and "__main__ ['--frames', 'x'] meadow 1" in result.stdout
    assert frames(tmp_path) == 2


def test_a_games_collections_pass_over_our_objects_and_still_free_its_own(tmp_path):
    body = """
        import gc, sys, weakref, anygame_sdk
        class Loop:
            pass
        loop = Loop()
        loop.itself, alive = loop, weakref.ref(loop)
        del loop
        gc.collect()
        walked = any(each is vars(anygame_sdk) for each in gc.get_objects())
        print("walked", walked, "alive", alive(), "loaded", {"numpy.ma", "numpy.fft"} <= sys.modules.keys())
        pygame.display.flip()
    """
    result = agr(tmp_path, "preview", write_game(tmp_path, body), "--headless")
    assert "walked False alive None loaded True" in result.stdout


def test_an_async_function_can_be_the_game(tmp_path):
    body = """
        import asyncio
        async def main():
            while True:
                pygame.display.flip()
                await asyncio.sleep(100)
    """
    write_game(tmp_path, body)
    result = agr(
        tmp_path, "record", "-m", "game:main", "-o", "a.agr", "--headless", "--seed", 1, "--frames", 4
    )
    assert (result.returncode, result.stderr, frames(tmp_path)) == (0, "", 4)


def test_a_game_that_swallows_every_exception_still_stops(tmp_path):
    write_game(tmp_path, "while True:\n    try: pygame.display.flip()\n    except: pass")
    assert record(tmp_path, "--frames", 5).returncode == 0 and frames(tmp_path) == 5


def test_a_game_may_play_in_a_thread_and_leave_others_running(tmp_path):
    body = """
        import threading
        def play():
            player = pygame.Rect(0, 50, 10, 10)
            while True:
                player.x += 1
                screen.fill("darkgreen")
                pygame.draw.rect(screen, "red", player)
                pygame.display.flip()
        threading.Thread(target=play).start()
        threading.Thread(target=threading.Event().wait).start()
    """
    write_game(tmp_path, body)
    result = record(tmp_path, "--frames", 50)
    assert (result.returncode, result.stderr, frames(tmp_path)) == (0, "", 50)


@pytest.mark.parametrize(
    "ending", ["", "threading.Thread(target=threading.Event().wait).start()\npygame.display.flip()"]
)
def test_a_game_with_idle_threads_ends_and_saves_at_exit_in_its_own_folder(tmp_path, ending):
    body = """
        import atexit, concurrent.futures, pathlib, threading
        pool = concurrent.futures.ThreadPoolExecutor()
        level = pool.submit(pathlib.Path("level.txt").read_text).result()
        atexit.register(pathlib.Path("score.txt").write_text, level)
        pygame.display.flip()
    """
    write_game(tmp_path, textwrap.dedent(body) + ending, "game/main.py")
    (tmp_path / "game" / "level.txt").write_text("meadow")
    result = agr(tmp_path, "record", "game", "-o", "a.agr", "--headless", "--frames", 2)
    assert result.returncode == 0 and (tmp_path / "game" / "score.txt").read_text() == "meadow"


def test_a_game_may_wait_for_an_event_from_its_own_thread(tmp_path):
    body = """
        import threading
        threading.Timer(0.5, pygame.event.post, [pygame.event.Event(pygame.USEREVENT)]).start()
        while pygame.event.wait().type != pygame.USEREVENT:
            pass
        pygame.display.flip()
    """
    write_game(tmp_path, body)
    assert record(tmp_path, "--seed", 1).returncode == 0 and frames(tmp_path) == 1


def test_a_crash_shows_the_games_traceback_and_keeps_the_clip(tmp_path):
    write_game(tmp_path, "pygame.display.flip()\n1 / 0")
    result = record(tmp_path)
    assert result.returncode == 1 and frames(tmp_path) == 1
    assert 'game.py", line 6' in result.stderr and "runpy" not in result.stderr


def test_a_game_that_prints_to_a_closed_pipe_keeps_its_play(tmp_path):
    write_game(tmp_path, "pygame.display.flip()\ninput()\nprint('lost', flush=True)")
    command = [sys.executable, "-m", "anygame_cli", "record", "game.py", "-o", "a.agr"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(
        [*command, "--save-input", "a.txt"], cwd=tmp_path, env=ENVIRONMENT, **pipes
    ) as process:
        process.stdout.close()
        process.stdin.write(b"\n")
    assert frames(tmp_path) == 1 and (tmp_path / "a.txt").read_text().endswith("1 end\n")


def test_a_game_that_never_flips_is_an_error_and_the_old_clip_stays(tmp_path):
    write_game(tmp_path, "pygame.event.wait()")
    (tmp_path / "a.agr").write_text("precious")
    result = record(tmp_path, "--seed", 1, "--overwrite")
    assert result.returncode == 1 and "never called pygame.display.flip" in result.stderr
    assert (tmp_path / "a.agr").read_text() == "precious"


def test_a_bad_hint_fails_the_command_but_not_the_game(tmp_path):
    write_game(tmp_path, LOOP, start=START + "import anygame_sdk\nanygame_sdk.Session().camera('left', 0)\n")
    result = record(tmp_path, "--frames", 3)
    assert result.returncode == 1 and frames(tmp_path) == 3
    assert "game.py:6: RuntimeWarning" in result.stderr and "Error: session.camera()" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP"])
def test_ctrl_c_or_a_closed_terminal_keeps_the_clip(tmp_path, name):
    write_game(tmp_path, LOOP + "        print(flush=True)")
    command = [sys.executable, "-m", "anygame_cli", "record", "game.py", "-o", "a.agr", "--headless"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        process.send_signal(getattr(signal, name))
        assert "Recorded" in process.communicate(timeout=60)[0]
    assert process.returncode == 130 and frames(tmp_path) >= 1


def test_no_display_suggests_headless(tmp_path):
    write_game(tmp_path, LOOP)
    result = agr(
        tmp_path, "record", "game.py", "-o", "a.agr", env=ENVIRONMENT | {"SDL_VIDEODRIVER": "absent"}
    )
    assert result.returncode == 1 and "Add --headless" in result.stderr


def test_an_unknown_look_is_refused_before_the_game_starts(tmp_path):
    write_game(tmp_path, "print('started')")
    result = agr(tmp_path, "preview", "game.py", "--headless", "--look", "nonesuch")
    assert result.returncode == 1 and "nonesuch" in result.stderr and "started" not in result.stdout


@pytest.mark.parametrize(("flip", "status"), [("", 1), ("pygame.display.flip()", 0)])
def test_a_game_that_shows_only_a_renderer_is_stopped_at_once_and_told_why(tmp_path, flip, status):
    body = f"""
        from pygame._sdl2.video import Renderer, Window
        renderer = Renderer(Window("second", (64, 64)))
        while True:
            renderer.present()
            {flip}
    """
    write_game(tmp_path, body)
    result = record(tmp_path, "--frames", 5)
    assert (result.returncode, "_sdl2's Renderer" in result.stderr) == (status, bool(status))
    assert "Warning" not in result.stderr


@pytest.mark.parametrize(("start", "end"), [("", ""), ("import pgzrun\n", "pgzrun.go()")])
def test_a_pygame_zero_game_records_under_its_own_names(tmp_path, start, end):
    body = f"""
        WIDTH, HEIGHT = 160, 120
        hero, enemies = Rect(10, 60, 14, 14), [Rect(60 + 30 * n, 10, 12, 12) for n in range(2)]
        def update():
            for box in (hero, *enemies):
                box.y += 1
        def draw():
            screen.fill((30, 90, 30))
            screen.draw.filled_rect(hero, "blue")
            for enemy in enemies:
                screen.draw.filled_rect(enemy, "red")
        {end}
    """
    write_game(tmp_path, body, start=start)
    result = record(tmp_path, "--frames", 8)
    if not importlib.util.find_spec("pgzero"):  # it would bring pygame over pygame-ce
        assert ("No module named 'pgzrun'" if start else "pip install --no-deps pgzero") in result.stderr
        return
    with open_clip(tmp_path / "a.agr") as clip:
        assert [each.kind for each in clip[-1].entities] == ["Rect.hero", "Rect.enemy", "Rect.enemy"]
