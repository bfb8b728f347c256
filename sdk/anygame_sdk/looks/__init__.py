"""The look renderer: learned textures and a small network, played on a CPU without torch."""
