"""Decides how a kind's art answers to its entity: fixed, mirrored, turned like an arrow, or with facings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from anygame_sdk.frame import Array
from anygame_server.fitting.subjects.cutouts import Cutouts
from anygame_server.fitting.subjects.evidence import PoseEvidence
from anygame_server.fitting.subjects.poses import Kernel
from anygame_server.fitting.subjects.sightings import LONERS, SightedKind
from anygame_server.fitting.subjects.thumbnails import compare

_JUDGES = 120  # the clearest sightings decide
_FAINT = 0.02  # a miss too small to choose between pose models
_FREEHAND = 0.08  # a miss from which a blend of the sightings is a blur


@dataclass(frozen=True)
class PoseModel:
    kernel: Kernel = field(default_factory=Kernel)
    turns: bool = False
    mirrors: bool = False  # when the game mirrors its own picture
    miss: float | None = None  # the leave-one-out error, as a share of the picture
    freehand: bool = False  # no two sightings are alike, so the best are copied and not blended

    def stance(self, kind: SightedKind, part: slice = slice(None)) -> tuple[Array, Array | None]:
        """Whether each sighting is mirrored, and how far it is turned."""
        return kind.flips[part] & self.mirrors, kind.poses.facing[part] if self.turns else None


def assumed_pose_model(game_turns: bool) -> PoseModel:
    """Where the pictures cannot say, art turns only if the game's own drawing does."""
    return PoseModel(turns=game_turns, mirrors=not game_turns)


def find_pose_model(kind: SightedKind, cutouts: Cutouts, game_turns: bool) -> PoseModel:
    judges = slice(_JUDGES)
    poses = kind.poses[judges]
    if len(poses.facing) == 1:
        return assumed_pose_model(game_turns)

    def judged(handicap: float, pose_model: PoseModel, *, faces: bool = False) -> tuple[float, PoseModel]:
        evidence = PoseEvidence(poses, *compare(cutouts[judges], *pose_model.stance(kind, judges)))
        kernel = evidence.choose(faces=faces, walks=not kind.in_3d and (game_turns or not pose_model.turns))
        miss = evidence.miss(kernel)
        return handicap * (miss + _FAINT), replace(pose_model, kernel=kernel, miss=miss)

    varied = abs(np.exp(1j * poses.facing).mean()) < 0.995
    options = [judged(1.0, PoseModel(mirrors=True))] if kind.flips.any() or not varied else []
    if varied:
        score, pose_model = judged(1.05, PoseModel(), faces=True)
        if pose_model.kernel.faces or not options:
            options.append((score, replace(pose_model, mirrors=not pose_model.kernel.faces)))
    if not kind.in_3d and (varied or game_turns):
        options.append(
            judged(0.8 if game_turns or kind.traits.role == "shot" else 1.3, PoseModel(turns=True))
        )
    best = min(options, key=lambda option: option[0])[1]
    return _finer(best) if len(kind.sightings) > _JUDGES else best


def _finer(pose_model: PoseModel) -> PoseModel:
    """Hundreds of sightings can place details, such as eyes, that the judges' thumbnails could not."""
    kernel = pose_model.kernel
    finer = replace(
        kernel,
        facing_width=min(kernel.facing_width, 0.7),
        phase_width=min(kernel.phase_width, 1.5),
        by_both=kernel.by_both and max(kernel.by_both, 2 * kernel.by_phase),
        noise=min(kernel.noise, max((pose_model.miss or 0) / 3, 0.005)),
    )
    return replace(pose_model, kernel=finer)


def with_freehand(
    pose_models: Mapping[str, PoseModel], kinds: Mapping[str, SightedKind]
) -> dict[str, PoseModel]:
    """A walker may only have been caught in mid-stride, so a painter is judged by the steadiest kinds."""
    misses = [pose_model.miss for pose_model in pose_models.values() if pose_model.miss is not None]
    loose = bool(misses) and float(np.quantile(misses, 0.2)) > _FREEHAND

    def freehand(pose_model: PoseModel, kind: SightedKind) -> bool:
        if kind.in_3d and pose_model.kernel.faces and len(kind.sightings) > LONERS:
            return False  # it is the camera's height and the body's lean that make these differ
        if pose_model.miss is None:
            return loose
        return (
            pose_model.miss > _FREEHAND
            and not pose_model.kernel.stride
            and (loose or not pose_model.kernel.faces)
        )

    return {
        name: replace(pose_model, freehand=freehand(pose_model, kinds[name]))
        for name, pose_model in pose_models.items()
    }
