"""Signs for what is drawn in a grid: which cells are the floor, and which are pieces."""

from __future__ import annotations

from collections import Counter, defaultdict

from pygame import Rect

from anygame_sdk.sources.pygame.observe.appearance import LARGEST, color_of, form, is_lattice, is_vivid, touch
from anygame_sdk.sources.pygame.observe.figures import is_solid
from anygame_sdk.sources.pygame.observe.groups import Group
from anygame_sdk.sources.pygame.strokes import ENTITY, HUD, Stroke
from anygame_sdk.sources.swatch import color_word

_FLOOR = 12  # cells
_PIECE = range(3, 6)  # cells in a falling piece
_SMALLEST, _LARGE = 8, 60  # pixels
_TRAY = range(9, 24)  # large cells, which are a puzzle's tiles and too few for a floor
_SUITS = 4  # colours, from which a full board is one of gems or bricks


class Boards:
    def __init__(self) -> None:
        self._sides: set[int] = set()  # of the cells of the falling pieces that have been seen

    def signs(self, bodies: dict[Group, list[Stroke]]) -> dict[Group, set[str]]:
        families: dict[Group, list[Group]] = defaultdict(list)
        for group, members in bodies.items():
            cell = members[0]
            if form(cell) == "rect" and cell.filled and abs(cell.rect.w - cell.rect.h) <= 1:
                families[group.family or group] += [group] if cell.rect.w >= _SMALLEST else []
        found: dict[Group, set[str]] = defaultdict(set)
        totals = {family: [s.rect for g in groups for s in bodies[g]] for family, groups in families.items()}
        for family, groups in families.items():
            for group in groups:
                alone = len(totals[family]) in _PIECE or "moves" in group.behaviour.signs
                if alone and _is_piece(group, bodies[group]):
                    self._sides.update(range(bodies[group][0].rect.w - 2, bodies[group][0].rect.w + 3))
        for family, groups in families.items():
            cells = totals[family]
            if (
                not cells
                or bodies[groups[0]][0].source.prior == HUD
                or family.owned
                or not (family.site.grid or family.site.series or family.named)
            ):
                continue
            full = family.site.grid and len(cells) >= 2 * _FLOOR and is_lattice(cells)
            floors = [group for group in groups if full and len(bodies[group]) >= 0.35 * len(cells)]
            vivid = [group for group in groups if group not in floors and is_vivid(bodies[group][0])]
            heap = family.site.grid and not full and cells[0].w in self._sides  # of pieces that have landed
            vivid = groups if heap and vivid else vivid
            is_tray = family.site.grid and len(cells) in _TRAY and len(groups) > 1
            for group in groups:
                if (is_tray and cells[0].w >= _LARGE) or (
                    group in vivid
                    and (cells[0].w in self._sides or (full and not floors and vivid[_SUITS - 1 :]))
                ):
                    found[group].add("pieces on a board")
                elif full:
                    found[group].add("paves the ground")
        return found


def _is_piece(group: Group, cells: list[Stroke]) -> bool:
    """Whether it is a few bright squares side by side."""
    several = group.site.grid or (group.owned and len({cell.owner for cell in cells}) == 1)
    return several and len(cells) in _PIECE and is_vivid(cells[0]) and touch([cell.rect for cell in cells])


def kind_of(cell: Stroke) -> str:
    """Such as `dot.red`. A cell that changes colour holds something else."""
    name = "dot" if max(cell.rect.size) <= _SMALLEST else "disc" if form(cell) == "round" else "block"
    return f"{name}.{color_word(color_of(cell))}"


def find_details(strokes: list[Stroke], window: Rect) -> None:
    """Give a host to each group that only adds to the stroke before it, as an eye or an outline does."""
    counts = Counter(stroke.source.group for stroke in strokes)
    families: Counter[Group] = Counter()
    for group, count in counts.items():
        families[group.family or group] += count
    head, previous, undecided = None, strokes[0], set(counts)
    for stroke in strokes:
        group = stroke.source.group
        if group in undecided:
            undecided.remove(group)
            mover = group.layer == ENTITY and "moves" in group.behaviour.signs
            free = head is not None and not (group.named or group.owned or group.told or stroke.text or mover)
            if free and head and _is_detail(stroke, head, counts, families, window):
                group.host = family_of(head)
            elif head and group.host is family_of(head):
                group.host = None
        if group.owned or group.told:
            head = None
        elif not (head and group.host is family_of(head) and lies_on(stroke, head, previous)):
            head = stroke
        previous = stroke


def family_of(stroke: Stroke) -> Group:
    return stroke.source.group.family or stroke.source.group


def lies_on(stroke: Stroke, head: Stroke, previous: Stroke) -> bool:
    near = stroke.rect.inflate(2, 2)
    return near.colliderect(head.rect) or near.colliderect(previous.rect)


def _is_detail(
    stroke: Stroke, head: Stroke, counts: Counter[Group], families: Counter[Group], window: Rect
) -> bool:
    site, host = stroke.source.site, head.source.site
    area, room = stroke.rect.w * stroke.rect.h, head.rect.w * head.rect.h
    if head.text or head.ground or max(head.rect.size) > LARGEST * max(window.size) or area > 1.5 * room:
        return False
    if family_of(stroke) is family_of(head) or not stroke.rect.inflate(2, 2).colliderect(head.rect):
        return False
    if stroke.filled and stroke.rect == head.rect and stroke.source.shades is None and site.grid:
        return False  # it takes the cell's place
    if stroke.source.prior not in (None, head.source.prior) or (is_solid(stroke) and not is_solid(head)):
        return False
    cells = families[family_of(head)]
    paired = families[family_of(stroke)] == cells
    pair = families[family_of(stroke)] <= 4 * cells and 6 * area < room and not site.grid  # as eyes are
    if (site.series or site.grid) and not (
        paired or pair or (site.code, site.loop) == (host.code, host.loop)
    ):
        return False
    floor = cells >= _FLOOR and 4 * counts[head.source.group] >= cells and head.source.group.layer != ENTITY
    return not (floor and is_solid(stroke)) or (paired and form(stroke) == "rect" and area >= 0.45 * room)
