"""How much art is read."""

from anygame_sdk.errors import AnygameError

MAX_FILES = 5000  # pictures in a folder
MAX_ENTRIES = 50_000  # files of any sort that are looked at to find them
MAX_DEPTH = 8  # folders within it
MAX_BYTES = 32 << 20  # in a file
MAX_TEXT_BYTES = 4 << 20  # in an SVG or a JSON file
MAX_PIXELS = 32 << 20  # in a file, counting every frame
MAX_TOTAL_PIXELS = 96 << 20  # that are kept
MAX_CELS = 256
MAX_REPLACED = 200  # entries of `data-replaces` in a file
MAX_SHAPES = 100  # an SVG with more has its own shading, and is not finished
SPRITE_SIDE = 512  # a larger sprite is reduced to this
SCENERY_SIDE = 2048


class ArtError(AnygameError):
    """One file cannot be used. The message follows its name."""
