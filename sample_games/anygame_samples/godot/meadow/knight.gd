extends Node2D

const Fireball = preload("fireball.gd")
const Land = preload("land.gd")

const HEARTS := 5
const SPEED := 110.0

var autopilot := false
var hearts := HEARTS
var land: Land

var _bar := ColorRect.new()
var _reload := 0.0
var _safe := 0.0


func _ready() -> void:
	var camera := Camera2D.new()
	camera.limit_left = 0
	camera.limit_top = 0
	camera.limit_right = Land.SIZE.x * Land.TILE
	camera.limit_bottom = Land.SIZE.y * Land.TILE
	add_child(camera)
	_bar.name = "HealthBar"
	_bar.color = Color("e04848")
	_bar.position = Vector2(-13, -27)
	add_child(_bar)


func _draw() -> void:
	draw_rect(Rect2(-13, -13, 26, 26), Color("3b62d8"))


func _physics_process(delta: float) -> void:
	var step := (_steer() if autopilot else _keys()).limit_length() * SPEED * delta
	for attempt: Vector2 in [step, step.rotated(1), step.rotated(-1), step.rotated(1.8)]:
		if land.is_dry(position + attempt * 6):
			position += attempt
			break
	_reload -= delta
	_safe -= delta
	var slime := _nearest("Slime")
	if _reload <= 0 and slime and slime.position.distance_to(position) < 150:
		_reload = 0.45
		var fireball := Fireball.new()
		fireball.position = position
		fireball.rotation = position.angle_to_point(slime.position)
		get_parent().add_child(fireball)
	self_modulate = Color(3, 1, 0.5) if _safe > 0.8 else Color.WHITE
	_bar.size = Vector2(26.0 * hearts / HEARTS, 3)


func hurt() -> void:
	if _safe <= 0:
		_safe = 1.0
		hearts -= 1


func _keys() -> Vector2:
	var way := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	for key: Key in [KEY_D, KEY_S, KEY_A, KEY_W]:
		if Input.is_physical_key_pressed(key):
			way += {KEY_D: Vector2.RIGHT, KEY_S: Vector2.DOWN, KEY_A: Vector2.LEFT, KEY_W: Vector2.UP}[key]
	return way


func _steer() -> Vector2:
	var way := position.direction_to(_nearest("Gem").position)
	var slime := _nearest("Slime")
	if slime:
		way += slime.position.direction_to(position) * maxf(0, 2 - slime.position.distance_to(position) / 30)
	return way.normalized()


func _nearest(group: String) -> Node2D:
	var nearest: Node2D = null
	for node: Node2D in get_tree().get_nodes_in_group(group):
		if nearest == null or node.position.distance_to(position) < nearest.position.distance_to(position):
			nearest = node
	return nearest
