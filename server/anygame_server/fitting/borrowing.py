"""Borrows art from a bundled look for whatever no painting showed, now or in later play."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from anygame_sdk.config import Config
from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.cast import MaterialArt
from anygame_sdk.looks.casting.names import aptness
from anygame_sdk.looks.format import DEFAULT, modelled_names, open_look
from anygame_sdk.looks.format.manifest import MAX_MATERIALS, MAX_SUBJECTS
from anygame_sdk.looks.look import SKY, Look, Role, Subject, Texture
from anygame_server.fitting.color_matching import ArtStatistics, ColorMatcher
from anygame_server.fitting.survey import ClipSurvey, castable, flat_sky, survey

#: Starts the name of a subject that is kept for kinds which the clip never showed.
SPARE = "spare "
_SPARES: dict[Role, int] = {
    "enemy": 3,
    "shot": 2,
    "pickup": 2,
    "prop": 2,
    "hero": 1,
    "tower": 1,
    "vehicle": 1,
    "burst": 1,
}
_SPARE_MATERIALS = ("grass", "dirt", "stone", "water", "sand")
_SPARE_SIDE, _SPARE_POSES = 72, 24
_SIDE, _POSES = 160, 48


def bundled_donors() -> list[Look]:
    return [open_look(name) for name in sorted(modelled_names(), key=lambda name: name != DEFAULT)]


def borrow_missing_art(
    look: Look, frames: Sequence[Frame], config: Config, donors: Sequence[Look] | None = None
) -> tuple[Look, list[str]]:
    """The look with art for all of the clip and some to spare, and a note on each thing that it borrowed.

    It borrows from the nearest of `donors`, by default the bundled looks. With none, nothing is added.
    """
    if donors is None:
        donors = bundled_donors()
    if not donors:
        return look, []
    painted = ArtStatistics.of(look)
    donor, statistics = min(
        ((d, ArtStatistics.of(d)) for d in donors), key=lambda pair: painted.distance(pair[1])
    )
    config = castable(config, donor)
    clip, matcher = survey(donor, frames, config), ColorMatcher(painted, statistics)
    if not look.materials:
        look = replace(look, period=donor.period, network=donor.network)
    subjects, kind_notes = _subjects(look, donor, clip, matcher, config)
    materials, material_notes = _materials(look, donor, clip, matcher)
    look, sky_notes = _with_sky(replace(look, subjects=subjects, materials=materials), donor, clip, matcher)
    return look, kind_notes + material_notes + sky_notes


def _note(what: str, art: str, donor: Look, frame: int) -> str:
    return f"{what} is in no painting, so it borrows {art} from {donor.name}. To mend it, paint frame {frame}"


def _subjects(
    look: Look, donor: Look, clip: ClipSurvey, matcher: ColorMatcher, config: Config
) -> tuple[dict[str, Subject], list[str]]:
    subjects, notes = dict(look.subjects), []

    def borrow(name: str, subject: Subject, sheet: Array, spare_of: str = "") -> None:
        rivals = [other for other in subjects.values() if other.role == subject.role]
        sheet = matcher.subject(sheet, rivals)
        subjects[name] = replace(subject, name=name, sheet=sheet, borrowed=True, spare_of=spare_of)

    for kind, part in clip.parts.items():
        subject = donor.subjects[part.art]
        if kind not in subjects and len(subjects) < MAX_SUBJECTS:
            borrow(kind, subject, _thinned(subject.sheet, _SIDE, _POSES))
            notes.append(_note(f"kind {kind}", subject.name, donor, clip.kind_frames[kind]))
    for subject in _spare_cast(donor, clip, config):
        if SPARE + subject.name not in subjects and len(subjects) < MAX_SUBJECTS:
            sheet = _thinned(subject.sheet, _SPARE_SIDE, _SPARE_POSES)
            borrow(SPARE + subject.name, subject, sheet, subject.name)
    return subjects, notes


def _spare_cast(donor: Look, clip: ClipSurvey, config: Config) -> list[Subject]:
    """A few of each role that suit any game, unused ones first, and any that agr.toml asks for."""
    used = {part.art for part in clip.parts.values()}
    ranked = sorted(
        donor.subjects.values(),
        key=lambda s: (aptness(s, in_space=False) < 0, s.name in used, -min(s.fullness, 0.1)),
    )
    cast = [s for role, count in _SPARES.items() for s in [s for s in ranked if s.role == role][:count]]
    return cast + [donor.subjects[name] for name in config.casting.kinds.values()]


def _thinned(sheet: Array, side: int, poses: int) -> Array:
    """At most `side` texels across, with facings and phases dropped evenly until `poses` are left."""
    while sheet.shape[0] * sheet.shape[1] > poses:
        facings, phases = sheet.shape[:2]
        if phases >= 6 and phases % 2 == 0:
            sheet = sheet[:, ::2]
        elif facings >= 8 and facings % 2 == 0:
            step = 2 if facings % 8 == 0 else facings // math.gcd(facings, 4)  # so that left stays a facing
            sheet = sheet[::step]
        else:
            break
    if sheet.shape[2] <= side:
        return sheet
    return np.array(
        [
            [Image.fromarray(cell).resize((side, side), Image.Resampling.HAMMING) for cell in row]
            for row in sheet
        ]
    )


def _materials(
    look: Look, donor: Look, clip: ClipSurvey, matcher: ColorMatcher
) -> tuple[dict[str, Texture], list[str]]:
    materials, notes = dict(look.materials), []
    # A marking, or a shade of a painted material, should be made of that material.
    played = [(ground, name) for name, ground in clip.grounds.items() if name in look.materials]
    kin = {ground.art: (look.materials[name], ground.shade) for ground, name in reversed(played)}
    for name, ground in clip.grounds.items():
        if name in materials or ground.art == SKY or len(materials) >= MAX_MATERIALS:
            continue
        if ground.art in kin and ground.shade != kin[ground.art][1]:
            texture, shade = kin[ground.art]
            materials[name] = Texture(name, _lit(texture.tile, ground.shade / shade), texture.features, True)
            art = f"a shade of {texture.name}"
            notes.append(_note(f"material {name}", art, look, clip.material_frames[name]))
        else:
            materials[name] = _texture(name, ground, look, donor, matcher, [*materials.values()])
            notes.append(_note(f"material {name}", ground.art, donor, clip.material_frames[name]))
    for name in [name for name in _SPARE_MATERIALS if name in donor.materials] or list(donor.materials)[:4]:
        if name not in materials and name not in kin and len(materials) < MAX_MATERIALS:
            materials[name] = _texture(
                name, MaterialArt(name), look, donor, matcher, [*materials.values()][:2]
            )
    return materials, notes


def _texture(
    name: str, ground: MaterialArt, look: Look, donor: Look, matcher: ColorMatcher, rivals: list[Texture]
) -> Texture:
    """The donor's texture at its own scale, with features that the look's network was trained on."""
    source = donor.materials[ground.art]
    repeats = max(round(look.period / donor.period), 1)
    side = min(len(source.tile), 2 * look.period // repeats, 256)
    small = np.asarray(Image.fromarray(source.tile).resize((side, side), Image.Resampling.BOX))
    tile = np.tile(matcher.ground(_lit(small, ground.shade), rivals), (repeats, repeats, 1))
    color = tile.mean(axis=(0, 1))
    twin = min(look.materials.values(), key=lambda other: math.dist(other.color, color), default=source)
    return Texture(name, tile, twin.features, borrowed=True)


def _lit(tile: Array, shade: float) -> Array:
    return (tile * np.float32(shade)).clip(0, 255).astype(np.uint8)


def _with_sky(look: Look, donor: Look, clip: ClipSurvey, matcher: ColorMatcher) -> tuple[Look, list[str]]:
    """With a panorama for 3D, or a backdrop for a side view, if the clip needs one."""
    lacking = [name for name, g in clip.grounds.items() if g.art == SKY and name not in look.materials]
    if clip.is_3d and look.sky is None and donor.sky is not None:
        look = replace(look, sky=matcher.ground(donor.sky))
    elif lacking and SKY not in look.material_names and (picture := flat_sky(donor)) is not None:
        look = replace(look, backdrop=matcher.ground(picture))
    else:
        return look, []
    return look, [_note("the sky", "the sky", donor, clip.material_frames[lacking[0]] if lacking else 0)]
