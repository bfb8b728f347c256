extends Node2D
## Each kind has a colour of its own, so that the game's picture says where its ids belong.

const Moth = preload("moth.gd")
const _SHIFT := """shader_type canvas_item; uniform float by; void vertex() { VERTEX.y += by; }
	void fragment() {}"""
const _FILTER := """shader_type canvas_item; uniform sampler2D screen : hint_screen_texture, filter_nearest;
	void fragment() { COLOR = vec4(texture(screen, SCREEN_UV).rgb, 1.0); }"""

var _tiles := TileMapLayer.new()
var _hero: Node2D = preload("hero.tscn").instantiate()
var _bat := AnimatedSprite2D.new()
var _moth := Moth.new()
var _box := ColorRect.new()
var _leaver := VisibleOnScreenNotifier2D.new()
var _camera := Camera2D.new()


static func picture(color: Color, side: int, margin := 0) -> ImageTexture:
	var image := Image.create_empty(side + 2 * margin, side + 2 * margin, false, Image.FORMAT_RGBA8)
	image.fill_rect(Rect2i(margin, margin, side, side), color)
	return ImageTexture.create_from_image(image)


static func shaded(code: String) -> ShaderMaterial:
	var made := ShaderMaterial.new()
	made.shader = Shader.new()
	made.shader.code = code
	return made


func _ready() -> void:
	_add_tiles()
	_hero.get_node("Picture").texture = picture(Color.RED, 10, 3)
	_bat.sprite_frames = SpriteFrames.new()
	_bat.sprite_frames.add_frame("default", picture(Color.MAGENTA, 8))
	_bat.sprite_frames.add_frame("default", picture(Color.MAGENTA, 6, 1))
	_bat.add_to_group("bats")
	_bat.position = Vector2(60, 20)
	_moth.position = Vector2(90, 20)
	_box.color = Color.CYAN
	_box.size = Vector2(6, 6)
	_box.position = Vector2(110, 20)
	_camera.anchor_mode = Camera2D.ANCHOR_MODE_FIXED_TOP_LEFT
	var flag := Sprite2D.new()
	flag.name = "Flag7"
	flag.texture = picture(Color.BLUE, 8)
	flag.position = Vector2(130, 20)
	flag.material = shaded(_SHIFT)
	flag.material.set_shader_parameter("by", 5.0)
	var filter := ColorRect.new()
	filter.size = Vector2(160, 120)
	filter.material = shaded(_FILTER)
	filter.mouse_filter = Control.MOUSE_FILTER_IGNORE
	get_node("../Overlay").add_child(filter)
	for node: Node in [_hero, _bat, _moth, _box, flag, _swarm(), _leaver, _camera]:
		add_child(node)
	for notifier: VisibleOnScreenNotifier2D in [_leaver, _hero.get_node("Notifier")]:
		notifier.screen_entered.connect(
			func() -> void: get_parent().diary.append("%d entered" % get_parent().frame)
		)
		notifier.screen_exited.connect(
			func() -> void: get_parent().diary.append("%d exited" % get_parent().frame)
		)


func step(frame: int) -> void:
	_camera.position.x = frame
	_camera.force_update_scroll()
	_hero.position = Vector2(20 + 3 * frame, 20)
	_hero.get_node("Picture").flip_h = frame >= 4
	if frame < 6:
		_bat.frame = frame % 2
	_box.position.y = 20 + frame
	_leaver.position = Vector2(30 - 20 * frame, 50)
	if frame == 4:
		_tiles.set_cell(Vector2i(5, 4), 1, Vector2i.ZERO)
		_moth.reparent(_tiles)
	if frame == 6:
		_bat.queue_free()


func _add_tiles() -> void:
	_tiles.tile_set = TileSet.new()
	_tiles.tile_set.tile_size = Vector2i(8, 8)
	for ground: String in ["grass", "water"]:
		var source := TileSetAtlasSource.new()
		source.resource_name = ground
		source.texture = picture(Color8(0, 90, 0) if ground == "grass" else Color8(0, 0, 90), 8)
		source.texture_region_size = Vector2i(8, 8)
		source.create_tile(Vector2i.ZERO)
		_tiles.tile_set.add_source(source)
	for y in 6:
		for x in 22:
			_tiles.set_cell(Vector2i(x, y), int(y == 5), Vector2i.ZERO)
	add_child(_tiles)


## More than 256, so that an id's second byte counts too.
func _swarm() -> MultiMeshInstance2D:
	var node := MultiMeshInstance2D.new()
	node.name = "Bee"
	node.modulate = Color.GREEN
	node.multimesh = MultiMesh.new()
	node.multimesh.mesh = QuadMesh.new()
	node.multimesh.mesh.size = Vector2(2, 2)
	node.multimesh.instance_count = 300
	for index in 300:
		node.multimesh.set_instance_transform_2d(
			index, Transform2D(0, Vector2(20 + index % 30 * 4, 60 + floori(index / 30.0) * 4))
		)
	return node
