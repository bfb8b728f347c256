"""Small files of art, and seeded damage to them."""

import io
import json
import random

from PIL import Image, ImageDraw

from anygame_sdk.config import Config
from anygame_sdk.looks.format.art import ArtReader
from support.mutation import mutations

PINK, LIME, TEAL = (255, 0, 200), (60, 250, 20), (0, 140, 140)
FISH = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 60" data-plan="swimmer">
<defs> <circle id="eye" r="6" fill="#ffffff" />
<linearGradient id="g"> <stop stop-color="#ff00c8" /> </linearGradient> </defs>
<g class="tail" data-pivot="0 0" transform="translate(30 30)">
<path d="m4 0 l-34 -28 v56 z" fill="url(#g)" /> </g>
<ellipse cx="62" cy="30" rx="38" ry="28" fill="#3d72f2" class="team" />
<use href="#eye" x="80" y="22" class="flat" />
</svg>"""


def svg(body, box="0 0 40 40", attributes=""):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" {attributes}>{body}</svg>'


def blob(color=PINK, size=(24, 24), ground=(0, 0, 0, 0)):
    image = Image.new("RGBA", size, ground)
    ImageDraw.Draw(image).ellipse((2, 2, size[0] - 3, size[1] - 3), color)
    return image


def row(*images):
    sheet = Image.new("RGBA", (sum(image.width for image in images), images[0].height))
    for place, image in enumerate(images):
        sheet.paste(image, (place * image.width, 0))
    return sheet


def encoded(image, form, **options):
    image.save(data := io.BytesIO(), form, **options)
    return data.getvalue()


def write(folder, files):
    """Each is text, bytes, an image, or a dictionary for JSON."""
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        content = json.dumps(content, indent=1) if isinstance(content, dict) else content
        content = encoded(content, "PNG") if isinstance(content, Image.Image) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read(folder, files=None, config=None):
    return ArtReader([write(folder, files or {})]).read(config or Config())


def aseprite(count=3, **meta):
    frames = {
        f"Imp {i}.aseprite": {
            "frame": {"x": 24 * i, "y": 0, "w": 24, "h": 24},
            "rotated": False,
            "spriteSourceSize": {"x": 0, "y": 0, "w": 24, "h": 24},
            "sourceSize": {"w": 24, "h": 24},
            "duration": 50 * (i + 1),
        }
        for i in range(count)
    }
    return {"frames": frames, "meta": {"image": "sheet.png", "size": {"w": 24 * count, "h": 24}, **meta}}


def damaged(seed):
    """The files of a folder, with one of them damaged."""
    chance, frames = random.Random(seed), [blob(PINK), blob(LIME), blob(TEAL)]
    sort = chance.choice(["svg", *["json", "bitmap"] * 5])
    if sort == "svg":
        return {
            "Imp.svg": next(mutations(FISH, 1, ['href="#eye"', 'id="eye"', 'r="1e38"'], seed)).encode(
                errors="ignore"
            )
        }
    if sort == "json":
        text = json.dumps(aseprite(frameTags=[{"name": "walk", "from": 0, "to": 2, "direction": "pingpong"}]))
        words = ["0,", "-1,", "1,", "30000,", "true,", "null,", "[],", "{},", "1e308,", "0.5,"]
        return {
            "Imp.json": next(mutations(text, 1, words * 9, seed)).encode(errors="ignore"),
            "sheet.png": row(*frames),
        }
    form = chance.choice(["png", "gif", "webp", "bmp"])
    data = bytearray(
        encoded(frames[0], form, **({"save_all": True, "append_images": frames[1:]} if form != "bmp" else {}))
    )
    for _ in range(chance.choice([0, 1, 3])):
        at = chance.randrange(min(len(data), chance.choice([40, 4000])) or 1)
        data[at : at + chance.choice([1, 1, 1, 4000])] = chance.randbytes(1)
    tag = chance.choice(
        ["", "", ".0x0", ".strip0", ".2x2", ".5x1", ".12x12", ".9999x9999", ".top.left.stretch"]
    )
    return {
        f"{chance.choice(['Imp', 'Imp', 'backdrop', 'materials/floor', 'hud/panel'])}{tag}.{form}": bytes(
            data
        )
    }
