extends RefCounted
## A tile map whose tiles are squares of one colour, as boxes with materials.

const Art = preload("art.gd")
const Calls = preload("calls.gd")
const Tiles = preload("tiles.gd")

const _TILE := -2  # in place of a line. origins.py has the same
const _MAX_CELLS := 40_000

static var _sets := {}  # whether each is plain, by its instance id and its count of sources


static func is_plain(node: Node) -> bool:
	if node is not TileMapLayer or node.tile_set == null or node.get_used_rect().get_area() > _MAX_CELLS:
		return false
	var tiles: TileSet = node.tile_set
	var key := [tiles.get_instance_id(), tiles.get_source_count()]
	if not _sets.has(key):
		var sources := range(tiles.get_source_count()).map(tiles.get_source_id).map(tiles.get_source)
		_sets[key] = tiles.tile_shape == TileSet.TILE_SHAPE_SQUARE and sources.all(_is_plain.bind(tiles.tile_size))
	return _sets[key]


## `number_of` numbers an object, and `substance` is the material that the layer's name gives.
static func calls_of(layer: TileMapLayer, substance: String, number_of: Callable) -> Calls:
	var calls := Calls.new()
	var size := Vector2(layer.tile_set.tile_size)
	for box: Array in _boxes(layer) if layer.enabled else []:
		var cells: Rect2i = box[0]
		var data: TileData = box[1]
		var source: TileSetAtlasSource = layer.tile_set.get_source(layer.get_cell_source_id(cells.position))
		var region := source.get_tile_texture_region(layer.get_cell_atlas_coords(cells.position))
		var color := Art.image_of(source.texture).get_pixelv(region.get_center()) * data.modulate
		calls.origin = Vector3(_TILE, number_of.call(data), 0)
		calls.objects[int(calls.origin.y)] = ["", {"material": Tiles.name_of(layer, data, source, substance).left(200)}]
		calls.add_rect(Rect2(Vector2(cells.position) * size, Vector2(cells.size) * size), color)
	return calls


## The cells of each, and their tile. A run in a row joins one of the same width above it.
static func _boxes(layer: TileMapLayer) -> Array:
	var used := layer.get_used_rect()
	var boxes := []
	var above := {}
	for y in range(used.position.y, used.end.y):
		var row := {}
		var start := used.position.x
		var run: TileData = null
		for x in range(used.position.x, used.end.x + 1):
			var data := layer.get_cell_tile_data(Vector2i(x, y))
			if data == run:
				continue
			if run:
				var key := [start, x, run]
				if not above.has(key):
					boxes.append([Rect2i(start, y, x - start, 0), run])
				row[key] = above.get(key, boxes[-1])
				row[key][0].size.y += 1
			start = x
			run = data
		above = row
	return boxes


static func _is_plain(source: TileSetSource, size: Vector2i) -> bool:
	var atlas := source as TileSetAtlasSource
	var image := Art.image_of(atlas.texture) if atlas and atlas.texture else null
	if image == null or size.x < 3 or size.y < 3:
		return false
	for tile in atlas.get_tiles_count():
		var region := atlas.get_tile_texture_region(atlas.get_tile_id(tile))
		if region.size != size or not Rect2i(Vector2i.ZERO, image.get_size()).encloses(region):
			return false
		var inside := image.get_region(region.grow(-1))  # it may have a rim
		var filled: Image = inside.duplicate()
		filled.fill(inside.get_pixel(0, 0))
		if filled.get_data() != inside.get_data():
			return false
	return true
