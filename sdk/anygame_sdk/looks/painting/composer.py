"""Frame + Look + Cast gives a draw list."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from anygame_sdk.frame import Frame
from anygame_sdk.looks.cast import Cast, MaterialArt
from anygame_sdk.looks.draw_list import Blit, DrawList
from anygame_sdk.looks.finishes import FINISHES, Finish
from anygame_sdk.looks.look import SKY, SPACE, Look
from anygame_sdk.looks.painting.entities import Behind, EntityComposer
from anygame_sdk.looks.painting.headings import Headings
from anygame_sdk.looks.painting.panes import PanePainter
from anygame_sdk.looks.painting.pools import joined, pools_in
from anygame_sdk.looks.painting.sprites import SpriteComposer
from anygame_sdk.looks.painting.user_subjects import UserSubjects
from anygame_sdk.looks.scenery.finished.painter import SettingPainter
from anygame_sdk.looks.scenery.finished.swatches import MakeSwatches, Swatches
from anygame_sdk.looks.scenery.painter import SceneryPainter


class Composer:
    """Makes the draw lists of one game in `look`, and keeps the pictures that may recur.

    Any thread may use it, but only one at a time.
    """

    passes = frozenset({"material", "scenery_depth"})  # the stored passes that it reads

    def __init__(
        self,
        look: Look,
        *,
        live: bool = False,
        behind: Behind | None = None,
        finish: Finish | None = None,  # these three paint something other than the look's lit colours
        swatches: MakeSwatches = Swatches,
        scenery: type[SceneryPainter] = SceneryPainter,
    ) -> None:
        self._user = UserSubjects(look)
        look = self._user.look
        self._main = MaterialArt(next(iter(look.materials)))
        self._scenery = cache(lambda: scenery(look))  # a 2D game in a finish needs no network
        self._setting = look.finish and SettingPainter(look, look.finish, live, swatches)
        self._panes = PanePainter(lambda: SettingPainter(look, look.finish or "", live, swatches))
        self._headings = Headings(look)
        self._sprites = SpriteComposer(look)
        self._entities = look.finish and EntityComposer(
            finish or FINISHES[look.finish],
            look.subjects,
            look.art,
            live=live,
            behind=behind,
            prepared=look.prepared,
        )

    def compose(self, frame: Frame, cast: Cast) -> DrawList:
        """`frame` as `cast` says. The Cast must have all of the frame's kinds.

        This reads the frame's `material` pass, and in 3D `scenery_depth`. They must not change afterwards,
        since the next frame's are compared with them.
        """
        return self.begin(frame, cast)()

    def begin(self, frame: Frame, cast: Cast) -> Callable[[], DrawList]:
        """Paint the scenery. Returns the rest of `compose`, which may run while the next frame is begun."""
        if self._setting and self._entities and not frame.camera.is_3d:
            is_split = bool(frame.camera.panes) and frame.has_strokes("scenery")
            painter = self._panes if is_split else self._setting
            base, nearer = painter.paint(frame, cast)
            if pools := {} if is_split else pools_in(frame, cast):
                nearer = nearer + self._setting.pools(joined(pools.values()))
            pending = not painter.is_ready
            entities = self._entities
            return lambda: DrawList(
                base,
                nearer + entities.compose(frame, cast, pools),
                pending=pending or not entities.is_ready,
                scenic=len(nearer),
            )
        self._user.follow(cast)
        grounds = [cast.materials.get(material.name, self._main) for material in frame.materials]
        scenery = self._scenery().paint(frame, grounds)
        return lambda: DrawList(scenery, self._sprites_of(frame, cast))

    def _sprites_of(self, frame: Frame, cast: Cast) -> list[Blit]:
        grounds = (cast.materials.get(material.name, self._main) for material in frame.materials)
        floorless = any(ground.art in (SKY, SPACE) for ground in grounds)
        return self._sprites.compose(self._headings.turn(frame, cast), cast.kinds, floorless=floorless)
