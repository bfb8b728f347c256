"""Wraps pygame's drawing functions, and keeps the strokes that make up each surface's picture."""
