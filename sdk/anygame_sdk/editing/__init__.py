"""What `anygame_sdk.Editor` is made of: things in a frame, single styled frames, and changes to undo."""
