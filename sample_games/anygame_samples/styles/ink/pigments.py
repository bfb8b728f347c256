"""The few colours that everything is painted in."""

SUMI = "#1f1a1c"
SHELL = "#faf3df"
VERMILION = "#dc3f26"
INDIGO = "#2f5496"
OCHRE = "#e9b23c"
