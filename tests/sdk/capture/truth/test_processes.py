"""A game's child processes are not captured, and neither hang the recording nor spoil the clip."""

import multiprocessing
import os

import pytest

import anygame_sdk as agr
from support.playing import python, record, write_game

GAME = """\
import itertools, multiprocessing, os, subprocess, sys, time
import pygame

def bake(side):
    pygame.display.init()
    window = pygame.display.set_mode((side, side))
    for _ in range(20):
        window.fill("white")
        pygame.display.flip()
    pygame.quit()  # or SDL would swallow the signal with which a pool ends its workers
    return type(pygame.display.flip).__name__, type(pygame.Surface.blit).__name__, type(time.sleep).__name__

def play(meanwhile, frames=None):
    pygame.display.init()
    screen = pygame.display.set_mode((160, 120))
    for player_x in itertools.islice(itertools.count(), frames):
        screen.fill("darkgreen")
        pygame.draw.rect(screen, "red", (player_x, 50, 10, 10))
        pygame.display.flip()
        if player_x == 3:
            meanwhile()

def idle():
    time.sleep(150)  # longer than the test waits

def pool():
    context = multiprocessing.get_context(sys.argv[1])
    context.Process(target=idle).start()
    with context.Pool(1) as workers:
        print(*workers.apply(bake, (32,)))

def program():
    subprocess.run([sys.executable, "-c", "import game; print(*game.bake(32))"], check=True)

def bare_fork():
    if child := os.fork():
        os.waitpid(child, 0)
    else:
        print(*bake(32))
        sys.exit()

if __name__ == "__main__":
"""
UNTOUCHED = "builtin_function_or_method method_descriptor builtin_function_or_method"
METHODS = [method for method in ("spawn", "fork") if method in multiprocessing.get_all_start_methods()]
forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system does not fork")


def check(folder, run):
    assert run.returncode == 0, run.stderr
    assert run.stdout.count(UNTOUCHED) == 1 and run.stdout.count("Recorded") <= 1
    with agr.open_clip(folder / "a.agr") as clip:
        assert clip.damage is None
        assert [[e.box for e in frame.entities] for frame in clip] == [[(x, 50, 10, 10)] for x in range(10)]


@pytest.mark.parametrize("method", METHODS)
def test_a_pool_and_a_child_that_never_ends(tmp_path, method):
    write_game(tmp_path, "", start=GAME + "    play(pool)")
    check(tmp_path, record(tmp_path, "--frames", 10, "--seed", 1, "--", method))


def test_another_program(tmp_path):
    write_game(tmp_path, "", start=GAME + "    play(program)")
    check(tmp_path, record(tmp_path, "--frames", 10))


@forks
def test_a_forked_child_that_leaves_through_the_session(tmp_path):
    body = (
        "    import anygame_sdk\n    with anygame_sdk.Session(record='a.agr'):\n        play(bare_fork, 10)"
    )
    write_game(tmp_path, "", start=GAME + body)
    check(tmp_path, python(tmp_path, "game.py"))
