"""The game's event queue, filled from an input file or from live play in a way that can be repeated."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Collection
from itertools import chain
from typing import Any

import pygame
from pygame.event import Event

from anygame_sdk.patches import Patches
from anygame_sdk.play.clock import VirtualClock
from anygame_sdk.play.devices import Devices
from anygame_sdk.play.game_time import GameTime
from anygame_sdk.play.input_file import Action, InputFile
from anygame_sdk.play.live_input import InputSaver, RealState, as_actions

_MAX_EVENTS = 65_535  # as in SDL; a game may never read some types
_WAIT_SECONDS = 0.005  # event.wait polls this often
_STALL_SECONDS = 5.0  # a game that polls for this long without a frame is waiting for input
_STALL_POLLS = 20
_POLL_SPINS = 10


class EventQueue:
    """Stands in for `pygame.event`. Input enters only when the game polls, so a frame and a poll place it."""

    def __init__(self, script: InputFile | None, clock: VirtualClock | None, timers: GameTime | None) -> None:
        """`script` is replayed, or without one the real devices play. Without `clock`, time is real."""
        self.saver: InputSaver | None = None
        self.on_poll: Callable[[], None] = lambda: None  # may raise, to stop the game
        self.on_starved: Callable[[], None] = lambda: None  # the game waits for input that will never come
        self._live, self._exact = script is None, script is None or script.exact
        self._actions = deque(script.actions if script else ())
        self._clock, self._timers = clock, timers
        self._devices = Devices()
        self._events: deque[Event] = deque(maxlen=_MAX_EVENTS)
        self._frame = self._polls = 0
        self._frame_began = self._now()
        self._window_announced = self._exact  # real play brings its own window events
        self._real_get, self._real_state = pygame.event.get, RealState()

    def install(self, patches: Patches) -> None:
        self._devices.install(patches)
        for name in ("get", "poll", "wait", "peek", "clear", "post", "pump"):
            patches.set(pygame.event, name, getattr(self, name))
        self._begin_frame(0)

    def end_frame(self) -> None:
        self._devices.end_frame()
        self._begin_frame(self._frame + 1)

    def pump(self) -> None:
        self.on_poll()
        if self._clock is not None:
            self._clock.spin(_POLL_SPINS)  # a loop that only polls must still see time pass
        self._take_real_events()
        self._announce_window()
        if self._polls >= _STALL_POLLS and self._now() - self._frame_began >= _STALL_SECONDS:
            self._skip_ahead()
        self._deliver()
        for event in self._timers.timer_events() if self._timers else ():
            self.post(event)
        self._polls += 1

    def get(self, eventtype: Any = None, pump: bool = True, exclude: Any = None) -> list[Event]:
        if pump:
            self.pump()
        wanted, unwanted = _types(eventtype), _types(exclude) or ()
        taken = []
        for _ in range(len(self._events)):  # one at a time, as other threads may be posting
            event = self._events.popleft()
            if (wanted is None or event.type in wanted) and event.type not in unwanted:
                taken.append(event)
            else:
                self._events.append(event)
        return taken

    def poll(self) -> Event:
        if not self._events:
            self.pump()
        return self._events.popleft() if self._events else Event(pygame.NOEVENT)

    def wait(self, timeout: int = 0) -> Event:
        end = self._now() + timeout / 1000
        while (event := self.poll()).type == pygame.NOEVENT and not (timeout and self._now() >= end):
            if not timeout and not self._live and not (self._timers and self._timers.has_timers):
                may_post = self._timers is not None and self._timers.turns.others_alive
                if not self._actions and self._clock is not None and not may_post:
                    self.on_starved()
                self._skip_ahead()
            (time.sleep if self._clock is None else self._clock.wait)(_WAIT_SECONDS)
        return event

    def peek(self, eventtype: Any = None, pump: bool = True) -> Any:
        if pump:
            self.pump()
        if (wanted := _types(eventtype)) is not None:
            return any(event.type in wanted for event in list(self._events))
        return self._events[0] if self._events else Event(pygame.NOEVENT)

    def clear(self, eventtype: Any = None, pump: bool = True) -> None:
        self.get(eventtype, pump)

    def post(self, event: Event) -> bool:
        if pygame.display.get_init() and pygame.event.get_blocked(event.type):
            return False
        self._events.append(event)
        return True

    def _now(self) -> float:
        return time.perf_counter() if self._clock is None else self._clock.seconds()

    def _begin_frame(self, frame: int) -> None:
        self._frame, self._polls, self._frame_began = frame, 0, self._now()
        if not self._exact:
            self._deliver()  # at once, for a game that polls keys before events, or never polls events

    def _skip_ahead(self) -> None:
        """A game that waits for input draws no frames, so go to the frame of the next action."""
        if self._actions and not self._exact:
            self._begin_frame(self._actions[0].frame)

    def _deliver(self) -> None:
        while self._actions and self._actions[0][:2] <= (self._frame, self._polls):
            self._apply(self._actions.popleft())

    def _apply(self, action: Action) -> None:
        if self.saver is not None:
            self.saver.add(action)
        for event in self._devices.apply(action):
            self.post(event)

    def _announce_window(self) -> None:
        """SDL's first poll is never empty, and a game that reads `event` after its loop depends on that."""
        if not self._window_announced and pygame.display.get_surface() is not None:
            self._window_announced = True
            if not pygame.event.get_blocked(pygame.WINDOWSHOWN):
                self._events.appendleft(Event(pygame.WINDOWSHOWN, window=None))

    def _take_real_events(self) -> None:
        size = _display_size()
        events = self._real_get()
        if not self._live:  # closing the window still works, and so do real timers on the real clock
            for event in events:
                if event.type == pygame.QUIT or (self._clock is None and event.type >= pygame.USEREVENT):
                    self.post(event)
            return
        if (resized := _display_size()) != size:
            self._apply(Action(self._frame, self._polls, "resize", resized))
        for verb, values in chain(as_actions(events, self._devices), self._real_state.changes(self._devices)):
            self._apply(Action(self._frame, self._polls, verb, values))


def _types(types: Any) -> Collection[int] | None:
    return (types,) if isinstance(types, int) else types


def _display_size() -> tuple[int, int]:
    surface = pygame.display.get_surface()
    return (0, 0) if surface is None else surface.get_size()
