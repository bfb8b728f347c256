"""What makes frames: pygame, Godot, moderngl and plain video, and what they share."""
