"""Users' words on their way into a caption: kept as plain text, and checked for what backfires."""

from __future__ import annotations

import re
import unicodedata

from anygame_sdk.errors import ConfigError
from anygame_server.captions.scene import SECTIONS

MAX_CHARACTERS = 2000

_MARKUP = str.maketrans({"<": " ", ">": " ", "[": "(", "]": ")", "_": " "})
_NEGATION = re.compile(
    r"\b(no(?! man.s land)|not|never|none|nothing|nobody|neither|nor|without|cannot|dont|avoid\w*|"
    r"remov(?:e|ing)|exclud\w+|lack(?:s|ing)|free (?:of|from)|\w+-free|\w+n['\u2019]t)\b",
    re.IGNORECASE,
)
_HUD = re.compile(
    r"\b(hud|heads?[- ]up display|g?ui|interface|(?:health|hp|life|mana|status|progress)[- ]?bar|"
    r"mini[- ]?map|score(?:board)?|crosshair|cursor|menu|subtitle|watermark|logo|text)s?\b",
    re.IGNORECASE,
)
_STAND_IN = re.compile(r"\b(blockout|gr[ae]y[- ]?box|proxy|placeholder|programmer art)\b", re.IGNORECASE)
#: The parts of a finished caption that come from its author, not from a template.
_AUTHORED = re.compile(r"(?m)^(?:<Subject \d+> is .*|\[video editing.*|The target video is in [^.]*)")


def plain(text: str, name: str) -> str:
    """One line that cannot pass for a section, a label or a marker. `name` is what errors call it."""
    if len(text) > MAX_CHARACTERS:
        raise ConfigError(f"The {name} has {len(text):,} characters. Shorten it to {MAX_CHARACTERS:,}.")
    text = unicodedata.normalize("NFKC", text).translate(_MARKUP)
    text = "".join(character if character.isprintable() else " " for character in text)
    text = re.sub(r"(?i)\b(summary)\s*:", r"\1,", text)  # the one header without an underscore
    return " ".join(text.split()).rstrip(" .,;:")


def warnings_on(text: str, name: str) -> list[str]:
    """A video model has no way to leave something out: it draws whatever is named."""
    warnings = []
    if found := _NEGATION.search(text):
        warnings.append(
            f"The {name} says '{found[0]}'. The model draws whatever is named, so say only what is there."
        )
    if found := _HUD.search(text):
        warnings.append(
            f"The {name} mentions '{found[0]}', so the model may paint one in. Leave it out: "
            "the game's own HUD is put back on top."
        )
    return warnings


def warnings_on_subject(text: str, name: str) -> list[str]:
    found = _STAND_IN.search(text)
    advice = f"The {name} says '{found[0]}'. Describe the finished character instead." if found else None
    return [*warnings_on(text, name), *filter(None, [advice])]


def caption_warnings(text: str) -> list[str]:
    """Warnings on a ready-made caption."""
    missing = [name for name in SECTIONS if not re.search(rf"(?m)^{name}:", text)]
    if not missing:
        return warnings_on(" ".join([*_AUTHORED.findall(text), *_HUD.findall(text)]), "caption")
    layout = (
        f"The caption lacks these sections, which H3 expects: {', '.join(missing)}. "
        "For a style alone, use --prompt."
    )
    return [layout, *warnings_on(text, "caption")]
