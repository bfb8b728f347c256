"""Carries strokes from an off-screen canvas to wherever it is blitted, copied or scaled."""

from __future__ import annotations

from dataclasses import replace

from pygame import Rect, Surface

from anygame_sdk.sources.pygame.observe.groups import BACKDROP, PLAIN
from anygame_sdk.sources.pygame.pictures import ADDING, LIGHTING
from anygame_sdk.sources.pygame.record.histories import SurfaceHistory
from anygame_sdk.sources.pygame.record.surfaces import MIN_CANVAS, Surfaces
from anygame_sdk.sources.pygame.strokes import EFFECTS, HUD, SCENERY, Stroke


def blit_large(surfaces: Surfaces, target: Surface, image: Surface, part: Rect, stroke: Stroke) -> None:
    """`part` of `image` went to `stroke.rect`, which is much of `target`."""
    root, offset = target.get_abs_parent(), target.get_abs_offset()
    history = surfaces.history(root)
    stroke.rect.move_ip(offset)
    in_place = stroke.rect.topleft == part.topleft
    shown = stroke.rect.clip(target.get_clip().move(offset))
    backdrop = (
        2 * shown.w * shown.h >= root.get_width() * root.get_height() or image.get_size() == root.get_size()
    )
    strokes = _unpack(surfaces, image, part, stroke, shown, backdrop)
    if shown.size == root.get_size() and _covers(surfaces, image, stroke):
        content = surfaces.content(image)
        content.shared = True
        history.restart(strokes, stroke.frame, content if in_place else None)
        history.base = min(1, len(strokes))
    elif history.strokes is not None or surfaces.begin(root, history, stroke.frame):
        history.extend(strokes)


def restore(surfaces: Surfaces, root: Surface, image: Surface, stroke: Stroke) -> bool:
    """Deal with a piece of backdrop put back in its own place, as `Group.clear` does, if it is one."""
    history, content = surfaces.history(root), surfaces.content(image)
    if history.strokes is None or not _covers(surfaces, image, stroke):
        return False
    if history.backdrop is not content:
        whole, content.shared = root.get_rect(), True
        strokes = _unpack(surfaces, image, whole, Stroke(whole, BACKDROP, stroke.frame), whole, True)
        history.strokes[: history.base] = strokes
        history.backdrop, history.base, history.baked, history.solid = content, len(strokes), None, True
    history.erase(stroke.rect.clip(root.get_clip()))
    return True


def stretch(surfaces: Surfaces, image: Surface, result: Surface, frame: int) -> bool:
    """`result` is a copy of `image`, perhaps scaled. False if there are no strokes to carry."""
    root = image.get_abs_parent()
    origin = surfaces.history(root)
    area = Rect(image.get_abs_offset(), image.get_size())
    if origin.strokes is None or area.w * area.h < MIN_CANVAS or not _is_scene(origin, result):
        return False
    onto = Rect(result.get_abs_offset(), result.get_size())
    strokes = [
        stroke.placed(area, onto, onto, frame) for stroke in origin.export(root.get_size(), area, frame)
    ]
    history = surfaces.history(result.get_abs_parent())
    if result.get_parent() is None:
        history.restart(strokes, frame, solid=origin.solid)
        history.live |= origin.live
        history.content.caption = origin.content.caption
    else:
        history.content = history.content.edited()
        history.extend(strokes)
    return True


def _is_scene(history: SurfaceHistory, result: Surface) -> bool:
    """Whether a copy is better known by its strokes. A large sprite is better known by its picture."""
    return history.live or history.has_actors() or (history.solid and min(result.get_size()) > 160)


def _covers(surfaces: Surfaces, image: Surface, stroke: Stroke) -> bool:
    return stroke.alpha == 255 and not stroke.blend and surfaces.is_solid(image)


def _unpack(
    surfaces: Surfaces, image: Surface, part: Rect, stroke: Stroke, shown: Rect, backdrop: bool
) -> list[Stroke]:
    """A large blit as the strokes of its canvas, or else as one picture."""
    root = image.get_abs_parent()
    origin, area = surfaces.history(root), part.move(image.get_abs_offset())
    if _opens(origin, stroke, backdrop and image.get_colorkey() is None):
        seen = shown.move(area.x - stroke.rect.x, area.y - stroke.rect.y)
        strokes = origin.export(root.get_size(), seen, stroke.frame)
        if stroke.blend in ADDING:  # its black ground adds nothing
            strokes = [replace(s, added=True) for s in strokes if s.rect.size != root.get_size()]
        return [s.placed(area, stroke.rect, shown, stroke.frame) for s in strokes]
    if stroke.alpha < 255 and origin.live and origin.has_actors():
        stroke.source = PLAIN  # a whole scene, fading in
    if image.get_colorkey() != root.get_colorkey() or stroke.owner is not None:
        root, area = image, part
    # A viewport is kept as its whole picture, shifted, so that scrolling shows as movement.
    stroke.rect = Rect((stroke.rect.x - area.x, stroke.rect.y - area.y), root.get_size())
    stroke.clip = None if shown == stroke.rect else shown
    stroke.content, stroke.picture = surfaces.content(root), surfaces.picture(root)
    return [stroke]


def _opens(origin: SurfaceHistory, stroke: Stroke, backdrop: bool) -> bool:
    """Whether a canvas is a scene, rather than one entity's picture, an effect or a panel."""
    source = stroke.source
    if not origin.strokes or stroke.alpha < 255 or stroke.blend in LIGHTING - ADDING:
        return False
    named = source.prior in (EFFECTS, HUD) or (source.sure and source.prior != SCENERY)
    if named and (source.sure or not origin.solid or not backdrop):
        return False
    scene = backdrop and origin.solid and not stroke.blend and source.material is None
    if scene and not named:
        return True
    return any(s.owner not in (None, stroke.owner) or s.source.sure for s in origin.strokes)
