"""Hooks that PyInstaller finds through the `pyinstaller40` entry point."""

from pathlib import Path

from anygame_sdk.config import FILE_NAME

#: Modules that are imported by name, where PyInstaller cannot see it.
HIDDEN = ["anygame_server.__main__", "anygame_server.look_backend", "anygame_server.service.passthrough"]
#: Playing needs no jobs and no shared server, and so not torch or the video codecs.
LEFT_OUT = [
    "anygame_sdk.sources.video",
    "anygame_sdk.client.jobs",
    "anygame_sdk.video",
    "anygame_server.fitting",
    "anygame_server.service.fit",
    "anygame_server.service.metrics",
    "anygame_server.service.restyle",
    "anygame_server.service.team",
]
#: SciPy and ONNX Runtime mention these and need none, but PyInstaller would pack any that is installed.
FRAMEWORKS = ["cupy", "dask", "jax", "tensorflow", "torch", "transformers"]


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]


def package_files() -> list[tuple[str, str]]:
    """The lexicon and the bundled looks, each with its folder in a build."""
    package = Path(__file__).parents[1]
    paths = [package / "lexicon.toml", *sorted(package.glob("looks/bundled/*"))]
    return [(str(path), str(path.parent.relative_to(package.parent))) for path in paths]


def files_beside(script: str) -> list[Path]:
    """The game's agr.toml and looks."""
    folder = Path(script).parent
    return [path for path in (folder / FILE_NAME, *sorted(folder.glob("*.look"))) if path.is_file()]
