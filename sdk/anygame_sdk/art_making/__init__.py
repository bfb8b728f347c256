"""Getting a game's `agr-art/` made, by a coding agent or an image model: see docs/art.md."""
