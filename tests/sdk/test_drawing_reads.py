"""Reading parts of a drawing, from a clip or a stream."""

from dataclasses import replace

import numpy as np
import pygame
import pytest

from anygame_sdk.client import LiveClient
from anygame_sdk.client import strokes as wire_strokes
from anygame_sdk.client.address import Address
from anygame_sdk.client.wire import FrameReceiver, FrameSender
from anygame_sdk.clip import open_clip
from anygame_sdk.clip.pixels import FrameError
from anygame_sdk.config import Config
from anygame_sdk.frame import Blit, Drawing, EntityDrawing, Frame, Picture, Shape
from anygame_sdk.frame.drawing import WrappedPasses
from anygame_sdk.frame.strokes import LAYERS
from anygame_sdk.frame.table import ROW, StrokeTable
from anygame_sdk.proto.render_pb2 import LiveFrame
from anygame_sdk.sources.hints import HintValues
from support.capture import DIRT, GRASS, RED, SIZE, WHITE, rigged, window
from support.frames import make_frame, write_clip
from support.servers import local_server, redeclare, script_backend, styled


def play(count=6, start=60):
    """A baked ground, a sprite that walks right, and a score that changes every third frame."""
    with window() as screen, rigged() as rig:
        ground, sprite, frames = pygame.Surface(SIZE), pygame.Surface((20, 20), pygame.SRCALPHA), []
        ground.fill(GRASS)
        pygame.draw.rect(ground, DIRT, (0, 150, 200, 40))
        pygame.draw.circle(sprite, RED, (10, 10), 10)
        pygame.draw.circle(sprite, WHITE, (12, 8), 3)
        for index in range(count):
            screen.blit(ground, (0, 0))
            with rig.capture.entity("hero", HintValues("Hero")):
                screen.blit(sprite, (start + 5 * index, 100))
            with rig.capture.hud():
                pygame.draw.rect(screen, WHITE, (4, 30, 50, 6))
                screen.blit(rig.font.render(f"Score {index // 3}", True, WHITE), (4, 4))
            frames.append(rig.capture.snapshot(index, index / 60))
        return frames


def recorded(tmp_path, frames):
    with open_clip(write_clip(tmp_path / "run.agr", frames)) as clip:
        return list(clip)


def carried(sender, frame):
    sender.encode(frame, message := LiveFrame(), ())
    return LiveFrame.FromString(message.SerializeToString())


def served(frames):
    sender, receiver = FrameSender(None, drawing=True), FrameReceiver(None, drawing=True)
    messages = [carried(sender, frame) for frame in frames]
    return messages, [receiver.decode(message, ()) for message in messages]


@pytest.mark.parametrize("way", ["clip", "stream"])
def test_what_has_not_changed_is_the_same_object(tmp_path, way):
    frames = recorded(tmp_path, play()) if way == "clip" else served(play())[1]
    scenery, hud = ([frame.drawing.layer(name) for frame in frames] for name in ("scenery", "hud"))
    assert scenery[-1] and scenery[-1] is scenery[-2] and hud[0] is hud[2] and hud[3] is hud[5]
    assert hud[2][0] is hud[3][0] and [hud[2][1].words, hud[3][1].words] == ["Score 0", "Score 1"]
    for frame in frames:
        drawing = frame.drawing
        assert all(drawing.layer(n) == tuple(p for p in drawing.parts if p.layer == n) for n in LAYERS)
        assert drawing.of(frame.entities[0]).strokes == drawing.layer("entities") != ()


def test_a_sprite_that_comes_into_view_changes_its_appearance(tmp_path):
    frames = recorded(tmp_path, play(7, start=-15))
    seen = {(f.entities[0].appearance, f.drawing.of(f.entities[0]).body[0].picture) for f in frames}
    assert len(seen) == len(dict(seen)) == len({picture for _, picture in seen}) == 4


@pytest.mark.parametrize("kept", [slice(None), slice(None, None, 2), slice(4, None)])
def test_a_served_drawing_is_the_local_one_whichever_frames_are_sent(kept):
    frames = play()[kept]
    messages, arrived = served(frames)
    assert [list(frame.drawing) for frame in arrived] == [list(frame.drawing) for frame in frames]
    hashes = [piece.hash for message in messages for piece in message.pieces]
    assert len(hashes) == len(set(hashes)) > 0 and not any(message.frame.passes for message in messages)


def test_a_backend_gets_the_drawing_that_it_asks_for_even_from_a_new_connection(monkeypatch):
    frames, seen = play(), {}
    script_backend(monkeypatch, lambda frame: seen.update({frame.index: list(frame.drawing)}))
    redeclare(monkeypatch, "scripted", drawing=True)
    with local_server() as server:
        client = LiveClient(server=server, backend="scripted", config=Config())
        styled(client, frames[0])
    with client, local_server(Address.parse(server).port):
        styled(client, frames[1])
        styled(client, frames[5])
    assert seen == {index: list(frames[index].drawing) for index in (0, 1, 5)}


def test_a_frame_without_strokes_is_served_the_passes_to_cut_out():
    assert list(served([make_frame()])[1][0].drawing) == list(make_frame().drawing) != []


def test_a_frame_that_cannot_be_sent_takes_no_picture_with_it():
    first, second = play(2)
    sender = FrameSender(None, drawing=True)
    with pytest.raises(FrameError):
        carried(sender, replace(first, index=-1))
    arrived = FrameReceiver(None, drawing=True).decode(carried(sender, second), ())
    assert list(arrived.drawing) == list(second.drawing)


def test_the_server_holds_only_so_many_pictures(monkeypatch):
    frames = play(12)
    messages, _ = served(frames)
    with pytest.raises(FrameError, match="has not carried"):
        FrameReceiver(None, drawing=True).decode(messages[1], ())
    monkeypatch.setattr(wire_strokes, "MAX_HELD_BYTES", 6000)
    receiver = FrameReceiver(None, drawing=True)
    with pytest.raises(FrameError, match="pictures come to over"):
        for message in messages:
            receiver.decode(message, ())
    messages, arrived = served(frames)
    assert any(message.forget_pieces for message in messages) and all(m.strokes for m in messages)
    assert list(arrived[-1].drawing) == list(frames[-1].drawing)


def test_a_drawing_past_the_limit_goes_as_passes(monkeypatch):
    monkeypatch.setattr(wire_strokes, "MAX_SENT_BYTES", 10)
    (message,), (frame,) = served(play(1))
    assert not message.strokes and frame.drawing.of(frame.entities[0]).body
    assert frame.entities[0].appearance == 0


class Given(WrappedPasses):
    def __init__(self, rows):
        super().__init__({})
        self.tables = lambda: [StrokeTable(LAYERS, rows, np.zeros(0))]


def test_covers_are_the_later_opaque_scenery_over_each_entity():
    rng, rows = np.random.default_rng(0), np.zeros(900, ROW)
    rows["layer"], rows["alpha"] = rng.integers(0, 2, 900), rng.choice([100, 255, 255], 900)
    rows["entity"] = rows["layer"] * rng.integers(0, 200, 900)
    rows["box"] = np.hstack([rng.integers(-20, 600, (900, 2)), rng.integers(1, 60, (900, 2))])
    drawing, expected = Frame(0, 0.0, (600, 600), Given(rows)).drawing, {}
    for index, part in enumerate(drawing.parts):
        if part.layer == "scenery" and part.alpha == 255:
            under = {s.entity for s in drawing.parts[:index] if pygame.Rect(s.box).colliderect(part.box)}
            for id in under - {None}:
                expected[id] = (*expected.get(id, ()), part)
    assert drawing.covers == expected != {}


def test_a_source_may_give_its_own_sort_of_drawing():
    class Quick(Drawing):
        pass

    class Live(Given):
        def drawing(self, frame):
            return Quick(frame)

    assert type(Frame(0, 0.0, (8, 8), Live(np.zeros(0, ROW))).drawing) is Quick


def shape(form, box, points=None, radii=(0, 0, 0, 0), width=0, angles=()):
    x, y, across, down = box
    points = points or ((x, y), (x + across, y + down))
    return Shape(
        "entities", 1, None, box, None, 255, "normal", form, RED, points, width, radii, angles, False, (1, 1)
    )


def picture(mask, box):
    pixels = Picture.of(np.dstack([mask * np.uint8(255)] * 4))
    return Blit("entities", 1, None, box, None, 255, "normal", pixels, None, False)


def outline(*strokes):
    return EntityDrawing(strokes, ()).outline


def areas(*strokes):
    return [
        sum(x * v - y * u for (x, y), (u, v) in zip(each, each[1:] + each[:1], strict=True)) / 2
        for each in outline(*strokes)
    ]


def test_one_shape_is_its_own_outline():
    assert outline(shape("rect", (5, 6, 10, 20))) == (((5, 6), (15, 6), (15, 26), (5, 26)),)
    assert outline(shape("polygon", (0, 0, 9, 9), ((0, 8.5), (8, 8), (4, 0)))) == (
        ((4, 0), (8, 8), (0, 8.5)),
    )
    assert areas(shape("circle", (0, 0, 40, 40), ((20, 20),), (20, 20))) == [pytest.approx(400 * np.pi, 0.01)]
    assert areas(shape("ellipse", (0, 0, 40, 20))) == [pytest.approx(200 * np.pi, 0.01)]
    assert areas(shape("rect", (0, 0, 40, 20), radii=(99,) * 4)) == [pytest.approx(400 + 100 * np.pi, 0.01)]
    assert areas(shape("line", (0, -2, 41, 5), ((0, 0), (40, 0)), width=5)) == [205]
    arc = shape("arc", (0, 0, 80, 80), width=4, angles=(0, np.pi))
    assert areas(arc) == [pytest.approx(38 * np.pi * 4, 0.2)] and max(y for _, y in outline(arc)[0]) < 43
    assert outline() == ()


def test_cells_have_the_outline_of_their_union():
    def cells(*places):
        return [shape("rect", (100 + 10 * x, 10 * y, 10, 10)) for x, y in places]

    (corners,) = outline(*cells((0, 0), (0, 1), (1, 1)))
    assert sorted(corners) == [(100, 0), (100, 20), (110, 0), (110, 10), (120, 10), (120, 20)]
    assert areas(*cells((0, 0), (1, 1), (2, 0))) == [100] * 3
    assert areas(*cells(*[(x, y) for x in range(3) for y in range(3) if (x, y) != (1, 1)])) == [900, -100]
    assert len(outline(*cells((0, 0), (10**7, 10**7)))) <= 2


def test_a_picture_is_traced_from_its_alpha():
    disc = np.hypot(*np.mgrid[-20:20, -20:20] + 0.5) < 20
    assert areas(picture(disc, (7, 7, 40, 40))) == [pytest.approx(disc.sum(), 0.03)]
    assert len(outline(picture(disc, (7, 7, 40, 40)))[0]) < 40
    noise = np.random.default_rng(0).random((12, 12)) < 0.5
    assert sum(areas(picture(noise, (0, 0, 120, 120)))) == 100 * noise.sum()
