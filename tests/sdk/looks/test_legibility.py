"""What a look makes hard to see is measured, and mended through the Cast or reported."""

from dataclasses import replace

import numpy as np
import pytest

from anygame_sdk.config import Config
from anygame_sdk.looks.draw_list import Bitmap, DrawList
from anygame_sdk.looks.format import bundled_names, open_look
from anygame_sdk.looks.legibility import cropper, lost_kinds, lost_regions, lost_texts
from anygame_sdk.looks.mending import LiveMender, mend_clip
from anygame_sdk.looks.perception import lab_of
from anygame_sdk.looks.renderer import LookRenderer
from support.sets import BLUE, GREEN, RED, Thing, cast_of, caster, draw_road, film

TEAMS = Thing("Archer.red", 100), Thing("Archer.blue", 200, color=BLUE)


def drawn(picture):
    return DrawList(Bitmap(np.dstack([picture[..., ::-1], np.full(picture.shape[:2], 255, np.uint8)])), [])


def repainted(frame, color):
    """The game's own picture, with all of its entities in one colour."""
    return np.where(frame.passes["instance"][..., None] > 0, np.uint8(color), frame.passes["color"])


def mended(frames, paint, **options):
    """The Cast, once mended for a painter that gives `paint(frame, cast)`."""
    reader = caster(**options)
    reader.read_ahead(frames)
    mend_clip(reader, frames, lambda frame, cast: (drawn(paint(frame, cast)), None))
    return reader.watch(frames[-1])


def test_colours_are_in_cielab():
    assert lab_of((255, 255, 255)) == pytest.approx((100, 0, 0), abs=0.01)
    assert lab_of((255, 0, 0)) == pytest.approx((53.24, 80.09, 67.20), abs=0.05)


def test_nothing_is_lost_in_the_games_own_picture_and_each_sort_of_loss_is_found():
    frames = film(*TEAMS, scenery=draw_road, words=["Score"], seconds=0.2)
    frame, cast = frames[-1], cast_of(frames)

    def losses(bare, whole):
        found = [*lost_kinds(frame, cast, cropper(bare)), *lost_regions(frame, cast, bare)]
        return sorted({loss.sort for loss in (*found, *lost_texts(frame, whole))})

    raw, final = frame.passes["color"], frame.passes["final"]
    assert losses(raw, final) == []
    assert losses(repainted(frame, RED), final) == ["hue"]
    assert losses(raw, final // 12) == ["text"]
    assert losses(np.zeros_like(raw), final) == ["hue", "kind", "region"]


def test_what_the_game_itself_hid_is_left_hidden():
    cast = mended(film(Thing("Zombie", color=(62, 154, 62))), lambda frame, _: repainted(frame, GREEN))
    assert (cast.kinds["Zombie"].outline, cast.problems) == (None, ())


@pytest.mark.parametrize(
    ("cure", "art", "ground"),
    [
        (lambda cast: cast.kinds["Zombie"].outline, "zombie", "grass"),
        (lambda cast: any(art.art == "plain" for art in cast.materials.values()), "zombie", "plain"),
        (lambda cast: cast.kinds["Zombie"].art == "game", "game", "plain"),
    ],
    ids=["an outline", "calmer ground", "its own shapes"],
)
def test_the_mildest_remedy_that_works_is_kept(cure, art, ground):
    cast = mended(
        film(Thing("Zombie")),
        lambda frame, cast: repainted(frame, RED if cure(cast) else GREEN),
        toml='[look]\nsetting = "meadow"',
    )
    assert (cast.kinds["Zombie"].art, [each.art for each in cast.materials.values()]) == (art, [ground])
    assert cast.kinds["Zombie"].outline and not cast.problems


def test_art_that_was_asked_for_stays_and_what_remains_is_a_problem_with_its_remedy():
    cast = mended(
        film(Thing("Enemy")), lambda frame, _: repainted(frame, GREEN), toml='[casting.kinds]\nEnemy = "frog"'
    )
    (problem,) = cast.problems
    assert cast.kinds["Enemy"].art == "frog"
    assert "'Enemy' is hard to see" in problem and "[casting.kinds]" in problem


def test_teams_that_lose_their_colours_are_outlined_in_them():
    def paint(frame, cast):
        return frame.passes["color"] if cast.kinds["Archer.red"].outline else repainted(frame, RED)

    assert [art.outline for art in mended(film(*TEAMS), paint).kinds.values()] == [RED, BLUE]


def test_teams_are_told_by_their_own_colours_even_where_most_of_their_art_is_alike():
    frames = film(*TEAMS, seconds=0.2)
    armoured = repainted(frames[-1], (250, 250, 250))
    armoured[100:106] = frames[-1].passes["color"][100:106]
    assert not list(lost_kinds(frames[-1], cast_of(frames), cropper(armoured)))


def test_a_road_that_has_sunk_into_its_ground_is_set_apart():
    frames = film(scenery=lambda screen: screen.fill((70, 70, 70), (120, 0, 80, 240)), seconds=0.1)
    (road,) = (each.name for each in frames[0].materials if "grey" in each.name)
    toml = '[look]\nsetting = "highway"'
    before = cast_of(frames, toml=toml).materials[road]

    def paint(frame, cast):
        colors = [GREEN if cast.materials[each.name] == before else each.color for each in frame.materials]
        return np.array(colors, np.uint8)[frame.passes["material"]]

    cast = mended(frames, paint, toml=toml)
    assert (cast.materials[road].art, cast.problems) == (before.art, ())
    assert cast.materials[road].color != before.color


def test_in_play_a_kind_is_measured_once_and_only_outlined():
    frame, watcher = film(Thing("Zombie"), seconds=0.1)[0], caster()
    mender, reads = LiveMender(watcher), []

    class Hidden:
        pending, sprites = False, []

        @property
        def scenery(self):
            reads.append(1)
            return drawn(repainted(frame, GREEN)).scenery

    for tick in range(60):
        now = replace(frame, time=tick / 10)
        mender.glance(now, watcher.watch(now), Hidden())
    art = watcher.cast.kinds["Zombie"]
    assert (art.art, bool(art.outline), len(reads)) == ("zombie", True, 1)


@pytest.mark.parametrize("look", bundled_names())
def test_teams_on_a_road_are_legible_in_every_look(look):
    frames = film(*TEAMS, scenery=draw_road, words=["Score"], seconds=0.1)
    assert LookRenderer(open_look(look), Config(), hud=True).cast_clip(frames).problems == ()
