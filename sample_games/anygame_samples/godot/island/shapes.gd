extends RefCounted
## Programmer art, made when the game starts.


static func paint(color: Color) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	return material


static func box(size: Vector3, color: Color) -> BoxMesh:
	var mesh := BoxMesh.new()
	mesh.size = size
	mesh.material = paint(color)
	return mesh


static func cylinder(top: float, bottom: float, height: float, color: Color) -> CylinderMesh:
	var mesh := CylinderMesh.new()
	mesh.top_radius = top
	mesh.bottom_radius = bottom
	mesh.height = height
	mesh.radial_segments = 12
	mesh.rings = 0
	mesh.material = paint(color)
	return mesh


## `mesh`, standing on its parent's origin.
static func body(mesh: Mesh) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	node.mesh = mesh
	node.position.y = mesh.get_aabb().size.y / 2
	return node


static func castle(place: Vector3) -> CSGBox3D:
	var keep := CSGBox3D.new()
	keep.name = "Castle"
	keep.add_to_group("Castle")
	keep.size = Vector3(4, 4, 4)
	keep.position = place + Vector3(0, 2, 0)
	keep.material = paint(Color("a8a8b4"))
	var gate := CSGBox3D.new()
	gate.operation = CSGShape3D.OPERATION_SUBTRACTION
	gate.size = Vector3(1.4, 2.4, 2)
	gate.position = Vector3(0, -0.9, 1.5)
	gate.material = paint(Color("55555f"))
	keep.add_child(gate)
	return keep


static func daylight() -> WorldEnvironment:
	var node := WorldEnvironment.new()
	node.environment = Environment.new()
	node.environment.background_mode = Environment.BG_COLOR
	node.environment.background_color = Color("a9d3f0")
	node.environment.ambient_light_color = Color(0.55, 0.55, 0.6)
	node.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	var sun := DirectionalLight3D.new()
	sun.rotation = Vector3(-0.9, 0.6, 0)
	sun.light_energy = 0.7
	node.add_child(sun)
	return node
