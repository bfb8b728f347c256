"""What each entity is doing and for how long, from the game's hints or else from its tint and motion."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from anygame_sdk.frame import Entity
from anygame_sdk.sources.motion import FORGET_SECONDS

_STILL, _FAST = 0.1, 2.0  # speeds, in lengths of its body a second
#: Seconds that a state outlasts its cause, so that a blink, a slow walk or the top of a jump is no flicker.
_HOLDS = {"tinted": 0.2, "moving": 0.2, "rising": 0.4, "falling": 0.05}
_LONGEST_RISE = 2.0  # seconds. What goes up or down for longer is climbing, flying or being carried
_RANKS = {"idle": 0, "move": 1, "jump": 2, "hurt": 3}
_SEEN = {"still": "idle", "moving": "move", "rising": "move", "falling": "move", "tinted": "hurt"}


@dataclass(slots=True)
class _History:
    born: float
    seen: float
    entered: float  # when its state began
    still: float  # the square of the speed under which it is at rest
    fast: float  # the speed over which it is rising or falling
    state: str = "idle"
    cue: str = ""  # a hinted state, or a key of _SEEN
    cued: float = 0.0  # when the cue began
    review: float = math.inf  # when its state may end without another cue
    held: float = -math.inf  # until when its state outlasts its cause
    launch: tuple[float, float, float] = (0.0, 0.0, 0.0)  # the time, y and speed at which it began to rise
    top: tuple[float, float] = (-math.inf, 0.0)  # the time and y at which it stopped


class StateTracker:
    """Follows one game's entities. Going up or down is a jump only for a kind that has flown an arc."""

    def __init__(self) -> None:
        self._histories: dict[int, _History] = {}
        self._jumpers: set[str] = set()
        self._swept = 0.0

    def fill(
        self, entities: Iterable[Entity], time: float, hints: Mapping[int, str] | None = None,
        *, is_3d: bool = False,
    ) -> None:  # fmt: skip
        """Set `state`, `state_age` and `age`. `hints` are the states that the game gave, by entity id."""
        histories = self._histories
        lower, higher = ("falling", "rising") if is_3d else ("rising", "falling")
        for entity in entities:
            try:
                history = histories[entity.id]
            except KeyError:
                length = max(entity.size) or 1.0
                history = _History(time, time, time, (_STILL * length) ** 2, _FAST * length)
                histories[entity.id] = history
            x, y, z = entity.velocity
            if hints and entity.id in hints:
                cue = hints[entity.id]
            elif entity.tint[3]:
                cue = "tinted"
            elif y > history.fast:
                cue = higher
            elif -y > history.fast:
                cue = lower
            else:
                cue = "moving" if x * x + y * y + z * z > history.still else "still"
            if cue != history.cue or time >= history.review:
                self._decide(history, entity, cue, time)
            history.seen = time
            entity.state = history.state
            entity.state_age = time - history.entered
            entity.age = time - history.born
        if abs(time - self._swept) >= FORGET_SECONDS:
            self._swept = time
            self._histories = {id: h for id, h in histories.items() if time - h.seen <= FORGET_SECONDS}

    def _decide(self, history: _History, entity: Entity, cue: str, time: float) -> None:
        if cue != history.cue:
            self._watch_for_arc(history, entity, cue, time)
            if self._state_for(history, entity.kind, time) == history.state:
                history.held = time + _HOLDS.get(history.cue, 0.0)
            history.cue, history.cued = cue, time
        state = self._state_for(history, entity.kind, time)
        history.review = history.cued + _LONGEST_RISE if state == "jump" and cue in _SEEN else math.inf
        if cue in _SEEN and time < history.held and _RANKS[state] < _RANKS.get(history.state, 0):
            history.review = history.held
        elif state != history.state:
            history.state, history.entered, history.held = state, time, -math.inf

    def _state_for(self, history: _History, kind: str, time: float) -> str:
        cue = history.cue
        if cue in ("rising", "falling") and kind in self._jumpers and time < history.cued + _LONGEST_RISE:
            return "jump"
        return _SEEN.get(cue, cue)

    def _watch_for_arc(self, history: _History, entity: Entity, cue: str, time: float) -> None:
        """An arc starts suddenly, slows as it rises, and then starts to fall gently."""
        y, speed = entity.position[1], abs(entity.velocity[1])
        if history.cue == "rising":
            history.top = time, y
        (launched, start, thrust), (topped, top) = history.launch, history.top
        near_top = time - topped <= _HOLDS["rising"]
        if cue == "rising" and (not near_top or speed > 2 * history.fast):
            history.launch = time, y, speed
        elif cue == "falling" and near_top:
            history.top = -math.inf, 0.0
            mean = abs(top - start) / (topped - launched) if topped > launched else 0.0
            if speed < 0.75 * mean and mean < 0.75 * thrust:
                self._jumpers.add(entity.kind)
