"""Paints what lies behind the entities: textures read in world coordinates, joined by a small network."""
