"""Adds a frame's effects and HUD to its draw list."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from anygame_sdk.config import Config
from anygame_sdk.frame import Array, BakedBackdrop, Blit, Frame, Shape, Text
from anygame_sdk.frame.drawing import DrawnPasses
from anygame_sdk.frame.order import Order
from anygame_sdk.looks import draw_list
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.draw_list import DrawList
from anygame_sdk.looks.finishes import FINISHES
from anygame_sdk.looks.hud.boxes import holds
from anygame_sdk.looks.hud.effects import EffectComposer
from anygame_sdk.looks.hud.layout import Layout, Stage
from anygame_sdk.looks.hud.menus import backdrop_of
from anygame_sdk.looks.hud.reading import is_block, read
from anygame_sdk.looks.hud.shop import Shop
from anygame_sdk.looks.hud.skins import SKINS
from anygame_sdk.looks.hud.unpacking import unpacked
from anygame_sdk.looks.hud.user_layout import with_user_art
from anygame_sdk.looks.hud.user_widgets import UserWidgets
from anygame_sdk.looks.hud.weather import Cloud, Speck, landscape_in, weather_in
from anygame_sdk.looks.hud.widgets import Placement
from anygame_sdk.looks.look import Look
from anygame_sdk.looks.painting.accessories import is_highlight

Layer = tuple[Shape | Blit | BakedBackdrop, ...]

_MOST_READ = 1500  # strokes: a HUD with more is taken stroke by stroke, as effects are
_BAR = 14  # pixels: the tallest health bar
_FEW = 64  # entities, among which a backdrop is looked for


class _Skinned(NamedTuple):
    strokes: Layer = ()
    key: object = None  # what else the blits depend on; None if they are to be made again
    beneath: Sequence[draw_list.Blit] = ()  # the sprites
    above: Sequence[draw_list.Blit] = ()
    hides_sprites: bool = False
    emblems: Sequence[draw_list.Blit] = ()  # over all scenery, and beneath the entities


class HudComposer:
    """Skins one game's effects and HUD in `look`. `config` is the game's `agr.toml`.

    It spends about `seconds` a frame on what is new, and shows the rest as the game drew it meanwhile.
    """

    def __init__(self, look: Look, config: Config, seconds: float = math.inf) -> None:
        self._finish = None if config.look.hud == "game" else look.finish
        self._shop, self._seconds, self._size = Shop(look), seconds, (0, 0)
        self._art = look.art
        self._cut_outs: dict[str, tuple[Array | None, Layer]] = {}

    def skins(self, frame: Frame) -> bool:
        """If not, the game's own effects and HUD are to be laid over its picture."""
        return self._finish is not None and not frame.camera.is_3d

    def compose(self, frame: Frame, cast: Cast, bare: DrawList) -> DrawList:
        """`bare` with the frame's effects and HUD, if it `skins` them."""
        if not self.skins(frame):
            return bare
        if frame.size != self._size:
            self._start(frame.size)  # a window's first frame is slow anyway, and is done whole
        else:
            self._widgets.seconds = self._seconds
        self._shop.watch(frame, cast)
        layers = self._layer(frame, "effects"), self._layer(frame, "hud")
        if not frame.entities and layers[0] and layers[0][0].box == self._widgets.window:
            layers = (), layers[0] + layers[1]  # a menu that was taken for effects
        panels = _panels_among(*layers)
        hud = self._skinned_hud(frame, layers[1], tuple(panels.values()))
        effects = self._skinned_effects(
            frame, layers[0], frozenset(panels) | _highlights(frame, cast, layers[0])
        )
        sprites = *bare.sprites[: bare.scenic], *hud.emblems, *bare.sprites[bare.scenic :]
        world = [] if hud.hides_sprites else [*hud.beneath, *effects.beneath, *sprites, *effects.above]
        pending = bare.pending or hud.key is None or effects.key is None
        return replace(bare, sprites=[*world, *hud.above], has_hud=True, pending=pending)

    def _start(self, size: tuple[int, int]) -> None:
        assert self._finish
        scale = min(max(round(min(size) / 160) / 4, 1), 3)
        skin = SKINS[self._finish](FINISHES[self._finish], scale)
        self._size, self._widgets = size, UserWidgets(skin, size, self._art)
        self._layout, self._marks = Layout(self._widgets, self._shop), EffectComposer(self._widgets)
        self._hud = self._effects = _Skinned()
        self._has_far_clouds = False  # they have passed behind scenery, which they would now hide

    def _skinned_effects(self, frame: Frame, strokes: Layer, panels: frozenset[int]) -> _Skinned:
        order = frame.drawing.order("effects") if strokes else Order()
        order = order._replace(hidden=order.hidden | panels)
        if order != self._effects.key or not _same(strokes, self._effects.strokes):
            waiting, weather = self._widgets.waiting, weather_in(frame, strokes)
            beneath, above = self._marked(strokes, order._replace(hidden=order.hidden.union(weather)))
            clouds = {place for place, (first, *_) in weather.items() if isinstance(first.widget, Cloud)}
            self._has_far_clouds |= not clouds.isdisjoint(order.covered)
            shown = weather.keys() - order.hidden - (clouds if self._has_far_clouds else set())
            beneath[:0] = self._weather({place: weather[place] for place in shown & order.beneath})
            above[:0] = self._weather({place: weather[place] for place in shown - order.beneath})
            self._effects = _Skinned(
                strokes, None if self._widgets.waiting > waiting else order, beneath, above
            )
        return self._effects

    def _weather(self, weather: dict[int, list[Placement]]) -> list[draw_list.Blit]:
        """What there is no time for yet is left out, since no rule depends on it."""
        placements = [each for place in sorted(weather) for each in weather[place]]
        placements.sort(key=lambda each: isinstance(each.widget, Cloud) and each.widget.is_lit)
        return [
            (bitmap, (each.x + x, each.y + y))
            for each in placements
            for bitmap, (x, y) in self._widgets.pieces(each.widget, each.alpha, may_wait=True) or ()
        ]

    def _marked(self, strokes: Layer, order: Order) -> tuple[list[draw_list.Blit], list[draw_list.Blit]]:
        if order == Order():
            return [], self._marks.compose(strokes)
        shown = [
            (place in order.beneath, each) for place, each in enumerate(strokes) if place not in order.hidden
        ]
        beneath, above = (
            self._marks.compose([each for low, each in shown if low == side]) for side in (True, False)
        )
        return beneath, above

    def _skinned_hud(self, frame: Frame, own: Layer, panels: Layer) -> _Skinned:
        quarter = math.prod(frame.size) // 4
        is_covered = any(each.box[2] * each.box[3] > quarter for each in frame.entities[:_FEW])
        stage = Stage(bool(frame.entities), is_covered, frame.materials[0].color if frame.materials else None)
        widgets, key, layer = self._widgets, (stage, self._shop.version), panels + own
        if key == self._hud.key and _same(layer, self._hud.strokes):
            return self._hud
        opened, order = unpacked(layer), Order()
        waiting, backdrop = widgets.waiting, backdrop_of([each for _, each in opened], widgets.window)
        weather = {  # but a star may be a rating
            place: placements
            for place, placements in weather_in(frame, layer).items()
            if not isinstance(placements[0].widget, Speck)
        }
        if weather:
            opened = [(place, each) for place, each in opened if place not in weather]
            backdrop = backdrop_of([each for _, each in opened], widgets.window)
        strokes = [stroke for _, stroke in opened]
        if not all(isinstance(each, Text) for each in strokes) and own is self._layer(frame, "hud"):
            order = Order(*(_spread(places, opened, len(panels)) for places in frame.drawing.order("hud")))
        skipped = order.hidden | (backdrop.places if backdrop else frozenset())
        if backdrop and not frame.entities:  # the setting stands in for a menu's own scenery
            skipped |= _spread(frozenset(landscape_in(frame, layer)), opened, 0)
        emblems: list[draw_list.Blit] = []
        if len(strokes) - len(skipped) > _MOST_READ:
            backdrop, (beneath, above) = None, self._marked(tuple(strokes), order)
        else:
            beneath, above = [], []
            (above if backdrop else beneath).extend(self._weather(weather))
            elements = read(strokes, skipped, widgets.window, widgets.skin.scale)
            items = self._layout.items(elements, backdrop, order, stage)
            for item in with_user_art(items, elements, widgets, stage):
                is_word = (
                    all(isinstance(each, Text) for each in item.strokes) and item.place not in order.covered
                )
                is_under = item.place in order.beneath  # entities, but not the backdrop's clouds
                side = beneath if is_under and not is_word else emblems if is_under or item.is_low else above
                side.extend(widgets.blits(item.placements, item.strokes))
        hides = backdrop is not None and backdrop.last not in order.beneath and bool(frame.entities)
        self._hud = _Skinned(
            layer, None if widgets.waiting > waiting else key, beneath, above, hides, emblems
        )
        return self._hud

    def _layer(self, frame: Frame, name: str) -> Layer:
        """Pixels that are the very array of the last frame are not cut out again."""
        if isinstance(frame.stored, DrawnPasses):
            return self._widgets.shapes.layer(name, frame.drawing.layer(name))
        pixels, last = frame.stored.get(name), self._cut_outs.get(name)
        if last is None or last[0] is not pixels or (pixels is not None and pixels.flags.writeable):
            last = self._cut_outs[name] = pixels, frame.drawing.layer(name)
        return last[1]


def _highlights(frame: Frame, cast: Cast, effects: Layer) -> set[int]:
    """The places of the boxes round entities whose art is outlined instead."""
    boxes = [
        (place, each)
        for place, each in enumerate(effects)
        if type(each) is Shape and each.form == "rect" and each.box[3] > _BAR and each.entity
    ]
    drawn = {kind for kind, art in cast.kinds.items() if art.source != "game"} if boxes else ()
    bodies = {each.id: each.box for each in frame.entities if each.kind in drawn} if drawn else {}
    return {place for place, box in boxes if box.entity in bodies and is_highlight(box, bodies[box.entity])}


def _panels_among(effects: Layer, hud: Layer) -> dict[int, Shape]:
    """By place, the broad opaque rects that were taken for effects but have the HUD's words on them."""
    return {
        place: each
        for place, each in enumerate(effects)
        if each.box[2] > 120 and each.box[3] > 20 and isinstance(each, Shape) and is_block(each)
        if each.alpha == 255 and any(isinstance(text, Text) and holds(each.box, text.box) for text in hud)
    }


def _spread(places: frozenset[int], opened: Sequence[tuple[int, object]], before: int) -> frozenset[int]:
    """Places in a layer, as places among the strokes that it was opened into with `before` others first."""
    return places and frozenset(n for n, (place, _) in enumerate(opened) if place - before in places)


def _same(strokes: Layer, others: Layer) -> bool:
    return strokes is others or strokes == others
