"""The art of the bundled looks, a package for each, and the recipe that makes a look from one.

To add one, add a package that defines `STYLE`, a `finished.style.Style`. No other file changes. It needs:

- A model for each kind in `roster.py`. `plays="Goblin"` gives a model of any name that kind's role and size.
  A subject's picture is twice its body wide, so glow must fade out by then.
- A seamless 192-pixel tile for grass, dirt, stone, water, sand, road, kerb, snow, planks and space, and for
  the `upright` cliff and brick. The network sees about 8 pixels each way and not the world position, so keep
  edge effects narrow, and put grain in the tiles.
- A `Panorama` for 3D, and a `Backdrop` for side views.
- Optionally `shaders/`, whose files replace their namesakes in `finished/shaders/`.

Past 4 MB, the recipe lowers the WebP quality and then halves the phases. `pixel` is made from storybook.
"""
