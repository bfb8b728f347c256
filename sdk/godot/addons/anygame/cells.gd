extends RefCounted
## A GridMap in our own world: a MultiMesh for each of its items. The cells of some items are entities.

const Census = preload("census.gd")
const Labels = preload("labels.gd")
const Names = preload("names.gd")
const Shot = preload("shot.gd")
const Thing = preload("thing.gd")
const Twins = preload("twins.gd")

const _CELLS_A_FRAME := 2000  # that are searched for changes


class Batch:
	var name: String
	var first_id := 0  # 0 for scenery
	var many := MultiMesh.new()
	var cells := []
	var slots: Dictionary[Vector3i, int] = {}  # a cell keeps its slot, and so its id
	var poses: Dictionary[int, Transform3D] = {}  # by slot
	var paint: Labels.Paint
	var instances: Array[Twins.Instance] = []


var _grid: GridMap
var _substance: String
var _world: Twins
var _census: Census
var _library: MeshLibrary
var _batches: Dictionary[int, Batch] = {}
var _owed := 0


func _init(grid: GridMap, substance: String, world: Twins, census: Census) -> void:
	_grid = grid
	_substance = substance
	_world = world
	_census = census


func follow(shot: Shot) -> void:
	if _grid.mesh_library != _library:
		_library = _grid.mesh_library
		_batches.clear()
		_owed = 0
	_owed -= _CELLS_A_FRAME
	if _owed <= 0 and _library:
		_find_changes()
	var pose := _grid.get_global_transform_interpolated()
	var shown := _grid.is_visible_in_tree()
	for batch: Batch in _batches.values():
		batch.paint.follow()
		for instance in batch.instances:
			RenderingServer.instance_set_transform(instance.rid, pose)
			RenderingServer.instance_set_visible(instance.rid, shown)
		if batch.first_id and shown:
			var kind := _world.labels.of_kind(batch.name)
			for slot in batch.poses:
				shot.add_entity(
					batch.first_id + slot,
					kind,
					Color.WHITE,
					pose * batch.poses[slot],
					batch.many.mesh.get_aabb()
				)


## set_cell_item() sends no signal.
func _find_changes() -> void:
	_owed = 0
	for item in _library.get_item_list():
		var cells := _grid.get_used_cells_by_item(item)
		_owed += cells.size() * _library.get_item_list().size()  # each search passes over every cell
		if cells and not _batches.has(item) and _library.get_item_mesh(item):
			_batches[item] = _new_batch(item, cells.size())
		if _batches.has(item) and _batches[item].cells != cells:
			_fill(_batches[item], cells, _library.get_item_mesh_transform(item))


func _new_batch(item: int, count: int) -> Batch:
	var batch := Batch.new()
	batch.name = _library.get_item_name(item)
	batch.many.transform_format = MultiMesh.TRANSFORM_3D
	batch.many.mesh = _library.get_item_mesh(item)
	var source := batch.many.mesh.surface_get_material(0) if batch.many.mesh.get_surface_count() else null
	var word := Names.word_from([batch.name], Names.SUBSTANCES)
	if not word and Names.word_from([batch.name], Names.STRUCTURE):
		word = "floor"
	var label := (
		_world.labels.of_name(word if word else batch.name)
		if batch.name
		else _world.scenery_label(source, _substance, "")
	)
	if _census.sorting.is_entity_item(batch.name) and count <= Thing.MAX_INSTANCES:
		batch.first_id = _census.reserve(Thing.MAX_INSTANCES)
		label = Labels.ENTITIES + batch.first_id
	batch.paint = _world.paint(label, source, batch.first_id != 0)
	var base := batch.many.get_rid()
	batch.instances = [
		_world.instance(base, Twins.ENTITIES if batch.first_id else Twins.SCENERY), _world.blocker(base)
	]
	RenderingServer.instance_geometry_set_material_override(
		batch.instances[0].rid, batch.paint.material.get_rid()
	)
	return batch


func _fill(batch: Batch, cells: Array, within: Transform3D) -> void:
	batch.cells = cells
	batch.poses.clear()
	if not batch.first_id:
		batch.slots.clear()
	for cell: Vector3i in cells:
		if batch.slots.has(cell) or batch.slots.size() < Thing.MAX_INSTANCES or not batch.first_id:
			var axes := _grid.get_cell_item_basis(cell).scaled(Vector3.ONE * _grid.cell_scale)
			batch.poses[batch.slots.get_or_add(cell, batch.slots.size())] = (
				Transform3D(axes, _grid.map_to_local(cell)) * within
			)
	batch.many.instance_count = batch.slots.size()
	for slot in batch.slots.size():
		batch.many.set_instance_transform(
			slot, batch.poses.get(slot, Transform3D.IDENTITY.scaled(Vector3.ZERO))
		)
