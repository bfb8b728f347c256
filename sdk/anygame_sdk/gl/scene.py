"""What a moderngl game calls each frame."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import moderngl
from numpy.typing import ArrayLike

from anygame_sdk.errors import CaptureError
from anygame_sdk.frame import MAX_ENTITIES, Array, Frame
from anygame_sdk.frame_limits import check_frame, check_size
from anygame_sdk.session import Session, hud_strokes, wanted_passes
from anygame_sdk.sources.gl import checks
from anygame_sdk.sources.gl.bodies import Body
from anygame_sdk.sources.gl.frames import Declared, SceneFrameMaker
from anygame_sdk.sources.gl.gbuffer import GBuffer, read_rgb
from anygame_sdk.sources.gl.mesh import Mesh
from anygame_sdk.sources.gl.roster import key_of

if TYPE_CHECKING:
    from anygame_sdk.sources.pygame.passes.glhud import DrawnHud


class Scene:
    """Tells a session what a moderngl game drew. Every call does nothing while the session is not active.

    The world is right-handed with y up. Matrices are 4x4 and row-major: `clip = projection @ view @ model`.
    """

    def __init__(self, ctx: moderngl.Context, session: Session) -> None:
        self._ctx = ctx
        self._session = session
        self._maker = SceneFrameMaker()
        self._declared = Declared()
        self._gbuffer: GBuffer | None = None
        self._guard = checks.Guard()
        self._layers: dict[str, Array] = {}  # the last frame's
        self._hud: DrawnHud | None = None

    def camera(self, view: ArrayLike, projection: ArrayLike) -> None:
        """Set the camera, which holds until the next call."""
        if self._session.active:
            with self._guard:
                checked = checks.affine(view, "view"), checks.lens(projection)
                self._maker.view, self._maker.projection = checked

    def scenery(self, mesh: Mesh, material: str, model: ArrayLike | None = None) -> None:
        """Declare scenery of one material in this frame."""
        if self._session.active:
            with self._guard:
                self._declared.scenery.append((checks.part(mesh, model), str(material)))

    def entity(
        self,
        obj: object,
        mesh: Mesh,
        model: ArrayLike,
        *,
        kind: str | None = None,
        tint: Sequence[float] | None = None,
        opacity: float = 1.0,
        state: str | None = None,
    ) -> None:
        """Declare an entity, whose mesh faces +x, in this frame. More calls with one `obj` add parts.

        `tint` is a passing colour such as a hit flash: RGB, or RGBA with alpha as its strength. `state` is
        what it is doing, as for `Session.entity`.
        """
        if not self._session.active:
            return
        bodies, key = self._declared.bodies, key_of(obj)
        with self._guard:
            if len(bodies) >= MAX_ENTITIES and key not in bodies:
                raise CaptureError(
                    f"A frame holds at most {MAX_ENTITIES} entities. Call present() once a frame, "
                    "and declare what has no identity as scenery."
                )
            part = checks.part(mesh, model)
            if key not in bodies:
                name, given = str(kind or type(obj).__name__), checks.state(state)
                bodies[key] = Body(obj, name, [], checks.tint(tint), checks.share(opacity), given)
            bodies[key].parts.append(part)

    def present(self, *, effects: ArrayLike | None = None, hud: ArrayLike | None = None) -> bool:
        """End the frame. Call it once the world is drawn, before the HUD is, and before `display.flip`.

        The layers are uint8 RGBA of the viewport's size, top row first. Returns True if a styled picture,
        layers included, now fills the viewport; otherwise draw your own effects and HUD as usual.
        """
        declared, self._declared = self._declared, Declared()
        target = self._ctx.fbo
        if not self._session.active or (target and 0 in target.viewport[2:]):  # or the window is minimised
            return False
        layers = {"effects": effects, "hud": hud}
        picture = self._session.present(partial(self._frame, declared, layers), bgra=True)
        if picture is None or self._gbuffer is None or picture.shape[1::-1] != self._gbuffer.size:
            return False  # unstyled, or styled before the window was resized
        self._gbuffer.paint(picture, target)
        return True

    def _frame(self, declared: Declared, layers: dict[str, Any], index: int, time: float) -> Frame:
        target = self._ctx.fbo
        if self._guard.fault is not None:
            raise CaptureError(f"anygame_sdk.gl: {self._guard.fault}")
        if target is None or self._maker.view is None:
            raise CaptureError("Before present(), draw into a framebuffer and call camera(view, projection).")
        gbuffer = self._gbuffer_for(target.viewport[2:])
        surfaces = hud_strokes(gbuffer.size)
        self._layers = {
            name: kept
            for name, values in layers.items()
            if (kept := checks.layer(values, name, gbuffer.size, self._layers.get(name))) is not None
        }
        color = cache(lambda: read_rgb(target, target.viewport)[::-1].copy())
        frame = self._maker.make(index, time, declared, color, gbuffer, wanted_passes())
        frame.stored = {**frame.stored, **self._layers}
        check_frame(frame)
        if (hud := self._layers.get("hud")) is not None and (surfaces or self._hud):
            from anygame_sdk.sources.pygame.passes.glhud import (  # a game need not have pygame
                DrawnHud,
                HudPasses,
            )

            if self._hud is None or self._hud.rgba is not hud:
                self._hud = DrawnHud(hud, surfaces)
            frame.stored = HudPasses(frame.stored, self._hud)
        return frame

    def _gbuffer_for(self, size: tuple[int, int]) -> GBuffer:
        check_size(size, "The viewport")
        if self._gbuffer is None or self._gbuffer.size != size:
            if self._gbuffer is not None:
                self._gbuffer.release()
            self._gbuffer = GBuffer(self._ctx, size)
        return self._gbuffer
