"""A route is a line that draws, with the calls that led to it. It caches what their names say."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from anygame_sdk.sources.pygame.observe.sites import Site
from anygame_sdk.sources.pygame.strokes import EFFECTS, HUD

MAX_DEPTH = 8


@dataclass(slots=True, eq=False)
class CallRoute:
    """The innermost calls of a stack. The empty route is the root of a tree of them."""

    site: Site  # the outermost call so far
    first: Site  # the line that draws
    depth: int = -1
    layer: str | None = None  # what agr.toml or the functions' names say
    sure: bool = False  # agr.toml says it
    namer: str = ""  # the function whose name says it
    open: bool = True  # an entity may own what is drawn
    caller: Site | None = None  # the nearest line that names a subject
    hud_class: bool = False
    menu: bool = False
    whole: bool = False  # calls further out say nothing more
    outer: dict[int, CallRoute] = field(default_factory=dict)  # by the key of the next call out
    source: Any = None  # of the strokes that have no owner

    def extended(self, site: Site, configured: bool) -> CallRoute:
        """With `site` as the next call out. With `configured` layers, an owner may overrule names."""
        depth = self.depth + 1
        route = CallRoute(
            site, self.first if depth else site, depth, self.layer, self.sure, self.namer, self.open
        )
        route.open &= not self.site.volley
        if (site.forced or site.named) and not self.sure:
            if site.forced or site.named == HUD or self.layer is None:
                route.layer, route.sure = site.forced or site.named, bool(site.forced)
                route.namer = site.code.co_qualname
            route.open &= configured or route.layer not in (HUD, EFFECTS)
        names = route.open and site.subject and depth < 2 and not (depth and self.first.grid)
        route.caller = self.caller or (site if names else None)
        route.hud_class = self.hud_class or (route.open and site.hud_class)
        route.menu = self.menu or (route.open and site.menu)
        route.whole = site.main_loop or depth + 1 >= MAX_DEPTH
        return route
