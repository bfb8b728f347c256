extends Node
## Plays each stage for a few frames, and keeps its last picture in the folder that ARGS names.

const STAGES := ["one_node", "bars", "hazards", "lists", "gallery", "inset", "unfollowed", "tiles", "built", "ownerless", "sparks", "icon"]
const FRAMES := 12

var _frame := 0
var _stage: Node


func _ready() -> void:
	RenderingServer.frame_post_draw.connect(_look)


func _process(_delta: float) -> void:
	if _frame % FRAMES == 0 and _frame < FRAMES * STAGES.size():
		if _stage:
			_stage.free()
		_stage = load("res://%s_stage.gd" % STAGES[floori(_frame / float(FRAMES))]).new()
		get_tree().root.add_child(_stage)


func _look() -> void:
	_frame += 1
	if _frame % FRAMES == 0:
		var name := "%s.png" % STAGES[floori(_frame / float(FRAMES)) - 1]
		get_viewport().get_texture().get_image().save_png(OS.get_cmdline_user_args()[0].path_join(name))
	if _frame == FRAMES * STAGES.size():
		get_tree().quit()
