"""Hooks that PyInstaller finds through the `pyinstaller40` entry point."""

import re
from pathlib import Path

from anygame_sdk.config import FILE_NAME

#: Playing a look needs no jobs or video codecs. gRPC stays, for `Session(server=...)`.
LEFT_OUT = ["anygame_sdk.api", "anygame_sdk.client.jobs", "anygame_sdk.video", "scipy"]


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]


def package_files() -> list[tuple[str, str]]:
    """The lexicon, the bundled looks and the library, each with its folder in a build."""
    package = Path(__file__).parents[1]
    patterns = "lexicon.toml", "looks/bundled/*", "looks/library/index.json", "looks/library/drawings/*.svg"
    paths = [path for pattern in patterns for path in sorted(package.glob(pattern))]
    return [(str(path), str(path.parent.relative_to(package.parent))) for path in paths]


def files_beside(script: str) -> list[Path]:
    """The game's agr.toml, and the looks that its code names. The others are drafts, and stay private."""
    folder = Path(script).parent
    sources = {Path(script), *folder.glob("*.py"), *folder.glob("*/*.py")}
    code = "\n".join(path.read_text("utf-8", "replace") for path in sources if path.is_file())
    looks = [
        look
        for look in sorted(folder.glob("*.look"))
        if re.search(rf"""["'/\\]{re.escape(look.stem)}(\.look)?["']""", code, re.IGNORECASE)
    ]
    return [path for path in (folder / FILE_NAME, *looks) if path.is_file()]
