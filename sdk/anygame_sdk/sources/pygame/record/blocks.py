"""The `with` blocks of hints. Games open hundreds a frame, so each is made once and opened again."""

from __future__ import annotations

from dataclasses import dataclass, field

from anygame_sdk.sources.hints import Hint
from anygame_sdk.sources.pygame.observe.owners import Owner, StrokeSource
from anygame_sdk.sources.pygame.observe.sites import Site


@dataclass(slots=True, eq=False)
class Block:
    stack: list[Block]  # the open blocks, innermost last
    layer: str
    material: str | None = None
    owner: Owner | None = None
    hint: Hint | None = None
    frame: int = -1  # when an entity's block was last handed out
    sources: dict[int, StrokeSource] = field(default_factory=dict)  # by the offset of the site's instruction

    def __enter__(self) -> None:
        self.stack.append(self)

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.stack.pop()

    def source(self, site: Site) -> StrokeSource:
        """The source of what `site` draws inside this block."""
        if self.hint is not None and site.forced:
            return StrokeSource(site, self.owner, site.forced, True)
        return StrokeSource(site, self.owner, self.layer, True, self.material, self.hint)
