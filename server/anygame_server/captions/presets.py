"""Styles by name. Each gives a medium, materials and light, and leaves the geometry to the blockout."""

from __future__ import annotations

import re
from dataclasses import dataclass

DEFAULT = "photoreal"
_MAX_REPEATED = 120  # characters of a prompt that are said again for each subject


@dataclass(frozen=True)
class PromptPreset:
    look: str  # of the whole frame
    figure: str  # of each subject, which a model restyles only when its own line says so


PRESETS = {
    "photoreal": PromptPreset(
        "photoreal, high-budget game graphics, with lifelike worn materials, fine surface detail, natural "
        "bounced light, soft contact shadows and a cinema grade",
        "in lifelike detail",
    ),
    "storybook": PromptPreset(
        "a children's picture book painted in gouache, with rounded forms, warm brown outlines, dabbed "
        "brush texture and gentle afternoon light",
        "painted in gouache with a warm outline, round and friendly",
    ),
    "clay": PromptPreset(
        "stop-motion animation on a tabletop set of modelling clay, with thumbprints and tool marks in "
        "every surface, a waxy sheen and soft studio lamps",
        "sculpted from modelling clay, with thumbprints showing",
    ),
    "ink": PromptPreset(
        "a brush painting in black ink on cream rice paper, with wet grey washes, dry-brush edges, "
        "wide pale spaces and a few touches of vermilion",
        "brushed in a few bold strokes of black ink",
    ),
    "neon": PromptPreset(
        "a synthwave night, with glossy black surfaces edged in glowing tubes of pink and turquoise, "
        "wet reflections, violet haze and a soft bloom",
        "made of dark gloss and traced in glowing neon",
    ),
    "watercolor": PromptPreset(
        "a loose watercolour on rough paper, with clear layered washes, pigment pooling at the edges, "
        "faint pencil lines and bright morning light",
        "painted in clear watercolour over light pencil",
    ),
    "anime": PromptPreset(
        "a hand-drawn animated film, with lush poster-paint backgrounds, clean thin outlines, two-tone "
        "cel shadows and clear summer light",
        "cel-shaded, with a clean outline",
    ),
    "bricks": PromptPreset(
        "a toy diorama built from studded plastic bricks, in glossy primary colours with fine seams and "
        "small scratches, photographed close up under a softbox",
        "assembled from glossy plastic bricks, like a toy",
    ),
    "felt": PromptPreset(
        "a handmade world of wool felt and knitted yarn, with fuzzy fibres, visible stitches, button "
        "details and cosy window light",
        "sewn from wool felt as a stuffed toy, with visible stitches",
    ),
    "candy": PromptPreset(
        "a land of confectionery, with piped icing, sugar crystals, wafer, poured chocolate and glassy "
        "boiled sweets in pastel colours, under bright shop-window light",
        "made of marzipan and gummy candy, dusted with sugar",
    ),
    "gothic": PromptPreset(
        "a dark fantasy oil painting, with thick brushwork, wet stone, tarnished metal and moss in deep "
        "umber shadow, lit by cold moonlight and amber embers",
        "painted in heavy oils, weathered and rim-lit by the moon",
    ),
    "woodblock": PromptPreset(
        "a Japanese woodblock print, with carved black key lines, flat indigo, ochre and coral inks, "
        "graded bands of colour and wood grain showing on mulberry paper",
        "printed from a woodblock, with flat inks and a black key line",
    ),
}


def is_default_style(prompt: str) -> bool:
    """Whether a prompt asks for the style that the published LoRA was trained on."""
    return _split(prompt)[0] in ("", DEFAULT)


def style_of(prompt: str) -> PromptPreset:
    """A preset's name, the same followed by a comma and more words, or any other words."""
    name, more = _split(prompt)
    if preset := PRESETS.get(name):
        return PromptPreset(f"{preset.look}, {more}" if more else preset.look, preset.figure)
    gist = prompt if len(prompt) <= _MAX_REPEATED else re.split(r"[,:;.] ", prompt)[0]
    return PromptPreset(prompt, f"in this style: {gist}")


def _split(prompt: str) -> tuple[str, str]:
    name, _, more = prompt.partition(",")
    return name.strip(" .").lower().replace("colour", "color"), more.strip()
