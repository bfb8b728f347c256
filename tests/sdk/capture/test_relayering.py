"""Another [layers] on a recorded clip gives what a new recording with it gives."""

import itertools
import json
import pickle
import random
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest
from click.testing import CliRunner

from anygame_cli import main
from anygame_sdk.clip import ClipWriter, open_clip, records
from anygame_sdk.clip.pixels import compress
from anygame_sdk.config import parse_config
from anygame_sdk.errors import ClipError
from anygame_sdk.frame.strokes import LAYERS
from support.capture import BLUE, DIRT, GOLD, GRASS, RED, SIZE, WATER, WHITE, block, rigged, window
from support.fuzzing import clip_bytes

FRAMES = 24
FIXTURE = Path(__file__).parents[2] / "fixtures" / "v2.evidence.agr"


class Hero:
    def __init__(self):
        self.x, self.y = 30, 200

    def draw(self, screen):
        pygame.draw.circle(screen, BLUE, (self.x, self.y), 10)


class Wombat:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def draw(self, screen):
        pygame.draw.rect(screen, RED, (self.x, self.y, 24, 20), border_radius=4)
        pygame.draw.polygon(
            screen, GOLD, [(self.x + 4, self.y + 4), (self.x + 16, self.y + 4), (self.x + 9, self.y + 13)]
        )


def lanterns(screen, image, n):
    for x in (200, 260):
        screen.blit(image, (x, 40 + 2 * n))


def draw_ui(screen, wombats):
    for wombat in wombats:
        wombat.draw(screen)


def puddle(screen):
    pygame.draw.ellipse(screen, WATER, (120, 150, 90, 40))


def record(path, config="", misnamed=False, baked=False):
    with window(), rigged(config) as rig, ClipWriter(path, config=parse_config(config)) as writer:
        hero, wombats, image = Hero(), [Wombat(20, 50), Wombat(30, 100)], block((18, 18), (0, 0, 0, 0))
        pygame.draw.circle(image, WHITE, (9, 9), 9)
        level = pygame.Surface(SIZE)
        for n in range(FRAMES):
            screen = rig.screen
            if baked and not n:
                level.fill(GRASS)
                puddle(level)
            if baked:
                screen.blit(level, (0, 0))
            else:
                screen.fill(GRASS)
                puddle(screen)
            pygame.draw.rect(screen, DIRT, (0, 95, 320, 30))
            hero.x += 2
            hero.draw(screen)
            for wombat in wombats:
                wombat.x += 3
            if n == 12:
                wombats = [wombats[1], Wombat(10, 20)]
            if misnamed:
                draw_ui(screen, wombats)
            else:
                for wombat in wombats:
                    wombat.draw(screen)
            lanterns(screen, image, n)
            screen.blit(rig.font.render("Score", True, WHITE), (260, 4))
            pygame.event.get()  # so that this is taken for the game's loop
            pygame.display.flip()
            writer.write(rig.shoot())
    return path


def table(layer, name="Wombat"):
    return f'[layers]\n{layer} = ["{name}"]\n' if layer else ""


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    made = {}

    def clip(config, **how):
        if (key := (config, *how)) not in made:
            made[key] = record(tmp_path_factory.mktemp("clips") / "run.agr", config, **how)
        return made[key]

    return clip


def assert_alike(path, fresh, config, start=0):
    with open_clip(path, parse_config(config)) as clip, open_clip(fresh) as truth:
        ids = {0: 0}
        for frame, twin in zip(clip[start:], truth[start:], strict=True):
            assert [(e.kind, e.box, e.size, e.color) for e in frame.entities] == [
                (e.kind, e.box, e.size, e.color) for e in twin.entities
            ]
            for entity, other in zip(frame.entities, twin.entities, strict=True):
                assert ids.setdefault(entity.id, other.id) == other.id
                assert (entity.position, entity.visible) == (other.position, other.visible)
                assert start or (entity.velocity, entity.state) == (other.velocity, other.state)
            assert len(set(ids.values())) == len(ids) and set(frame.kinds) == set(twin.kinds)
            assert [(s.layer, s.box, ids[s.entity or 0], s.body) for s in frame.drawing] == [
                (s.layer, s.box, s.entity or 0, s.body) for s in twin.drawing
            ]
            if frame.index % 6 == 5:
                assert set(frame.stored) == set(twin.stored)
                for name in ("color", "effects", "hud", "final"):
                    assert np.abs(frame.passes[name].astype(int) - twin.passes[name]).max() <= 3, name
                assert np.array_equal(
                    np.vectorize(ids.get)(frame.passes["instance"]), twin.passes["instance"]
                )
                one, other = (
                    np.array([m.name for m in f.materials])[f.passes["material"]] for f in (frame, twin)
                )
                assert np.array_equal(one, other)
        assert not clip.idle_entries


@pytest.mark.parametrize("name", ["Wombat", "lanterns"])
@pytest.mark.parametrize(("old", "new"), list(itertools.permutations(LAYERS, 2)))
def test_each_layer_becomes_each_other(clips, old, new, name):
    assert_alike(clips(table(old, name)), clips(table(new, name)), table(new, name))


@pytest.mark.parametrize("layer", LAYERS)
def test_an_entry_is_added_and_removed(clips, layer):
    assert_alike(clips(""), clips(table(layer)), table(layer))
    assert_alike(clips(table(layer)), clips(""), "", start=6)  # once it has been seen to move


def test_a_function_becomes_mixed_and_stops_being_so(clips):
    mixed = table("mixed", "draw_ui")
    plain, told = clips("", misnamed=True), clips(mixed, misnamed=True)
    with open_clip(told) as clip:
        assert "Wombat" in clip[-1].kinds
    assert_alike(plain, told, mixed, start=6)
    assert_alike(told, plain, "", start=18)


def test_frames_are_the_same_in_any_order_and_in_another_process(clips):
    config = parse_config(table("entities"))
    with open_clip(clips(table("hud")), config) as one, open_clip(clips(table("hud")), config) as other:
        frames = list(one)
        for index in random.Random(0).sample(range(FRAMES), FRAMES):
            assert (other[index].entities, other[index].kinds) == (
                frames[index].entities,
                frames[index].kinds,
            )
        instance = frames[5].passes["instance"]
        assert np.array_equal(pickle.loads(pickle.dumps(frames[5])).passes["instance"], instance)


def test_a_corrected_clip_can_be_written_and_corrected_again(clips, tmp_path):
    config = parse_config(table("scenery"))
    with open_clip(clips(""), config) as clip, ClipWriter(tmp_path / "copy.agr", config=config) as writer:
        for frame in clip:
            writer.write(frame)
    assert_alike(tmp_path / "copy.agr", clips(table("entities")), table("entities"))


def test_strokes_change_layers_over_a_baked_backdrop(clips):
    assert_alike(clips("", baked=True), clips(table("scenery"), baked=True), table("scenery"))
    assert_alike(clips(table("scenery"), baked=True), clips(table("hud"), baked=True), table("hud"))


@pytest.mark.parametrize(
    ("recorded", "wanted", "said"),
    [
        ("", table("entities", "puddle"), "on a backdrop"),
        ("", table("mixed"), "only while it records"),
        (table("mixed"), "", "were not followed"),
        ("", table("hud", "Wombatt"), 'Nearest seen: "Wombat"'),
    ],
)
def test_what_cannot_work_is_said(clips, recorded, wanted, said):
    with open_clip(clips(recorded, baked=True), parse_config(wanted)) as clip:
        assert len(clip.idle_entries) == 1 and said in clip.idle_entries[0]


def test_pygame_is_needed_only_if_something_changes(clips, monkeypatch):
    path = clips("")
    monkeypatch.setitem(sys.modules, "pygame", None)
    with open_clip(path, parse_config(table("entities"))) as clip:
        assert clip[-1].entities
    with open_clip(path, parse_config(table("hud"))) as clip, pytest.raises(ClipError, match="pip install"):
        clip[0]


def test_evidence_is_stored_once_and_found_by_stroke_and_entity(clips):
    with open_clip(clips("")) as clip:
        frame = clip[-1]
        wombat = next(entity for entity in frame.entities if entity.kind == "Wombat")
        evidence = frame.drawing.evidence_of(wombat)
        assert evidence in frame.evidence and "Wombat" in evidence.names and "moves" in evidence.signs
        assert {frame.drawing.evidence_of(part) for part in frame.drawing.of(wombat).strokes} == {evidence}
    with clips("").open("rb") as file:
        counts = [len(found.record.origins) for found in records.scan(file) if found.record.HasField("frame")]
    assert counts[0] > 4 and counts.count(0) > FRAMES / 2


class Spark:
    def __init__(self):
        self.x, self.y, self.type = 50, 50, "swordfish"

    def draw(self, screen):
        pygame.draw.circle(screen, WHITE, (self.x, self.y), 2)


def test_evidence_holds_no_attribute_of_what_is_not_an_entity(tmp_path):
    with window(), rigged() as rig, ClipWriter(tmp_path / "a.agr", config=parse_config("")) as writer:
        rig.screen.fill(GRASS)
        Spark().draw(rig.screen)
        writer.write(frame := rig.shoot())
        assert "Spark.swordfish" in [evidence.name for evidence in frame.evidence] and not frame.entities
    data = (tmp_path / "a.agr").read_bytes()
    assert b"Spark" in data and b"swordfish" not in data


def test_a_stored_clip_takes_another_table():
    with open_clip(FIXTURE, parse_config(table("hud"))) as clip:
        assert "Wombat" not in clip[-1].kinds and clip[-1].passes["hud"][110, 110, 3] == 255


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda record: record.origins[0].functions.append("x" * 201), "too long"),
        (lambda record: record.origins[0].names.extend("x" * 200), "too many names"),
        (lambda record: record.origins[0].names.append("x" * (4 << 20)), "over 4 MB"),
        (lambda record: setattr(record.origins[0].evidence, "hint", "sky"), "not known"),
        (lambda record: setattr(record.origins[1], "number", 1), "no number of its own"),
        (lambda record: setattr(record.strokes[0], "marks", compress(bytes(8))), "differ in number"),
        (lambda record: setattr(record.strokes[0], "marks", compress(bytes(7))), "cut short"),
        (lambda record: record.ClearField("origins"), None),  # as if their record were lost
    ],
)
def test_malformed_evidence_is_refused_and_lost_evidence_changes_nothing(tmp_path, spoil, words):
    with FIXTURE.open("rb") as file:
        kept = [found.record for found in records.scan(file)][1:-1]
    spoil(kept[0])
    for record in kept:
        record.ClearField("mark")
        record.ClearField("crc32")
    (path := tmp_path / "bad.agr").write_bytes(clip_bytes(list(map(records.seal, kept)), end=FRAMES))
    if words is None:
        assert "Wombat" in open_clip(path, parse_config(table("hud")))[0].kinds
    else:
        with pytest.raises(ClipError, match=words):
            list(open_clip(path)[0].drawing)


def test_inspect_says_why(tmp_path):
    def inspect(*arguments, clip=FIXTURE):
        return CliRunner().invoke(main, ["inspect", str(clip), *map(str, arguments)]).output

    assert "Hero" in inspect() and "puddle" not in inspect() and "puddle: scenery" in inspect("--why")
    assert "because: moves" in (said := inspect("--why", "wombat")) and "Hero" not in said
    assert "Try Wombat" in inspect("--why", "Wombatt")
    assert "no evidence" in inspect("--why", clip=FIXTURE.with_name("v2.agr"))
    (config := tmp_path / "agr.toml").write_text(table("hud"))
    said = inspect("--json", "--why", "Wombat", "--config", config)
    (group,) = json.loads(said[said.index("{") :])["groups"]
    assert (group["layer"], group["confidence"], group["reasons"]) == ("hud", 1, ["Wombat is under [layers]"])
