"""What the page is told, as values for JSON."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import anygame_sdk as agr
from anygame_sdk.config.values import Role
from anygame_sdk.config.writing import entries_in
from anygame_sdk.looks.format import default_first
from anygame_sdk.looks.settings import SETTINGS

if TYPE_CHECKING:
    from anygame_sdk.editing.things import Thing


def clip_state(editor: agr.Editor, frame: int) -> dict[str, Any]:
    revision, settled = editor.revision, editor.is_settled  # first, so that nothing is older than they say
    clip, config, cast = editor.clip, editor.config, editor.cast(min(frame, len(editor.clip) - 1))
    kinds, materials, roles = (
        entries_in(config, f"casting.{name}") for name in ("kinds", "materials", "roles")
    )
    clearest, (undo, redo) = editor.clearest_frames(), editor.history
    return {
        "revision": revision, "settled": settled, "trouble": editor.trouble,
        "undo": undo[-1:], "redo": redo[-1:], "file": str(editor.config_file),
        "game": clip.game or clip.path.stem, "take": str(clip.path),
        "size": clip.size, "frames": len(clip), "fps": clip.fps,
        "look": Path(editor.look).name, "setting": cast.setting, "view": cast.view,
        "looks": default_first(), "settings": list(SETTINGS), "roles": get_args(Role),
        "options": asdict(config.look), "hasFinish": editor.has_finish,
        "kinds": [
            {
                "name": name, "art": art.art, "source": art.source, "role": art.role, "reason": art.reason,
                "file": art.files[0][0] if art.files else "", "frame": clearest.get(name),
                "chosen": kinds.get(name) or "", "chosenRole": roles.get(name) or "",
            }
            for name, art in cast.kinds.items()
        ],
        "materials": [
            {
                "name": name, "art": art.art, "source": art.source, "role": art.role, "reason": art.reason,
                "color": art.color, "frame": clearest.get(name), "chosen": materials.get(name) or "",
            }
            for name, art in cast.materials.items()
        ],
        "problems": [
            {"text": each.text, "frame": each.frame, "thing": thing_state(editor, each.thing)}
            for each in editor.problems()
        ],
    }  # fmt: skip


def thing_state(editor: agr.Editor, thing: Thing | None) -> dict[str, Any] | None:
    if thing is None:
        return None
    chosen = entries_in(editor.config, "layers").get(thing.group) or ""
    return vars(thing) | {"names": sorted(thing.names), "chosenLayer": chosen}
