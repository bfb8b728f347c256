extends RefCounted
## A copy of the tiles of a TileMapLayer that are in view, each drawn as its own material's label.

const Art = preload("art.gd")
const Labels = preload("labels.gd")
const Names = preload("names.gd")
const Shot = preload("shot.gd")

const _CHUNK := 16  # cells a side
const _OVERHANG := 4  # cells that a large tile may reach over
const _ALIKE := 0.4  # in RGB from 0 to 1
const _BYTES_A_FRAME := 50_000  # of tile data that is searched for changes

var _layer: TileMapLayer
var _substance: String
var _labels: Labels
var _item := RenderingServer.canvas_item_create()
var _chunks: Dictionary[Vector2i, Array] = {}  # the canvas items of each
var _paints: Dictionary[int, Labels.Paint] = {}
var _known: Dictionary[TileData, int] = {}
var _solids: Array[Vector3] = []  # the first colour of each group of tiles that collide
var _data := PackedByteArray()
var _allowance := 0


func _init(layer: TileMapLayer, substance: String, labels: Labels) -> void:
	_layer = layer
	_substance = substance
	_labels = labels
	RenderingServer.canvas_item_set_visibility_layer(_item, 0)
	RenderingServer.canvas_item_set_parent(_item, layer.get_canvas_item())
	RenderingServer.canvas_item_set_draw_index(_item, -1)  # over the layer's own tiles, under its children


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for items: Array in _chunks.values() + [[_item]]:
			items.map(RenderingServer.free_rid)


## Puts the copy on the visibility layers `bits`, brought up to date, or with 0 takes it off all.
func show(shot: Shot, bits: int) -> void:
	var is_drawn := bits and _layer.enabled and _layer.tile_set and _layer.is_visible_in_tree()
	RenderingServer.canvas_item_set_visibility_layer(_item, bits if is_drawn else 0)
	if not is_drawn:
		return
	RenderingServer.canvas_item_set_sort_children_by_y(_item, _layer.y_sort_enabled)
	var changed := _has_changed()
	var view := _chunks_in_view(shot)
	for chunk: Vector2i in _chunks.keys():
		if changed or not view.grow(1).has_point(chunk):
			_chunks[chunk].map(RenderingServer.free_rid)
			_chunks.erase(chunk)
	for y in range(view.position.y, view.end.y):
		for x in range(view.position.x, view.end.x):
			if not _chunks.has(Vector2i(x, y)):
				_chunks[Vector2i(x, y)] = _build(Vector2i(x, y) * _CHUNK)


## set_cell() sends no signal.
func _has_changed() -> bool:
	_allowance += _BYTES_A_FRAME
	if _allowance < _data.size():
		return false
	var earlier := _data
	_allowance = 0
	_data = _layer.tile_map_data
	return _data != earlier


func _chunks_in_view(shot: Shot) -> Rect2i:
	var to_local := (shot.to_frame * _layer.get_global_transform_with_canvas()).affine_inverse()
	var cells := Rect2i(_layer.local_to_map(to_local.origin), Vector2i.ZERO)
	for corner: Vector2 in [Vector2(shot.size.x, 0), Vector2(0, shot.size.y), Vector2(shot.size)]:
		cells = cells.expand(_layer.local_to_map(to_local * corner))
	cells = cells.grow(_OVERHANG).intersection(_layer.get_used_rect())
	var first := Vector2i((Vector2(cells.position) / _CHUNK).floor())
	return Rect2i(first, Vector2i((Vector2(cells.end) / _CHUNK).ceil()) - first)


func _build(first: Vector2i) -> Array:
	var items: Dictionary[Vector3, RID] = {}
	for index in _CHUNK * _CHUNK:
		@warning_ignore("integer_division")
		var cell := first + Vector2i(index % _CHUNK, index / _CHUNK)
		var id := _layer.get_cell_source_id(cell)
		var source := (
			_layer.tile_set.get_source(id) as TileSetAtlasSource if _layer.tile_set.has_source(id) else null
		)
		var place := _layer.get_cell_atlas_coords(cell)
		if source == null or source.texture == null or not source.has_tile(place):
			continue
		var data := _layer.get_cell_tile_data(cell)
		var region := Rect2(source.get_tile_texture_region(place))
		var centre := _layer.map_to_local(cell)
		var row := centre.y + data.y_sort_origin + _layer.y_sort_origin if _layer.y_sort_enabled else 0.0
		var key := Vector3(_label(data, source, region), data.z_index, row)
		if not items.has(key):
			items[key] = _new_item(int(key.x), data.z_index, row)
		_add_tile(items[key], cell, data, source.texture, region, centre - Vector2(0, row))
	return items.values()


func _add_tile(
	item: RID, cell: Vector2i, data: TileData, texture: Texture2D, region: Rect2, centre: Vector2
) -> void:
	var turned := _layer.is_cell_transposed(cell)
	var mirror := Vector2(
		-1 if _layer.is_cell_flipped_h(cell) else 1, -1 if _layer.is_cell_flipped_v(cell) else 1
	)
	var flips := Vector2(-1 if data.flip_h else 1, -1 if data.flip_v else 1)
	var origin := Vector2(data.texture_origin)
	var transposed := data.transpose != turned
	var span := _swapped(region.size) if transposed else region.size
	var corner := centre - (_swapped(origin) if turned else origin) * mirror - span / 2
	var size := region.size * mirror * (_swapped(flips) if turned else flips)
	texture.draw_rect_region(item, Rect2(corner, size), region, data.modulate, transposed)


func _new_item(label: int, z: int, row: float) -> RID:
	if not _paints.has(label):
		_paints[label] = _labels.paint(label, null, false)
	var item := RenderingServer.canvas_item_create()
	RenderingServer.canvas_item_set_parent(item, _item)
	RenderingServer.canvas_item_set_interpolated(item, false)
	RenderingServer.canvas_item_set_transform(item, Transform2D(0, Vector2(0, row)))
	RenderingServer.canvas_item_set_z_index(item, z)
	RenderingServer.canvas_item_set_material(item, _paints[label].material.get_rid())
	RenderingServer.canvas_item_set_default_texture_filter(
		item, RenderingServer.CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	)
	return item


## The material that a tile, its source or its layer is named for, if any.
static func name_of(layer: TileMapLayer, data: TileData, source: TileSetAtlasSource, substance: String) -> String:
	var tiles := layer.tile_set
	var name := str(data.get_custom_data("material")) if tiles.get_custom_data_layer_by_name("material") >= 0 else ""
	if not name and data.terrain_set >= 0 and data.terrain >= 0:
		name = tiles.get_terrain_name(data.terrain_set, data.terrain)
	if not name:
		name = Names.word_from([source.resource_name], Names.SUBSTANCES)
	return substance if not name and substance not in Names.UNDERFOOT else name


func _label(data: TileData, source: TileSetAtlasSource, region: Rect2) -> int:
	if not _known.has(data):
		var name := name_of(_layer, data, source, _substance)
		var color := Art.mean(source.texture, region) * data.modulate
		if not name and _is_solid(data):
			name = _solid_name(color)
		_known[data] = _labels.of_name(name) if name else Labels.of_color(color)
	return _known[data]


func _is_solid(data: TileData) -> bool:
	return range(_layer.tile_set.get_physics_layers_count()).any(data.get_collision_polygons_count)


## The tops, corners and insides of one ground differ in colour, and should be one material all the same.
func _solid_name(color: Color) -> String:
	if _solids.is_empty():
		_find_solids()
	var group := maxi(_group_of(color), 0)
	return "solid" if group == 0 else "solid-%d" % (group + 1)


## In the tile set's own order, so that names do not depend on what was seen first.
func _find_solids() -> void:
	for index in _layer.tile_set.get_source_count():
		var source := _layer.tile_set.get_source(_layer.tile_set.get_source_id(index)) as TileSetAtlasSource
		for tile in source.get_tiles_count() if source and source.texture else 0:
			var place := source.get_tile_id(tile)
			if _is_solid(source.get_tile_data(place, 0)):
				var color := Art.mean(source.texture, source.get_tile_texture_region(place))
				if _group_of(color) < 0:
					_solids.append(Vector3(color.r, color.g, color.b))


func _group_of(color: Color) -> int:
	var point := Vector3(color.r, color.g, color.b)
	return _solids.find_custom(func(first: Vector3) -> bool: return first.distance_to(point) < _ALIKE)


static func _swapped(vector: Vector2) -> Vector2:
	return Vector2(vector.y, vector.x)
