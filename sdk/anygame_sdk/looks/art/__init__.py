"""The user's own art, and what its files' names say. `looks.format.art` reads it."""
