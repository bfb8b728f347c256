"""Render the samples' frames in finished art: the pictures that the storybook look is fitted to."""

from anygame_samples.finished.renderer import FinishedPass

__all__ = ["FinishedPass"]
