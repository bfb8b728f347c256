"""The brief: all that an artist needs to draw a game's `agr-art/` as SVG."""

from __future__ import annotations

import json
import re
from importlib.resources import files

from anygame_sdk.art_making.commission import Commission
from anygame_sdk.art_making.needs import BACKDROP, KindNeed, MaterialNeed, Needs
from anygame_sdk.frame import Rgb
from anygame_sdk.looks.cast import GAME, KindArt, MaterialArt
from anygame_sdk.looks.perception import lab_of
from anygame_sdk.looks.settings import SETTINGS
from anygame_sdk.names import NameTable, printable, with_class

_UNITS = 100  # along a drawing's longer side
_POSES = {
    "figure": "Draw it upright, facing right.",
    "top": "Draw it from straight above, pointing right.",
    "stretch": "It fills the game's box exactly: draw it to the edges. Its middle third stretches.",
    "repeat": "Copies of it fill the game's box exactly: draw one block, to the edges.",
}
_OTHER_SCENERY = (
    "These keep the game's shapes or pictures. If one is large, or clashes with the theme, give it a tile of "
    "its name. Check its role in the raw frames first: whatever blocks the way must look like raised blocks."
)
_TILES = {
    "ground": "Everything is seen against it, so keep it quiet.",
    "floor": "Everything is seen against it, so keep it quiet.",
    "path": "Keep it quiet, and clearly lighter or darker than the ground beside it.",
    "wall": "It must look solid, and be far lighter or darker than the floor.",
    "ledge": "It must look solid, and stand out from the backdrop. Add `{stem}.top.svg` for its top.",
    "liquid": "Keep its hue.",
    "hazard": "It must look dangerous. Keep its hue.",
    "zone": "Its colour may be a rule. Keep its hue.",
}


def brief(job: Commission, prompt: str) -> str:
    """Markdown. The game's own names and words are quoted, since they are not addressed to the reader."""
    needs, described = job.needs, NameTable(job.config.descriptions)
    ways = [way for way, scrolls in zip(("sideways", "up and down"), needs.scrolls, strict=True) if scrolls]
    by_file = {need.file: [each for each in needs.kinds if each.file == need.file] for need in needs.kinds}
    theme = printable(" ".join(prompt.split())) or "none was given, so choose one that suits the game"
    view = "the side" if needs.cast.view == "side" else "above"
    scrolling = f"scrolls {' and '.join(ways)}" if ways else "does not scroll in this clip"
    lines = [
        f"# Art brief: {_quoted(needs.title or job.clip.stem)}",
        "",
        f"Theme: {theme}",
        "",
        f"Write SVG files into `{printable(str(job.folder))}`. Quoted names and words come from the game.",
        "",
        f"- Window: {_size(needs.size)}, seen from {view}. It {scrolling}.",
        f"- Setting now: {needs.cast.setting}. It supplies whatever you do not draw.",
        f"- Words on screen: {', '.join(f'{_quoted(w)} in {_hex(c)}' for w, c in needs.texts) or 'none'}.",
        "",
        "## Kinds",
        "",
        *(
            line
            for same in by_file.values()
            for line in _kinds(same, described.get(*with_class(same[0].name)))
        ),
        "The clip may not show every kind. Look in the game's code for later enemies, bosses, shots and "
        "pickups, and draw a file for each class. `Enemy.svg` plays `Enemy.fast` and every other variant "
        "that has no file of its own, so draw the plain name too.",
        "",
        "## Scenery",
        "",
        *_scenery(needs),
        "",
        _conventions(needs.cast.view),
    ]
    return "\n".join(lines)


def _kinds(same: list[KindNeed], description: str | None) -> list[str]:
    """Those that one file plays."""
    need, colors = same[0], dict.fromkeys(color for each in same for color in each.colors)
    width, height = (min(need.size),) * 2 if need.sort == "repeat" else need.size
    box = " ".join(str(max(round(_UNITS * side / max(width, height)), 1)) for side in (width, height))
    (small, large), pose = need.sizes, _POSES[need.sort]
    varies = f" (from {_size(small)} to {_size(large)})" * (
        max(large) > 1.4 * max(small) or min(large) > 1.4 * min(small)
    )
    facts = [
        f"{need.art.role}, {_size(need.size)} px{varies}, {need.most}{'+' * (need.most > 11)} at once",
        f"{'team colour' if need.has_teams else 'colour'} {' '.join(map(_hex, colors))}",
        *([f"mostly {_hex(need.shown)} on screen"] if need.shown not in need.colors else []),
        f"states {', '.join(dict.fromkeys(state for each in same for state in each.states))}",
        f"first at {need.seconds:.1f} s",
        f"the game draws {need.drawn or 'nothing that shows'}",
        f"now {_plays(need.art)}",
    ]
    advice = ["Draw it pointing right." if need.sort == "figure" and need.art.role == "shot" else pose]
    advice += [f'Use `viewBox="0 0 {box}"`, and about {_shapes(need)} shapes.']
    if need.family or need.has_teams or len(colors) > 1:
        advice.append('Its colour is a rule: give its largest shapes `class="team"`.')
    if description:
        advice.append(f"It is described as {_quoted(description)}.")
    return [
        f"**{', '.join(_quoted(each.name) for each in same)}** -> `{need.file}`",
        f"- {'; '.join(facts)}.",
        f"- {' '.join(advice)}",
        "",
    ]


def _shapes(need: KindNeed) -> int:
    return (
        10
        if need.sort in ("stretch", "repeat")
        else min(max(round((need.size[0] * need.size[1]) ** 0.5 / 2), 6), 40)
    )


def _scenery(needs: Needs) -> list[str]:
    lines, (width, height) = [], needs.size
    if behind := [need for need in needs.materials if need.file == f"{BACKDROP}.svg"]:
        lines.append(
            f'- `{BACKDROP}.svg`, `viewBox="0 0 {width} {height}"`: what lies behind everything, in place of '
            f"{', '.join(f'{_quoted(need.name)} ({_tone(need.color)})' for need in behind[:4])}."
        )
    for need in needs.materials:
        if need.stem and need not in behind:
            advice = _TILES.get(need.art.role, "").format(stem=need.stem)
            lines.append(f"- `{need.file}`: {_material(need)} {advice}")
    if rest := [need for need in needs.materials if not need.stem]:
        lines += ["", _OTHER_SCENERY]
        lines += [f"- {_material(need)}" for need in rest[:12]]
    return lines


def _material(need: MaterialNeed) -> str:
    left, top, right, bottom = need.box
    return (
        f"{_quoted(need.name)}, {need.art.role}, {_tone(need.color)}, {need.share:.0%} of the window, "
        f"x {left}-{right}, y {top}-{bottom}, about {need.thickness} px thick; now {_plays(need.art)}."
    )


def _conventions(view: str) -> str:
    """Without the parts that are marked for the other view."""
    text = files(__package__).joinpath("conventions.md").read_text("utf-8")
    text = re.sub(rf"<!-- (?!{view} )\w+ -->\n.*?<!-- end -->\n", "", text, flags=re.DOTALL)
    return re.sub(r"<!-- \w+ -->\n", "", text).replace("SETTINGS", ", ".join(SETTINGS))


def _plays(art: KindArt | MaterialArt) -> str:
    if art.source == "user":
        return f"your {_quoted(art.art)}"
    return "the game's own shapes" if art.art == GAME else f"the stock {art.art}"


def _quoted(text: str) -> str:
    return printable(json.dumps(text[:200], ensure_ascii=False))


def _hex(color: Rgb) -> str:
    return f"#{bytes(color).hex()}"


def _tone(color: Rgb) -> str:
    return f"{_hex(color)}, lightness {lab_of(color)[0]:.0f}"


def _size(size: tuple[int, int]) -> str:
    return f"{size[0]}x{size[1]}"
