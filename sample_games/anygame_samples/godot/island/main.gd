extends Node3D
## Gather the coins before the skeletons catch you. WASD or arrows move, and Space jumps.

const Knight = preload("knight.gd")
const Land = preload("land.gd")
const Shapes = preload("shapes.gd")
const Skeleton = preload("skeleton.gd")

const COINS := 22
const CAMERA := Vector3(0, 5.2, 8.5)

var _land := Land.new()
var _knight := Knight.new()
var _camera := Camera3D.new()
var _coins := MultiMesh.new()
var _places: Array[Vector3] = []  # of the coins
var _score := 0
var _best := 0
var _time := 0.0


func _ready() -> void:
	var args := OS.get_cmdline_user_args()
	_knight.autopilot = (
		"--autopilot" in args or (OS.has_environment("AGR_HEADLESS") and "--manual" not in args)
	)
	_knight.land = _land
	_knight.position = Vector3(0, 0, 5)
	_knight.caught.connect(func() -> void: _score = 0)
	_camera.fov = 50
	_camera.position = _knight.position + CAMERA
	_camera.rotation.x = -0.4
	for node: Node in [_land, _knight, _camera, Shapes.daylight(), Shapes.castle(Vector3(0, 0, -11))]:
		add_child(node)
	for count in 5:
		var skeleton := Skeleton.new()
		skeleton.knight = _knight
		skeleton.position = _land.spot(_knight.position, 6)
		add_child(skeleton)
	_add_coins()


func _physics_process(delta: float) -> void:
	if Input.is_key_pressed(KEY_ESCAPE):
		get_tree().quit()
	_time += delta
	for coin in COINS:
		if _places[coin].distance_to(_knight.position) < 1.1:
			_places[coin] = _land.spot(_knight.position, 8)
			_score += 1
		var spin := Basis(Vector3.UP, 2 * _time + coin) * Basis(Vector3.RIGHT, PI / 2)
		_coins.set_instance_transform(coin, Transform3D(spin, _places[coin] + Vector3(0, 0.7, 0)))
	var gap := func(place: Vector3) -> float: return place.distance_to(_knight.position)
	_knight.goal = _places.reduce(
		func(a: Vector3, b: Vector3) -> Vector3: return a if gap.call(a) < gap.call(b) else b
	)
	_camera.position = _camera.position.lerp(_knight.position * Vector3(1, 0, 1) + CAMERA, 3 * delta)
	_best = maxi(_best, _score)
	$HUD/Score.text = "Coins %d    Best %d" % [_score, _best]


func _add_coins() -> void:
	_coins.transform_format = MultiMesh.TRANSFORM_3D
	_coins.mesh = Shapes.cylinder(0.4, 0.4, 0.12, Color("f2c230"))
	_coins.instance_count = COINS
	for coin in COINS:
		_places.append(_land.spot(_knight.position, 2))
	var node := MultiMeshInstance3D.new()
	node.name = "Coin"
	node.multimesh = _coins
	add_child(node)
