"""Looks: art that finishes a game, played on a CPU. Frame + Look + Cast gives a draw list, which is blitted.

    look = open_look("clay")                              # looks.format
    caster = Caster(look, config)                         # looks.casting
    composer, painter = Composer(look), ArrayPainter()    # looks.painting
    picture = painter.paint(composer.compose(frame, caster.watch(frame)))

Casting and painting need only NumPy, Pillow and ONNX Runtime, and start no thread.
"""
