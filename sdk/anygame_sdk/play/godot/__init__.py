"""Playing a Godot project: its run, and the preview in its window."""
