"""The render server and its backends."""
