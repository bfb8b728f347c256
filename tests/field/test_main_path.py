"""A user's first commands, as real processes, on a machine that is as unlike ours as a test can make it."""

import json
import os
import shlex
from pathlib import Path

import numpy as np
import pytest

from anygame_sdk import open_clip
from anygame_sdk.errors import ClipError
from anygame_sdk.video import open_pictures
from anygame_server.backend import Options
from anygame_server.look_backend import open_offline
from anygame_server.runner.failures import explain
from support.playing import ENVIRONMENT, agr, python, write_game

GAME = """
    class Héros:
        x = 10
        def draw(self):
            pygame.draw.rect(screen, (220, 40, 40), (self.x, 70, 14, 14))

    def draw_hud(score):
        screen.blit(font.render(f"Score {score}", False, "white"), (4, 4))
        bar = pygame.Surface((100, 10), pygame.SRCALPHA)
        bar.fill((0, 0, 255, 128))
        screen.blit(bar, (30, 104))

    héros, font = Héros(), pygame.font.Font(None, 24)
    while True:
        pygame.event.get()
        héros.x += 2
        screen.fill((90, 90, 90))
        héros.draw()
        draw_hud(héros.x)
        pygame.display.flip()
        clock.tick(60)
"""
BAR = np.s_[104:114, 30:130]


class Laptop:
    """Its game, home and temporary folders have spaces and accents, and its console cannot show them."""

    def __init__(self, root):
        self.folder = root / "Zoë's jeu d'été (2) [游戏]"
        (temporary := self.folder / "fichiers temporaires").mkdir(parents=True)
        self.environment = {k: v for k, v in ENVIRONMENT.items() if "DISPLAY" not in k} | {
            **dict.fromkeys(("TMPDIR", "ANYGAME_CACHE", "ANYGAME_CONFIG", "HOME"), str(temporary)),
            "PYTHONPATH": str(Path(__file__).with_name("strict")),
            "PYTHONWARNDEFAULTENCODING": "1",
            "PYTHONIOENCODING": "iso8859-5",  # click would take "ascii" for a mistake, and write UTF-8
            "CUDA_VISIBLE_DEVICES": "",
        }

    def run(self, line):
        done = agr(self.folder, *shlex.split(line), env=self.environment)
        assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
        return done.stdout


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    laptop = Laptop(tmp_path_factory.mktemp("laptop"))
    write_game(laptop.folder, GAME, "mon jeu/héros.py")
    config = '[look]\nhud = "game"\n[descriptions]\n"Héros" = "un héros"'
    (laptop.folder / "mon jeu/agr.toml").write_text(config, encoding="utf-8")
    for _ in range(2):  # the second replaces the first
        laptop.run("record 'mon jeu/héros.py' -o 'prise é.agr' --headless --seed 1 --frames 20")
    laptop.run("restyle 'prise é.agr' -o 'images stylées'")
    return laptop


@pytest.mark.skipif(os.name != "posix", reason="Windows needs no imitating")
@pytest.mark.parametrize(
    "code", ["import torch", "os.fork()", "open('a', 'w')", "with open('a', 'wb'): os.replace('a', 'b')"]
)
def test_the_laptop_is_strict(tmp_path, code):
    environment = Laptop(tmp_path).environment
    assert python(tmp_path, "-c", "import os\nopen('a', 'wb').close()", env=environment).returncode == 0
    assert python(tmp_path, "-c", f"import os\n{code}", env=environment).returncode == 1


def test_record_works_with_no_torch_gpu_or_display(laptop):
    with open_clip(laptop.folder / "prise é.agr") as clip:
        assert (len(clip), clip.damage, clip[19].kinds) == (20, None, ("Héros",))
        assert clip.config.descriptions == {"Héros": "un héros"}


def test_a_score_keeps_its_pixels_and_a_bar_blends_over_the_styled_picture(laptop):
    with open_clip(laptop.folder / "prise é.agr") as clip:
        bare = list(open_offline(Options(config=clip.config)).render_clip(clip))
        for frame, art, styled in zip(
            clip, bare, open_pictures(laptop.folder / "images stylées"), strict=True
        ):
            score = (frame.passes["final"] == 255).all(axis=-1)
            assert score.sum() > 100 and (styled[score] == 255).all()
            assert np.abs(art[BAR] - 90.0).mean() > 10
            np.testing.assert_allclose(styled[BAR], (art[BAR] + np.array([0, 0, 255])) / 2, atol=3)


def test_the_clip_can_be_read_and_exported(laptop):
    assert "H\\xe9ros" in laptop.run("inspect 'prise é.agr' --sheet 'planche é.png'")
    laptop.run("export 'prise é.agr' --pass primitive -o 'vidéo brute.mp4'")
    assert len(open_pictures(laptop.folder / "vidéo brute.mp4")) == 20
    assert (laptop.folder / "planche é.png").exists()


def test_a_servers_error_does_not_name_its_folders(laptop):
    error = ClipError(f"{laptop.folder / 'blobs' / ('0' * 64)} is not a clip.")
    assert explain(error) == "(uploaded file) is not a clip."


def test_the_game_can_be_previewed(laptop):
    laptop.run("preview 'mon jeu/héros.py' --headless --frames 60 --stats 'mesuré.json'")
    assert json.loads((laptop.folder / "mesuré.json").read_bytes())["frames"] == 60


def test_the_game_ships_without_the_libraries_beside_anygame_and_plays_styled(laptop):
    laptop.run("ship 'mon jeu/héros.py' --clip 'prise é.agr' -o 'livré'")
    shipped = laptop.folder / "livré"
    assert {each.name for each in shipped.iterdir() if each.is_dir()} == {"anygame_sdk", "game", "look"}
    check = {"ANYGAME_SCREENSHOT": "livré.png", "ANYGAME_FRAMES": "5"}
    done = python(laptop.folder, shipped / "main.py", env=laptop.environment | check)
    assert done.returncode == 0 and (laptop.folder / "livré.png").exists(), done.stderr
