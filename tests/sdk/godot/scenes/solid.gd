extends Node3D
## Each kind has a colour of its own, so that the game's picture says where its ids belong.

const Flat = preload("flat.gd")

var _camera := Camera3D.new()
var _player := CharacterBody3D.new()
var _bones := Skeleton3D.new()
var _grid := GridMap.new()


static func cube(side: float, color: Color) -> BoxMesh:
	var mesh := BoxMesh.new()
	mesh.size = Vector3.ONE * side
	mesh.material = StandardMaterial3D.new()
	mesh.material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	mesh.material.albedo_color = color
	return mesh


func _ready() -> void:
	_camera.fov = 50
	_camera.look_at_from_position(Vector3(0, 6, 11), Vector3(0, 2, 0))
	var body := MeshInstance3D.new()
	body.mesh = cube(1, Color.RED)
	_player.name = "Player"
	_player.add_child(body)
	var sign_post := Label3D.new()
	sign_post.text = "I"
	sign_post.pixel_size = 0.03
	sign_post.position = Vector3(-5, 6, 0)
	var ghost := Sprite3D.new()
	ghost.name = "Ghost"
	ghost.texture = Flat.picture(Color.MAGENTA, 8, 4)
	ghost.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	ghost.alpha_cut = SpriteBase3D.ALPHA_CUT_DISCARD
	ghost.pixel_size = 0.1
	ghost.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	ghost.position = Vector3(5, 1, 0)
	_add_cells()
	for node: Node in [_camera, _player, sign_post, ghost, _worm(), _tower(), _swarm()]:
		add_child(node)


func step(frame: int) -> void:
	_camera.position.x = 0.05 * frame
	_player.position = Vector3(-4 + 0.1 * frame, 0.5, 2)
	_bones.set_bone_pose_position(0, Vector3(0.2 * frame, 0, 0))
	if frame == 4:
		_grid.set_cell_item(Vector3i(-3, 0, -1), GridMap.INVALID_CELL_ITEM)


func _add_cells() -> void:
	_grid.cell_size = Vector3.ONE
	_grid.mesh_library = MeshLibrary.new()
	for item in 2:
		_grid.mesh_library.create_item(item)
		_grid.mesh_library.set_item_name(item, ["Grass", "Crate"][item])
		_grid.mesh_library.set_item_mesh(item, cube(1, [Color8(0, 90, 0), Color.YELLOW][item]))
	for z in range(-3, 4):
		for x in range(-7, 7):
			_grid.set_cell_item(Vector3i(x, -1, z), 0)
	for x: int in [-3, -1]:
		_grid.set_cell_item(Vector3i(x, 0, -1), 1)
	add_child(_grid)


## A cube that only its bone moves.
func _worm() -> Node3D:
	var plain := cube(1, Color.CYAN)
	var arrays := plain.get_mesh_arrays()
	arrays[Mesh.ARRAY_BONES] = PackedInt32Array()
	arrays[Mesh.ARRAY_WEIGHTS] = PackedFloat32Array()
	for vertex: Vector3 in arrays[Mesh.ARRAY_VERTEX]:
		arrays[Mesh.ARRAY_BONES].append_array([0, 0, 0, 0])
		arrays[Mesh.ARRAY_WEIGHTS].append_array([1, 0, 0, 0])
	var skinned := MeshInstance3D.new()
	skinned.mesh = ArrayMesh.new()
	skinned.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	skinned.material_override = plain.material
	skinned.skeleton = ^".."
	_bones.add_bone("only")
	_bones.add_child(skinned)
	_bones.add_to_group("worms")
	_bones.position = Vector3(0, 0.5, 2)
	return _bones


func _tower() -> CSGBox3D:
	var tower := CSGBox3D.new()
	tower.name = "Tower"
	tower.size = Vector3(1.5, 2, 0.2)
	tower.position = Vector3(2.5, 1, -1)
	tower.material = cube(1, Color.BLUE).material
	var hole := CSGBox3D.new()
	hole.size = Vector3(0.7, 0.7, 1)
	hole.operation = CSGShape3D.OPERATION_SUBTRACTION
	hole.material = tower.material
	tower.add_child(hole)
	return tower


## More than 256, so that an id's second byte counts too.
func _swarm() -> MultiMeshInstance3D:
	var node := MultiMeshInstance3D.new()
	node.name = "Bee"
	node.multimesh = MultiMesh.new()
	node.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	node.multimesh.mesh = cube(0.2, Color.GREEN)
	node.multimesh.instance_count = 300
	for index in 300:
		var place := Vector3(-4 + index % 30 * 0.32, 3 + floori(index / 30.0) * 0.34, 0)
		node.multimesh.set_instance_transform(index, Transform3D(Basis.IDENTITY, place))
	return node
