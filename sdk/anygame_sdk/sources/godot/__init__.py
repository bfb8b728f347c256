"""Capture for Godot 4 projects. docs/godot.md describes the rules.

project (a private copy) -> launch (the engine, with the addon) -> bridge -> frames (play.godot runs them)
"""
