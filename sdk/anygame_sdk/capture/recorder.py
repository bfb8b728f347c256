"""Keeps, for the window and each off-screen canvas, the strokes that make up its picture."""

from __future__ import annotations

import weakref
from types import FrameType
from typing import Any

import pygame
from pygame import Rect, Surface

from anygame_sdk.capture import native
from anygame_sdk.capture.owners import BACKDROP, PLAIN, Owner, Owners, Source
from anygame_sdk.capture.pictures import ADDING, LIGHTING, Picture
from anygame_sdk.capture.shapes import FILL, Args, Shape
from anygame_sdk.capture.sheets import MAX_STROKES, Sheet
from anygame_sdk.capture.strokes import Content, Stroke

_MIN_CANVAS = 64 * 48  # pixels; a smaller surface is a sprite
_LARGE = 0.2  # of its target: a smaller blit is a sprite, whatever was drawn on it


class Recorder:
    """Each method notes something that the game has just done."""

    def __init__(self, owners: Owners) -> None:
        self.owners = owners
        self.hints: list[Source] = []  # the open hints, innermost last
        self.exposed = False  # the game has taken a view of the window's pixels
        self._sheets: dict[int, Sheet] = {}

    def sheet(self, surface: Surface) -> Sheet:
        key, sheets = id(surface), self._sheets
        sheet = sheets.get(key)
        if sheet is None:
            sheet = sheets[key] = Sheet(weakref.ref(surface, lambda _: sheets.pop(key, None)))
        return sheet

    def forget(self) -> None:
        self._sheets.clear()

    def refresh(self) -> None:
        """Copy every picture afresh, in case the game has changed it unseen."""
        for sheet in list(self._sheets.values()):
            sheet.content = sheet.content.edited()

    def content(self, surface: Surface) -> Content:
        if surface.get_parent() is None:
            return self.sheet(surface).content
        recipe = (surface.get_abs_offset(), surface.get_size(), surface.get_colorkey())
        return self.sheet(surface.get_abs_parent()).content.derive(recipe, recipe[1])[0]

    def picture(self, surface: Surface) -> Picture:
        content = self.content(surface)
        if content.picture is None:
            content.picture = Picture(native.copy(surface))
        return content.picture

    def adopt(self, surface: Surface, source: Source = BACKDROP) -> None:
        """Start its strokes afresh from the pixels that it has now."""
        picture = Picture(native.copy(surface))
        stroke = Stroke(surface.get_rect(), source, self.owners.frame, picture=picture)
        self.sheet(surface).restart([stroke], self.owners.frame)

    def touch(self, surface: Surface) -> None:
        """Its pixels may have changed in a way that no stroke describes."""
        sheet = self.sheet(surface.get_abs_parent())
        sheet.content, sheet.blank = sheet.content.edited(), False
        if sheet.live or surface.get_abs_parent() is pygame.display.get_surface():
            self.exposed = True
        else:
            sheet.lose()

    def shape(
        self, target: Surface, shape: Shape, color: Any, args: Args, changed: Rect | None, frame: FrameType
    ) -> None:
        root = target.get_abs_parent()
        sheet = self._edit(root)
        if sheet is None:
            return
        args = shape.freeze(args)
        clip = target.get_clip()
        if changed and not shape.soft and clip.contains(changed.inflate(2, 2)):
            rect = changed.copy()
        elif (
            (changed is None or not changed)
            and shape.layout[-1] == "L"
            and len(args[len(shape.layout) - 1]) < 2
        ):
            return
        else:
            rect = shape.bounds(args)
        if (
            not rect
            or (width := shape.width(args)) < 0
            or (not changed and changed is not None and clip.contains(rect))
        ):
            return
        rgb, alpha = _rgba(target, color)
        if not shape.color_last and not root.get_masks()[3]:
            alpha = 255
        filled = not (shape.hollow or width)
        stroke = Stroke(rect, BACKDROP, self.owners.frame, shape, args, rgb, alpha, filled)
        if shape.form == "rect" and filled and len(args) < 3 and target is root:
            if self._wipe(root, sheet, stroke, clip):
                stroke.source = self._source(frame)
                return
        if sheet.strokes is None and not self._begin(root, sheet):
            return
        if alpha < 255 and not shape.color_last and (sheet.solid or not alpha):
            sheet.lose()  # it cut a hole
            return
        stroke.source = self._source(frame)
        self._append(target, root, sheet, stroke, clip)

    def fill(self, target: Surface, color: Any, rect: Any, blend: int, frame: FrameType) -> None:
        area = target.get_rect() if rect is None else Rect(rect)
        if area.w <= 0 or area.h <= 0:
            return
        if not blend:
            self.shape(target, FILL, color, (area,), None, frame)
        elif (sheet := self._edit(target.get_abs_parent())) is not None and (
            area := area.clip(target.get_rect())
        ):
            if not sheet.live and target.get_abs_parent() is not pygame.display.get_surface():
                sheet.lose()
                return
            light = native.opaque(area.size)
            native.fill(light, _rgba(target, color)[0])
            self.blit(target, light, area, None, blend, frame)

    def blit(
        self, target: Surface, image: Surface, dest: Any, area: Any, blend: int, frame: FrameType,
        owner: Owner | None = None,
    ) -> None:  # fmt: skip
        root = target.get_abs_parent()
        content = self.content(image)
        sheet = self._edit(root)
        if content.text or content.caption:
            self._write(root, image, content)
        if sheet is None:
            return
        whole = image.get_rect()
        part = whole if area is None else whole.clip(Rect(area))
        try:
            rect = Rect(int(dest[0]), int(dest[1]), part.w, part.h)
        except (TypeError, IndexError):
            rect = Rect(Rect(dest).topleft if hasattr(dest, "rect") or len(dest) > 1 else dest[0], part.size)
        if area is not None:
            rect.move_ip(part.x - Rect(area).x, part.y - Rect(area).y)
        alpha = image.get_alpha()
        if not rect or alpha == 0:
            return
        stroke = Stroke(rect, BACKDROP, self.owners.frame, alpha=alpha or 255, blend=blend)
        clip = target.get_clip()
        if area is not None and target is root and rect == part and whole.size == root.get_size():
            if self._restore(root, sheet, image, stroke, clip):
                return
        stroke.source = PLAIN if content.plain else self._source(frame, owner)
        if rect.w * rect.h >= _LARGE * root.get_width() * root.get_height():
            self._blit_large(target, sheet, image, part, stroke)
        elif sheet.strokes is not None or self._begin(root, sheet):
            if part is not whole and part != whole:
                image = native.subsurface(image, part)
                content = self.content(image)
            stroke.content, stroke.picture = content, content.picture or self.picture(image)
            self._append(target, root, sheet, stroke, clip)

    def stretch(self, image: Surface, result: Surface) -> bool:
        """`result` is a copy of `image`, perhaps scaled. Carry its strokes across, if it has any."""
        root = image.get_abs_parent()
        origin = self.sheet(root)
        if origin.strokes is None or not image.get_width() or not image.get_height():
            return False
        area = Rect(image.get_abs_offset(), image.get_size())
        onto = Rect(result.get_abs_offset(), result.get_size())
        if area.w * area.h < _MIN_CANVAS:
            return False
        frame = self.owners.frame
        strokes = [s.placed(area, onto, onto, frame) for s in origin.export(root.get_size(), area, frame)]
        sheet = self.sheet(result.get_abs_parent())
        if result.get_parent() is None:
            sheet.restart(strokes, frame, solid=origin.solid)
            sheet.live = True  # what needed baking has been baked
            sheet.content.caption = origin.content.caption
        elif sheet.strokes is not None:
            sheet.strokes += strokes
            sheet.content = sheet.content.edited()
        return True

    def _source(self, frame: FrameType, owner: Owner | None = None) -> Source:
        if not self.hints:
            return self.owners.source(frame, owner)
        hint, site = self.hints[-1], self.owners.site(frame)
        if hint.hint is not None and site.forced:
            return Source(site, hint.owner, site.forced, True)
        return Source(site, hint.owner, hint.layer, True, hint.material, hint.hint)

    def _edit(self, root: Surface) -> Sheet | None:
        """Note that it changed. Returns its sheet if it is large enough for its strokes to matter."""
        sheet = self._sheets.get(id(root)) or self.sheet(root)
        content = sheet.content
        if (
            content.picture is not None
            or content.memo is not None
            or content.depth
            or content is sheet.backdrop
        ):
            sheet.content = content.edited()
        if sheet.strokes is not None:
            return sheet
        width, height = root.get_size()
        window = pygame.display.get_surface()
        if root is window:
            return sheet
        if width * height < _MIN_CANVAS:
            return None
        if window is not None and root.get_masks()[3]:
            across, down = window.get_size()
            if width * height < 0.5 * across * down and abs(width * down / (height * across) - 1) > 0.05:
                return None
        return sheet

    def _write(self, root: Surface, image: Surface, content: Content) -> None:
        """Text was blitted onto `root`: a button's label, or outlined text in the making."""
        written = self.sheet(root).content
        letters = content.text or content.caption
        written.caption = max(written.caption, letters)
        if content.text and root.get_masks()[3] and root.get_width() <= image.get_width() + 6:
            written.text = letters

    def _begin(self, root: Surface, sheet: Sheet) -> bool:
        """Start the strokes of a surface that was never wiped."""
        if sheet.cleared >= 0 or not sheet.blank:
            return False
        if root.get_masks()[3] or root.get_colorkey() is not None:
            sheet.strokes, sheet.blank = [], False
        else:
            self.adopt(root)
        return True

    def _wipe(self, root: Surface, sheet: Sheet, stroke: Stroke, clip: Rect) -> bool:
        """Deal with a filled rectangle that clears the surface, or rubs out a sprite."""
        shown = stroke.rect.clip(clip)
        if shown.size == root.get_size() and not (stroke.alpha < 255 and stroke.shape and stroke.shape.soft):
            key = root.get_colorkey()
            if stroke.alpha == 0 or (key is not None and key[:3] == stroke.color):
                sheet.restart([], stroke.frame, solid=False)
            elif stroke.alpha == 255:
                sheet.restart([stroke], stroke.frame, stroke.color)
            else:
                sheet.restart([], stroke.frame)
                sheet.lose()
            return True
        if sheet.backdrop == stroke.color and sheet.strokes and sheet.cleared != stroke.frame:
            sheet.erase(shown)
            return True
        return False

    def _restore(self, root: Surface, sheet: Sheet, image: Surface, stroke: Stroke, clip: Rect) -> bool:
        """Deal with a piece of backdrop put back in its own place, as `Group.clear` does."""
        if stroke.blend or stroke.alpha < 255 or sheet.strokes is None or not self._is_solid(image):
            return False
        if sheet.backdrop is not self.content(image):
            kept, whole = sheet.strokes[sheet.base :], root.get_rect()
            strokes = self._unpack(image, whole, Stroke(whole, BACKDROP, stroke.frame), None)
            cleared = sheet.cleared
            sheet.restart(strokes, stroke.frame, self.content(image))
            sheet.strokes, sheet.cleared = strokes + kept, cleared
        sheet.erase(stroke.rect.clip(clip))
        return True

    def _is_solid(self, image: Surface) -> bool:
        origin = self.sheet(image.get_abs_parent())
        if origin.strokes is not None and image.get_colorkey() is None:
            return origin.solid
        return self.picture(image if image.get_parent() is None else image.get_abs_parent()).opaque

    def _blit_large(self, target: Surface, sheet: Sheet, image: Surface, part: Rect, stroke: Stroke) -> None:
        root = target.get_abs_parent()
        clip = target.get_clip().move(target.get_abs_offset())
        stroke.rect.move_ip(target.get_abs_offset())
        shown = stroke.rect.clip(clip)
        strokes = self._unpack(image, part, stroke, shown)
        if (
            shown.size == root.get_size()
            and stroke.alpha == 255
            and not stroke.blend
            and self._is_solid(image)
        ):
            in_place = stroke.rect.topleft == part.topleft
            content = self.content(image)
            sheet.restart(strokes, stroke.frame, content if in_place else None)
            sheet.content.plain = content.plain
        elif sheet.strokes is not None or self._begin(root, sheet):
            assert sheet.strokes is not None
            sheet.strokes += strokes
            if len(sheet.strokes) > MAX_STROKES:
                sheet.lose()

    def _unpack(self, image: Surface, part: Rect, stroke: Stroke, shown: Rect | None) -> list[Stroke]:
        """A large blit as the strokes of its canvas, or else as one picture."""
        root = image.get_abs_parent()
        origin, area = self.sheet(root), part.move(image.get_abs_offset())
        if origin.strokes is not None and stroke.source is not PLAIN:
            ordinary = stroke.alpha == 255 and stroke.blend not in LIGHTING
            whole = origin.solid and image.get_colorkey() is None and stroke.source.owner is None
            if (ordinary and whole) or (stroke.alpha == 255 and self._holds_others(origin, stroke)):
                seen = area if shown is None else shown.move(area.x - stroke.rect.x, area.y - stroke.rect.y)
                strokes = origin.export(root.get_size(), seen, stroke.frame)
                if stroke.blend in LIGHTING:
                    strokes = [s for s in strokes if s.ground is None and s.rect.size != root.get_size()]
                if stroke.source.sure and stroke.source.hint is None and not origin.has_actors():
                    if stroke.source.material or stroke.source.layer != BACKDROP.layer:
                        strokes = []
                if strokes:
                    return [s.placed(area, stroke.rect, shown, stroke.frame) for s in strokes]
        # A viewport is kept as its whole picture, shifted, so that scrolling shows as movement.
        if image.get_colorkey() != root.get_colorkey():
            root, area = image, part
        stroke.rect = Rect((stroke.rect.x - area.x, stroke.rect.y - area.y), root.get_size())
        stroke.clip = None if shown is None or shown == stroke.rect else shown
        stroke.content, stroke.picture = self.content(root), self.picture(root)
        return [stroke]

    def _holds_others(self, origin: Sheet, stroke: Stroke) -> bool:
        """Whether a canvas holds entities, rather than being one entity's picture or effect."""
        return (
            any(
                s.source.owner not in (None, stroke.source.owner)
                or (s.source.sure and not stroke.source.sure)
                for s in origin.strokes or ()
            )
            and stroke.blend not in LIGHTING - ADDING
        )

    def _append(self, target: Surface, root: Surface, sheet: Sheet, stroke: Stroke, clip: Rect) -> None:
        assert sheet.strokes is not None
        if target is not root:
            offset = target.get_abs_offset()
            stroke.drawn, stroke.rect, clip = stroke.rect, stroke.rect.move(offset), clip.move(offset)
        if not clip.contains(stroke.rect):
            if clip.size != root.get_size():
                stroke.clip = clip
            if not clip.colliderect(stroke.rect) and stroke.source.owner is None:
                return
        sheet.strokes.append(stroke)
        if len(sheet.strokes) > MAX_STROKES:
            sheet.lose()


def _rgba(surface: Surface, color: Any) -> tuple[tuple[int, int, int], int]:
    if type(color) is tuple and len(color) == 3 and type(color[0] + color[1] + color[2]) is int:
        return color, 255
    if isinstance(color, int):
        color = surface.unmap_rgb(color)
    elif isinstance(color, str) or len(color) == 1:
        color = pygame.Color(color if isinstance(color, str) else color[0])
    return (int(color[0]), int(color[1]), int(color[2])), int(color[3]) if len(color) > 3 else 255
