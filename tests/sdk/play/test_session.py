import errno
import sys

import numpy as np
import pygame
import pytest
from pygame.display import flip as flip_imported_early

import anygame_sdk as agr
from anygame_sdk.clip import writer
from anygame_sdk.play import running_session
from anygame_sdk.play.display import can_hook_windows
from support.frames import make_frame
from support.playing import python, write_game


def test_importing_the_sdk_loads_nothing_heavy(tmp_path):
    code = "import sys, anygame_sdk as agr; agr.Session().__enter__(), agr.open_clip; print(*sys.modules)"
    loaded = set(python(tmp_path, "-c", code).stdout.split())
    assert "anygame_sdk" in loaded and not loaded & {"pygame", "grpc", "torch"}


def test_a_bare_session_does_nothing(screen):
    flip = pygame.display.flip
    with agr.Session() as session:
        session.camera(1, 2)
        with session.scenery("road"), session.entity(1), session.hud(), session.effects():
            assert pygame.display.flip is flip
        assert not session.active and running_session() is None
        assert session.present(lambda index, time: pytest.fail("made a frame")) is None


def test_every_flip_and_update_is_a_frame(screen, tmp_path):
    flip = pygame.display.flip
    with agr.Session(record=tmp_path / "a.agr") as session:
        assert session.active and running_session() is session
        for shade, show in enumerate([pygame.display.flip, pygame.display.update, flip_imported_early]):
            screen.fill((shade, 9, 9))
            show()
    assert pygame.display.flip is flip and flip_imported_early is flip
    with agr.open_clip(tmp_path / "a.agr") as clip:
        assert [frame.passes["final"][0, 0, 0] for frame in clip] == [0, 1, 2]
        assert clip[0].time == 0 < clip[1].time


def test_hints_reach_the_clip_also_from_a_session_that_joined(screen, tmp_path):
    with agr.Session(record=tmp_path / "a.agr"):
        with agr.Session() as session:
            for x in (10, 30):
                session.camera(x, 20)
                with session.scenery("road"):
                    screen.fill((50, 50, 50))
                with session.entity("g", kind="goblin", heading=1.5):
                    pygame.draw.rect(screen, (0, 200, 0), (40, 40, 10, 12))
                pygame.display.flip()
        pygame.display.flip()
    with agr.open_clip(tmp_path / "a.agr") as clip:
        frame = clip[1]
        assert len(clip) == 3
        assert [(e.kind, e.box, e.heading) for e in frame.entities] == [("goblin", (40, 40, 10, 12), 1.5)]
        assert frame.camera.offset == (30, 20) and frame.camera.velocity[0] > 0
        assert frame.materials[frame.passes["material"][0, 0]].name == "road"


@pytest.mark.parametrize(
    "hint", [{"heading": "north"}, {"height": float("nan")}, {"kind": 3}, {"tint": (1, 2)}, {"opacity": 255}]
)
def test_a_bad_hint_warns_once_at_the_users_line(screen, tmp_path, hint):
    with agr.Session(record=tmp_path / "a.agr") as session, pytest.warns(RuntimeWarning) as caught:
        for _ in range(2):
            with session.entity("g", **hint):
                pygame.draw.rect(screen, (0, 200, 0), (40, 40, 10, 12))
            pygame.display.flip()
    assert [warning.filename for warning in caught] == [__file__]
    assert next(iter(hint)) in str(caught[0].message)
    with agr.open_clip(tmp_path / "a.agr") as clip:
        assert len(clip[1].entities) == 1


def test_an_unusable_path_or_config_is_a_warning(screen, tmp_path):
    (tmp_path / "bad.toml").write_text("[kindz]")
    for options, cause in [({}, "folder"), ({"config": tmp_path / "bad.toml"}, "kindz")]:
        with pytest.warns(RuntimeWarning, match=cause), agr.Session(record=tmp_path, **options) as session:
            pygame.display.flip()
            assert not session.active


def test_a_full_disk_is_a_warning_and_the_game_goes_on(screen, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(writer._ClipFile, "_flush", full)
    with pytest.warns(RuntimeWarning, match="disk is full") as caught, agr.Session(record=tmp_path / "a.agr"):
        for _ in range(20):
            pygame.display.flip()
    assert [warning.filename for warning in caught] == [__file__]


def test_a_presented_frame_replaces_the_capture_of_the_next_flip(screen, tmp_path):
    kind = make_frame(0).entities[0].kind
    (tmp_path / "agr.toml").write_text(f'[kinds]\n"{kind}" = "renamed"')
    with agr.Session(record=tmp_path / "a.agr", config=tmp_path / "agr.toml") as session:
        for _ in range(3):
            assert session.present(lambda index, time: make_frame(index)) is None
            pygame.display.flip()
    with agr.open_clip(tmp_path / "a.agr") as clip:
        assert len(clip) == 3 and clip[2].entities[0].kind == "renamed"
        assert np.array_equal(clip[2].passes["color"], make_frame(2).passes["color"])


@pytest.mark.skipif(not can_hook_windows(), reason="needs pygame-ce 2.5.1")
def test_a_pygame_ce_window_is_captured(screen, tmp_path):
    with agr.Session(record=tmp_path / "a.agr") as session:
        window = pygame.Window(size=(200, 150))
        surface = window.get_surface()
        surface.fill((9, 9, 9))
        with session.entity("g"):
            pygame.draw.rect(surface, (0, 200, 0), (40, 40, 10, 12))
        window.flip()
        window.destroy()
    with agr.open_clip(tmp_path / "a.agr") as clip:
        assert clip[0].size == (200, 150) and clip[0].entities[0].box == (40, 40, 10, 12)


def test_a_plain_script_records_and_plays_styled(tmp_path):
    """The session starts before pygame, finds agr.toml beside the script, and outlives quit and exit."""
    body = """
        import sys, pygame
        import anygame_sdk as agr

        shown, real_flip = [], pygame.display.flip
        pygame.display.flip = lambda: (shown.append(pygame.image.tobytes(screen, "RGB")), real_flip())
        with agr.Session(record="run.agr", look="storybook") as session:
            pygame.init()
            screen, clock = pygame.display.set_mode((160, 120)), pygame.time.Clock()
            for frame in range(1800):
                session.camera(frame, 0)
                with session.scenery("road"):
                    screen.fill((90, 90, 90))
                with session.entity(clock, kind="goblin", heading=0.0):
                    pygame.draw.rect(screen, (0, 200, 0), (60, 50, 20, 20))
                with session.hud():
                    pygame.draw.rect(screen, (255, 255, 0), (0, 0, 30, 8))
                own = pygame.image.tobytes(screen, "RGB")
                pygame.display.flip()
                assert pygame.image.tobytes(screen, "RGB") == own
                if shown.pop() != own:
                    pygame.quit()
                    sys.exit()
                clock.tick(30)
        sys.exit("never styled")
    """
    game = write_game(tmp_path, body, "src/game.py", start="")
    (game.parent / "agr.toml").write_text('[kinds]\ngoblin = "Imp"')
    result = python(tmp_path, game)
    assert result.returncode == 0, result.stderr
    assert "Imp" in result.stderr  # the casting
    with agr.open_clip(tmp_path / "run.agr") as clip:
        assert clip.damage is None and clip[0].entities[0].kind == "Imp"


def test_without_pygame_both_extras_are_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygame", None)
    with pytest.warns(RuntimeWarning, match=r"\[pygame-ce\].*\[pygame\]"), agr.Session(record=tmp_path / "a"):
        pass
