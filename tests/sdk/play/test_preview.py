import socket
from types import SimpleNamespace

import pygame
import pytest

import anygame_sdk as agr
from anygame_sdk.play import current, preview
from support.frames import make_frame
from support.playing import FakeClient

GROUND, STYLED = (90, 60, 30), FakeClient.COLOR
LEFT, RIGHT = (20, 60), (140, 60)


@pytest.fixture
def game(screen, monkeypatch):
    """A running session, its fake server, and a copy of every picture that reached the window."""
    client, shown = FakeClient(), []
    monkeypatch.setattr("anygame_sdk.client.LiveClient", lambda **options: client)
    for name in ("flip", "update"):
        monkeypatch.setattr(
            pygame.display, name, lambda *_: shown.append(pygame.display.get_surface().copy())
        )

    def play(hud_x=0, effect_x=0):
        surface = pygame.display.get_surface()
        surface.fill(GROUND)
        with session.effects():
            pygame.draw.rect(surface, (255, 0, 0), (effect_x, 30, 8, 4))
        with session.hud():
            pygame.draw.rect(surface, (255, 200, 10), (hud_x, 0, 8, 8))
            bar = pygame.Surface((20, 6), pygame.SRCALPHA)
            bar.fill((255, 255, 255, 128))
            surface.blit(bar, (100, 10))
        pygame.display.flip()

    with agr.Session(look="any", backend="fake") as session:
        yield SimpleNamespace(
            session=session, client=client, shown=shown, play=play, at=lambda xy: shown[-1].get_at(xy)[:3]
        )
    assert client.closed


def press_f8():
    for kind in (pygame.KEYDOWN, pygame.KEYUP):
        pygame.event.post(pygame.event.Event(kind, key=pygame.K_F8))


def test_styled_frame_has_its_own_effects_and_the_newest_hud(game):
    game.play()
    assert game.at(LEFT) == GROUND
    game.client.answer()
    game.play(hud_x=50, effect_x=50)
    assert game.at(LEFT) == STYLED
    assert (game.at((2, 31)), game.at((52, 31))) == ((255, 0, 0), STYLED)
    assert (game.at((2, 2)), game.at((52, 2))) == (STYLED, (255, 200, 10))
    assert game.at((105, 12)) == pytest.approx((128, 128, 228), abs=2)  # blended over the styled picture


def test_the_game_never_sees_our_pixels(game, screen):
    game.play()
    own = screen.get_buffer().raw
    game.client.answer()
    screen.set_clip((5, 5, 9, 9))
    pygame.display.update((5, 5, 1, 1))
    assert game.at(RIGHT) == STYLED
    assert screen.get_buffer().raw == own and screen.get_clip() == (5, 5, 9, 9)


@pytest.mark.parametrize(
    "read", [lambda: pygame.event.get(), lambda: [pygame.event.poll()], lambda: [pygame.event.wait(30)]]
)
def test_f8_cycles_the_modes_unseen(game, read):
    game.play()
    game.client.answer()
    pygame.event.clear()
    for expected in [(GROUND, STYLED), (GROUND, GROUND), (STYLED, STYLED)]:
        press_f8()
        assert not any(event.type in (pygame.KEYDOWN, pygame.KEYUP) for event in read())
        game.play()
        game.client.answer()
        assert (game.at(LEFT), game.at(RIGHT)) == expected


def test_ctrl_and_a_digit_need_no_fn_key_and_the_digit_alone_is_the_games(game):
    def seen(down, up):
        pygame.event.clear()
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_8, mod=down))
        pygame.event.post(pygame.event.Event(pygame.TEXTINPUT, text="8"))
        pygame.event.post(pygame.event.Event(pygame.KEYUP, key=pygame.K_8, mod=up))
        events = pygame.event.get()
        game.play()
        return len(events), game.at(LEFT), game.at(RIGHT)

    game.play()
    game.client.answer()
    assert seen(0, pygame.KMOD_LCTRL) == (3, STYLED, STYLED)
    alt_gr = pygame.KMOD_LCTRL | pygame.KMOD_RALT
    assert seen(alt_gr, alt_gr) == (3, STYLED, STYLED)
    assert seen(pygame.KMOD_RCTRL | pygame.KMOD_NUM, 0) == (0, GROUND, STYLED)


def test_a_stale_picture_gives_way_to_the_games_own(game, monkeypatch):
    game.play()
    game.client.answer()
    monkeypatch.setattr(preview, "STALE_SECONDS", 0)
    game.play()
    assert game.at(LEFT) == GROUND


def test_a_picture_of_another_size_is_not_shown(game):
    game.play()
    game.client.answer()
    pygame.display.set_mode((200, 150))
    game.play()
    assert game.at(LEFT) == GROUND


def test_a_locked_display_is_shown_raw(game, screen):
    game.play()
    game.client.answer()
    view = pygame.surfarray.pixels3d(screen)
    pygame.display.flip()
    assert game.at(LEFT) == GROUND
    del view
    game.play()
    assert game.at(LEFT) == STYLED


@pytest.mark.parametrize("idle", [lambda: pygame.event.wait(250), lambda: pygame.time.wait(250)])
def test_a_game_that_flips_only_on_change_ends_up_styled(game, screen, idle):
    game.play()
    game.client.answer()
    pygame.event.clear()
    screen.fill((1, 2, 3))  # half of its next picture
    idle()
    assert game.at(LEFT) == STYLED and screen.get_at(LEFT)[:3] == (1, 2, 3)
    assert len(game.client.submitted) == 1


def test_present_returns_the_picture_to_show(game):
    assert game.session.present(lambda index, time: make_frame(index)) is None
    game.client.answer()
    picture = game.session.present(lambda index, time: make_frame(index))
    assert picture.shape == make_frame(0).passes["color"].shape
    assert (picture == STYLED).all(axis=2).mean() > 0.3


def test_a_slow_server_drops_frames_and_counts_them(game):
    for index in range(60):
        game.play()
        if index % 6 == 0:
            game.client.answer()
    stats = current.pipeline.preview.stats.summary()
    assert (stats["styled_frames"], stats["dropped"]) == (10, 50)
    assert stats["styled_fps"] == pytest.approx(stats["game_fps"] / 6, abs=0.01)


def test_a_refusal_is_a_warning_and_notes_are_printed(game, capsys):
    game.client.notes, game.client.error = ["kind Imp -> Goblin"], "There is no look called 'any'."
    with pytest.warns(RuntimeWarning, match="no look called") as caught:
        game.play()
    game.play()
    assert caught[0].filename == __file__ and game.at(LEFT) == GROUND
    assert "Imp -> Goblin" in capsys.readouterr().err


def test_a_casting_is_told_again_only_where_it_changed(game, capsys):
    game.client.notes = ["kind Imp -> Elf", "kind Ox -> Wolf", "kind Imp -> Bat", "kind Ox -> Wolf"]
    game.client.notes.append("kind Imp -> Elf")
    game.play()
    assert [line.split()[-1] for line in capsys.readouterr().err.splitlines()] == [
        "Elf",
        "Wolf",
        "Bat",
        "Elf",
    ]


def test_a_lost_server_is_a_fault_until_it_answers_again(game):
    game.client.trouble = "The server is gone."
    game.client.notes = [game.client.trouble]
    with pytest.warns(RuntimeWarning, match="gone"):
        game.play()
    assert current.pipeline.faults.messages == ["The server is gone."]
    game.client.trouble = None
    game.play()
    assert current.pipeline.faults.messages == []


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_server_that_never_reads_costs_no_frames(screen, tmp_path):
    with (
        socket.create_server(("127.0.0.1", 0)) as deaf,
        agr.Session(record=tmp_path / "a.agr", server=f"127.0.0.1:{deaf.getsockname()[1]}"),
    ):
        for shade in range(100):
            screen.fill((shade, 0, 0))
            pygame.display.flip()
    with agr.open_clip(tmp_path / "a.agr") as clip:
        assert len(clip) == 100 and clip.damage is None


def test_the_games_own_picture_is_wanted_only_when_it_may_be_shown(game):
    pipeline = current.pipeline
    game.play()
    assert "color" in pipeline.wanted
    game.client.answer()
    game.play()
    assert pipeline.wanted == {"material", "effects", "hud"}
    press_f8()
    pygame.event.get()
    assert "color" in pipeline.wanted
