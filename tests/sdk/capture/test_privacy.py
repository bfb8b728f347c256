"""What never reached the window reaches no clip, and no server.

Each game is recorded with two secrets of one size. If the clips are the same byte for byte, neither holds
anything of its secret, in any record or pass. The decoded clip is searched for the words too.
"""

import numpy as np
import pygame
import pytest
from pygame import Rect, Surface

from anygame_sdk.client.wire import FrameSender
from anygame_sdk.clip import ClipWriter, open_clip, records
from anygame_sdk.config import Config
from anygame_sdk.frame import STORED_PASSES, Blit, Text
from anygame_sdk.proto.render_pb2 import LiveFrame
from anygame_sdk.sources.hints import HintValues
from support.capture import BLUE, DIRT, GOLD, GRASS, RED, SIZE, WHITE, Enemy, block, rigged
from support.redraw import wrong_share

SECRETS = "swordfish 2035", "swordfish 2053"  # of one width
PLACE, PANEL = (40, 100), Rect(30, 90, 160, 40)


class Game:
    """What the games below draw with."""

    def __init__(self, rig, secret):
        self.screen, self.capture, self.secret = rig.screen, rig.capture, secret
        self.font = rig.font
        assert self.font.size(secret) == self.font.size(SECRETS[0])

    def text(self, color=WHITE, background=None):
        return self.font.render(self.secret, True, color, background)

    def noise(self, size=(100, 20)):
        """A picture with the secret in its pixels, and one mean colour whatever the secret is."""
        values = np.arange(size[0] * size[1]) % 2 * 200
        np.random.default_rng(int(self.secret[-4:])).shuffle(values)
        return pygame.surfarray.make_surface(np.dstack([values.reshape(size)] * 3))

    def within(self, layer):
        capture = self.capture
        if layer == "entity":
            return capture.entity("spy", HintValues("Spy"))
        return capture.scenery("sign") if layer == "scenery" else getattr(capture, layer)()


def record(path, secret, draw, frames=3):
    with rigged() as rig, ClipWriter(path, config=Config()) as clip:
        game, sender, sent = Game(rig, secret), FrameSender(None, drawing=True), []
        for number in range(frames):
            rig.screen.fill(GRASS)
            draw(game)
            Enemy(250 + number, 200).draw(rig.screen)
            clip.write(frame := rig.capture.snapshot(number, number / 60))
            sender.encode(frame, message := LiveFrame(), STORED_PASSES)
            sent.append(message.SerializeToString())
        clip.close()
        assert not [note for note in rig.capture.take_notes() if "failed" in note]
    path.with_suffix(".sent").write_bytes(b"".join(sent))
    return path


def assert_private(tmp_path, draw):
    paths = [record(tmp_path / f"{number}.agr", secret, draw) for number, secret in enumerate(SECRETS)]
    with open_clip(paths[0]) as one, open_clip(paths[1]) as other:
        for frame, twin in zip(one, other, strict=True):
            assert frame.stored.tables() and wrong_share(frame) == 0
            assert not [s.words for s in frame.drawing if isinstance(s, Text) and "sword" in s.words]
            assert [n for n in frame.stored if not np.array_equal(frame.stored[n], twin.stored[n])] == []
            assert list(frame.drawing) == list(twin.drawing)
    with paths[0].open("rb") as file:
        assert not [found for found in records.scan(file) if "sword" in str(found.record)]
    assert b"sword" not in paths[0].read_bytes()
    assert paths[0].read_bytes() == paths[1].read_bytes()
    sent, twin = (path.with_suffix(".sent").read_bytes() for path in paths)
    assert sent == twin and b"sword" not in sent and LiveFrame.FromString(sent).strokes


def never_blitted(game):
    game.text()


def off_screen(game):
    game.screen.blit(game.text(), (40, -30))
    game.screen.blit(game.text(), (SIZE[0] - 60, 20))


def outside_the_clip(game):
    game.screen.set_clip((0, 0, 100, 120))
    game.screen.blit(game.text(), PLACE)
    game.screen.blit(game.text(), (10, 130))
    game.screen.set_clip(None)


def cut_off_by_area(game):
    game.screen.blit(game.text(), PLACE, (0, 0, 50, 20))


def at_no_alpha(game):
    text = game.text()
    text.set_alpha(0)
    game.screen.blit(text, PLACE)


def in_the_colour_behind(game):
    game.screen.blit(game.text(GRASS), PLACE)
    game.screen.blit(game.text(GOLD, GOLD), (40, 20))


def half_in_the_colour_behind(game):
    with game.capture.hud():
        game.screen.fill(WHITE, (90, 90, 100, 40))
    game.screen.blit(game.text(), PLACE)


def in_the_colour_of_a_picture_behind(game):
    backdrop = block((150, 60), DIRT)
    backdrop.fill(RED, (0, 0, 4, 4))
    game.screen.blit(backdrop, (30, 80))
    game.screen.blit(game.text(DIRT), PLACE)


def in_transparent_texels(game):
    picture = game.noise().convert_alpha()
    picture.fill((255, 255, 255, 0), special_flags=pygame.BLEND_RGBA_MULT)
    picture.fill(RED, (0, 0, 10, 10))
    game.screen.blit(picture, PLACE)


def in_a_sprite_sheet(game):
    sheet = block((400, 300), BLUE)
    sheet.fill(RED, (4, 4, 8, 8))
    sheet.blit(game.text(), (250, 250))
    game.screen.blit(sheet, PLACE, (0, 0, 16, 16))
    game.screen.blit(sheet.subsurface((0, 0, 20, 20)), (10, 10))
    game.screen.blit(sheet, (60, 60), (0, 0, 200, 150))


def beyond_the_view_of_a_map(game):
    world = Surface((900, 400))
    world.fill(DIRT)
    with game.capture.scenery("sign"):
        world.blit(game.text(), (600, 100))
        pygame.draw.circle(world, RED, (500, int(game.secret[-1]) + 50), 9)
    game.screen.blit(world, (0, 0))


def covered_on_a_map(game):
    world = Surface((900, 400))
    world.fill(DIRT)
    with game.capture.scenery("sign"):
        world.blit(game.text(), PLACE)
        world.blit(game.text(), (40, 20))
    world.fill(BLUE, PANEL)
    game.screen.blit(world, (0, 0))
    with game.capture.hud():
        game.screen.fill(RED, (30, 10, 160, 40))


def covered_on_its_own_surface(game):
    text = game.text()
    text.fill(RED, (50, 0, 200, 40))
    game.screen.blit(text, PLACE)


def on_a_scaled_canvas(game):
    canvas = Surface((160, 120))
    canvas.fill(GRASS)
    canvas.blit(game.text(), (10, 10))
    Enemy(100, 100).draw(canvas)
    pygame.draw.rect(canvas, BLUE, (50, 5, 100, 30))
    game.screen.blit(pygame.transform.scale(canvas, SIZE), (0, 0))


def wiped(game):
    game.screen.blit(game.text(), PLACE)
    game.screen.fill(DIRT)


def covered_unseen(game):
    game.screen.blit(game.text(), PLACE)
    pygame.surfarray.pixels3d(game.screen)[90:190, 90:130] = BLUE


def spelled_with_letters_that_show_elsewhere(game):
    for row, words in enumerate(("0235", game.secret[-4:])):
        for column, letter in enumerate(words):
            game.screen.blit(game.font.render(letter, True, WHITE), (40 + 10 * column, 20 + 80 * row))
    pygame.draw.rect(game.screen, BLUE, PANEL)


def drawn_with_shapes(game):
    with game.capture.hud():
        for column, digit in enumerate(game.secret[-4:]):
            pygame.draw.circle(game.screen, WHITE, (50 + 20 * column, 100 + int(digit)), 3)
        game.screen.fill(WHITE, PANEL)


@pytest.mark.parametrize(
    "draw",
    [
        *(never_blitted, off_screen, outside_the_clip, cut_off_by_area, at_no_alpha, in_the_colour_behind),
        *(half_in_the_colour_behind, in_the_colour_of_a_picture_behind, in_transparent_texels),
        *(in_a_sprite_sheet, beyond_the_view_of_a_map, covered_on_a_map, covered_on_its_own_surface),
        *(on_a_scaled_canvas, wiped, covered_unseen, spelled_with_letters_that_show_elsewhere),
        drawn_with_shapes,
    ],
)
def test_a_secret_that_does_not_show_is_not_stored(screen, tmp_path, draw):
    assert_private(tmp_path, draw)


def _panel(size):
    """In the secret's own colour, with round corners."""
    panel = Surface(size, pygame.SRCALPHA)
    pygame.draw.rect(panel, WHITE, panel.get_rect(), border_radius=4)
    return panel


COVERS = {
    "shape": lambda screen, area: pygame.draw.rect(screen, BLUE, area, border_radius=3),
    "picture": lambda screen, area: screen.blit(_panel(area.size), area),
    "fill": lambda screen, area: screen.fill(WHITE, area),
}


@pytest.mark.parametrize("area", [PANEL, Rect(90, 90, 100, 40)], ids=["wholly", "partly"])
@pytest.mark.parametrize("cover", COVERS)
@pytest.mark.parametrize("above", ["scenery", "entity", "effects", "hud"])
@pytest.mark.parametrize("layer", ["scenery", "entity", "effects", "hud"])
def test_covered_text_is_not_stored(screen, tmp_path, layer, above, cover, area):
    def draw(game):
        with game.within(layer):
            if layer == "entity":
                pygame.draw.rect(game.screen, RED, (10, 60, 150, 42))
            game.screen.blit(game.text(), PLACE)
        with game.capture.entity("guard", HintValues("Guard")) if above == "entity" else game.within(above):
            COVERS[cover](game.screen, area)

    assert_private(tmp_path, draw)


@pytest.mark.parametrize("layer", ["scenery", "entity", "effects", "hud"])
def test_a_covered_picture_is_not_stored(screen, tmp_path, layer):
    def draw(game):
        with game.within(layer):
            game.screen.blit(game.noise(), PLACE)
        with game.capture.hud():
            game.screen.fill(BLUE, PANEL)

    assert_private(tmp_path, draw)


def test_writing_on_a_backdrop_picture_stays_behind_the_hud_and_entities(screen, tmp_path):
    def draw(game):
        backdrop = Surface(SIZE)
        backdrop.fill(DIRT)
        backdrop.fill(BLUE, (0, 200, 320, 40))
        backdrop.fill(BLUE, (40 + 5 * int(game.secret[-1]), 100, 20, 20))
        backdrop.fill(BLUE, (40 + 5 * int(game.secret[-1]), 20, 20, 20))
        game.screen.blit(pygame.image.frombytes(pygame.image.tobytes(backdrop, "RGB"), SIZE, "RGB"), (0, 0))
        with game.within("entity"):
            game.screen.fill(RED, (30, 10, 100, 40))
        with game.capture.hud():
            game.screen.fill(WHITE, PANEL)

    assert_private(tmp_path, draw)
    frame = open_clip(tmp_path / "0.agr")[0]
    assert (frame.passes["color"][100:120, 40:100] == DIRT).all()
    assert frame.passes["material"][110, 60] == frame.passes["material"][70, 60]


def test_what_shows_is_stored_with_its_words(screen, tmp_path):
    def draw(game):
        game.screen.blit(game.text(), PLACE)
        game.screen.blit(block(PANEL.size, (0, 0, 0, 200)), PANEL)

    frame = open_clip(record(tmp_path / "run.agr", SECRETS[0], draw))[0]
    assert [stroke.words for stroke in frame.drawing if isinstance(stroke, Text)] == [SECRETS[0]]


def test_ground_and_entities_go_on_under_the_hud(rig, tmp_path):
    sprite = block((20, 20), (0, 0, 0, 0))
    pygame.draw.circle(sprite, RED, (10, 10), 10)
    with ClipWriter(tmp_path / "run.agr", config=Config()) as clip:
        for y in (50, 100):
            rig.screen.fill(GRASS)
            pygame.draw.rect(rig.screen, DIRT, (100, 100, 20, 20))
            with rig.capture.entity("hero", HintValues("Hero")):
                rig.screen.blit(sprite, (50, y))
            with rig.capture.hud():
                rig.screen.fill(BLUE, PANEL)
            clip.write(live := rig.shoot())
    stored = open_clip(tmp_path / "run.agr")[1]
    assert all(np.array_equal(stored.stored[name], live.stored[name]) for name in live.stored)
    assert stored.passes["instance"][110, 60] and tuple(stored.passes["color"][110, 110]) == DIRT


def test_tiles_under_the_hud_and_a_disc_under_its_rim_are_kept(rig, tmp_path):
    tile, disc = block((20, 20), DIRT), block((60, 60), (0, 0, 0, 0))
    tile.set_at((0, 0), (0, 0, 0, 0))
    pygame.draw.circle(disc, (*GOLD, 90), (30, 30), 30)
    rig.screen.fill(GRASS)
    with rig.capture.scenery("path"):
        rig.screen.blits([(tile, (60, y)) for y in (60, 100)])
    with rig.capture.hud():
        rig.screen.fill(BLUE, PANEL)
        rig.screen.blit(disc, (200, 20))
        pygame.draw.circle(rig.screen, GOLD, (230, 50), 32, 4)
    with ClipWriter(tmp_path / "run.agr", config=Config()) as clip:
        clip.write(live := rig.shoot())
    stored = open_clip(tmp_path / "run.agr")[0]
    assert all(np.array_equal(stored.stored[name], live.stored[name]) for name in live.stored)


def test_a_crowd_of_overlapping_sprites_makes_no_new_pictures(rig, tmp_path):
    sprite, places = block((24, 24), (0, 0, 0, 0)), np.random.default_rng(1).integers(0, 200, (20, 300, 2))
    pygame.draw.circle(sprite, RED, (12, 12), 12)
    with ClipWriter(tmp_path / "run.agr", config=Config()) as clip:
        for frame in places.tolist():
            rig.screen.fill(GRASS)
            rig.screen.blits([(sprite, place) for place in frame])
            clip.write(rig.shoot())
    pictures = {s.picture for f in open_clip(tmp_path / "run.agr") for s in f.drawing if isinstance(s, Blit)}
    with (tmp_path / "run.agr").open("rb") as file:
        assert len(pictures) == sum(found.record.HasField("piece") for found in records.scan(file)) == 1


class Monster(Enemy):
    password = "swordfish"

    def __init__(self, x, y):
        super().__init__(x, y)
        self.kind, self.save_file = "/home/ann/orc", "/home/ann/save"


def test_a_clip_names_no_path_and_no_variable(rig, tmp_path):
    monster = Monster(50, 50)
    with ClipWriter(tmp_path / "run.agr", config=Config(), game=r"C:\home\ann\game.py") as clip:
        for monster.x in range(50, 55):
            rig.screen.fill(GRASS)
            monster.draw(rig.screen)
            clip.write(rig.shoot())
        clip.advice = rig.capture.advise()
    data, clip = (tmp_path / "run.agr").read_bytes(), open_clip(tmp_path / "run.agr")
    assert (clip.game, clip[-1].kinds) == ("game.py", ("Monster.orc",))
    assert not [word for word in (b"home", b"sword", str(tmp_path).encode()) if word in data]
