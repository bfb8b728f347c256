extends Node2D
## Gather gems and keep the slimes off. WASD or arrows move; the knight fires by himself.

const Knight = preload("knight.gd")
const Land = preload("land.gd")
const Pictures = preload("pictures.gd")
const Slime = preload("slime.gd")

const GEMS := 26
const SLIMES := 16

var gems := 0
var best := 0

var _land := Land.new()
var _knight := Knight.new()


func _ready() -> void:
	var args := OS.get_cmdline_user_args()
	y_sort_enabled = true
	add_child(_land)
	_knight.autopilot = (
		"--autopilot" in args or (OS.has_environment("AGR_HEADLESS") and "--manual" not in args)
	)
	_knight.position = _land.centre()
	_knight.land = _land
	add_child(_knight)
	for count in 46:
		_scatter("Tree", Pictures.disc(40, Color("2f6b3a")), true)
	for count in 16:
		_scatter("Rock", Pictures.box(20, Color("8a8d93")), true)
	for count in GEMS:
		_scatter("Gem", Pictures.disc(14, Color("4fd8f0")), false)
	for count in SLIMES:
		_add_slime()


func _physics_process(_delta: float) -> void:
	if Input.is_key_pressed(KEY_ESCAPE):
		get_tree().quit()
	for gem: Node2D in get_tree().get_nodes_in_group("Gem"):
		if gem.position.distance_to(_knight.position) < 18:
			gem.queue_free()
			gems += 1
			_scatter("Gem", Pictures.disc(14, Color("4fd8f0")), false)
	if get_tree().get_node_count_in_group("Slime") < SLIMES:
		_add_slime()
	if _knight.hearts == 0:
		best = maxi(best, gems)
		gems = 0
		_knight.hearts = Knight.HEARTS
	$HUD/Score.text = "Gems %d    Best %d" % [gems, best]


func _scatter(kind: String, picture: Texture2D, on_grass: bool) -> void:
	var sprite := Sprite2D.new()
	sprite.texture = picture
	sprite.position = _land.spot(_knight.position, 60, on_grass)
	sprite.add_to_group(kind)
	add_child(sprite)


func _add_slime() -> void:
	var slime := Slime.new()
	slime.position = _land.spot(_knight.position, 170, false)
	slime.knight = _knight
	add_child(slime)
