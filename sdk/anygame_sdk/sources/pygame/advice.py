"""What capture says when it is unsure, with the lines that would mend it. See docs/capture.md."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from anygame_sdk.config import FILE_NAME, Layers
from anygame_sdk.names import printable

OPENGL = """\
This game draws with OpenGL, which capture cannot see. Hand its frames over with anygame_sdk.gl:

    scene = anygame_sdk.gl.Scene(ctx, anygame_sdk.Session())  # once
    scene.camera(view, projection)                            # the rest before each flip
    scene.scenery(ground_mesh, "grass")
    scene.entity(enemy, enemy_mesh, model, kind="goblin")
    scene.present()

docs/moderngl.md has a whole example."""

RENDERER = """\
This game draws with pygame._sdl2's Renderer, which capture cannot see. Draw on the Surface that
pygame.display.set_mode() returns, with blit() and pygame.draw, and show it with pygame.display.flip()."""

_SESSION = "session = anygame_sdk.Session()  # once, after: import anygame_sdk"


class Doubt(NamedTuple):
    text: str
    layers: tuple[tuple[str, str], ...] = ()  # each a list under [layers], and a name to put in it
    hint: str = ""  # a line of Python


def compose(doubts: Sequence[Doubt], layers: Layers) -> str:
    """All the doubts, then one table that mends them and keeps the `layers` that the game already has."""
    parts = []
    for doubt in doubts:
        parts += [doubt.text, _indented([_SESSION, doubt.hint])] if doubt.hint else [doubt.text]
    mends = {name: layer for doubt in doubts for layer, name in doubt.layers}
    if mends:
        lists = {layer: [name for name in names if name not in mends] for layer, names in layers}
        for name, layer in mends.items():
            lists[layer].append(name)
        lines = [f"{layer} = [{', '.join(map(_quoted, names))}]" for layer, names in lists.items() if names]
        where = "in place of the [layers] table of" if layers.written else "at the end of"
        parts += [f"Put this {where} {FILE_NAME}, beside the game:", _indented(["[layers]", *lines])]
    return "\n\n".join(parts)


def listed(names: Iterable[str]) -> str:
    return ", ".join(map(printable, names))


def _indented(lines: list[str]) -> str:
    return "\n".join(f"    {line}" for line in lines)


def _quoted(name: str) -> str:
    """A TOML string, with nothing in it that would end it or steer a terminal."""
    letters = name.encode(errors="replace").decode()  # TOML has no lone surrogates
    plain = (c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08x}" for c in letters)
    return '"' + "".join(plain) + '"'
