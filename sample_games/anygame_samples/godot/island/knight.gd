extends Node3D

const Land = preload("land.gd")
const Shapes = preload("shapes.gd")

const SPEED := 4.5

signal caught

var autopilot := false
var goal := Vector3.ZERO  # where the autopilot heads
var land: Land

var _rise := 0.0


func _ready() -> void:
	add_to_group("Knight")
	add_child(Shapes.body(Shapes.box(Vector3(0.9, 1.7, 0.7), Color("3b62d8"))))


func _physics_process(delta: float) -> void:
	var way := (_steer() if autopilot else _keys()).limit_length()
	if way:
		rotation.y = lerp_angle(rotation.y, atan2(-way.x, -way.z), 10 * delta)
	if position.y <= 0:
		_rise = 7.0 if Input.is_action_pressed("ui_select") else 0.0
	_rise -= 18 * delta
	position = land.ashore(position + (way * SPEED + Vector3.UP * _rise) * delta)
	position.y = maxf(position.y, 0)


func _keys() -> Vector3:
	var way := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	for key: Key in [KEY_D, KEY_S, KEY_A, KEY_W]:
		if Input.is_physical_key_pressed(key):
			way += {KEY_D: Vector2.RIGHT, KEY_S: Vector2.DOWN, KEY_A: Vector2.LEFT, KEY_W: Vector2.UP}[key]
	return Vector3(way.x, 0, way.y)


func _steer() -> Vector3:
	var way := position.direction_to(goal)
	for skeleton: Node3D in get_tree().get_nodes_in_group("Skeleton"):
		way += (
			skeleton.position.direction_to(position).rotated(Vector3.UP, 0.6)
			* maxf(0, 2.5 - skeleton.position.distance_to(position))
		)
	return (way * Vector3(1, 0, 1)).normalized()
