"""The Agent Skill that teaches a coding agent to draw a game's art."""

from __future__ import annotations

from importlib.resources import files
from pathlib import Path

from anygame_sdk.outputs import OutputError, claim, whole_file

NAME = "anygame-art"
_HOMES = (".agents", ".claude")  # Claude Code looks in its own folder, and most others in the first


def skill_text() -> str:
    return files(__package__).joinpath("SKILL.md").read_text("utf-8")


def install_skill(project: Path, *, overwrite: bool = False) -> list[Path]:
    """A copy that is the same already, as from a teammate's checkout, is left as it is."""
    if not project.is_dir():
        raise OutputError(f"There is no folder {project}. Name the one that holds your game.")
    paths, data = [project / home / "skills" / NAME / "SKILL.md" for home in _HOMES], skill_text().encode()
    stale = {path.resolve(): path for path in paths if not (path.is_file() and path.read_bytes() == data)}
    with claim(*stale.values(), overwrite=overwrite):
        for path in stale.values():
            with whole_file(path) as scratch:
                scratch.write_bytes(data)
    return paths
