extends GridMap
## A round island with a beach, a road and pines. anygame takes each item's name for what it is.

const Shapes = preload("shapes.gd")

enum { GRASS, SAND, DIRT, PINE }

const RADIUS := 17
const _GROUNDS := {"Grass": Color("5f9e52"), "Sand": Color("d9c58b"), "Dirt": Color("9c7a4e")}


func _init() -> void:
	cell_size = Vector3.ONE
	mesh_library = MeshLibrary.new()
	for ground: String in _GROUNDS:
		_add_item(ground, Shapes.box(Vector3.ONE, _GROUNDS[ground]), 0)
	_add_item("Pine", Shapes.cylinder(0, 1, 3.6, Color("2f6b3a")), 1.3)
	for z in range(-RADIUS, RADIUS):
		for x in range(-RADIUS, RADIUS):
			var shore := RADIUS - Vector2(x + 0.5, z + 0.5).length()
			var is_road := absf(x + 0.5 - 1.5 * sin((z + 9) / 3.5)) < 1.3 and z > -10
			if shore > 0:
				set_cell_item(Vector3i(x, -1, z), SAND if shore < 2.5 else DIRT if is_road else GRASS)
			if shore > 3 and absi(x) > 3 and z < 6 and randf() < (0.12 if shore < 6 else 0.015):
				set_cell_item(Vector3i(x, 0, z), PINE)
	var sea := Shapes.body(Shapes.box(Vector3(400, 0.1, 400), Color("4a86c8")))
	sea.name = "Water"
	sea.position.y = -0.25
	add_child(sea)


## The nearest place to `place` that is on the island, and clear of the castle.
func ashore(place: Vector3) -> Vector3:
	var flat := Vector2(place.x, place.z).limit_length(RADIUS - 1)
	var from_castle := flat - Vector2(0, -11)
	flat += from_castle.normalized() * maxf(0, 3.2 - from_castle.length())
	return Vector3(flat.x, place.y, flat.y)


## A place at least `clearance` from `avoided`.
func spot(avoided: Vector3, clearance: float) -> Vector3:
	var place := avoided
	while place.distance_to(avoided) < clearance:
		place = ashore(Vector3.RIGHT.rotated(Vector3.UP, randf() * TAU) * (RADIUS - 3) * sqrt(randf()))
	return place


func _add_item(item: String, mesh: Mesh, lift: float) -> void:
	var id := mesh_library.get_last_unused_item_id()
	mesh_library.create_item(id)
	mesh_library.set_item_name(id, item)
	mesh_library.set_item_mesh(id, mesh)
	mesh_library.set_item_mesh_transform(id, Transform3D.IDENTITY.translated(Vector3(0, lift, 0)))
