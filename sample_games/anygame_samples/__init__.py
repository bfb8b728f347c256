"""The sample games, and the finished pass that renders their clips."""
