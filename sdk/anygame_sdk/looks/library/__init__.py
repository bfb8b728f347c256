"""The bundled library of drawings. `LIBRARY` describes them without reading any shape.

pixels = picture("submarine", FINISHES["clay"], (64, 48))
"""

from anygame_sdk.looks.library.index import LIBRARY, Entry
from anygame_sdk.looks.library.pictures import picture

__all__ = ["LIBRARY", "Entry", "picture"]
