"""Kart: a cup of three races in real 3D. Shows how a moderngl game uses `anygame_sdk.gl`."""
