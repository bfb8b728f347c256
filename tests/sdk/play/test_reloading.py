"""A session against a real server, whose backend paints the shade that its look and casting name."""

import os
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

import anygame_sdk as agr
from anygame_sdk.errors import LookError
from anygame_sdk.play import current, preview, reloader, window
from anygame_sdk.play.file_watch import FileWatch
from anygame_server.backend import Backend
from anygame_server.service import registry
from support.servers import eventually, local_server

GROUND = (90, 60, 30)
BUNDLED = {"plain": 1, "ink": 2}


@pytest.fixture
def game(screen, tmp_path, monkeypatch, capsys):
    opened, shown, hints, printed, loading = [], [], [], [], threading.Event()
    loading.set()

    class Shades:
        passes = frozenset({"material"})

        def __init__(self, options):
            assert loading.wait(30)
            look = options.look or "plain"
            text = look.read_text() if isinstance(look, Path) else str(BUNDLED[look])
            if not text.isdigit():
                raise LookError(f"{look} is not a look.")
            cast = options.config.casting.kinds.get("Imp", "0")
            if not cast.isdigit() or (look == "ink" and cast != "0"):
                raise LookError(f"The look has no {cast}.")
            self.color, self.kinds = (int(text), int(cast), 255), set()
            opened.append(self)

        def render(self, frame):
            assert self.color[0] != 13
            self.kinds.update(entity.kind for entity in frame.entities)
            return np.full((*frame.size[::-1], 3), self.color, np.uint8)

        def take_notes(self):
            return []

    monkeypatch.setitem(registry.BACKENDS, "shades", Backend(open_live=Shades, looks=lambda: list(BUNDLED)))
    monkeypatch.setattr(sys.modules["__main__"], "__file__", str(tmp_path / "game.py"), raising=False)
    monkeypatch.setattr(reloader, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(preview, "STALE_SECONDS", 60)
    monkeypatch.setattr(window, "paint_hint", lambda target, text: hints.append(text))
    monkeypatch.setattr(pygame.display, "flip", lambda: shown.append(screen.get_at((80, 60))[:3]))

    def play():
        pygame.event.get()
        screen.fill(GROUND)
        with agr.Session().entity("imp", kind="Imp"):
            screen.fill((200, 0, 0), (4, 4, 10, 10))
        pygame.display.flip()
        printed.extend(capsys.readouterr().err.splitlines())
        return shown[-1]

    with local_server() as server:
        yield SimpleNamespace(
            session=lambda look, **options: agr.Session(
                look=look, server=server, backend="shades", **options
            ),
            until=lambda look, cast=0: eventually(lambda: play() == (look, cast, 255)),
            hears=lambda words: eventually(lambda: play() and [line for line in printed if words in line]),
            look=tmp_path / "mine.look",
            config=tmp_path / "agr.toml",
            **{"play": play, "opened": opened, "shown": shown, "hints": hints, "loading": loading},
        )


def save(path, text):
    path.with_suffix(".new").write_text(text)
    os.replace(path.with_suffix(".new"), path)


def press_f9():
    for kind in (pygame.KEYDOWN, pygame.KEYUP):
        pygame.event.post(pygame.event.Event(kind, key=pygame.K_F9))
    assert not any(event.type in (pygame.KEYDOWN, pygame.KEYUP) for event in pygame.event.get())


def test_the_old_look_plays_until_a_good_new_one_is_ready(game):
    save(game.look, "10")
    with game.session(game.look):
        game.until(10)
        game.shown.clear()
        save(game.look, "half a look")
        game.hears("mine.look is not a look")
        save(game.config, "casting.kinds.Imp = '5'")  # made later, and while the look's file is bad
        game.until(10, cast=5)
        save(game.look, "13")  # loads, and fails on its first frame
        game.hears("AssertionError")
        game.loading.clear()
        save(game.look, "20")
        stats = current.pipeline.preview.stats
        styled = stats.styled
        eventually(lambda: game.play() and stats.styled > styled + 10)
        game.loading.set()
        game.until(20, cast=5)
        assert len(game.hears("Cannot use")) == 2 and current.pipeline.faults.messages == []
    assert set(game.shown) == {(10, 0, 255), (10, 5, 255), (20, 5, 255)}


def test_a_mistake_in_the_config_changes_nothing_until_it_is_mended(game):
    save(game.config, "casting.kinds.Imp = '5'")
    with game.session("plain"):
        game.until(1, cast=5)
        game.shown.clear()
        for text, words in [("[casting", "not valid TOML"), ("casting.kinds.Imp = 'Elf'", "has no Elf")]:
            save(game.config, text)
            assert len(game.hears(words)) == 1
        assert set(game.shown) == {(1, 5, 255)}
        save(game.config, "kinds.Imp = 'Elf'\ncasting.kinds.Imp = '6'")
        game.until(1, cast=6)
        eventually(lambda: game.play() and game.opened[-1].kinds == {"Elf"})
        game.config.unlink()
        game.until(1, cast=0)


def test_the_look_that_the_config_names_is_followed(game):
    save(game.look, "10")
    with game.session(game.look):
        game.until(10)
        save(game.config, "look.name = 'ink'")
        game.until(2)
        save(game.config, "casting.kinds.Imp = '5'")
        game.until(10, cast=5)


def test_a_clip_keeps_the_config_that_it_began_with(game, tmp_path):
    with game.session("plain", record=tmp_path / "a.agr"):
        game.until(1)
        save(game.config, "kinds.Imp = 'Elf'\ncasting.kinds.Imp = '6'")
        game.hears("being recorded")
        game.until(1, cast=6)
    with agr.open_clip(tmp_path / "a.agr") as clip:
        assert clip[len(clip) - 1].kinds == ("Imp",)


def test_a_look_that_is_made_later_starts_the_preview(game):
    with game.session(game.look) as session:
        with pytest.warns(RuntimeWarning, match="no look file"):
            eventually(lambda: game.play() and current.pipeline.faults.messages)
        assert game.play() == GROUND and not session.active
        save(game.look, "10")
        game.until(10)
        assert current.pipeline.faults.messages == []


def test_f9_goes_round_the_looks_even_where_the_casting_does_not_fit(game):
    save(game.look, "10")
    save(game.config, "casting.kinds.Imp = '5'")
    with game.session(game.look):
        game.until(10, cast=5)
        for hint, look, cast in [("plain (2/3)", 1, 5), ("ink (3/3)", 2, 0), ("mine.look (1/3)", 10, 5)]:
            press_f9()
            game.until(look, cast)
            assert f"F9: {hint}" in game.hints
        assert game.hears("ink, which casts for itself: The look has no 5")


def test_a_game_that_has_stopped_flipping_changes_look_too(game):
    with game.session(None):
        game.until(1)
        press_f9()
        eventually(lambda: pygame.event.wait(20) is not None and game.shown[-1] == (2, 0, 255))


def test_a_save_in_steps_is_one_save(tmp_path):
    file = tmp_path / "agr.toml"
    file.write_text("old")
    watch = FileWatch([tmp_path / "absent.toml", file])
    for step, polls in [(file.unlink, 3), (file.touch, 3), (lambda: file.write_text("ne"), 1)]:
        step()
        assert not any(watch.poll() for _ in range(polls))
    file.write_text("new")
    assert [watch.poll() for _ in range(4)] == [False, True, False, False]
    assert watch.path == file
