"""Playing a Godot project: its run, its input, and the preview in its window."""
