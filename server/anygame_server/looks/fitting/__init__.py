"""Fits a look to clips and their finished pictures. The only part of the look renderer that needs torch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from anygame_sdk.errors import LookError, MissingExtraError
from anygame_server.backend import Example, Progress
from anygame_server.looks.store import MAX_SUBJECTS, save_look


def fit_look(examples: Sequence[Example], out: Path, progress: Progress, *, steps: int = 1000) -> list[str]:
    """Write a look to `out` and return notes on what it learned. `steps` trains the scenery network."""
    if find_spec("torch") is None:
        raise MissingExtraError("Fitting a look", "train")
    import torch

    from anygame_server.looks.fitting.network import train_network
    from anygame_server.looks.fitting.plates import build_plates
    from anygame_server.looks.fitting.reels import open_reels
    from anygame_server.looks.fitting.sightings import collect_sightings
    from anygame_server.looks.fitting.subjects import fit_subject
    from anygame_server.looks.fitting.tiles import fit_tiles

    # These tensors are small: a second thread gains little, and costs several times over on a busy machine.
    torch.set_num_threads(1)

    def stage(name: str, start: float, end: float) -> Progress:
        return lambda _, share: progress(name, start + (end - start) * share)

    reels = open_reels(examples, stage("Reading the clip", 0.0, 0.1))
    kinds = {entity.kind for reel in reels for shot in reel.shots for entity in shot.entities}
    if not 0 < len(kinds) <= MAX_SUBJECTS:
        raise LookError(
            f"The clip has {len(kinds)} kinds of entity, and a look needs from 1 to {MAX_SUBJECTS}. "
            "See what was captured with `agr inspect`."
        )
    plates = build_plates(reels, stage("Finding the bare scenery", 0.1, 0.25))
    look = fit_tiles(out.stem, plates)
    look = train_network(look, plates, steps, stage("Training the scenery network", 0.25, 0.6))
    sightings = collect_sightings(reels, plates, look, stage("Cutting out entities", 0.6, 0.8))
    if not sightings:
        raise LookError("No entity is ever in plain view in the clip. Record play in which they stand apart.")
    subjects = {}
    for done, (kind, seen) in enumerate(sightings.items()):
        progress("Learning subjects", 0.8 + 0.2 * done / len(sightings))
        subjects[kind] = fit_subject(kind, seen)
    save_look(replace(look, subjects=subjects), out)
    notes = [
        f"subject {s.name} ({s.role}): {s.sheet.shape[0]} facings x {s.sheet.shape[1]} phases"
        f"{', turning' if s.turns else ''}, from {len(sightings[s.name].spots)} sightings"
        for s in subjects.values()
    ]
    notes += [
        f"kind {kind} was never in plain view, so it has no subject" for kind in sorted(kinds - set(subjects))
    ]
    return [*notes, f"materials: {', '.join(look.material_names)}"]
