extends TileMapLayer
## Grass with a crossing of paths and a few ponds. Each tile's "material" names it for anygame.

const Pictures = preload("pictures.gd")

enum { GRASS, DIRT, SAND, WATER }

const TILE := 8
const SIZE := Vector2i(150, 96)
const COLORS := {
	"grass": Color("5f9e52"), "dirt": Color("9c7a4e"), "sand": Color("d9c58b"), "water": Color("4a86c8")
}
const PONDS: Array[Vector3] = [
	Vector3(54, 36, 8), Vector3(104, 64, 10), Vector3(24, 74, 9), Vector3(122, 20, 8)
]


func _init() -> void:
	z_index = -1
	tile_set = TileSet.new()
	tile_set.tile_size = Vector2i(TILE, TILE)
	tile_set.add_custom_data_layer()
	tile_set.set_custom_data_layer_name(0, "material")
	tile_set.set_custom_data_layer_type(0, TYPE_STRING)
	for ground: String in COLORS:
		var source := TileSetAtlasSource.new()
		source.texture = Pictures.box(TILE, COLORS[ground])
		source.texture_region_size = tile_set.tile_size
		source.create_tile(Vector2i.ZERO)
		tile_set.add_source(source)
		source.get_tile_data(Vector2i.ZERO, 0).set_custom_data("material", ground)
	for y in SIZE.y:
		for x in SIZE.x:
			set_cell(Vector2i(x, y), _ground_at(Vector2(x, y)), Vector2i.ZERO)


func centre() -> Vector2:
	return Vector2(SIZE * TILE) / 2


func is_dry(place: Vector2) -> bool:
	return get_cell_source_id(local_to_map(place)) in [GRASS, DIRT, SAND]


## A dry place at least `clearance` from `avoided`.
func spot(avoided: Vector2, clearance: float, on_grass: bool) -> Vector2:
	var place := avoided
	while (
		place.distance_to(avoided) < clearance
		or not is_dry(place)
		or (on_grass and _ground_at(place / TILE) != GRASS)
	):
		place = Vector2(randf(), randf()) * centre() * 2
	return place


func _ground_at(cell: Vector2) -> int:
	for pond in PONDS:
		var gap := ((cell - Vector2(pond.x, pond.y)) * Vector2(0.8, 1.1)).length() - pond.z
		if gap < 2:
			return WATER if gap < 0 else SAND
	return (
		DIRT
		if absf(cell.y - 50 - 4 * sin(cell.x / 13)) < 2.5 or absf(cell.x - 80 - 5 * sin(cell.y / 11)) < 2.5
		else GRASS
	)
