"""Turns what a moderngl game declares through `anygame_sdk.gl` into frames."""
