extends Node3D

const Knight = preload("knight.gd")
const Shapes = preload("shapes.gd")

var knight: Knight

var _speed := randf_range(1.0, 2.0)


func _ready() -> void:
	add_to_group("Skeleton")
	add_child(Shapes.body(Shapes.cylinder(0.4, 0.4, 1.6, Color("d84a4a"))))


func _physics_process(delta: float) -> void:
	var way := position.direction_to(knight.position)
	for other: Node3D in get_tree().get_nodes_in_group("Skeleton"):
		way += other.position.direction_to(position) * maxf(0, 2.5 - other.position.distance_to(position))
	way = (way * Vector3(1, 0, 1)).limit_length()
	rotation.y = lerp_angle(rotation.y, atan2(-way.x, -way.z), 5 * delta)
	position = knight.land.ashore(position + way * _speed * delta)
	if position.distance_to(knight.position) < 0.8:
		knight.caught.emit()
		position = knight.land.spot(knight.position, 12)
