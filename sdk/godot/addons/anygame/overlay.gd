extends RefCounted
## The styled picture in the game's window: above all that it replaces.

const FAR_LAYER := 1 << 20
const TOP_LAYER := 1023  # popups are on the next
const _SWAP := """shader_type canvas_item;
render_mode unshaded, blend_disabled;
void fragment() { COLOR = vec4(COLOR.bgr, 1.0); }"""
const WITH_CTRL := {KEY_8: "F8", KEY_9: "F9"}  # a laptop's function keys may need fn

var _root: Window
var _canvas := RenderingServer.canvas_create()
var _item := RenderingServer.canvas_item_create()
var _picture := RenderingServer.canvas_item_create()
var _swapper := ShaderMaterial.new()
var _texture := ImageTexture.new()
var _mode := "raw"
var _arrived := {}  # the header and the body of a picture that is not yet shown
var _hint := ""
var _keys: Array[String] = []
var _waits: Array[int] = []  # microseconds from each frame until its styled picture was shown


func _init(root: Window) -> void:
	_root = root
	RenderingServer.canvas_item_set_parent(_item, _canvas)
	RenderingServer.canvas_item_set_parent(_picture, _item)
	RenderingServer.canvas_item_set_draw_behind_parent(_picture, true)
	_swapper.shader = Shader.new()
	_swapper.shader.code = _SWAP
	RenderingServer.canvas_item_set_default_texture_filter(
		_picture, RenderingServer.CANVAS_ITEM_TEXTURE_FILTER_LINEAR
	)
	RenderingServer.viewport_attach_canvas(root.get_viewport_rid(), _canvas)
	root.window_input.connect(_hear)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(_picture)
		RenderingServer.free_rid(_item)
		RenderingServer.free_rid(_canvas)


func receive(header: Dictionary, body: PackedByteArray) -> void:
	_mode = header.get("mode", _mode)
	_hint = header.get("hint", _hint)
	if not body.is_empty():
		_arrived = {"header": header, "body": body}


func take_news() -> Dictionary:
	var news := {"keys": _keys, "waits": _waits}
	_keys = []
	_waits = []
	return news


## Goes just above the canvas layer `layer`.
func draw(layer: int) -> void:
	RenderingServer.viewport_set_canvas_stacking(_root.get_viewport_rid(), _canvas, layer, FAR_LAYER)
	RenderingServer.canvas_item_clear(_item)
	RenderingServer.canvas_item_clear(_picture)
	var window := _root.get_visible_rect().size
	if _mode != "raw":
		_take_picture()
		var part := Rect2(0.5, 0, 0.5, 1) if _mode == "split" else Rect2(0, 0, 1, 1)
		var size := _texture.get_size()
		var target := Rect2(part.position * window, part.size * window)
		_texture.draw_rect_region(_picture, target, Rect2(part.position * size, part.size * size))
		if _mode == "split":
			RenderingServer.canvas_item_add_rect(_item, Rect2(window.x / 2 - 1, 0, 2, window.y), Color.WHITE)
	if _hint:
		var font := ThemeDB.fallback_font
		var height := maxi(8, roundi(window.y / 28))
		var width := font.get_string_size(_hint, HORIZONTAL_ALIGNMENT_LEFT, -1, height).x
		var start := Vector2((window.x - width) / 2, window.y * 0.85)
		var plate := Rect2(start - Vector2(1, 1.35) * height, Vector2(width + 2 * height, 2 * height))
		RenderingServer.canvas_item_add_rect(_item, plate, Color(0.08, 0.09, 0.12, 0.85))
		font.draw_string(_item, start, _hint, HORIZONTAL_ALIGNMENT_LEFT, -1, height)


func _take_picture() -> void:
	if _arrived:
		var size: Array = _arrived.header.size
		var is_bgrx: bool = _arrived.body.size() == 4 * size[0] * size[1]
		var format := Image.FORMAT_RGBA8 if is_bgrx else Image.FORMAT_RGB8
		var image := Image.create_from_data(size[0], size[1], false, format, _arrived.body)
		RenderingServer.canvas_item_set_material(_picture, _swapper.get_rid() if is_bgrx else RID())
		if _texture.get_size() == Vector2(image.get_size()) and _texture.get_format() == format:
			_texture.update(image)
		else:
			_texture.set_image(image)
		if _arrived.header.has("microseconds"):
			_waits.append(Time.get_ticks_usec() - int(_arrived.header.microseconds))
		_arrived = {}


func _hear(event: InputEvent) -> void:
	if event is not InputEventKey or not event.pressed or event.echo:
		return
	if event.keycode in [KEY_F8, KEY_F9]:
		_keys.append(OS.get_keycode_string(event.keycode))
	elif event.ctrl_pressed and not event.alt_pressed and event.physical_keycode in WITH_CTRL:
		_keys.append(WITH_CTRL[event.physical_keycode])
