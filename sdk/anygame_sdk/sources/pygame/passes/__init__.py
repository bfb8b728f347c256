"""Turns a frame's sorted strokes into its passes and its drawing, on whichever thread reads them."""
