"""A 2D Godot scene as strokes, for the classifier that sorts a pygame game's. This part needs pygame.

calls (what each item drew) -> canvas (strokes, by placing and pictures, with origins) -> capture (frames)
"""
