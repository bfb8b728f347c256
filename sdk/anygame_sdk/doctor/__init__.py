"""Checks of what this machine has. Each runs in a process of its own, since a broken library can crash."""
