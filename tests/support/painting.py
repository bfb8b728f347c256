"""Painting with a Cast that a test has chosen."""

from anygame_sdk.looks.cast import Cast, KindArt, MaterialArt
from anygame_sdk.looks.painting import ArrayPainter, Composer


class Easel:
    """Paints each kind as the look's subject of that name."""

    def __init__(self, look):
        self.composer, self._painter = Composer(look), ArrayPainter()
        self._kinds = {name: KindArt(name, subject.role) for name, subject in look.subjects.items()}

    def paint(self, frame, grounds=None):
        """`grounds[i]` plays `frame.materials[i]`. By default each material plays itself."""
        names = [material.name for material in frame.materials]
        materials = dict(zip(names, grounds or map(MaterialArt, names), strict=True))
        return self._painter.paint(self.composer.compose(frame, Cast(kinds=self._kinds, materials=materials)))
