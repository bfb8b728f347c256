import copy
from collections import Counter
from pathlib import Path

import pygame
import pytest
from pygame.event import Event

from anygame_sdk.errors import ConfigError
from anygame_sdk.messages import Faults
from anygame_sdk.patches import Patches
from anygame_sdk.play import input_file
from anygame_sdk.play.clock import VirtualClock
from anygame_sdk.play.devices import Devices
from anygame_sdk.play.event_queue import EventQueue
from anygame_sdk.play.input_file import load_input, parse_input
from anygame_sdk.play.live_input import InputSaver
from support.mutation import mutations

FIXTURE = Path(__file__).parents[2] / "fixtures" / "v1.input.txt"


@pytest.fixture
def replay(screen):
    patches = Patches()

    def start(script):
        patches.undo()
        queue = EventQueue(parse_input(script) if isinstance(script, str) else script, VirtualClock(), None)
        queue.install(patches)
        return queue

    yield start
    patches.undo()


def test_version_1_opens():
    script = load_input(FIXTURE)
    assert (script.seed, script.end) == (7, 20)
    assert [(a.frame, a.verb, a.values) for a in script.actions if a.frame < 16] == [
        (2, "down", (pygame.K_SPACE,)),
        (3, "up", (pygame.K_SPACE,)),
        (4, "move", (60, 45)),
        (4, "press", (1,)),
        (5, "release", (1,)),
        (8, "move", (10, 10)),
        (8, "press", (1,)),
        (9, "move", (20, 30)),
        (10, "move", (30, 50)),
        (11, "release", (1,)),
        (12, "down", (pygame.K_LEFT,)),
        (15, "up", (pygame.K_LEFT,)),
    ]


def test_version_2_opens(replay):
    script = load_input(FIXTURE.with_name("v2.input.txt"))
    assert (script.seed, script.epoch, script.exact, script.end) == (7, 1800000000.25, True, 4)
    assert (script.late, script.slow) == ({1: 90000, 2: 0, 3: 4}, {(2, 14): 217})
    queue = replay(script)
    pygame.event.get()
    assert (pygame.key.get_focused(), pygame.mouse.get_focused()) == (True, False)
    queue.end_frame()
    key = pygame.event.poll()
    assert key.unicode == "A" and key.mod == pygame.key.get_mods() == pygame.KMOD_CAPS | pygame.KMOD_NUM


def test_files_work_as_people_type_them(tmp_path):
    path = tmp_path / "keys.txt"
    path.write_bytes(b"\xef\xbb\xbfSeed = 7\r\n\r\n 9:\tClick (60, 45)  # build\r\n2 KEY K_SPACE")
    assert load_input(path) == parse_input("seed 7\n2 key space\n9 click 60 45")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("5 key spcae", "did you mean 'space'"),
        ("5 clik 1 2", "did you mean 'click'"),
        ("5 click 1", "5 click 320 180"),
        ("5 click 1.5 2", "whole number"),
        ("key space", "frame number"),
        ("-1 key a", "frame number"),
        ("5 hold a 0", "from 1"),
        ("5 type “Ada”", "straight"),
        ("5 event NOPE {}", "not a pygame event"),
        ('5 event QUIT {"type": 1}', 'Leave "type" out'),
        ('5 type "Ada', "close the text's quotes"),
        ("version 3", "reads versions 1 to 2"),
        ("5 locks cps", "5 locks [caps]"),
        ("epoch 1.2.3", "whole number"),
    ],
)
def test_errors_name_the_line_the_value_and_the_fix(line, advice):
    with pytest.raises(ConfigError) as caught:
        parse_input(f"1 key a\n{line}", "keys.txt")
    assert all(part in str(caught.value) for part in ("keys.txt, line 2", line, advice))


EVERY_ACTION = """version 1
seed 7
epoch 5
2 key shift+a # both
3+1 down b "é"
4 up code:98
5 type "Ada"
6 hold left 3
7 click (60, 45) right
8 drag 1 2 30 40 3
9 move 1 2 3 4
9 wheel -1 2
9 press 6
9 release
9 late 4 0 9
9 text "a"
9 event JOYBUTTONDOWN {"button": 0, "pos": [1, 2]}
9 quit
20 end
"""


def test_a_damaged_file_plays_or_is_refused_by_its_line(screen):
    outcomes = Counter()
    for text in mutations(EVERY_ACTION, 1500, ['"type":', "code:9999999999", "65535", "USEREVENT", "exact"]):
        try:
            script = parse_input(text)
        except ConfigError as error:
            assert str(error).startswith("input, line ") and str(error).isprintable(), text
            assert len(str(error)) < 400, text
            outcomes["refused"] += 1
        else:
            devices = Devices()
            assert all(devices.apply(action) for action in script.actions), text
            outcomes["played"] += 1
    assert min(outcomes["played"], outcomes["refused"]) > 50


@pytest.mark.parametrize(
    ("line", "message"),
    [
        pytest.param("1 late" + " 0" * 2001, "2,000 actions", id="delays"),
        pytest.param("1 drag 0 0 9 9 2000", "2,000 actions", id="actions"),
        pytest.param("#" * 100_001, "100,000 characters", id="line"),
        pytest.param("#\n" * (1 << 20), "1 MB limit", id="file"),
        pytest.param("1 key" + " {" * 49_000, "is not a key", id="open braces"),
        pytest.param('1 type "' + ' \\"' * 33_000, "close the text's quotes", id="open quotes"),
    ],
)
def test_limits_are_named(line, message, tmp_path, monkeypatch):
    monkeypatch.setattr(input_file, "MAX_ACTIONS", 2000)
    monkeypatch.setattr(input_file, "MAX_BYTES", 1 << 20)
    (tmp_path / "keys.txt").write_text(line)
    with pytest.raises(ConfigError, match=message):
        load_input(tmp_path / "keys.txt")


def test_only_a_line_break_ends_a_line():
    actions = parse_input('1 text "a\u2028b" # see\x0cthis\r2 quit').actions
    assert [action.values for action in actions] == [("a\u2028b",), ()]


def test_polled_state_follows_the_events(replay):
    queue = replay("1 hold shift+a 2\n1 click 7 9 right")
    assert [event.type for event in pygame.event.get()] == [pygame.WINDOWSHOWN]
    assert not pygame.key.get_pressed()[pygame.K_a]
    queue.end_frame()
    assert copy.deepcopy(pygame.key.get_pressed())[pygame.K_a] and pygame.key.get_mods() & pygame.KMOD_SHIFT
    assert (pygame.mouse.get_pos(), pygame.mouse.get_pressed()) == ((7, 9), (False, False, True))
    assert pygame.event.peek(pygame.KEYDOWN)
    assert [event.text for event in pygame.event.get(pygame.TEXTINPUT)] == ["A"]
    assert pygame.event.poll().key == pygame.K_LSHIFT
    assert pygame.event.wait().unicode == "A"
    assert [event.type for event in pygame.event.get()] == [pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN]
    queue.end_frame()
    queue.end_frame()
    assert not any(pygame.key.get_pressed()) and not any(pygame.mouse.get_pressed())


def test_posted_and_blocked_events_behave_as_in_pygame(replay):
    replay("0 move 1 1")
    pygame.event.clear()
    pygame.event.set_blocked(pygame.KEYUP)
    assert not pygame.event.post(Event(pygame.KEYUP, key=1))
    assert pygame.event.post(Event(pygame.USEREVENT, score=3))
    assert [event.score for event in pygame.event.get()] == [3]


def test_a_game_that_waits_without_drawing_gets_the_next_input(replay):
    replay("500 key a\n900 quit")
    pygame.event.clear()
    assert pygame.event.wait().key == pygame.K_a
    assert any(pygame.event.get(pygame.QUIT) for _ in range(2_000_000))


def test_live_play_replays_event_for_event(replay, tmp_path):
    real_post = pygame.event.post
    frames = [
        [
            Event(pygame.MOUSEMOTION, pos=(5, 6), rel=(1, 1)),
            Event(pygame.MOUSEBUTTONDOWN, pos=(8, 6), button=1),
        ],
        [Event(pygame.KEYDOWN, key=233, unicode="é"), Event(pygame.TEXTINPUT, text="é")],
        [
            Event(pygame.MOUSEWHEEL, x=0, y=-1),
            Event(pygame.JOYBUTTONDOWN, joy=0, button=2),
            Event(pygame.QUIT),
        ],
    ]

    def play(queue, live):
        seen = []
        for events in frames:
            seen.append(pygame.event.get())
            for event in events if live else ():
                real_post(event)  # between two polls of one frame
            seen += [pygame.event.get(), pygame.mouse.get_pos(), pygame.key.get_pressed()[233]]
            queue.end_frame()
        return seen

    queue = replay(None)
    queue.saver = InputSaver(tmp_path / "saved.txt", 1, 2, Faults())
    lived = play(queue, live=True)
    queue.saver.close(3)
    assert [event.type for event in lived[5]] == [pygame.KEYDOWN, pygame.TEXTINPUT]
    assert play(replay(load_input(tmp_path / "saved.txt")), live=False) == lived


def test_locks_and_focus_are_the_real_ones_and_replay(replay, tmp_path, monkeypatch):
    real = {}
    monkeypatch.setattr(pygame.key, "get_mods", lambda: real["mods"])
    monkeypatch.setattr(pygame.key, "get_focused", lambda: real["keys"])
    monkeypatch.setattr(pygame.mouse, "get_focused", lambda: real["mouse"])
    states = [(pygame.KMOD_NUM, True, False), (pygame.KMOD_CAPS, False, True), (0, False, False)]

    def play(queue, states):
        for real["mods"], real["keys"], real["mouse"] in states:
            pygame.event.pump()
            yield pygame.key.get_mods(), pygame.key.get_focused(), pygame.mouse.get_focused()
            queue.end_frame()

    queue = replay(None)
    queue.saver = InputSaver(tmp_path / "saved.txt", 1, 2, Faults())
    assert list(play(queue, states)) == states
    queue.saver.close(3)
    assert list(play(replay(load_input(tmp_path / "saved.txt")), states[::-1])) == states


def test_the_first_poll_is_never_empty_once_a_window_is_open(replay):
    """As in SDL. Games that read `event` after its loop depend on it."""
    replay("0 move 1 1")
    assert [event.type for event in pygame.event.get()] == [pygame.WINDOWSHOWN, pygame.MOUSEMOTION]
    assert pygame.event.get() == []


def test_saved_play_has_only_its_own_window_events(replay):
    replay('exact\n0 event WINDOWSHOWN {"window": null}')
    assert [event.type for event in pygame.event.get()] == [pygame.WINDOWSHOWN]
