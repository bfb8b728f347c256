extends Node
## Plays flat.gd or solid.gd, and keeps what the game itself saw: ARGS are the scene and a folder.

const FRAMES := 8

var frame := 0
var diary: Array[String] = []

var _folder := OS.get_cmdline_user_args()[1]
var _world: Node = load("res://%s.gd" % OS.get_cmdline_user_args()[0]).new()


func _ready() -> void:
	diary.append("nodes under the root: %d" % get_tree().root.get_child_count())
	RenderingServer.frame_post_draw.connect(_look)
	add_child(_world)


func _process(_delta: float) -> void:
	_world.step(frame)
	if Input.is_action_just_pressed("ui_left"):
		diary.append("%d (just pressed)" % frame)


func _input(event: InputEvent) -> void:
	if event is InputEventKey:
		diary.append("%d %s %s" % [frame, OS.get_keycode_string(event.keycode), event.pressed])
	elif event is InputEventMouseButton:
		diary.append(
			"%d button %d %s at %s" % [frame, event.button_index, event.pressed, Vector2i(event.position)]
		)


func _look() -> void:
	get_viewport().get_texture().get_image().save_png(_folder.path_join("%d.png" % frame))
	frame += 1
	if frame == FRAMES:
		FileAccess.open(_folder.path_join("diary.txt"), FileAccess.WRITE).store_string("\n".join(diary))
		get_tree().quit()
