"""Notices, from a few of a game's frames, the signs that capture has misread it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from pygame import Rect

from anygame_sdk.sources.pygame.advice import Doubt, listed
from anygame_sdk.sources.pygame.observe.figures import Figure, is_solid
from anygame_sdk.sources.pygame.observe.vocabulary import is_actor
from anygame_sdk.sources.pygame.sorting import Sorted
from anygame_sdk.sources.pygame.strokes import HUD, SCENERY, Stroke

_PERIOD = 8  # frames between samples
_LEAST_SAMPLES = 4
_SHORT_LIFE = 2  # frames
_LEAST_CHURN = 10  # sampled entities of one kind that were gone so soon
_GIANT = 0.2  # of the window
_TOLD_GIANT = 0.6  # for a lone sprite, and what is called an actor by its name, a hint or agr.toml
_MAX_NAMES = 5
_MAX_KINDS = 1000

_Mend = tuple[str, str]  # a list under [layers], and the name to put in it


class Doubts:
    def __init__(self) -> None:
        self._raycaster: Doubt | None = None
        self._frames = self._samples = self._peopled = self._covered = 0
        self._found = False  # there has been an entity
        self._cohort: dict[int, tuple[str, bool]] = {}  # id -> kind, and whether a hint gave it
        self._lived: Counter[tuple[str, bool]] = Counter()
        self._died: Counter[tuple[str, bool]] = Counter()
        self._giants: Counter[tuple[str, bool]] = Counter()
        self._places: dict[tuple[_Mend, bool], list[Rect]] = {}
        self._movers: Counter[tuple[_Mend, bool]] = Counter()  # with whether it was taken for scenery

    def see(self, result: Sorted, window: Rect) -> None:
        """Look at a frame whose figures have their ids."""
        phase, self._frames = self._frames % _PERIOD, self._frames + 1
        self._found |= bool(result.figures)
        if phase == 0:
            self._samples += 1
            self._peopled += bool(result.figures)
            self._cohort = {f.track.id: (f.kind, f.hint is not None) for f in result.figures}
            self._giants.update(set(_giants(result.figures, window)))
            if not self._found:
                self._seek_actors(result.strokes, result, window)
        elif phase == _SHORT_LIFE and len(self._lived) + len(self._died) < _MAX_KINDS:
            alive = {figure.track.id for figure in result.figures}
            for number, kind in self._cohort.items():
                (self._lived if number in alive else self._died)[kind] += 1

    def of_raycast(self, strokes: list[Stroke]) -> Doubt | None:
        """The doubt about a raycaster's frame, unless the user has said what its columns are."""
        columns = [stroke.source for stroke in strokes if stroke.rect.h > 2 * stroke.rect.w]
        if not columns:
            return None
        site = Counter(source.site for source in columns).most_common(1)[0][0]
        if any(source.sure for source in columns if source.site is site):
            return None
        if self._raycaster is not None:
            return self._raycaster
        found = (
            "This looks like a raycaster. Capture cannot see its depth, so it is shown as the game drew it. "
            "Session.present takes true 3D frames. Or style it flat, with its walls as scenery"
        )
        if site.main_loop or site.code is None:
            self._raycaster = Doubt(f"{found}:", hint='with session.scenery("wall"):  # around the columns')
        else:
            self._raycaster = Doubt(f"{found}.", (("scenery", site.code.co_qualname),))
        return self._raycaster

    def all(self) -> list[Doubt]:
        doubts = [self._raycaster] if self._raycaster else []
        if self._samples < _LEAST_SAMPLES:
            return doubts
        if not self._found:
            return doubts or [self._no_entities()]
        giants = [giant for giant, count in self._giants.items() if count > self._peopled / 2]
        churning = [
            kind for kind, count in self._died.most_common() if count >= max(_LEAST_CHURN, self._lived[kind])
        ]
        doubts += [_giant(*giant) for giant in giants[:_MAX_NAMES]]
        return doubts + [doubt for kind in churning[:_MAX_NAMES] for doubt in _churn(*kind)]

    def _seek_actors(self, strokes: list[Stroke], result: Sorted, window: Rect) -> None:
        """Note what moves although it is no entity, and whether the HUD hides everything."""
        places: dict[tuple[_Mend, bool], list[Rect]] = defaultdict(list)
        for stroke in strokes:
            small = max(stroke.rect.size) <= 0.3 * max(window.size)
            if small and not stroke.text and is_solid(stroke) and (mend := _mend(stroke)):
                places[mend, result.layers[stroke] == SCENERY].append(stroke.rect)
        self._movers.update(key for key, rects in places.items() if self._places.get(key, rects) != rects)
        self._places = places
        if strokes and not result.scenery:
            self._covered += 1

    def _no_entities(self) -> Doubt:
        found = "Capture took the whole picture for HUD" if self._covered == self._samples else ""
        text = (
            f"{found or 'Capture found no entities'} in {self._frames:,} frames. If the game stayed in its "
            "menu, play past it, or give agr an --input file with a line such as: 30 key return\n"
        )
        movers = [mend for (mend, scenery), _ in self._movers.most_common() if not scenery]
        movers = movers or [mend for (mend, _), _ in self._movers.most_common()]
        mends = tuple(movers[:_MAX_NAMES])
        if mends:
            names = listed(name for _, name in mends)
            return Doubt(f"{text}If that was play, capture has misjudged {names}.", mends)
        hint = 'with session.entity(enemy, kind="goblin"):  # around the drawing of each'
        return Doubt(f"{text}If that was play, point out its actors:", hint=hint)


def _mend(stroke: Stroke) -> _Mend | None:
    """What would let this drawing be an entity."""
    source, code = stroke.source, stroke.source.group.code
    if source.sure:
        return None
    if code.namer in source.functions and (source.prior == HUD or not stroke.owner):
        return "mixed", code.namer
    name = stroke.owner.name if stroke.owner else source.group.site.subject
    return ("entities", name) if name else None


def _giants(figures: list[Figure], window: Rect) -> Iterator[tuple[str, bool]]:
    """The name of each that fills the window, and whether a hint made it an entity."""
    area = window.w * window.h
    for figure in figures:
        body, shown = figure.body, figure.body.rect.clip(window)
        if shown.w * shown.h > _GIANT * area and body.owner is not None:
            sprite = body.picture is not None and len(figure.parts) == 1
            told = body.source.sure or sprite or is_actor(body.owner.name)
            if not told or shown.w * shown.h > _TOLD_GIANT * area:
                yield (figure.kind, True) if figure.hint else (body.owner.name, False)


def _giant(name: str, hinted: bool) -> Doubt:
    text = f"One entity, {listed([name])}, fills much of the window, and takes in what is drawn with it."
    if hinted:
        hint = "with session.entity(piece):  # around each actor, in place of one around them all"
        return Doubt(f"{text} If it is a level or a board, move its hint:", hint=hint)
    return Doubt(f"{text} If it is a level or a board, have capture look inside it.", (("mixed", name),))


def _churn(kind: str, hinted: bool) -> list[Doubt]:
    text = f"Most entities of the kind {listed([kind])} keep their id for {_SHORT_LIFE} frames or fewer."
    hint = f"with session.entity(its_number, kind={kind!r}):  # a number or object that lasts for its life"
    if hinted:
        return [Doubt(f"{text} Their hint is given something new in each frame. Write:", hint=hint)]
    return [
        Doubt(f"{text} If they are actors, say which is which:", hint=hint),
        Doubt("If they are sparks or flashes, make them effects.", (("effects", kind),)),
    ]
