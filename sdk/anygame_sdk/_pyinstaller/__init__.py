"""Hooks that PyInstaller finds through the `pyinstaller40` entry point."""

import re
from pathlib import Path

from anygame_sdk.config import FILE_NAME

PACKAGE = Path(__file__).parents[1]
#: Playing a look needs no jobs or video codecs. gRPC stays, for `Session(server=...)`.
LEFT_OUT = ["anygame_sdk.api", "anygame_sdk.client.jobs", "anygame_sdk.video", "scipy"]


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]


def data_files() -> list[Path]:
    """What play reads of the package, besides its code: the lexicon, the looks, the library and so on."""
    files = [*PACKAGE.glob("*.toml"), *PACKAGE.glob("looks/**/*.*")]
    return sorted(file for file in files if file.suffix not in (".py", ".pyc") and file.is_file())


def package_files() -> list[tuple[str, str]]:
    """Each with its folder in a build."""
    return [(str(file), str(file.parent.relative_to(PACKAGE.parent))) for file in data_files()]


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
