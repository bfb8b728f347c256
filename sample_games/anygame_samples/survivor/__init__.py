"""Survivor: last five minutes against a growing horde. Shows how a game gives `Session` hints."""
