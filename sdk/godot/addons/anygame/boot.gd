extends SceneTree
## The main loop that `agr` starts a project with. It adds no node, so the game finds its tree as it left it.

const Census = preload("census.gd")
const Flat = preload("flat.gd")
const Labels = preload("labels.gd")
const Link = preload("link.gd")
const Overlay = preload("overlay.gd")
const Replay = preload("replay.gd")
const Shot = preload("shot.gd")
const Solid = preload("solid.gd")
const Sound = preload("sound.gd")
const Strokes = preload("strokes.gd")

const FPS := 60
const WIDTHS := Vector2(640, 1280)  # a stretched game is captured between these

var _link := Link.new()
var _settings: Dictionary
var _labels := Labels.new()
var _census: Census
var _flat: Flat
var _solid: Solid
var _strokes: Strokes  # null if `agr` cannot take any
var _sound: Sound  # null unless a clip is being recorded
var _overlay: Overlay
var _replay: Replay
var _wanted: Array = []
var _credit := 0  # how many more frames agr is ready for
var _index := 0
var _shot: Shot
var _due_usec := 0


func _init() -> void:
	_settings = _link.open()
	if _settings.get("seed") != null:
		seed(int(_settings.seed))


func _initialize() -> void:
	if _settings.is_empty():
		printerr("This script is for `agr record` and `agr preview`, and could not reach either.")
		quit(1)
		return
	_census = Census.new(self, _settings.rules)
	_flat = Flat.new(root, _census, _labels)
	_solid = Solid.new(root, _census, _labels)
	if _settings.telling:
		_strokes = Strokes.new(self, _census, _settings.telling)
	if _settings.sound:
		_sound = Sound.new(self, _link, _census.note, FPS if _settings.get("seed") != null else 0)
	_overlay = Overlay.new(root)
	_replay = Replay.new(root, _settings.actions, _settings.headless)
	if Engine.max_fps == 0:
		Engine.max_fps = FPS
	RenderingServer.frame_pre_draw.connect(_before_draw)
	RenderingServer.frame_post_draw.connect(_after_draw)
	_open_main_scene()
	_replay.play.call_deferred(0)


func _open_main_scene() -> void:
	var path: String = ProjectSettings.get_setting_with_override("application/run/main_scene")
	var scene := load(path) as PackedScene
	if scene == null:
		quit(1)
		return
	var node := scene.instantiate()
	root.add_child(node)
	current_scene = node


func _physics_process(_delta: float) -> bool:
	if _flat and physics_interpolation:
		_flat.before_tick()
	return false


func _process(_delta: float) -> bool:
	if _replay == null:  # the addon did not start, and the engine has said why
		quit(1)
	# The engine skips drawing for a window that macOS finds off screen or covered, and for a minimised one.
	if _settings.get("headless") and not (DisplayServer.window_can_draw() and RenderingServer.render_loop_enabled):
		var after_the_nodes := create_timer(0.0, true, false, true).timeout
		after_the_nodes.connect(func() -> void: RenderingServer.force_draw(false), CONNECT_DEFERRED)
	return _link.closed


func _finalize() -> void:
	_link.close()
	if _census:
		RenderingServer.frame_pre_draw.disconnect(_before_draw)
		RenderingServer.frame_post_draw.disconnect(_after_draw)
		_census.close()
	if _strokes:
		_strokes.close()
	_strokes = null
	_sound = null
	_shot = null
	_flat = null
	_solid = null
	_overlay = null
	_census = null
	_labels = null


func _before_draw() -> void:
	_listen()
	while _settings.every_frame and _credit == 0 and not _link.closed:
		OS.delay_usec(250)
		_listen()
	var camera := root.get_camera_3d()
	var by_strokes := _strokes != null and camera == null and _strokes.suits(_settings.draws_by_script)
	if _strokes:
		_strokes.next_frame()
	_overlay.draw(Overlay.TOP_LAYER if by_strokes else -Overlay.FAR_LAYER if camera else _flat.top_layer())
	if _credit == 0 or _link.closed:
		return
	_credit -= 1
	_census.update()
	_shot = Shot.new(root, _scale(), _wanted, _settings.every_frame)
	if camera:
		_solid.prepare(_shot, camera)
		_flat.prepare_hud(_shot)
	elif by_strokes:
		_strokes.prepare(_shot)


func _after_draw() -> void:
	if _shot:
		var ticks := Time.get_ticks_usec()
		if _sound:
			_sound.send(_index, ticks)
		if _shot.has_strokes:
			_strokes.capture(_shot, _flat.draw_unseen)
		elif not _shot.is_3d:
			_flat.capture(_shot)
		_shot.header.merge({"index": _index, "microseconds": ticks, "notes": _census.take_notes()})
		_shot.header.merge({"kinds": _labels.kinds.keys(), "materials": _labels.materials.keys()})
		var project := str(ProjectSettings.get_setting("application/config/name"))
		_shot.header.title = (root.title if root.title else project).left(200)
		_shot.header.merge(_overlay.take_news())
		_link.send(_shot.header, _shot.read())
		_shot = null
	_index += 1
	_replay.play(_index)
	if _settings.get("seed") != null:
		seed(hash([_settings.seed, _index]))  # in case the game has called randomize()
		_keep_pace()


func _listen() -> void:
	for message: Array in _link.take():
		var header: Dictionary = message[0]
		if header.has("want"):
			_wanted = header.want
			_credit += 1
		else:
			_overlay.receive(header, message[1])


## Frame pixels to one of the game's own.
func _scale() -> float:
	var width := root.get_visible_rect().size.x
	if width < WIDTHS.x and root.content_scale_mode != Window.CONTENT_SCALE_MODE_DISABLED:
		return clampf(floorf(root.size.x / width), 1.0, ceilf(WIDTHS.x / width))
	return minf(1.0, WIDTHS.y / maxf(width, root.get_visible_rect().size.y))


## With a fixed time step the engine runs flat out, which a player cannot follow.
func _keep_pace() -> void:
	if not _settings.headless:
		var now := Time.get_ticks_usec()
		_due_usec = maxi(_due_usec + roundi(1e6 / FPS), now)
		OS.delay_usec(_due_usec - now)
