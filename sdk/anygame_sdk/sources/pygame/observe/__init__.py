"""Finds who drew each stroke, and gathers evidence for each group of strokes."""
