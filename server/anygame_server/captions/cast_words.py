"""Words for subjects and the setting, from what a look would make of the same clip."""

from __future__ import annotations

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from anygame_sdk.clip import Clip, Playback
from anygame_sdk.config import Casting, Config
from anygame_sdk.frame import Frame, Material, Rgb
from anygame_sdk.looks.cast import GAME, Cast
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.renderer import LookRenderer
from anygame_sdk.looks.settings import SETTINGS
from anygame_sdk.names import split_words
from anygame_sdk.video.blockout.names import hsv, is_grey
from anygame_server.captions import scenery_words
from anygame_server.captions.advice import MAX_CHARACTERS
from anygame_server.captions.kind_stats import KindStats
from anygame_server.captions.phrases import described, kind_noun, listed, noun, with_article
from anygame_server.captions.presets import DEFAULT, PRESETS
from anygame_server.captions.scene import CaptionSubject

#: For a video, whose colours say nothing of its game.
NO_CAST = Cast("")

_PLACES = tomllib.loads(Path(__file__).with_name("places.toml").read_text(encoding="utf-8"))
_PLAYER = "the player's character"
_ROLES = {"enemy": "an enemy", "shot": "a projectile", "pickup": "a collectable"}
#: Names that give a role and no more.
_BARE = {"player character", "hero", "enemy", "foe", "monster", "projectile", "pickup", "obstacle"}
_SURFACES = {"path": "{} paths", "wall": "{} walls", "ledge": "{} ledges"}
_UNNAMED = {GAME, "plain", "stripes", "depths"}
#: By the hue that each ends at, when bright and when dark. None is one of the solids' colours.
_PAINTS = {14: ("scarlet", "maroon"), 42: ("amber", "brown"), 66: ("gold", "olive"), 160: ("emerald", "moss")}
_PAINTS |= {200: ("turquoise", "teal"), 252: ("azure", "navy"), 292: ("violet", "plum")}
_PAINTS |= {345: ("pink", "plum"), 361: ("scarlet", "maroon")}
_UNKNOWN = (128, 128, 128)  # an entity's colour until the game has shown one
_MAX_LISTED = 8


def cast_of(frames: Sequence[Frame], config: Config) -> Cast:
    """The default look's. `[casting]` is set aside, since it may name another look's art."""
    renderer = LookRenderer(open_look(None), replace(config, casting=Casting()))
    return renderer.cast_clip(Playback(frames) if isinstance(frames, Clip) else frames)


def subject_of(kind: str, stats: KindStats, cast: Cast, config: Config, *, is_player: bool) -> CaptionSubject:
    """With no colour yet. A user's line is all that is said of its kind."""
    if words := described(kind, config):
        return CaptionSubject(words, "")
    art, name = cast.kinds.get(kind), kind_noun(kind, config)
    if art and art.source == "library" and (not name or name in _BARE or name == f"{noun(art.art)}s"):
        name = noun(art.art)
    if not art:
        return CaptionSubject(with_article(name) if name else _guess(stats), "")
    if paint := _paint(stats.first.team or stats.first.color):  # or a blue fighter might be a green solid
        name = " ".join(word for word in name.split() if word not in scenery_words.HUES)
    role = _PLAYER if is_player else _ROLES.get(art.role, "")
    if name in _BARE and role:
        name = "hero" if is_player else "creature" if art.role == "enemy" else ""
    elif is_player:
        name = name.removeprefix("player ")
    words = with_article(name) if name else "a hero" if is_player else _guess(stats)
    return CaptionSubject(words, "", role=role, paint=paint)


def setting_of(
    samples: Sequence[Frame], props: Iterable[str], cast: Cast, config: Config, prompt: str
) -> str:
    """The place, its surfaces, its `props` and its light. A `prompt` overrules the light and the place."""
    materials = [material for _, material, _ in scenery_words.material_shares(samples)]
    surfaces = dict.fromkeys(filter(None, (_surface(material, cast, config) for material in materials)))
    named = {name for name, each in SETTINGS.items() if set(each.tags) & set(split_words(prompt))}
    is_placed = cast.setting and cast.view != "3d"  # a 3D game's Cast has the default setting
    if is_placed and (not named or cast.setting in named or prompt in PRESETS):
        place, light = _PLACES.get(cast.setting, (with_article(cast.setting), "in soft even light"))
    elif "sky" in surfaces:
        place, light = "an outdoor level", "in daylight under an open sky"
    else:
        place, light = "a game level", "in soft even light"
    surfaces.pop("sky", None)
    parts = [place]
    for form, names in (("with {}", surfaces), ("here and there {}", dict.fromkeys(props))):
        fitting = [name for name in names if name][:_MAX_LISTED]
        while sum(map(len, fitting)) > MAX_CHARACTERS // 3:
            fitting.pop()
        parts += [form.format(listed(fitting))] if fitting else []
    return ", ".join(parts if prompt not in ("", DEFAULT) else [*parts, light])


def _surface(material: Material, cast: Cast, config: Config) -> str:
    art = cast.materials.get(material.name)
    if described(material.name, config) or not art or cast.view == "3d":
        return scenery_words.material_words(material, config)
    if art.art in _UNNAMED or art.role == "backdrop":
        return ""
    return _SURFACES.get(art.role, "{}").format(noun(art.art))


def _guess(stats: KindStats) -> str:
    if not stats.moves:
        return "a prop that suits the setting"
    if stats.top_speed > 10:
        return "a flying projectile"
    return "a game character" if stats.most > 1 else "the main character"


def _paint(color: Rgb) -> str:
    if color == _UNKNOWN:
        return ""
    if is_grey(color):
        return "black" if max(color) < 70 else "white" if max(color) > 200 else "steel"
    return next(words for end, words in _PAINTS.items() if hsv(color)[0] < end)[max(color) < 170]
