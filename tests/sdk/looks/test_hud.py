"""A skin keeps every word, every bar's level and the colours that mean something, on any picture."""

from dataclasses import replace
from functools import partial
from string import ascii_letters, digits

import numpy as np
import pygame
import pytest
from scipy import ndimage

from anygame_sdk import Frame
from anygame_sdk.config import Config, parse_config
from anygame_sdk.frame import Blit, Camera, Picture, Text
from anygame_sdk.looks.cast import Cast, KindArt
from anygame_sdk.looks.draw_list import Bitmap, DrawList
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.hud import HudComposer
from anygame_sdk.looks.hud.colors import contrast
from anygame_sdk.looks.hud.skins import SKINS
from anygame_sdk.looks.hud.typeface import rewritten
from anygame_sdk.looks.hud.unpacking import unpacked
from anygame_sdk.looks.painting import ArrayPainter
from anygame_sdk.sources.hints import HintValues
from support.capture import SIZE, block, rigged, window

BLACK, WHITE, GREY, RED = (0, 0, 0), (255, 255, 255), (119, 119, 119), (255, 0, 0)
GREEN, BLUE, YELLOW = (0, 200, 0), (0, 0, 255), (255, 255, 0)
INKS = BLACK, WHITE, GREY, RED, BLUE, YELLOW, (0, 90, 0)

every_finish = pytest.mark.parametrize("finish", SKINS)


@pytest.fixture
def shoot():
    """Captures one frame. Each argument draws a layer: `hud=lambda screen: ...`, in the order given."""
    with window(), rigged() as rig:

        def shoot(**layers):
            blocks = {
                "scenery": lambda: rig.capture.scenery("wall"),
                "entity": lambda: rig.capture.entity("it", HintValues(kind="Knight")),
                "effects": rig.capture.effects,
                "hud": rig.capture.hud,
            }
            with rig.capture.scenery("grass"):
                rig.screen.fill((60, 120, 60))
            for name, draw in layers.items():
                with blocks[name.rstrip("_")]():
                    draw(rig.screen)
            return rig.shoot()

        yield shoot


def composer(finish, config="", **options):
    return HudComposer(replace(open_look("storybook"), finish=finish), parse_config(config), **options)


def solid(color, size=SIZE):
    return Bitmap(np.full((*size[::-1], 4), (*color[::-1], 255), np.uint8))


def painted(finish, frame, ground=GREY, sprites=(), cast=None):
    draw_list = composer(finish).compose(frame, cast or Cast(), DrawList(solid(ground), list(sprites)))
    return ArrayPainter().paint(draw_list).astype(int)


def write(screen, words, color, corner, size=24):
    screen.blit(pygame.font.Font(None, size).render(words, True, color), corner)


def texts(frame):
    return [stroke for stroke in frame.drawing if isinstance(stroke, Text)]


def letters(text, finish=None):
    """The alpha of a text in the window: in a finish's letters, or else as the game drew it."""
    x, y, width, height = text.box
    glyphs, alpha = text.picture.pixels[..., 3] / 255, np.zeros(SIZE[::-1])
    own = finish and rewritten(glyphs, text.words, SKINS[finish].pen)
    alpha[y : y + height, x : x + width] = 255 * (glyphs if own is None else own.mask)
    return alpha


def legibility(picture, text, finish=None):
    """The contrast of the weakest tenth of a text's strokes with the weakest tenth of what borders them."""
    alpha = letters(text, finish)
    strokes, border = alpha > 240, ndimage.binary_dilation(alpha > 160) & (alpha < 8)
    face, edge = (tuple(np.median(picture[part], axis=0).astype(int)) for part in (strokes, border))
    ratios = (
        [contrast(tuple(pixel), other) for pixel in picture[part]]
        for part, other in ((strokes, edge), (border, face))
    )
    return min(np.quantile(each, 0.1) for each in ratios)


def moved_back(picture, text):
    """So that a text which moved with its plate lies where the game drew it."""
    strokes = letters(text) > 240
    border = ndimage.binary_dilation(strokes, iterations=2) & (letters(text) < 8)
    rolls = (np.roll(picture[..., 0], (-y, -x), (0, 1)) for y in range(12) for x in range(44))
    y, x = divmod(np.argmax([abs(each[strokes].mean() - each[border].mean()) for each in rolls]), 44)
    return np.roll(picture, (-y, -x), (0, 1))


@every_finish
@pytest.mark.parametrize("panel", [None, BLACK, WHITE, GREY, GREEN, (0, 0, 0, 100), (255, 255, 255, 180)])
@pytest.mark.parametrize("word", ["ÆØ", "is near"])
def test_every_word_reaches_4_5_to_1_on_any_picture(shoot, finish, panel, word):
    def hud(screen):
        if panel:
            screen.blit(block((260, 232), panel), (30, 4))
        for row, ink in enumerate(INKS):
            write(screen, f"Wave {row}: {word} ?", ink, (70, 22 + 28 * row), 18 + 2 * row)

    frame = shoot(hud=hud, effects=lambda screen: write(screen, "-5", RED, (296, 100)))
    assert len(texts(frame)) == len(INKS) + 1
    for ground in (BLACK, WHITE, GREY):
        picture = painted(finish, frame, ground)
        assert [text.words for text in texts(frame) if legibility(picture, text, finish) < 4.5] == []


@every_finish
def test_coloured_words_keep_their_hue(shoot, finish):
    inks = RED, GREEN, BLUE
    frame = shoot(
        hud=lambda screen: [write(screen, "Team", ink, (90, 60 + 40 * n)) for n, ink in enumerate(inks)]
    )
    picture = painted(finish, frame)
    for channel, text in enumerate(texts(frame)):
        face = picture[letters(text, finish) > 240].mean(axis=0)
        assert face[channel] > np.delete(face, channel).max() + 60


@every_finish
@pytest.mark.parametrize(("layer", "height"), [("hud", 18), ("hud", 8), ("effects", 5)])
@pytest.mark.parametrize("track", [(60, 60, 60), (160, 0, 0)])
def test_a_bar_keeps_its_level(shoot, finish, layer, height, track):
    for level in (3, 30, 77, 120):

        def bar(screen, level=level):
            pygame.draw.rect(screen, track, (100, 100, 120, height))
            pygame.draw.rect(screen, GREEN, (100, 100, level, height))

        row = painted(finish, shoot(**{layer: bar}))[100 + height * 2 // 3]
        green = np.flatnonzero(row[:, 1] > row[:, [0, 2]].max(axis=1) + 50)
        assert abs(green[0] - 100) <= 2 and abs(green[-1] + 1 - 100 - level) <= 2


@every_finish
@pytest.mark.parametrize("usual", [50, 100, 200])
def test_a_hovered_or_selected_button_stays_distinct(shoot, finish, usual):
    def button(level, border):
        def hud(screen):
            pygame.draw.rect(screen, (level,) * 3, (100, 100, 120, 44))
            pygame.draw.rect(screen, border, (100, 100, 120, 44), 2)
            write(screen, "Play", RED, (140, 114))

        return painted(finish, shoot(hud=hud))[100:144, 100:220]

    plain = button(usual, GREY)
    assert np.abs(button(usual + 30, GREY) - plain).max(axis=2).mean() > 10
    for border in (YELLOW, WHITE):
        assert (np.abs(button(usual, border) - plain).max(axis=2) > 60).sum() > 300


def title_screen(screen, prompt=True):
    screen.fill((10, 10, 10))
    write(screen, "QUEST", WHITE, (100, 40), 52)
    write(screen, "Arrows move", WHITE, (110, 120))
    if prompt:
        write(screen, "Press a key", YELLOW, (112, 160))


@every_finish
def test_a_title_screen_shows_the_setting_and_keeps_its_words(shoot, finish):
    frame = shoot(hud=title_screen)
    picture = painted(finish, frame, GREEN)
    assert all(green > max(red, blue) + 30 for red, green, blue in (picture[-1, 0], picture[120, -1]))
    assert min(legibility(picture, text, finish) for text in texts(frame)[1:]) >= 4.5


@every_finish
@pytest.mark.parametrize("ink", [WHITE, BLACK, BLUE])
def test_a_title_is_lettered_and_stands_out(shoot, finish, ink):
    frame = shoot(
        entity=lambda screen: screen.fill(RED, (0, 200, 20, 20)),
        hud=lambda screen: write(screen, "QUEST", ink, (60, 80), 80),
    )
    (title,), picture = texts(frame), painted(finish, frame, WHITE)
    solid = letters(title, finish) > 240
    face, near = picture[solid], picture[ndimage.binary_dilation(solid, iterations=5) & ~solid]
    edge = tuple(np.quantile(near, 0.25, axis=0).astype(int))
    assert contrast(tuple(np.median(face, axis=0).astype(int)), edge) >= 4.5 and face.std(axis=0).max() > 2


def glyphs_of(words, size=40, underline=False):
    font = pygame.font.Font(None, size)
    font.set_underline(underline)
    return pygame.surfarray.array_alpha(font.render(words, True, WHITE)).T / 255


@every_finish
def test_the_looks_letters_lie_on_the_games(shoot, finish):
    for words in (
        *ascii_letters,
        *digits,
        "Wähle Çiş",
        "¿Más?",
        "Score: 120",
        "Name        Wins 3",
        "(50%) $8, ok?",
    ):
        glyphs = glyphs_of(words)
        own = rewritten(glyphs, words, SKINS[finish].pen).mask
        near = [ndimage.binary_dilation(each > 0.5, iterations=5) for each in (own, glyphs)]
        assert near[0][glyphs > 0.5].mean() > 0.9 and near[1][own > 0.5].mean() > 0.9, words


def test_text_that_the_alphabet_cannot_match_keeps_its_glyphs(shoot):
    for glyphs, words in (
        (glyphs_of("Счёт 3"), "Счёт 3"),
        (glyphs_of("Tiny", 11), "Tiny"),
        (glyphs_of("Chosen", underline=True), "Chosen"),
        (np.vstack([glyphs_of("HOLD")] * 2), "HOLD HOLD"),
        (glyphs_of("Go"), "Words that it does not show"),
    ):
        assert rewritten(glyphs, words, SKINS["clay"].pen) is None, words


def test_a_readout_gets_an_emblem_unless_that_would_hide_a_neighbour(shoot):
    def reds(crowded):
        def hud(screen):
            write(screen, "Lives: 3", WHITE, (10, 10), 30)
            if crowded:
                pygame.draw.circle(screen, BLUE, (112, 20), 10)

        picture = painted("neon", shoot(hud=hud))[8:34, 6:34]
        return (picture[..., 0] > picture[..., 1] + 100).sum()

    assert reds(crowded=False) > 100 and reds(crowded=True) == 0


@pytest.mark.parametrize("corner", [(0, 0), (236, 2), (2, 222), (236, 222)])
def test_a_readout_clears_the_windows_edge_and_hides_little(shoot, corner):
    changed = painted("pixel", shoot(hud=lambda screen: write(screen, "Score: 10", WHITE, corner))) != GREY
    assert 800 < changed.any(axis=2).sum() < 1600
    assert not changed[[0, 1, -2, -1]].any() and not changed[:, [0, 1, -2, -1]].any()


def test_a_column_has_an_emblem_on_every_line_or_on_none(shoot):
    def reds(second):
        def hud(screen):
            write(screen, "Lives: 3", WHITE, (10, 10), 30)
            write(screen, second, WHITE, (10, 40), 30)

        picture = painted("neon", shoot(hud=hud))[8:34, 6:34]
        return (picture[..., 0] > picture[..., 1] + 100).sum()

    assert reds("Level: 2") > 100 and reds("Quirks: 2") == 0


@pytest.mark.parametrize("ink", [WHITE, BLACK])
def test_a_readout_has_a_pale_name_and_its_value_in_the_accent(shoot, ink):
    picture = painted("storybook", shoot(hud=lambda screen: write(screen, "Quirks: 88", ink, (10, 10), 40)))
    pale, gold = (np.nonzero(part)[1] for part in (picture.min(axis=2) > 220, np.ptp(picture, axis=2) > 150))
    assert pale.min() < 20 and pale.max() < gold.min()


def test_words_that_the_window_crops_are_not_pulled_in(shoot):
    drawn = shoot(hud=lambda screen: write(screen, "MMMMMMMMMMMM", WHITE, (SIZE[0] - 100, 210)))
    picture = painted("pixel", Frame(0, 0, SIZE, {"hud": drawn.passes["hud"]}))
    assert (picture[:, -1] != GREY).any()


def test_an_entity_is_drawn_over_an_emblem(shoot):
    frame = shoot(hud=lambda screen: write(screen, "Score: 1", BLACK, (10, 10), 30))
    pictures = (
        painted("storybook", frame, sprites=sprites) for sprites in ([], [(solid(BLUE, (9, 9)), (15, 15))])
    )
    assert [tuple(each[20, 20]) in (GREY, BLUE) for each in pictures] == [False, True]


def test_words_leave_no_holes_in_the_panel_that_they_lie_on(shoot):
    (text,) = texts(shoot(hud=lambda screen: write(screen, "TIME 12", WHITE, (110, 110))))
    rgba = np.full((40, 100, 4), (0, 0, 90, 180), np.uint8)
    rgba[10:, 10:][: text.box[3], : text.box[2]][text.picture.pixels[..., 3] > 0] = 0
    panel = Blit("hud", None, None, (100, 100, 100, 40), None, 255, "normal", Picture.of(rgba), 0, False)
    (_, fill), (_, words) = unpacked([panel, text])
    assert (fill.color, fill.alpha, words) == ((0, 0, 90), 180, text)


def test_a_board_is_centred_on_its_words_and_clear_of_the_title(shoot):
    frame = shoot(
        hud=lambda screen: (
            screen.fill(BLACK),
            write(screen, "QUEST", RED, (90, 76), 48),
            write(screen, "Press any key", WHITE, (90, 112)),
        )
    )
    picture, (_, (x, _, width, _)) = painted("storybook", frame, GREEN), (each.box for each in texts(frame))
    board = np.flatnonzero(picture[120, :, 2] > picture[120, :, 1])
    assert abs(board[0] + board[-1] - 2 * x - width) <= 8
    title = np.flatnonzero((picture[..., 0] > picture[..., 1] + 130).any(axis=1))
    assert (picture[title[-1] : 112, 140, 1] > picture[title[-1] : 112, 140, 0] + 50).any()


@pytest.mark.parametrize(
    ("first", "size", "second", "is_title"),
    [
        ("Frog Dash", 24, "Use the arrows to hop", True),
        ("START GAME", 44, "Quit", False),
        ("New Game", 24, "How to Play", False),
    ],
)
def test_a_name_becomes_a_title_and_a_menus_entry_does_not(shoot, first, size, second, is_title):
    def hud(screen):
        screen.fill(BLACK)
        write(screen, first, WHITE, (100, 80), size)
        write(screen, second, WHITE, (100, 140))

    picture = painted("storybook", shoot(hud=hud), BLUE)
    assert (((picture[..., 0] > 245) & (picture[..., 2] < 110)).sum() > 300) == is_title


def test_a_menus_board_does_not_outlive_its_words(shoot):
    def hud(screen, prompt):
        write(screen, "SCORE", WHITE, (100, 20), 64)
        if prompt:
            write(screen, "press a key", WHITE, (115, 160))

    skinner, bare = composer("clay"), DrawList(solid(GREEN), [])
    over, play = (
        ArrayPainter().paint(skinner.compose(shoot(hud=partial(hud, prompt=prompt)), Cast(), bare))
        for prompt in (True, False)
    )
    assert (over[150:190, 100] != GREEN).any() and (play[130:] == GREEN).all()


def test_a_menus_selected_line_is_highlighted(shoot):
    def menu(screen, chosen):
        screen.fill(BLACK)
        write(screen, "QUEST", WHITE, (90, 20), 64)
        for row, words in enumerate(("Play", "Help", "Quit")):
            write(screen, words, RED if row == chosen else WHITE, (140, 110 + 34 * row))

    picture = painted("storybook", shoot(hud=partial(menu, chosen=1)))[:, 118:134]
    rows = np.flatnonzero((picture[..., 0] > picture[..., 1] + 100).any(axis=1))
    assert 134 < rows[0] < 144 and 160 < rows[-1] < 170


@pytest.mark.parametrize(("lines", "is_menu"), [(("Snake", "Pong", "Maze"), True), ("122", False)])
def test_black_among_white_is_a_selection_unless_it_is_a_number(shoot, lines, is_menu):
    def hud(screen):
        for row, words in enumerate(lines):
            write(screen, words, WHITE if row else BLACK, (140, 80 + 34 * row))

    picture = painted("storybook", shoot(hud=hud))
    assert (picture[..., 0] > picture[..., 2] + 100).any() == is_menu


def test_an_icon_loses_the_box_that_matched_the_ground(shoot):
    icon = block((20, 20), (60, 120, 60))
    icon.fill(RED, (5, 5, 10, 10))
    picture = painted("clay", shoot(hud=lambda screen: screen.blit(icon, (10, 10))))
    assert tuple(picture[11, 11]) == GREY and tuple(picture[20, 20]) == RED


def test_copies_of_a_text_that_outline_it_give_way_to_it(shoot):
    frame = shoot(hud=lambda screen: write(screen, "Ready", WHITE, (100, 100)))
    (text,) = texts(frame)
    rgba = text.picture.pixels.copy()
    rgba[:, ::2] = 0  # a clip keeps only what showed of each
    copy = Blit("hud", None, None, (101, 101, *text.box[2:]), None, 255, "normal", Picture.of(rgba), 0, False)
    assert unpacked([copy, copy, copy, text]) == [(3, text)]


def test_a_bar_under_the_huds_buttons_is_a_panel_wherever_it_was_sorted(shoot):
    def bar(screen):
        pygame.draw.rect(screen, (0, 100, 100), (40, 180, 240, 50))

    def button(screen):
        pygame.draw.rect(screen, WHITE, (140, 185, 40, 40))
        write(screen, "machine gun", BLACK, (118, 198), 20)

    picture = painted("storybook", shoot(effects=bar, hud=button))
    assert (picture == painted("storybook", shoot(hud=bar, hud_=button))).all()
    assert picture[192, 120].min() > 200  # the button holds its label


@every_finish
def test_a_range_and_a_blast_keep_their_circles(shoot, finish):
    def effects(screen):
        pygame.draw.circle(screen, BLACK, (80, 120), 60, 1)
        pygame.draw.circle(screen, (255, 140, 0), (240, 120), 50)

    picture = painted(finish, shoot(effects=effects), BLACK)
    assert abs(picture[120, :80].sum(axis=1).argmax() - 20) <= 2 and picture[120, :80].max() > 150
    rows, columns = np.nonzero(picture[:, 160:, 0] > 60)
    assert 48 < np.hypot(rows - 120, columns - 80).max() < 54 and picture[120, 240].min() > 200


def test_a_beam_glows_and_a_swing_tapers(shoot):
    def effects(screen):
        pygame.draw.line(screen, RED, (20, 20), (300, 20), 2)
        pygame.draw.arc(screen, WHITE, (80, 70, 140, 140), 0, np.pi, 2)

    picture = painted("storybook", shoot(effects=effects), BLACK)
    assert 0 < picture[26, 160, 0] < 128 and picture[20, 160, 1] > 100
    bright = picture.min(axis=2) > 220
    assert bright[50:100, 150].sum() > 2 * bright[134, :150].sum() > 0


def test_a_hairline_does_not_glow_and_a_full_gauge_does_not_taper(shoot):
    def effects(screen):
        pygame.draw.line(screen, RED, (20, 20), (300, 20))
        pygame.draw.arc(screen, WHITE, (80, 70, 140, 140), 0, 2 * np.pi, 4)

    picture = painted("storybook", shoot(effects=effects), BLACK)
    bright = picture.min(axis=2) > 220
    assert picture[:40, 160].any(axis=1).sum() <= 4 and bright[50:100, 150].sum() == bright[140, 200:].sum()


@every_finish
@pytest.mark.parametrize("layer", ["hud", "effects"])
def test_a_dark_digit_on_a_tile_stays_dark_and_thin(shoot, finish, layer):
    frame = shoot(**{layer: lambda screen: write(screen, "8", (110, 105, 100), (150, 110), 30)})
    (digit,), picture = texts(frame), painted(finish, frame, WHITE)
    assert legibility(picture, digit, finish) >= 4.5
    assert (picture.max(axis=2) < 128).sum() <= (letters(digit, finish) > 64).sum()


def test_clouds_that_pass_behind_scenery_do_not_hide_it():
    cloud = Cloud(80, WHITE)
    with window(), rigged() as rig:
        for _ in range(3):
            rig.screen.fill(BLUE)
            cloud.draw(rig.screen)
            with rig.capture.scenery("board"):
                pygame.draw.line(rig.screen, BLACK, (80, 0), (80, 200), 3)
            frame = rig.shoot()
        assert frame.drawing.layer("effects") and (painted("storybook", frame)[100, 80] == GREY).all()


def test_a_label_is_kept_off_its_buttons_frame(shoot):
    def hud(screen):
        pygame.draw.rect(screen, BLUE, (100, 100, 110, 44))
        write(screen, "Soldier [1] $40", YELLOW, (98, 126))

    picture = painted("storybook", shoot(hud=hud), BLACK)
    rows, columns = np.nonzero((picture[..., 0] > 200) & (picture[..., 2] < 100))
    assert columns.min() >= 106 and columns.max() <= 204 and rows.max() <= 139


def test_a_small_bar_is_mostly_its_level(shoot):
    def bar(screen):
        pygame.draw.rect(screen, BLACK, (100, 100, 26, 4))
        pygame.draw.rect(screen, GREEN, (101, 101, 20, 2))
        pygame.draw.rect(screen, BLACK, (100, 100, 26, 4), 1)

    column = painted("storybook", shoot(effects=bar))[:, 110]
    assert (column[:, 1] > 150).sum() == 4 > (column[:, 1] < 80).sum()


def test_a_grid_that_hardly_showed_stays_faint(shoot):
    frame = shoot(hud=lambda screen: pygame.draw.line(screen, (70, 130, 70), (40, 0), (40, 240)))
    assert 200 < painted("storybook", frame, WHITE).min() < 255


class Cloud:
    def __init__(self, x, color):
        self.x, self.color = x, color

    def draw(self, screen):
        pygame.draw.circle(screen, self.color, (self.x, 100), 40)


@every_finish
def test_pale_discs_named_clouds_are_clouds_and_a_coloured_one_keeps_its_area(finish):
    clouds = Cloud(80, WHITE), Cloud(230, GREEN)
    with window(), rigged() as rig:
        for _ in range(3):
            rig.screen.fill(BLUE)
            for cloud in clouds:
                cloud.draw(rig.screen)
            frame = rig.shoot()
        shown = (painted(finish, frame) != GREY).any(axis=2)
    pale, coloured = (np.ptp(np.nonzero(half), axis=1) for half in np.hsplit(shown, 2))
    assert pale[1] > 1.3 * pale[0] > 60 and abs(coloured[1] - coloured[0]) <= 2


def test_a_menus_board_holds_still_while_its_prompt_blinks(shoot):
    hud, bare = composer("clay"), DrawList(solid(GREEN), [])
    frames = shoot(hud=title_screen), shoot(hud=lambda screen: title_screen(screen, prompt=False))
    lit, unlit = (hud.compose(frame, Cast(), bare).sprites for frame in frames)
    assert unlit == lit[:-1]


@pytest.mark.parametrize("paint", [(40, 40, 40, 255), (0, 0, 0, 150)])
def test_a_panel_that_was_made_on_its_own_surface_is_skinned_with_its_words(shoot, paint):
    def draw(surface, x, y):
        surface.blit(block((160, 90), paint), (x, y))
        write(surface, "Hit points", (90, 90, 90), (x + 20, y + 16))
        write(surface, "Mana", BLUE, (x + 20, y + 50))

    sign = pygame.Surface((160, 90), pygame.SRCALPHA)
    draw(sign, 0, 0)
    picture = painted("storybook", shoot(hud=lambda screen: screen.blit(sign, (60, 60))))
    words = texts(shoot(hud=lambda screen: draw(screen, 60, 60)))
    assert len(words) == 2 and min(legibility(picture, text) for text in words) >= 4.5


def test_a_puzzle_under_a_heading_is_not_taken_for_a_menu(shoot):
    def hud(screen):
        write(screen, "PUZZLE", WHITE, (90, 16), 52)
        for cell in range(9):
            write(screen, str(cell), WHITE, (120 + cell % 3 * 36, 90 + cell // 3 * 40))

    assert tuple(painted("storybook", shoot(hud=hud), GREEN)[120, 142]) == GREEN


def test_darkness_under_a_readout_stays_as_dark(shoot):
    def hud(screen):
        screen.blit(block(SIZE, (0, 0, 0, 230)), (0, 0))
        write(screen, "Torch 3", WHITE, (8, 8))

    assert painted("clay", shoot(hud=hud), WHITE)[100:].max() <= 27


def test_a_fill_with_no_words_and_a_games_own_art_stay_as_they_are(shoot):
    assert (painted("storybook", shoot(hud=lambda screen: screen.fill(BLUE))) == BLUE).all()
    art = np.random.default_rng(0).integers(256, size=(60, 40, 3), dtype=np.uint8)
    frame = shoot(hud=lambda screen: screen.blit(pygame.surfarray.make_surface(art), (20, 30)))
    assert np.array_equal(painted("ink", frame)[30:70, 20:80], art.swapaxes(0, 1))


@every_finish
def test_effects_keep_their_colours_places_and_order(shoot, finish):
    frame = shoot(
        effects=lambda screen: pygame.draw.line(screen, RED, (40, 100), (280, 100), 5),
        entity=lambda screen: pygame.draw.rect(screen, WHITE, (140, 80, 40, 40)),
        effects_=lambda screen: pygame.draw.circle(screen, GREEN, (160, 112), 4),
    )
    picture = painted(finish, frame, sprites=[(solid(BLUE, (40, 40)), (140, 80))])
    beam, spark = picture[98:103, 60].mean(axis=0), picture[109:115, 157:163].mean(axis=(0, 1))
    assert beam[0] > beam[1] + 80 and spark[1] > spark[2] + 40
    assert tuple(picture[100, 160]) == BLUE and tuple(picture[60, 60]) == GREY


@pytest.mark.parametrize("blend", [pygame.BLEND_RGB_ADD, pygame.BLEND_RGB_MULT, pygame.BLEND_RGB_SUB])
def test_light_keeps_its_blend(shoot, blend):
    light = block((50, 50), (90, 40, 10))
    light.fill((20, 200, 60), (0, 0, 25, 50))
    frame = shoot(effects=lambda screen: screen.blit(light, (10, 10), special_flags=blend))
    assert np.abs(painted("neon", frame, (60, 120, 60)) - frame.passes["final"]).max() <= 1


def test_a_panel_does_not_hide_the_scenery_that_is_drawn_on_it(shoot):
    frame = shoot(
        hud=lambda screen: pygame.draw.rect(screen, BLACK, (40, 40, 200, 160)),
        scenery=lambda screen: pygame.draw.rect(screen, RED, (80, 80, 60, 60)),
    )
    assert tuple(painted("storybook", frame, GREEN)[100, 100]) == GREEN


def test_an_icon_shows_the_art_of_the_kind_that_it_is_drawn_like(shoot):
    def knight(screen, x, side, color=BLUE):
        pygame.draw.rect(screen, color, (x, 20, side, side))
        pygame.draw.circle(screen, YELLOW, (x + side // 2, 20 + side // 2), side // 4)

    frame = shoot(
        entity=lambda screen: knight(screen, 250, 40),
        hud=lambda screen: (knight(screen, 20, 28), knight(screen, 120, 28, RED)),
    )
    arts = (
        KindArt("game", "hero", source="game"),
        *(KindArt(name, "hero", source="library") for name in ("cat", "dog")),
    )
    own, cat, dog = (painted("clay", frame, cast=Cast(kinds={"Knight": art})) for art in arts)
    assert (cat != own)[:, :70].any() and (cat != dog)[:, :70].any() and (cat == own)[:, 100:].all()


@pytest.mark.parametrize(("ink", "ground"), [(WHITE, WHITE), (BLACK, BLACK), (RED, RED)])
def test_text_in_a_cut_out_hud_is_legible(shoot, ink, ground):
    def hud(screen):
        write(screen, "Score 12", ink, (9, 9))
        write(screen, "Level 3", ink, (9, 29))
        write(screen, "Fuel", ink, (160, 206))
        pygame.draw.circle(screen, BLUE, (220, 215), 16)  # it touches that word, so both are kept

    drawn = shoot(hud=hud)
    picture = painted("pixel", Frame(0, 0, SIZE, {"hud": drawn.passes["hud"]}), ground)
    assert min(legibility(moved_back(picture, text), text) for text in texts(drawn)) >= 4.5
    assert (picture[205:225, 210:230] == BLUE).all()


def test_the_games_own_hud_is_left_for_the_caller_where_it_must_stay(shoot):
    frame, bare = shoot(hud=title_screen), DrawList(solid(GREY), [])
    solid_frame = replace(frame, camera=Camera(view=(0.0,) * 16))
    for hud, each in (
        (composer("clay", '[look]\nhud = "game"'), frame),
        (HudComposer(replace(open_look("clay"), finish=None), Config()), frame),
        (composer("clay"), solid_frame),
    ):
        assert hud.compose(each, Cast(), bare) is bare and not hud.skins(each)


def test_a_changed_score_is_all_that_is_painted_again(shoot):
    def paused(score):
        def hud(screen):
            screen.blit(block(SIZE, (0, 0, 0, 160)), (0, 0))
            pygame.draw.rect(screen, GREY, (60, 60, 200, 120))
            write(screen, "Paused", WHITE, (120, 80))
            write(screen, f"Score {score}", WHITE, (120, 130))

        return shoot(hud=hud)

    hud, bare = composer("storybook"), DrawList(solid(GREY), [])
    first, same, other = (dict(hud.compose(paused(score), Cast(), bare).sprites) for score in (1, 1, 2))
    assert first == same and len(other.keys() - first.keys()) == 1


def test_with_little_time_the_game_shows_through_until_all_is_skinned(shoot):
    frame, bare = shoot(hud=title_screen), DrawList(solid(GREEN), [])
    hud = composer("neon", seconds=1e-9)
    hud.compose(shoot(), Cast(), bare)
    lists = [hud.compose(frame, Cast(), bare) for _ in range(8)]
    pictures = [ArrayPainter().paint(each).astype(int) for each in lists]
    assert min(legibility(pictures[0], text) for text in texts(frame)[1:]) >= 4.5
    assert lists[0].pending and not lists[-1].pending
    assert (pictures[0] != pictures[-1]).any() and (pictures[-1] == painted("neon", frame, GREEN)).all()


@every_finish
def test_any_strokes_at_all_can_be_skinned(shoot, finish):
    random = np.random.default_rng(1)

    def stroke(screen):
        x, y, width = (int(n) for n in (*random.integers(-60, 330, 2), random.choice([0, 0, 1, 3, 40])))
        w, h = (int(n) for n in random.choice([1, 2, 5, 9, 20, 70, 300, 5000], 2))
        color = random.integers(256, size=3).tolist()
        screen.set_clip(None if random.random() < 0.8 else (30, 30, 100, 100))
        [
            lambda: pygame.draw.rect(screen, color, (x, y, w, h), width, int(random.choice([0, 6, 99]))),
            lambda: pygame.draw.circle(screen, color, (x, y), w, width),
            lambda: pygame.draw.ellipse(screen, color, (x, y, w, h), width),
            lambda: pygame.draw.line(screen, color, (x, y), (x + w - 1, y + h - 1), width),
            lambda: pygame.draw.polygon(screen, color, [(x, y), (x + w, y), (x, y + h)], width),
            lambda: pygame.draw.arc(screen, color, (x, y, w, h), 1, 4, width),
            lambda: write(screen, str(random.choice([".", "-", "Words"])), color, (x, y), min(h + 4, 200)),
        ][random.integers(7)]()
        screen.set_clip(None)

    def scribble(screen):
        for _ in range(25):
            stroke(screen)

    hud, bare = composer(finish), DrawList(solid(GREY), [])
    for _ in range(6):
        for bitmap, corner in hud.compose(shoot(effects=scribble, hud=scribble), Cast(), bare).sprites:
            pixels = bitmap.pixels
            assert pixels.flags.c_contiguous and pixels.size and (pixels <= pixels[..., 3:]).all()
            assert all(type(n) is int for n in corner)


@every_finish
def test_the_lines_of_a_table_keep_their_weights(finish, shoot):
    def table(screen):
        for n in range(36):
            pygame.draw.rect(screen, WHITE, (20 + n % 6 * 30, 20 + n // 6 * 30, 30, 30), 1)

    picture = painted(finish, shoot(hud=table))
    assert (picture[65, 52:78, :3] == GREY).all() and (picture[65, 49:51, :3] == WHITE).all()
