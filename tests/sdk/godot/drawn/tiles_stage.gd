extends TileMapLayer
## A tile map, with a body on it that draws its own bar.


func _ready() -> void:
	var image := Image.create_empty(16, 16, false, Image.FORMAT_RGBA8)
	image.fill(Color.DARK_GREEN)
	var source := TileSetAtlasSource.new()
	source.resource_name = "grass"
	source.texture = ImageTexture.create_from_image(image)
	source.create_tile(Vector2i.ZERO)
	tile_set = TileSet.new()
	tile_set.add_source(source)
	for cell in 200:
		set_cell(Vector2i(cell % 20, floori(cell / 20.0)), 0, Vector2i.ZERO)
	var grunt := preload("bars_stage.gd").Grunt.new()
	grunt.position = Vector2(100, 60)
	add_child(grunt)
