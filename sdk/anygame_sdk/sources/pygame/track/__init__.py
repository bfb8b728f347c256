"""Follows entities and the camera from frame to frame."""
