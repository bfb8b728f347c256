"""Makes studio.jpg again:  PYTHONPATH=tests python docs/images/studio.py

It is a screenshot of `agr studio` in Chromium, only scaled. The page uses the font Inter if it is installed.
"""

import io
import tempfile
from pathlib import Path

from PIL import Image

from support.chromium import chromium
from support.studio import opened, point, running, settled

GAME = ["tower_defense", "--seconds", "4", "--", "--skip", "110"]
SCREEN, WIDTH, CASTLE = (1280, 720), 1440, (590, 195)


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        running(folder, *GAME) as address,
        chromium() as browser,
        opened(browser, address, SCREEN, device_scale_factor=2) as page,
    ):
        page.locator("#divider").fill("34")
        page.locator("#timeline").fill("120")
        settled(page)
        page.mouse.click(*point(page, CASTLE))
        page.locator("#gallery [aria-pressed=true]", has_text="Castle").wait_for()
        page.mouse.move(0, 0)
        page.wait_for_function(
            "() => [...$$('#strip img').slice(5, 13), ...$$('#gallery img').slice(0, 16)]"
            ".filter((image) => image.naturalWidth).length === 24"
        )
        shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    shot.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
    shot.save(Path(__file__).with_suffix(".jpg"), quality=86, subsampling=0, optimize=True)


if __name__ == "__main__":
    main()
