"""Whatever a player reads from an entity survives in every look."""

import cmath
import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pygame
import pytest
from pygame import draw
from scipy import ndimage

from anygame_sdk import Frame
from anygame_sdk.frame import STATES
from anygame_sdk.looks.cast import GAME, Cast, KindArt
from anygame_sdk.looks.draw_list import Bitmap, DrawList
from anygame_sdk.looks.finishes import FINISHES, Finish
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.painting import ArrayPainter
from anygame_sdk.looks.painting.chains import Cell, chains
from anygame_sdk.looks.painting.entities import EntityComposer
from anygame_sdk.sources.hints import HintValues
from support.capture import BLUE, GOLD, GRASS, RED, SIZE, WHITE, block, rigged, window

BODY = pygame.Rect(100, 100, 30, 48)
GREY = 128
OWN = KindArt(GAME, "enemy", source="game")


def drawn(name, role="enemy", **more):
    return KindArt(name, role, source="library", **more)


@pytest.fixture(params=FINISHES, scope="module")
def finish(request):
    return request.param


@pytest.fixture
def shoot():
    """Captures a frame in which each function draws one entity. `fields` replace those of all of them."""
    with window(), rigged() as rig:

        def shoot(*draws, wall=None, time=5.0, **fields):
            with rig.capture.scenery("grass"):
                rig.screen.fill(GRASS)
            for number, each in enumerate(draws):
                with rig.capture.entity((rig.count, number), HintValues(kind="It")):
                    each(rig.screen)
            if wall:
                with rig.capture.scenery("wall"):
                    draw.rect(rig.screen, (90, 90, 90), wall)
            frame = rig.shoot()
            steady = {"age": 5.0, "state": "idle", "state_age": 0.0, "heading": 0.0, "tint": (0, 0, 0, 0)}
            frame.entities = tuple(replace(entity, **steady | fields) for entity in frame.entities)
            frame.time = time
            return frame

        yield shoot


def composer(finish, **options):
    return EntityComposer(FINISHES[finish], open_look(finish).subjects, **options)


def over(level, sprites):
    ground = Bitmap(np.full((*SIZE[::-1], 4), (level, level, level, 255), np.uint8))
    return ArrayPainter().paint(DrawList(ground, sprites)).astype(int)


def paint(finish, frame, art, view="side", using=None):
    """The picture on grey, and where it is solid."""
    sprites = (using or composer(finish)).compose(frame, Cast(view=view, kinds={"It": art, "Paddle": art}))
    return over(GREY, sprites), (over(255, sprites) - over(0, sprites)).max(axis=2) < 70


def box(solid):
    rows, columns = np.nonzero(solid)
    return pygame.Rect(columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1)


def within(rect):
    return np.s_[rect.top : rect.bottom, rect.left : rect.right]


def count(picture, color):
    """The pixels whose hue is that of `color`."""
    seen, wanted = picture - picture.mean(axis=-1, keepdims=True), np.subtract(color, np.mean(color))
    strength = np.linalg.norm(seen, axis=-1)
    return int(((strength > 40) & (seen @ wanted > 0.93 * strength * np.linalg.norm(wanted))).sum())


def body(color=RED, rect=BODY):
    return lambda screen: draw.rect(screen, color, rect)


@pytest.mark.parametrize("heading", [0, math.pi / 2])
def test_a_car_lies_along_the_picture_that_the_game_turns(shoot, heading):
    def car(screen):
        screen.blit(pygame.transform.rotate(block((20, 40), (*RED, 255)), 5), (100, 100))

    art = box(paint("storybook", shoot(car, heading=heading), drawn("car", "vehicle"), "top")[1])
    assert art.height > 1.3 * art.width


@pytest.mark.parametrize("name", [GAME, "knight", "cat", "Goblin"])
def test_two_teams_of_one_kind_keep_their_colours(finish, shoot, name):
    art = OWN if name == GAME else drawn(name, keeps_color=True)
    if name == "Goblin":
        subject = next(s.name for s in open_look(finish).subjects.values() if name in s.aliases)
        art = KindArt(subject, "enemy", keeps_color=True)
    frame = shoot(body(RED), body(BLUE, BODY.move(120, 0)))
    frame.entities = tuple(
        replace(e, color=c, team=c) for e, c in zip(frame.entities, (RED, BLUE), strict=True)
    )
    picture, _ = paint(finish, frame, art)
    left, right = picture[:, :180], picture[:, 180:]
    assert count(left, RED) > 100 + 3 * count(right, RED) and count(right, BLUE) > 100 + 2 * count(left, BLUE)


@pytest.mark.parametrize(
    "shape",
    [
        body(),
        body(rect=(40, 200, 120, 14)),
        lambda screen: draw.circle(screen, RED, (99, 99), 17),
        lambda screen: draw.polygon(screen, RED, [(60, 60), (130, 80), (90, 95), (70, 140)]),
        lambda screen: screen.blit(block((40, 24), RED), (50, 50)),
        lambda screen: [
            draw.rect(screen, RED, (40 + 20 * x, 40 + 20 * y, 20, 20)) for x, y in ((0, 0), (0, 1), (1, 1))
        ],
        lambda screen: [
            draw.circle(screen, RED, (40 + 11 * i, 90 + 20 * math.sin(i / 2)), 10) for i in range(12)
        ],
    ],
    ids=["block", "paddle", "ball", "polygon", "filled surface", "cells", "snake"],
)
def test_own_shapes_keep_their_outline_and_colour_and_are_lit(finish, shoot, shape):
    frame = shoot(shape)
    raw, (picture, solid) = frame.passes["instance"] > 0, paint(finish, frame, OWN)
    assert solid[ndimage.binary_erosion(raw, iterations=3)].mean() > 0.99
    assert not solid[~ndimage.binary_dilation(raw, iterations=5)].any()
    assert count(picture[raw], RED) > 0.5 * raw.sum() and len(np.unique(picture[raw], axis=0)) > 3


@pytest.mark.parametrize("head_first", [True, False])
def test_cells_that_are_a_snake_join_up_with_eyes_at_the_end_that_leads(finish, shoot, head_first):
    path = [
        pygame.Rect(60 + 20 * x, 60 + 20 * y, 20, 20)
        for x, y in ((3, 2), (2, 2), (1, 2), (1, 1), (1, 0), (0, 0))
    ]
    frame = shoot(
        *(body(rect=rect) for rect in path[:: 1 if head_first else -1]), kind="snake", distance=40.0
    )
    ahead = {rect.topleft: math.atan2(to.y - rect.y, to.x - rect.x) for to, rect in pairwise(path)}
    frame.entities = tuple(replace(e, heading=ahead.get(e.box[:2], 0.0)) for e in frame.entities)
    picture = over(GREY, composer(finish).compose(frame, Cast(kinds={"snake": OWN})))
    assert all(count(picture[within(rect)], RED) > 90 for rect in path)
    assert count(picture[104:116, 99:101], RED) > 12  # no line parts two cells
    whites = [(picture[within(rect)].min(axis=2) > 205).sum() for rect in path]
    assert whites[0] > 2 * max(whites[1:]) + 8


@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4), (1, 2, 3, 4, 0), (4, 3, 0, 1, 2), (1, 2, 3, 4, 0, 0)])
def test_a_snake_is_one_body_in_whatever_order_its_cells_are_drawn(order):
    path = [60 + 20j, 40 + 20j, 20 + 20j, 20 + 0j, 0j]
    cells = [Cell(at, 20, RED if index else GOLD, False) for index, at in enumerate(path)]
    (snake,) = chains(cells[index] for index in order)
    assert [cell.at for cell in snake] == path[::-1]


def test_a_snake_that_has_yet_to_move_has_a_face(shoot):
    cells = [pygame.Rect(60 + 20 * x, 60, 20, 20) for x in range(3)]
    frame = shoot(*(body(rect=rect) for rect in cells), kind="snake")
    picture = over(GREY, composer("storybook").compose(frame, Cast(kinds={"snake": OWN})))
    assert [(picture[within(rect)].min(axis=2) > 205).sum() > 20 for rect in cells] == [False, False, True]


def test_a_wide_ship_of_several_shapes_is_as_wide_and_in_its_place(shoot):
    def ship(screen):
        draw.rect(screen, RED, (118, 110, 14, 20))
        for x, tip in ((120, 100), (130, 150)):
            draw.polygon(screen, RED, [(x, 112), (x, 130), (tip, 130)])

    art = box(paint("storybook", shoot(ship), drawn("spaceship", "hero", facing=-math.pi / 2), "top")[1])
    assert art.w >= 46 and abs(art.centerx - 125) <= 2


def test_figures_in_a_close_formation_do_not_touch(shoot):
    frame = shoot(*(body(rect=(40 + 36 * x, 40 + 34 * y, 30, 28)) for x in range(3) for y in range(2)))
    _, solid = paint("storybook", frame, drawn("slime"))
    assert ndimage.label(solid)[1] == 6


def test_a_coin_keeps_its_size_as_the_game_spins_it(shoot):
    frames = (shoot(body(GOLD, (100 - wide // 2, 100, wide, 24)), id=1) for wide in (4, 24))
    thin, round_ = (box(paint("storybook", frame, drawn("coin", "pickup"))[1]) for frame in frames)
    assert thin.size == round_.size


def test_a_car_that_is_wider_than_long_is_not_squashed(shoot):
    art = drawn("car", "vehicle", facing=-math.pi / 2)
    seen = box(paint("storybook", shoot(body(rect=(100, 100, 60, 30))), art, "top")[1])
    assert seen.w >= 60 and seen.w > 1.5 * seen.h


def test_a_bar_is_one_paddle_however_it_is_drawn_or_named(shoot):
    bar = pygame.Rect(100, 60, 14, 90)

    def shining(screen):
        draw.rect(screen, RED, bar)
        draw.line(screen, WHITE, (101, 62), (101, 146))

    ways = {"Paddle": body(rect=bar), "Bat": shining, "shape": lambda s: s.blit(block(bar.size, RED), bar)}
    cast = Cast(kinds=dict.fromkeys([*ways, "ball"], KindArt(GAME, "prop", source="game")))
    first, *rest = (over(GREY, composer("storybook").compose(shoot(ways[k], kind=k), cast)) for k in ways)
    assert all(np.array_equal(first, other) for other in rest)


@pytest.mark.parametrize(("kind", "has_eyes"), [("Enemy", True), ("Block", False)])
def test_a_plain_box_has_a_face_only_if_it_is_alive(shoot, kind, has_eyes):
    sprites = composer("storybook").compose(shoot(body(), kind=kind), Cast(kinds={kind: OWN}))
    assert ((over(GREY, sprites).min(axis=2) > 235).sum() > 25) == has_eyes


def test_a_wireframe_stays_hollow(finish, shoot):
    frame = shoot(lambda screen: draw.polygon(screen, WHITE, [(60, 60), (140, 60), (140, 140), (60, 140)], 1))
    picture, solid = paint(finish, frame, OWN)
    assert not solid[75:125, 75:125].any() and (picture[58:64, 70:130].max(axis=(0, 2)) > 200).all()


def test_a_real_sprite_keeps_every_pixel(finish, shoot):
    texels = np.random.default_rng(0).integers(256, size=(8, 8, 3), dtype=np.uint8).repeat(3, 0).repeat(3, 1)
    frame = shoot(lambda screen: screen.blit(pygame.surfarray.make_surface(texels.swapaxes(0, 1)), (51, 60)))
    assert np.array_equal(paint(finish, frame, OWN, "top")[0][60:84, 51:75], texels)


@pytest.mark.parametrize(
    ("name", "size"), [("knight", (30, 48)), ("submarine", (72, 32)), ("slime", (20, 20))]
)
def test_a_drawing_fills_its_body(finish, shoot, name, size):
    rect = pygame.Rect((100, 100), size)
    art = box(paint(finish, shoot(body(rect=rect)), drawn(name))[1])
    assert art.inflate(8, 8).contains(rect) and art.bottom <= rect.bottom + 0.3 * rect.h
    assert art.w <= 1.6 * rect.w and art.h <= 1.6 * rect.h and abs(art.centerx - rect.centerx) <= 3


def test_a_figure_faces_its_way_and_keeps_it_through_a_jump(finish, shoot):
    using, rect = composer(finish), pygame.Rect(124, 100, 72, 32)
    right, left, rising = (
        paint(finish, shoot(body(rect=rect), heading=heading, id=1), drawn("shark"), using=using)[1]
        for heading in (0, math.pi, -math.pi / 2)
    )
    assert (left != right[:, ::-1]).sum() < 0.4 * (left != right).sum() and np.array_equal(left, rising)


@pytest.mark.parametrize("heading", [0.0, 0.8, -math.pi / 2])
def test_a_shot_points_along_its_heading(finish, shoot, heading):
    frame = shoot(lambda screen: draw.circle(screen, RED, (99, 99), 12), heading=heading)
    rows, columns = np.nonzero(paint(finish, frame, drawn("arrow", "shot"), "top")[1])
    points = columns - columns.mean() + 1j * (rows - rows.mean())
    assert abs(cmath.phase((points**2).sum() / cmath.rect(1, 2 * heading))) < 0.3


def test_a_car_lies_along_its_body_when_it_slides_sideways(finish, shoot):
    art = box(paint(finish, shoot(body(rect=(100, 80, 30, 60))), drawn("car", "vehicle"), "top")[1])
    assert art.h > 1.4 * art.w


@pytest.mark.parametrize("facing", [None, math.pi / 2])
def test_a_ship_that_the_game_never_turns_keeps_one_heading_and_its_proportions(finish, shoot, facing):
    art, wide = drawn("spaceship", "hero", facing=facing), pygame.Rect(100, 100, 60, 40)
    right, left = (
        paint(finish, shoot(body(rect=wide), heading=h, id=1), art, "top")[1] for h in (0, math.pi)
    )
    shape = left[within(box(left))]
    assert (
        np.array_equal(left, right) and box(left).w > box(left).h and (shape == shape[:, ::-1]).mean() > 0.85
    )


def test_eyes_and_legs_go_but_a_marker_and_a_swing_stay(finish, shoot):
    swing, purple = pygame.Rect(BODY.right, 112, 44, 14), (220, 0, 220)

    def fighter(screen):
        draw.rect(screen, RED, BODY)
        draw.circle(screen, purple, (120, 112), 5)
        draw.rect(screen, purple, (104, BODY.bottom, 7, 9))
        draw.polygon(screen, GOLD, [(107, 84), (123, 84), (115, 96)])
        draw.rect(screen, WHITE, swing)

    picture, solid = paint(finish, shoot(fighter, state="attack"), drawn("slime"))
    assert count(picture, purple) < 8 and count(picture[80:98], GOLD) > 40
    assert solid[within(swing)][:, -8:].any() and not solid[:, swing.right + 5 :].any()


def test_a_marked_player_differs_from_an_ally(finish, shoot):
    frame = shoot(body(BLUE))
    ally, player = (
        box(paint(finish, frame, drawn("knight", "hero", marked=marked))[1]) for marked in (False, True)
    )
    assert player.top < ally.top - 8


@pytest.mark.parametrize("rect", [BODY, pygame.Rect(90, 130, 64, 20)], ids=["drawn standing", "drawn lying"])
def test_a_corpse_is_one_fallen_figure(finish, shoot, rect):
    frame = shoot(body(rect=rect), state="die", state_age=1.0)
    solid = paint(finish, frame, drawn("zombie"))[1]
    assert ndimage.label(ndimage.binary_dilation(solid))[1] == 1
    assert box(solid).w > 1.15 * box(solid).h and abs(box(solid).bottom - rect.bottom) < 8


def test_each_state_looks_different_and_nothing_living_is_hard_to_see(finish, shoot):
    using = composer(finish)
    poses = [{"state": state, "id": 1} for state in STATES] + [{"age": 0.0, "id": 1}]
    painted = [paint(finish, shoot(body(), **fields), drawn("knight"), using=using) for fields in poses]
    assert len({picture.tobytes() for picture, _ in painted}) == len(poses)
    assert all(solid[within(BODY)].mean() > 0.45 for _, solid in painted)


@pytest.mark.parametrize("art", [OWN, drawn("knight")], ids=["own", "drawing"])
def test_a_wall_in_front_hides_what_is_behind_it(finish, shoot, art):
    wall = pygame.Rect(60, 128, 120, 50)
    picture, solid = paint(finish, shoot(body(), wall=wall), art, "top")
    assert (picture[within(wall)] == GREY).all() and solid[: wall.top].sum() > 300


def test_an_entity_with_only_a_box_or_only_pixels_is_shown(finish, shoot):
    frame = shoot(lambda screen: draw.circle(screen, BLUE, BODY.center, 15), appearance=0)
    for names in ((), ("color", "instance")):
        bare = Frame(0, 5.0, SIZE, {name: frame.passes[name] for name in names}, frame.entities)
        picture, solid = paint(finish, bare, OWN)
        assert count(picture, BLUE) > 400 and solid[BODY.centery - 12, BODY.centerx - 12] == (not names)


@pytest.mark.parametrize("role", ["enemy", "pickup"])
def test_what_vanishes_leaves_only_a_faint_trace_that_soon_goes(finish, shoot, role):
    using, art, stays = composer(finish), drawn("slime", role), body(rect=(250, 30, 20, 20))
    paint(finish, shoot(body(), stays, time=5.0), art, using=using)
    seen = []
    for time in (5.02, 5.15, 5.3):
        picture, solid = paint(finish, shoot(stays, time=time), art, using=using)
        assert solid[within(BODY)].mean() < 0.25
        seen.append((picture[within(BODY)] != GREY).any())
    assert seen == [True, True, False]


def test_a_frame_renders_alone(finish, shoot):
    frames = [shoot(body(rect=BODY.move(9 * n, 0)), state="move", time=n / 9, id=1) for n in range(5)]
    using = composer(finish)
    in_turn = [paint(finish, frame, drawn("knight"), using=using)[0] for frame in frames]
    assert np.array_equal(in_turn[-1], paint(finish, frames[-1], drawn("knight"))[0])


@pytest.fixture
def lightings(monkeypatch):
    """The parts that have been lit."""
    parts, lay = [], Finish._lay
    monkeypatch.setattr(
        Finish, "_lay", lambda self, part, *more: (parts.append(part), lay(self, part, *more))
    )
    return parts


def test_in_play_new_art_comes_in_slices_behind_the_games_own_shapes(shoot, lightings):
    live, art = composer("storybook", live=True), drawn("knight")
    live.compose(shoot(), Cast(view="side"))
    frame = shoot(*(body(rect=(20 + 70 * n, 100, 30 + 6 * n, 48)) for n in range(4)))
    picture, _ = paint("storybook", frame, art, using=live)
    assert len(lightings) < 16 and (picture[110:140, 240:270] == RED).all()
    for _ in range(30):
        picture, _ = paint("storybook", frame, art, using=live)
    assert np.array_equal(picture, paint("storybook", frame, art)[0])


def test_a_turning_polygon_is_lit_once_and_still_follows_its_corners(shoot, lightings):
    using, lit = composer("storybook"), []
    for angle in np.arange(0, 6, 0.5):
        corners = [100 + 100j + point * cmath.rect(1, angle) for point in (40, 25j - 9, -30, -10 - 18j)]
        frame = shoot(
            lambda screen, corners=corners: draw.polygon(screen, RED, [(c.real, c.imag) for c in corners])
        )
        raw, solid = frame.passes["instance"] > 0, paint("storybook", frame, OWN, using=using)[1]
        assert solid[raw].mean() > 0.97 and not solid[~ndimage.binary_dilation(raw, iterations=5)].any()
        lit.append(len(lightings))
    assert lit[0] == lit[-1]


@pytest.mark.parametrize("top", [0, 120], ids=["hanging", "standing"])
def test_a_pipe_fills_its_box_and_has_a_lip_at_the_gap(finish, shoot, top):
    rect, art = pygame.Rect(100, top, 60, 100), KindArt(GAME, "prop", source="game")
    frame = shoot(body(RED, rect), kind="Pipe")
    sprites = composer(finish).compose(frame, Cast(view="side", kinds={"Pipe": art}))
    solid = (over(255, sprites) - over(0, sprites)).max(axis=2) < 70
    assert solid[within(rect)].mean() > 0.88 and rect.inflate(6, 6).contains(box(solid))
    upper, lower = solid[top + 10].sum(), solid[top + 90].sum()
    assert (upper - lower) * (1 if top else -1) >= 3


@pytest.mark.parametrize(("margin", "shows"), [(GRASS, False), (WHITE, True)])
def test_a_sprites_margin_goes_if_it_was_hidden_on_the_ground(finish, shoot, margin, shows):
    picture = pygame.Surface((40, 40))
    picture.fill(margin)
    draw.circle(picture, RED, (20, 20), 12)
    _, solid = paint(finish, shoot(lambda screen: screen.blit(picture, (100, 100))), OWN)
    assert solid[120, 120] and solid[104, 104] == shows


def test_a_margin_goes_from_round_a_corner_too(shoot):
    picture = pygame.Surface((60, 60))
    picture.fill(GRASS)
    draw.lines(picture, RED, False, [(30, 8), (8, 8), (8, 52), (52, 52), (52, 8), (46, 8)], 5)
    _, solid = paint("storybook", shoot(lambda screen: screen.blit(picture, (100, 100))), OWN)
    assert solid[130, 108] and not solid[135, 120]


@pytest.mark.parametrize("reach", [35, 55])
def test_a_punch_keeps_its_reach(finish, shoot, reach):
    def punching(screen):
        draw.rect(screen, RED, BODY)
        draw.line(screen, RED, BODY.center, (BODY.centerx + reach, BODY.centery), 5)

    _, solid = paint(finish, shoot(punching), drawn("boxer", "hero"))
    assert abs(box(solid).right - BODY.centerx - reach) <= 4


def test_a_scaled_letter_on_a_body_stays_on_its_art(finish, shoot):
    pygame.font.init()
    letter = pygame.transform.scale(pygame.font.Font(None, 40).render("S", True, BLUE), (18, 28))

    def lettered(screen):
        draw.rect(screen, RED, BODY)
        screen.blit(letter, letter.get_rect(center=BODY.center))

    picture, _ = paint(finish, shoot(lettered), drawn("apple", "pickup"))
    assert count(picture, BLUE) > 30


def test_a_body_that_spins_as_it_jumps_does_not_turn_its_figure_round(shoot):
    cube = pygame.Surface((36, 36), pygame.SRCALPHA)
    cube.fill(RED)

    def spun(screen):
        screen.blit(pygame.transform.rotate(cube, 155), BODY)

    frame, runner = shoot(spun), drawn("runner", "hero")
    ahead, _ = paint("storybook", frame, runner)
    frame.entities = (replace(frame.entities[0], heading=2.7),)
    spinning, _ = paint("storybook", frame, runner)
    assert np.array_equal(ahead, spinning)


def test_art_shows_through_a_full_tint(shoot):
    plain, solid = paint("storybook", shoot(body()), drawn("knight"))
    tinted, _ = paint("storybook", shoot(body(), tint=(255, 255, 0, 255)), drawn("knight"))
    assert tinted[solid].std(axis=0).mean() > 0.7 * plain[solid].std(axis=0).mean()
    assert count(tinted, (255, 255, 0)) > count(plain, (255, 255, 0)) + 100


def test_a_white_paddle_is_as_large_as_it_was_and_has_end_caps(finish, shoot):
    bar = pygame.Rect(100, 60, 15, 90)
    picture, solid = paint(finish, shoot(body(WHITE, bar), kind="Paddle"), OWN)
    assert box(solid).inflate(2, 2).contains(bar)
    assert np.ptp(picture[66, 107]) > 50 > np.ptp(picture[105, 107])


def test_in_play_a_subject_is_decoded_behind_its_own_shapes(shoot):
    jobs, frame, knight = [], shoot(body()), KindArt("Knight", "hero")
    subjects = dict(open_look("storybook").subjects)
    using = EntityComposer(FINISHES["storybook"], subjects, behind=lambda job: not jobs.append(job))
    for _ in range(3):
        early, _ = paint("storybook", frame, knight, using=using)
    assert not using.is_ready and len(jobs) == 1
    assert np.array_equal(early, paint("storybook", frame, replace(OWN, role="hero"))[0])
    jobs[0]()
    late, _ = paint("storybook", frame, knight, using=using)
    assert using.is_ready and np.array_equal(late, paint("storybook", frame, knight)[0])


def test_a_coloured_ring_round_a_body_stays_round_its_art(finish, shoot):
    def ringed(screen):
        body(BLUE)(screen)
        draw.rect(screen, RED, BODY, 3)

    plain, marked = (
        count(paint(finish, shoot(each, color=BLUE), drawn("robot"))[0], RED) for each in (body(BLUE), ringed)
    )
    assert marked > plain + 60


def test_a_plane_that_flies_up_is_seen_from_above_in_any_view(finish, shoot):
    frame, art = shoot(body(rect=(100, 100, 40, 40))), drawn("plane", "vehicle", facing=-math.pi / 2)
    side, top = (paint(finish, frame, art, view)[1] for view in ("side", "top"))
    assert (side != top).sum() < 0.12 * side.sum()  # only its shadow differs


def test_a_tower_that_does_not_aim_stands_upright(finish, shoot):
    frame, art = shoot(body(rect=(100, 100, 40, 40))), drawn("arrow_tower", "tower")
    side, top = (paint(finish, frame, art, view)[1] for view in ("side", "top"))
    assert (side != top).sum() < 0.12 * side.sum()  # only its shadow differs


def test_the_nearer_figure_of_a_crowd_is_in_front_whichever_was_drawn_first(shoot):
    near, far = body(rect=BODY.move(6, 14)), body()
    frames = shoot(near, far, id=1), shoot(far, near, id=1)
    one, other = (paint("storybook", frame, drawn("knight"), "top")[0] for frame in frames)
    assert np.array_equal(one, other)


@pytest.mark.parametrize("size", [(6, 6), (14, 4), (20, 20)])
def test_a_shot_in_flight_has_a_tail_behind_it_and_none_ahead(finish, shoot, size):
    rect, art = pygame.Rect((100, 100), size), KindArt(GAME, "shot", source="game")
    still, flying = (
        paint(finish, shoot(body(RED, rect), velocity=(speed, 0, 0), state=state), art)[0]
        for speed, state in ((0, "idle"), (400, "move"))
    )
    behind, ahead = (
        within(pygame.Rect(x, rect.centery - 1, 2, 2)) for x in (rect.left - 11, rect.right + 11)
    )
    assert (flying - still)[behind][..., 0].min() > 8
    assert np.abs(flying - GREY)[ahead].max() < 8


def test_on_dark_ground_a_figure_glows_in_the_games_colour(finish, shoot):
    frame = shoot(body(RED))
    lit, solid = paint(finish, frame, drawn("skeleton"))
    frame.materials = tuple(replace(each, color=(10, 10, 20)) for each in frame.materials)
    glowing, _ = paint(finish, frame, drawn("skeleton"))
    rim = ndimage.binary_dilation(solid, iterations=2) & ~solid
    redness = [(each[rim][:, 0] - each[rim][:, 2]).mean() for each in (lit, glowing)]
    assert redness[1] > redness[0] + 10


def test_from_the_side_nothing_casts_a_shadow_on_the_air(shoot):
    picture, solid = paint("storybook", shoot(body()), drawn("apple", "pickup"))
    assert (picture[box(solid).bottom + 2 :] == GREY).all()


@pytest.mark.parametrize("bearing", [0, math.pi / 2, math.pi])
def test_a_chomper_opens_where_the_games_own_mouth_does(shoot, bearing):
    def mouthed(screen):
        lips = [100 + 100j + cmath.rect(20, bearing + side) for side in (-0.6, 0.6)]
        draw.circle(screen, GOLD, (100, 100), 20)
        draw.polygon(screen, (0, 0, 0), [(100, 100), *((lip.real, lip.imag) for lip in lips)])

    _, solid = paint("storybook", shoot(mouthed, heading=-math.pi / 2), drawn("chomper", "hero"), "top")
    mouth, back = (100 + 100j + cmath.rect(reach, bearing) for reach in (14, -14))
    assert solid[round(back.imag), round(back.real)] > solid[round(mouth.imag), round(mouth.real)]


@pytest.mark.parametrize("width", [0, 2])
def test_a_gradient_of_rings_is_one_bright_ball(finish, shoot, width):
    def shaded(screen):
        for step in range(40):
            draw.circle(screen, (255 - step, 255 - step, 0), (120, 120), 40 - step, width)

    plain = paint(finish, shoot(lambda screen: draw.circle(screen, (245, 245, 0), (120, 120), 40)), OWN)
    assert np.abs(paint(finish, shoot(shaded), OWN)[0] - plain[0]).max() < 10


def test_two_wings_are_one_butterfly_and_a_box_below_is_more_of_a_body(shoot):
    def wings(screen):
        for x in (100, 126):
            draw.ellipse(screen, RED, (x, 100, 20, 36))

    def dressed(screen):
        draw.rect(screen, RED, (100, 100, 30, 25))
        draw.rect(screen, BLUE, (100, 125, 30, 24))

    using, cast = composer("storybook"), Cast(kinds={"It": drawn("butterfly")})
    assert len(using.compose(shoot(wings), cast)) == 1
    using, boy = composer("storybook"), drawn("boy", "hero")
    paint("storybook", shoot(body(rect=pygame.Rect(100, 100, 30, 25))), boy, using=using)
    assert box(paint("storybook", shoot(dressed), boy, using=using)[1]).height > 45
