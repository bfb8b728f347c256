"""Capture for moderngl games: declare the camera and meshes, and get true depth, normals and ids."""

from anygame_sdk.errors import MissingExtraError

try:
    import moderngl  # noqa: F401
except ImportError:
    raise MissingExtraError("anygame_sdk.gl draws with the moderngl package, so it", "gl") from None

from anygame_sdk.gl.scene import Scene
from anygame_sdk.gl.window import open_window
from anygame_sdk.sources.gl.mesh import Mesh

__all__ = ["Mesh", "Scene", "open_window"]
