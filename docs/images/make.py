"""Makes looks.jpg, gallery.jpg and tutorial.jpg again:  python docs/images/make.py

Each game is recorded with an empty agr.toml and restyled as by `agr restyle`. Its last frame is only scaled.
"""

import io
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

import anygame_sdk as agr
from anygame_sdk.looks.format import default_first, open_look
from anygame_sdk.looks.gallery import draw_gallery, draw_library, draw_panel

HERE = Path(__file__).parent
MOST_BYTES = 395_000
COLUMNS, STYLED, RAW, GAP, CAPTION = 3, (560, 315), (192, 108), 14, 76
PAPER, WHITE, GREY = (22, 24, 32), (245, 243, 236), (160, 166, 182)


class Shot(NamedTuple):
    game: str  # a sample, a module, or a script in games/
    look: str = ""
    skip: int = 0  # seconds
    frames: int = 60

    @property
    def name(self) -> str:
        return self.game.removesuffix(".py").rpartition(".")[2]


SHOTS = [
    Shot("reef.py", "storybook"),
    Shot("space.py", "neon"),
    Shot("crowd_runner", "clay", skip=58),
    Shot("highway.py", "pixel"),
    Shot("anygame_samples.platformer", "storybook", skip=2),
    Shot("tower_defense", "ink", skip=110),
    Shot("kart", "neon", skip=4, frames=30),
    Shot("chess.py", "clay"),
    Shot("survivor", "storybook", skip=52),
]
IN_EVERY_LOOK = Shot("dungeon.py")
DRAWINGS = """
knight wizard astronaut diver ninja cat robot penguin spaceship dinosaur fox frog dragon zombie skeleton
jellyfish shark octopus slime ghost invader pirate ufo sea_mine bee owl crab witch cannon submarine tank car
rocket bomb soccer_ball coin gem apple pizza key potion pearl castle barrel cactus chess_knight
"""


def record(shot: Shot, folder: Path) -> Path:
    clip, config = folder / f"{shot.game}.agr", folder / "agr.toml"
    config.touch()
    game = ["-m", shot.game] if "." in shot.game else [shot.game]
    game = [str(HERE / "games" / shot.game)] if shot.game.endswith(".py") else game
    options = f"--headless --seed 1 --frames {shot.frames} -- --skip {shot.skip}".split()
    command = [sys.executable, "-m", "anygame_cli", "record", *game, f"--output={clip}", f"--config={config}"]
    subprocess.run([*command, *options], check=True, stdout=subprocess.DEVNULL)
    return clip


def raw(clip: Path) -> Image.Image:
    with agr.open_clip(clip) as frames:
        return Image.fromarray(frames[-1].passes["final"])


def styled(clip: Path, look: str) -> Image.Image:
    output = clip.with_suffix(f".{look}")
    print(f"{clip.stem} in {look}", *agr.restyle(clip, output, look=look, recast=True).notes, sep="\n  ")
    return Image.open(max(output.glob("*.png")))


def paste(page: Image.Image, picture: Image.Image, x: int, y: int, size: tuple[int, int]) -> None:
    """Scaled to `size`, with round corners and a border of paper."""
    ImageDraw.Draw(page).rounded_rectangle((x - 4, y - 4, x + size[0] + 3, y + size[1] + 3), 12, PAPER)
    mask = Image.new("L", (4 * size[0], 4 * size[1]))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, *mask.size), 36, 255)
    page.paste(picture.resize(size, Image.Resampling.LANCZOS), (x, y), mask.reduce(4))


def write(page: Image.Image, x: int, y: int, text: str, size: int, color: tuple[int, int, int]) -> None:
    ImageDraw.Draw(page).text((x, y), text, color, ImageFont.load_default(size))


def draw_looks(folder: Path) -> Image.Image:
    looks, across, down = default_first(), STYLED[0] + GAP, STYLED[1] + CAPTION + GAP + 6
    width, strip = COLUMNS * across + GAP, len(SHOTS) // COLUMNS * down + GAP
    step = (width - GAP) // (len(looks) + 1)
    small = step - GAP, (step - GAP) * 9 // 16
    page = Image.new("RGB", (width, strip + small[1] + 46), PAPER)
    for index, shot in enumerate(SHOTS):
        clip, x, y = record(shot, folder), GAP + index % COLUMNS * across, GAP + index // COLUMNS * down
        paste(page, styled(clip, shot.look), x, y, STYLED)
        below = y + STYLED[1]
        paste(page, raw(clip), x, below + CAPTION - RAW[1], RAW)
        write(page, x + RAW[0] + 16, below + 8, f"{shot.name}, in {shot.look}", 27, WHITE)
        write(page, x + RAW[0] + 16, below + 45, "< what the game draws", 20, GREY)
    clip = record(IN_EVERY_LOOK, folder)
    row = {f"{IN_EVERY_LOOK.name}, as drawn": raw(clip)} | {look: styled(clip, look) for look in looks}
    for index, (name, picture) in enumerate(row.items()):
        paste(page, picture, GAP + index * step, strip, small)
        write(page, GAP + index * step + 2, strip + small[1] + 8, name, 24, WHITE if index else GREY)
    return page


def draw_bundled() -> Image.Image:
    panels = [draw_panel(open_look(look), look) for look in default_first()]
    page = draw_gallery([*panels, draw_library(open_look("storybook"), "the library", DRAWINGS.split())])
    page.thumbnail((2000, 2000), Image.Resampling.LANCZOS)
    return page


def draw_tutorial(folder: Path) -> Image.Image:
    """The tutorial's own game: raw, styled as it comes, and with the files that the reader adds."""
    text = (HERE.parent / "tutorial.md").read_text("utf-8")
    files = dict(re.findall(r"Save this as `(.*?)`.*?```\w+\n(.*?)```", text, re.DOTALL))
    (game := folder / "game.py").write_text(files.pop("game.py"), "utf-8")
    clip = record(Shot(str(game), frames=40), folder)
    pictures = [raw(clip), styled(clip, "storybook")]
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content, "utf-8")
    pictures.append(styled(clip, "clay"))
    page = Image.new("RGB", (len(pictures) * (STYLED[0] + GAP) + GAP, STYLED[1] + 2 * GAP), PAPER)
    for index, picture in enumerate(pictures):
        paste(page, picture, GAP + index * (STYLED[0] + GAP), GAP, STYLED)
    return page


def save(picture: Image.Image, name: str, most_bytes: int) -> None:
    """At the best quality that fits."""
    for quality in range(90, 0, -1):
        picture.save(file := io.BytesIO(), "JPEG", quality=quality, optimize=True, progressive=True)
        if file.tell() <= most_bytes:
            break
    (HERE / name).write_bytes(file.getvalue())
    print(f"Wrote {name} at quality {quality}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        save(draw_looks(Path(scratch)), "looks.jpg", MOST_BYTES)
    with tempfile.TemporaryDirectory() as scratch:
        save(draw_tutorial(Path(scratch)), "tutorial.jpg", MOST_BYTES // 4)
    save(draw_bundled(), "gallery.jpg", 2 * MOST_BYTES)
