"""Makes subjects by posing a style's models against nothing, which gives their alpha exactly."""

from __future__ import annotations

import math

import numpy as np

from anygame_samples.finished import FinishedPass
from anygame_samples.finished.gpu import FinishedPassError
from anygame_samples.finished.model import Stance
from anygame_samples.styles.roster import KINDS, TAGS, kinds_played
from anygame_samples.styles.stages import HEIGHT, looking
from anygame_sdk import Entity, Frame
from anygame_sdk.frame import Array, Vec3
from anygame_sdk.looks.look import REACH, Subject
from anygame_sdk.looks.placement import place

#: The finished pass's scale for posing.
SCALE = 2
_FACINGS = {Stance.WALKER: 12, Stance.TURRET: 16}
_PHASES = 8
_FACINGS_3D = 32
_PITCH = 0.3  # a chase camera's
#: Alpha is stored without loss, so fewer levels make a much smaller file.
_ALPHA_STEP = 5


def pose_subject(finished: FinishedPass, name: str, *, sketch: bool = False) -> Subject:
    """A `sketch` has only four facings and two phases."""
    model, played = finished.style.models[name], kinds_played(finished.style, name)
    if played[0] not in KINDS:
        raise FinishedPassError(f"{name} plays no kind of the roster. Give it `plays`: {', '.join(KINDS)}.")
    role, usual, box = KINDS[played[0]]
    moves = box is None and model.stance is not Stance.PROP and any(j.motions for j in model.kit.joints)
    facings = _FACINGS_3D if box else _FACINGS.get(model.stance, 1)
    phases = _PHASES if moves and model.stance is not Stance.TURRET else 1
    headings = np.arange(facings) * math.tau / facings
    travels = np.arange(phases) * model.stride / phases
    if sketch:
        headings, travels = np.radians([0, 60, 150, 270])[:facings], travels[1:4:2] if phases > 1 else travels
    body = 28 if phases > 1 else max(28, round(1.3 * usual))  # single pictures cost little, so are larger
    frames = [
        [_in_3d(name, box, heading) if box else _in_2d(name, body, heading, travel) for travel in travels]
        for heading in headings
    ]
    return Subject(
        name,
        role,
        usual / HEIGHT,
        _straight(np.array([[finished.cut_out(frame) for frame in row] for row in frames])),
        stride=model.stride if phases > 1 else 0.0,
        turns=box is None and model.stance in (Stance.SHOT, Stance.FLIER),
        solid=box is not None,
        aliases=(*played, *model.words.split()),
        origin="modelled",
        tags=tuple(dict.fromkeys(tag for kind in played for tag in TAGS.get(kind, ()))),
    )


def _in_2d(name: str, body: int, heading: float, travel: float) -> Frame:
    side = round(REACH * body)
    centre, size = (side / 2, side / 2, 0.0), (body, body, 0.0)
    entity = Entity(1, name, (0, 0, side, side), 0, centre, size, heading, distance=travel * body)
    return Frame(0, 0.0, (side, side), {}, (entity,))


def _in_3d(name: str, box: Vec3, heading: float) -> Frame:
    """The lens is chosen so that the window spans just what playback will."""
    side, away = 120 if max(box) >= 2 else 64, 2.6 * math.hypot(*box)
    eye = (0.0, box[1] / 2 + away * math.sin(_PITCH), away * math.cos(_PITCH))
    entity = Entity(1, name, (0, 0, side, side), 0, (0.0, box[1] / 2, 0.0), box, heading)

    def seen(fov: float) -> Frame:
        return Frame(0, 0.0, (side, side), {}, (entity,), looking(eye, -math.pi / 2, _PITCH, fov))

    return seen(2 * math.atan(REACH * place(seen(math.pi / 2))[0].body / side))


def _straight(cells: Array) -> Array:
    """Light that a shader added without alpha gets the least alpha that can carry it."""
    alpha = cells.max(axis=-1, keepdims=True).astype(np.float32)
    color = cells[..., :3] * (255 / np.maximum(alpha, 1))
    return (
        np.concatenate([color, np.rint(alpha / _ALPHA_STEP) * _ALPHA_STEP], axis=-1).round().astype(np.uint8)
    )
