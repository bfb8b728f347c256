"""The `with` blocks of hints. Games open hundreds a frame, so each is made once and opened again."""

from __future__ import annotations

from dataclasses import dataclass, field

from anygame_sdk.sources.pygame.observe.groups import Source, fixed
from anygame_sdk.sources.pygame.observe.owners import Owner, Owners
from anygame_sdk.sources.pygame.observe.sites import Site


@dataclass(slots=True, eq=False)
class Block:
    stack: list[Block]  # the open blocks, innermost last
    layer: str
    material: str | None = None
    owner: Owner | None = None
    sources: dict[int, Source] = field(default_factory=dict)  # by the offset of the site's instruction

    def __enter__(self) -> None:
        self.stack.append(self)

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.stack.pop()

    def source(self, site: Site, owners: Owners) -> Source:
        """The source of what `site` draws inside this block."""
        if (owner := self.owner) is None:
            return fixed(self.layer, site, material=self.material)
        kind = str((owner.hint and owner.hint.values.kind) or owner.found_kind)
        return owners.sources.hinted(site, kind)
