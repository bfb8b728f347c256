extends RefCounted
## Programmer art, made when the game starts.


static func box(side: int, color: Color) -> ImageTexture:
	var image := Image.create_empty(side, side, false, Image.FORMAT_RGBA8)
	image.fill(color)
	return ImageTexture.create_from_image(image)


## `squash` flattens it toward the bottom.
static func disc(side: int, color: Color, squash := 1.0) -> ImageTexture:
	var image := Image.create_empty(side, side, false, Image.FORMAT_RGBA8)
	var radii := Vector2(1, squash) * side / 2
	for y in side:
		for x in side:
			if ((Vector2(x + 0.5, side - y - 0.5) - radii) / radii).length() <= 1:
				image.set_pixel(x, y, color)
	return ImageTexture.create_from_image(image)
