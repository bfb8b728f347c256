"""A look that is painted in the game's own process."""

import shutil
import sys
import threading
import warnings
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pygame
import pytest
from PIL import Image

import anygame_sdk as agr
from anygame_sdk.looks.format import FOLDER
from anygame_sdk.looks.format.art import ArtReader
from anygame_sdk.looks.hud import HudComposer
from anygame_sdk.looks.painting import Composer
from anygame_sdk.looks.painting.entities import EntityComposer
from anygame_sdk.looks.scenery.finished import painter
from anygame_sdk.play import current, local_styler, overrun, reloader, window, window_painter
from support.art import PINK, blob, write
from support.playing import agr as run_agr
from support.playing import python, write_game
from support.servers import eventually, local_server

GROUND = (90, 90, 90)
FITTED = Path(__file__).parents[2] / "fixtures/v1.look"
SCENE = """
    import random
    for frame in range(12):
        pygame.event.get()
        screen.fill((40, 120, 40))
        pygame.draw.rect(screen, (200, 40, 40), (10 + 5 * frame, 40 + random.randrange(9), 20, 20))
        pygame.display.flip()
        clock.tick(60)
"""


@pytest.fixture
def game(screen, monkeypatch):
    """Draws a frame, and gives the picture that reached the window. The hints are kept apart."""
    shown, hints = [], []
    monkeypatch.setattr(painter, "_SLICE", 60)  # so that no picture depends on how busy the machine is
    monkeypatch.setattr(window, "paint_hint", lambda target, text: hints.append(text))
    monkeypatch.setattr(
        pygame.display, "flip", lambda: shown.append(pygame.surfarray.array3d(pygame.display.get_surface()))
    )

    def play(x=20):
        session, surface = agr.Session(), pygame.display.get_surface()
        with session.scenery("grass"):
            surface.fill(GROUND)
        with session.entity("imp", kind="Goblin", heading=0.0):
            pygame.draw.rect(surface, (200, 0, 0), (x, 50, 24, 24))
        with session.effects():
            pygame.draw.rect(surface, (255, 0, 0), (x, 30, 8, 4))
        with session.hud():
            bar = pygame.Surface((20, 6), pygame.SRCALPHA)
            bar.fill((255, 255, 255, 128))
            surface.blit(bar, (x, 4))
        own = pygame.image.tobytes(surface, "RGB")
        pygame.display.flip()
        assert pygame.image.tobytes(surface, "RGB") == own
        return shown[-1]

    def settled(x=20):
        """The picture, once no art is pending."""
        eventually(
            lambda: play(x) is not None and not current.pipeline.preview.styler.latest().picture.pending
        )
        return play(x)  # asking the styler composed a newer picture than the one that was shown

    return SimpleNamespace(play=play, settled=settled, hints=hints)


@pytest.fixture
def no_threads(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)


def is_styled(picture):
    return (picture == GROUND).all(axis=2).mean() < 0.01


def is_red(pixel):
    return pixel[0] > 200 and max(pixel[1:]) < 110


def press(key):
    for kind in (pygame.KEYDOWN, pygame.KEYUP):
        pygame.event.post(pygame.event.Event(kind, key=key))
    return [event.key for event in pygame.event.get() if event.type == pygame.KEYDOWN]


def test_every_frame_is_styled_at_its_own_flip_from_the_first(game):
    with agr.Session(look="storybook"):
        assert is_styled(game.play(20))
        left, right = game.settled(20), game.play(110)
        stats, passes = current.pipeline.preview.stats, current.pipeline.preview.styler.latest().frame.stored
        assert stats.frames == stats.same_frame > 2
        assert not set(passes._made) - {"material"}  # it was all painted from strokes
    moved = (left != right).any(axis=2)[:, 50:74]
    assert is_styled(left) and moved[20:44].any() and moved[110:134].any() and not moved[70:84].any()
    assert is_red(right[112, 31]) and not is_red(right[22, 31])


def test_a_server_gives_the_same_pixels(game):
    with agr.Session(look="clay"):
        local = game.play()
    with local_server() as server, agr.Session(look="clay", server=server, wait=60):
        served = game.play()
    assert is_styled(local) and np.array_equal(local, served)


def test_a_window_of_sixteen_bits_is_styled_too(game):
    with agr.Session(look="storybook"):
        exact = game.play()
        styled, target = current.pipeline.preview.styler.latest(), pygame.Surface((160, 120), 0, 16)
    window_painter.WindowPainter().paint(target, styled, styled.frame, split=False)
    assert np.abs(pygame.surfarray.array3d(target).astype(int) - exact).max() <= 8


@pytest.mark.parametrize("part", [(Composer, "begin"), (EntityComposer, "compose"), (HudComposer, "compose")])
def test_a_painting_error_shows_the_raw_game_with_one_warning(game, monkeypatch, part):
    with agr.Session(look="storybook"), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert is_styled(game.play())
        monkeypatch.setattr(*part, lambda *_, **__: 1 / 0)
        assert [tuple(game.play()[150, 100]) for _ in range(3)] == [GROUND] * 3
    assert [(w.filename, "ZeroDivisionError" in str(w.message)) for w in caught] == [(__file__, True)]


def test_without_keys_the_game_gets_f8_and_f9_and_no_hint_shows(game):
    with agr.Session(look="storybook", keys=False):
        before = game.settled()
        assert press(pygame.K_F8) + press(pygame.K_F9) == [pygame.K_F8, pygame.K_F9]
        assert np.array_equal(game.play(), before) and game.hints == []


def test_f9_and_reloading_need_no_thread(game, no_threads, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(reloader, "POLL_SECONDS", 0)
    with agr.Session(look=tmp_path / "mine.look"):
        with pytest.warns(RuntimeWarning, match="no look file"):
            assert not is_styled(game.play())
        shutil.copy(FITTED, tmp_path / "mine.look")
        eventually(lambda: is_styled(game.play()))
        mine = game.play()
        (tmp_path / "mine.look").write_text("half a look")
        eventually(lambda: np.array_equal(game.play(), mine) and "Cannot use" in capsys.readouterr().err)
        assert press(pygame.K_F9) == []
        assert is_styled(other := game.play()) and not np.array_equal(other, mine)
        assert game.hints[-1] == f"F9: storybook (2/{len(list(FOLDER.glob('*.look'))) + 1})"


def test_the_game_plays_on_in_the_old_look_while_the_next_loads(game, monkeypatch):
    loading, loaded, open_look = threading.Event(), threading.Event(), local_styler._open
    with agr.Session(look="storybook"):
        old = game.settled()
        monkeypatch.setattr(
            local_styler, "_open", lambda n: (loading.set(), loaded.wait(30), open_look(n))[2]
        )
        press(pygame.K_F9)
        meanwhile = loading.wait(30) and game.play()
        loaded.set()
        assert np.array_equal(meanwhile, old)
        eventually(lambda: not np.array_equal(game.play(), old))


def test_behind_the_game_does_not_wait_for_its_picture(game, monkeypatch):
    go, begin, usual = threading.Event(), Composer.begin, sys.getswitchinterval()
    with agr.Session(look=FITTED):
        styler, first = current.pipeline.preview.styler, game.play(20)
        monkeypatch.setattr(Composer, "begin", lambda *given: (go.wait(30), begin(*given))[1])
        styler._judge.behind = True
        assert np.array_equal(game.play(110)[:, 20:], first[:, 20:])  # all but the HUD
        assert sys.getswitchinterval() == usual
        go.set()
        eventually(lambda: styler.latest().frame.index == 1)
        styler._judge.behind = False
        assert is_red(game.play(60)[62, 31])


def test_a_2d_game_in_a_finish_is_never_painted_behind(game):
    with agr.Session(look="storybook"):
        game.play(20)
        current.pipeline.preview.styler._judge.behind = True
        assert is_red(game.play(60)[62, 31])
        assert "anygame-paint" not in {thread.name for thread in threading.enumerate()}


def test_an_overrun_with_no_threads_stays_in_the_frame(game, no_threads):
    with agr.Session(look=FITTED):
        current.pipeline.preview.styler._judge.behind = True
        assert is_red(game.play(60)[62, 31])


def switches(monkeypatch, costs, rate=60, cores=2):
    """The frames at which painting goes behind or back. `costs` are each frame's (game, painting) ms."""
    clock, judge, found, pictures = SimpleNamespace(now=0.0, cpu=0.0), overrun.OverrunJudge(), [], 0.0
    fake = SimpleNamespace(perf_counter=lambda: clock.now, process_time=lambda: clock.cpu)
    monkeypatch.setattr(overrun, "time", fake)
    for index, (game, painting) in enumerate(costs):
        behind = judge.behind
        period = max(game if behind and cores > 1 else game + painting, 1000 / rate)
        share = min(period / painting, 1) if behind else 1
        clock.now, clock.cpu = clock.now + period / 1000, clock.cpu + (game + share * painting) / 1000
        judge.count(0 if behind else painting / 1000, int(pictures := pictures + share))
        found += [index] * (judge.behind != behind)
    return found


def test_painting_goes_behind_while_it_overruns_and_then_back(monkeypatch):
    went, returned = switches(monkeypatch, [(10, 20)] * 600 + [(4, 3)] * 600)
    assert went == overrun.STRETCH and 600 < returned <= 600 + 4 * overrun.STRETCH


@pytest.mark.parametrize(
    ("costs", "rate"),
    [
        ([(4, 5)] * 600, 60),
        (([(4, 5)] * 19 + [(4, 300)]) * 30, 60),  # slow frames, now and then
        ([(2, 5)] * 600, 1e6),  # it never sleeps
        ([(40, 3)] * 600, 60),  # it is slow by itself
        ([(4, 15)] * 600, 30),  # it has the time
    ],
)
def test_painting_that_costs_the_game_little_stays_in_the_frame(monkeypatch, costs, rate):
    assert switches(monkeypatch, costs, rate) == []


def test_a_slight_overrun_must_last_before_painting_goes_behind(monkeypatch):
    assert switches(monkeypatch, [(10, 9)] * 100) == [2 * overrun.STRETCH]


def test_a_thread_that_gains_nothing_is_tried_once(monkeypatch):
    went, returned = switches(monkeypatch, [(10, 20)] * 3000, cores=1)
    assert returned - went == overrun.STRETCH


def test_a_game_on_the_edge_settles(monkeypatch):
    found = switches(monkeypatch, ([(10, 20)] * 150 + [(4, 3)] * 150) * 20)
    assert len(found) % 2 == 1 and found[-1] < 1500


def test_a_seeded_preview_repeats_and_needs_no_child_process_or_transport(tmp_path):
    body = SCENE + "    import psutil, sys\n    print(len(psutil.Process().children()), *sys.modules)"
    write_game(tmp_path, body)
    for name in ("a.png", "b.png"):
        result = run_agr(tmp_path, "preview", "game.py", "--headless", "--seed", 1, "--screenshot", name)
        children, *modules = result.stdout.split()
        assert (result.returncode, children) == (0, "0"), result.stderr
        assert not {"grpc", "google.protobuf", "av", "scipy", "anygame_server"} & set(modules)
    first, second = (np.array(Image.open(tmp_path / name)) for name in ("a.png", "b.png"))
    assert np.array_equal(first, second) and len(np.unique(first)) > 50


def test_a_2d_game_plays_with_no_threads_and_only_pygame_numpy_pillow_and_onnx_runtime(tmp_path):
    start = """if True:
        import _thread, builtins, sys, threading, warnings
        from anygame_sdk.looks.format import open_look

        open_look("storybook")
        allowed = {*sys.stdlib_module_names, "anygame_sdk", "pygame", "numpy", "PIL", "onnxruntime"}

        def only_allowed(name, globals=None, locals=None, fromlist=(), level=0, real=builtins.__import__):
            package = name.partition(".")[0]
            if not level and package not in allowed and not package.startswith("_sysconfigdata"):
                raise ModuleNotFoundError(name)
            return real(name, globals, locals, fromlist, level)

        def refuse(*_):
            raise RuntimeError("can't start new thread")

        builtins.__import__, threading.Thread.start, _thread.start_new_thread = only_allowed, refuse, refuse
        warnings.simplefilter("error", RuntimeWarning)
        import pygame, anygame_sdk as agr
        screen, clock = pygame.display.set_mode((160, 120)), pygame.time.Clock()
        pygame.display.flip = lambda: print(len(set(pygame.image.tobytes(screen, "RGB"))))
        agr.Session(look="storybook", keys=False).__enter__()
"""
    result = python(tmp_path, write_game(tmp_path, SCENE, start=start))
    assert result.returncode == 0 and " -> " in result.stderr and "failed" not in result.stderr, result.stderr
    assert [int(shades) > 50 for shades in result.stdout.split()[-12:]] == [True] * 12


@pytest.mark.parametrize("is_served", [False, True])
def test_saved_art_shows_in_play_and_a_bad_save_is_reported(game, tmp_path, monkeypatch, capsys, is_served):
    def shows(color):
        return (game.play() == color).all(axis=2).sum() > 300

    def has_told(words):
        told.append(game.play() is not None and capsys.readouterr().err)
        return words in "".join(told)

    told, readers, read = [], set(), ArtReader.read
    monkeypatch.setattr(reloader, "POLL_SECONDS", 0.01)
    with (
        local_server() if is_served else nullcontext() as server,
        agr.Session(art=tmp_path, server=server, wait=30),
    ):
        monkeypatch.setattr(
            ArtReader, "read", lambda *given: readers.add(threading.current_thread()) or read(*given)
        )
        assert not shows(PINK)
        write(tmp_path, {"goblin.png": blob(PINK)})
        eventually(lambda: shows(PINK))
        write(tmp_path, {"goblin.png": b"\x89PNG"})
        eventually(lambda: has_told("goblin.png is not a PNG"))
        eventually(lambda: shows(PINK))
        (tmp_path / "goblin.png").unlink()
        eventually(lambda: not shows(PINK))
    assert readers and threading.current_thread() not in readers
