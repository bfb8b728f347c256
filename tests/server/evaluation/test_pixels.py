"""What is read from pixels with no detector: what is owed or flat, shadows, flicker, PSNR and SSIM."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from anygame_sdk.frame import Camera, Entity, Frame
from anygame_sdk.frame.passes.camera import unproject
from anygame_sdk.frame.passes.coverage import Coverage
from anygame_server.evaluation import Detections
from anygame_server.evaluation.picture_scores import PictureScores
from anygame_server.evaluation.presence import presence
from anygame_server.evaluation.shadows import without_overlays, without_shadows
from anygame_server.evaluation.unrendered import FlatTest
from support import pasture
from support.frames import make_frame
from support.pasture import HERO, SLIME, paint


def present(frame):
    return presence(frame, Coverage.of(frame))


def flat_ids(frame, picture, test=None):
    return set(present(frame).ids[(test or FlatTest())(frame, Coverage.of(frame), present(frame), picture)])


def compressed(picture):
    Image.fromarray(picture).save(file := BytesIO(), "JPEG", quality=60)
    return np.array(Image.open(file))


def test_an_entity_is_owed_if_half_of_it_shows():
    frame = pasture.frame(0)
    hero, tree, other_tree, slime, other_slime, last_tree = frame.entities
    frame.stored["hud"] = np.zeros((160, 256, 4), np.uint8)
    frame.stored["hud"][:20] = 255  # over 14 of the hero's 24 rows
    frame.stored["hud"][120:, :40] = 100  # a tint over the first tree
    slime.opacity = 0.3
    other_slime.visible = 0.1  # by boxes, though all its pixels show
    frame.stored["instance"][:, 220:240][frame.stored["instance"][:, 220:240] == other_tree.id] = 0
    other_tree.visible = 8 / 28
    last_tree.box = (-40, 0, 28, 28)
    here = present(frame)
    assert here.ids[here.owed].tolist() == [tree.id, other_slime.id]
    assert here.ids[~here.owed].tolist() == [hero.id, other_tree.id, slime.id]


def test_flat_colour_is_told_from_art_and_from_bare_ground():
    frame = pasture.frame(60)
    everyone = {entity.id for entity in frame.entities}
    assert flat_ids(frame, compressed(frame.passes["color"])) == everyone
    assert flat_ids(frame, compressed(frame.passes["primitive"])) == everyone
    assert flat_ids(frame, paint(frame.entities, 60)) == set()
    assert flat_ids(frame, np.full((160, 256, 3), (30, 160, 200), np.uint8)) == set()
    recoloured = [replace(entity, color=(250, 140, 0)) for entity in frame.entities]
    assert flat_ids(frame, compressed(paint(recoloured, 60, flat=[HERO]))) == {HERO}


def test_a_hit_flash_changes_no_verdict():
    before, flashing, test = pasture.frame(0), pasture.frame(1), FlatTest()
    for entity in flashing.entities:
        entity.tint = (255, 255, 255, 255)
    assert flat_ids(before, paint(before.entities, 0, flat=[SLIME]), test) == {SLIME}
    assert flat_ids(flashing, flashing.passes["color"], test) == {SLIME}


def detections(*boxes):
    boxes = np.array(boxes, float)
    scores, kinds = np.linspace(0.9, 0.6, len(boxes)), np.full(len(boxes), "Hero", object)
    return Detections(boxes, (boxes[:, :2] + boxes[:, 2:]) / 2, scores, kinds)


def test_shadows_and_reflections_are_dropped_and_neighbours_are_not():
    places = [(10, 0), (100, 10), (200, 10), (200, 42)]
    picture = paint([Entity(1, "Hero", (x, y, 32, 32)) for x, y in places], 0)
    picture[8:28, 42:74] = picture[8:28, 42:74] * 0.55  # the first one's shadow
    picture[42:74, 100:132] = picture[10:42, 100:132][::-1] * 0.5 + (20, 40, 90)  # the second's reflection
    picture[110:130, 42:74] = picture[110:130, 42:74] * 0.55  # a dark thing that nothing casts
    kept = [*((x, y, x + 32, y + 32) for x, y in places), (42, 110, 74, 130)]
    found = detections(*kept, (42, 8, 74, 28), (100, 42, 132, 74))
    assert without_shadows(found, picture).boxes.tolist() == [list(box) for box in kept]


def test_what_is_found_in_the_hud_is_dropped():
    overlay = np.zeros((40, 80), bool)
    overlay[:20, :20] = overlay[10:13, 40:] = True  # an icon, and a beam across an entity
    assert without_overlays(detections((0, 0, 20, 20), (50, 0, 70, 20)), overlay).boxes[:, 0].tolist() == [50]


def picture_scores(frames, pictures, truths=None):
    meter = PictureScores(lpips=False)
    for frame, picture, truth in zip(frames, pictures, truths or [None] * len(frames), strict=True):
        meter.add(frame, present(frame), picture, truth)
    return meter.scores()


def test_flicker_is_change_that_motion_does_not_explain():
    world = np.random.default_rng(0).integers(0, 200, (40, 80, 3), np.uint8)
    frames = [Frame(i, i / 10, (40, 40), {}, camera=Camera((3 * i, 0), velocity=(30, 0))) for i in range(4)]
    scrolled = [world[:, 3 * i : 3 * i + 40] for i in range(4)]
    assert picture_scores(frames, scrolled)["flicker"] == pytest.approx(0, abs=1e-4)
    pulsing = [picture + np.uint8(51 * (i % 2)) for i, picture in enumerate(scrolled)]
    assert picture_scores(frames, pulsing)["flicker"] == pytest.approx(0.2, abs=1e-4)
    assert picture_scores(frames, [scrolled[0]] * 4)["flicker"] > 0.2
    walking = [make_frame(index) for index in range(3)]
    assert picture_scores(walking, [frame.passes["color"] for frame in walking])["flicker_entities"] < 1e-4


def test_flicker_follows_a_3d_camera():
    projection = (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -0.2, 0, 0, -1, 0)
    cameras = [
        Camera(view=(1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1), projection=projection) for x in (0, 0.5)
    ]
    cameras[1] = cameras[1].after(cameras[0], 0.1)
    depth = np.full((64, 64), 4, np.float32)
    frames = [Frame(i, i / 10, (64, 64), {"depth": depth}, camera=cameras[i]) for i in range(2)]
    walls = [
        np.dstack([128 + 100 * np.sin(3 * unproject(each, depth)[0])] * 3).astype(np.uint8)
        for each in cameras
    ]
    assert (
        picture_scores(frames, walls)["flicker"]
        < 0.005
        < 0.2
        < picture_scores(frames, walls[:1] * 2)["flicker"]
    )


def test_psnr_and_ssim_are_taken_whole_and_in_boxes_and_not_under_the_hud():
    metrics = pytest.importorskip("skimage.metrics")
    frame = make_frame(layers=False)
    truth = np.dstack([np.random.default_rng(0).integers(50, 200, (64, 96), np.uint8)] * 3)
    picture = truth + np.where(frame.passes["instance"] > 0, 20, 0).astype(np.uint8)[..., None]
    scores = picture_scores([frame], [picture], [truth])
    assert scores["psnr"] == pytest.approx(metrics.peak_signal_noise_ratio(truth, picture), abs=1e-3)
    assert scores["psnr_boxes"] == pytest.approx(20 * np.log10(255 / 20), abs=1e-3)
    assert scores["ssim"] == pytest.approx(
        metrics.structural_similarity(truth, picture, channel_axis=2), abs=1e-3
    )
    assert scores["ssim_boxes"] < scores["ssim"] and scores["lpips"] is None
    layered = make_frame()
    scores = picture_scores([layered], [layered.passes["final"]], [layered.passes["color"]])
    assert (scores["psnr"], scores["ssim"]) == (100, pytest.approx(1))
