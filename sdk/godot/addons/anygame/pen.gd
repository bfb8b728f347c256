extends RefCounted
## Stands in for the canvas item that is drawing: each call is passed on as it is, and noted.
##
## rewriting.py has the copy's scripts call `on(...).draw_rect(...)` in place of `draw_rect(...)`.

const Calls = preload("calls.gd")
const Objects = preload("objects.gd")
const Texts = preload("texts.gd")
const Form = Calls.Form

static var current: RefCounted  # there is one while strokes are captured

var item: CanvasItem
var calls: Calls
var objects: Objects


## What takes the call at line `site`: the pen if `target` is drawing, else `target` itself.
static func on(site: int, target: Variant, first: Variant = null, second: Variant = null) -> Variant:
	if current == null or not is_same(target, current.item):
		return target
	current._begin(site, first, second)
	return current


## Around a call of a function that draws.
static func enter(site: int, first: Variant = null, second: Variant = null) -> void:
	if current and current.calls:
		current._begin(site, first, second)
		current.calls.add(Form.ENTER, [], Color.WHITE)


static func leave() -> void:
	if current and current.calls:
		current.calls.add(Form.LEAVE, [], Color.WHITE)


func _begin(site: int, first: Variant, second: Variant) -> void:
	calls.origin = Vector3(site, 0, 0)
	if typeof(first) >= TYPE_OBJECT:
		calls.origin.y = objects.note(first, calls.objects)
	if typeof(second) >= TYPE_OBJECT:
		calls.origin.z = objects.note(second, calls.objects)


func draw_rect(rect: Rect2, color: Color, filled := true, width := -1.0, smooth := false) -> void:
	item.draw_rect(rect, color, filled, width, smooth)
	if filled or width:
		calls.add_rect(rect.abs(), color, Calls.FILLED if filled else width)


func draw_circle(at: Vector2, radius: float, color: Color, filled := true, width := -1.0, smooth := false) -> void:
	item.draw_circle(at, radius, color, filled, width, smooth)
	if filled or width:
		calls.add(Form.ELLIPSE, [at, Vector2(radius, radius)], color, Calls.FILLED if filled else width)


func draw_ellipse(
	at: Vector2, major: float, minor: float, color: Color, filled := true, width := -1.0, smooth := false
) -> void:
	item.call("draw_ellipse", at, major, minor, color, filled, width, smooth)  # new in Godot 4.6
	if filled or width:
		calls.add(Form.ELLIPSE, [at, Vector2(major, minor)], color, Calls.FILLED if filled else width)


func draw_arc(
	at: Vector2, radius: float, from: float, to: float, count: int, color: Color, width := -1.0, smooth := false
) -> void:
	item.draw_arc(at, radius, from, to, count, color, width, smooth)
	_line(Form.ARC, [at, Vector2(radius, radius)], color, width, Vector4(from, to, count, 0))


func draw_ellipse_arc(
	at: Vector2, major: float, minor: float, from: float, to: float, count: int, color: Color, width := -1.0,
	smooth := false
) -> void:
	item.call("draw_ellipse_arc", at, major, minor, from, to, count, color, width, smooth)
	_line(Form.ARC, [at, Vector2(major, minor)], color, width, Vector4(from, to, count, 0))


func draw_line(from: Vector2, to: Vector2, color: Color, width := -1.0, smooth := false) -> void:
	item.draw_line(from, to, color, width, smooth)
	_line(Form.LINE, [from, to], color, width)


func draw_dashed_line(
	from: Vector2, to: Vector2, color: Color, width := -1.0, dash := 2.0, aligned := true, smooth := false
) -> void:
	item.draw_dashed_line(from, to, color, width, dash, aligned, smooth)
	var length := from.distance_to(to)
	var ends := PackedVector2Array()
	for step in range(0, mini(ceili(length / maxf(dash, 0.5)), 1000), 2):
		ends.append_array([from.move_toward(to, step * dash), from.move_toward(to, (step + 1) * dash)])
	_line(Form.SEGMENTS, ends, color, width)


func draw_polyline(points: PackedVector2Array, color: Color, width := -1.0, smooth := false) -> void:
	item.draw_polyline(points, color, width, smooth)
	_line(Form.LINE, points, color, width)


func draw_polyline_colors(points: PackedVector2Array, colors: PackedColorArray, width := -1.0, smooth := false) -> void:
	item.draw_polyline_colors(points, colors, width, smooth)
	_line(Form.LINE, points, Calls.mean(colors), width)


func draw_multiline(points: PackedVector2Array, color: Color, width := -1.0, smooth := false) -> void:
	item.draw_multiline(points, color, width, smooth)
	_line(Form.SEGMENTS, points, color, width)


func draw_multiline_colors(points: PackedVector2Array, colors: PackedColorArray, width := -1.0, smooth := false) -> void:
	item.draw_multiline_colors(points, colors, width, smooth)
	_line(Form.SEGMENTS, points, Calls.mean(colors), width)


func draw_colored_polygon(
	points: PackedVector2Array, color: Color, uvs := PackedVector2Array(), texture: Texture2D = null
) -> void:
	item.draw_colored_polygon(points, color, uvs, texture)
	_polygon(points, color, texture)


func draw_polygon(
	points: PackedVector2Array, colors: PackedColorArray, uvs := PackedVector2Array(), texture: Texture2D = null
) -> void:
	item.draw_polygon(points, colors, uvs, texture)
	_polygon(points, Calls.mean(colors), texture)


func draw_primitive(
	points: PackedVector2Array, colors: PackedColorArray, uvs: PackedVector2Array, texture: Texture2D = null
) -> void:
	item.draw_primitive(points, colors, uvs, texture)
	_polygon(points, Calls.mean(colors), texture)


func draw_style_box(box: StyleBox, rect: Rect2) -> void:
	item.draw_style_box(box, rect)
	calls.add_box(box, rect)


func draw_texture(texture: Texture2D, at: Vector2, color := Color.WHITE) -> void:
	item.draw_texture(texture, at, color)
	if texture:
		calls.add_texture(texture, Rect2(at, texture.get_size()), Rect2(Vector2.ZERO, texture.get_size()), color)


func draw_texture_rect(texture: Texture2D, rect: Rect2, tile: bool, color := Color.WHITE, transpose := false) -> void:
	item.draw_texture_rect(texture, rect, tile, color, transpose)
	calls.complete = calls.complete and not transpose
	if texture:
		calls.add_texture(texture, rect, Rect2(Vector2.ZERO, rect.size.abs() if tile else texture.get_size()), color)


func draw_texture_rect_region(
	texture: Texture2D, rect: Rect2, region: Rect2, color := Color.WHITE, transpose := false, clip := true
) -> void:
	item.draw_texture_rect_region(texture, rect, region, color, transpose, clip)
	calls.complete = calls.complete and not transpose
	calls.add_texture(texture, rect, region, color)


func draw_set_transform(at: Vector2, rotation := 0.0, scale := Vector2.ONE) -> void:
	item.draw_set_transform(at, rotation, scale)
	calls.add_transform(Transform2D(rotation, scale, 0.0, at))


func draw_set_transform_matrix(transform: Transform2D) -> void:
	item.draw_set_transform_matrix(transform)
	calls.add_transform(transform)


func draw_string(
	font: Font, at: Vector2, text: String, alignment := 0, width := -1.0, size := 16, color := Color.WHITE,
	justification := 3, direction := 0, orientation := 0, oversampling := 0.0
) -> void:
	var rest := [justification, direction, orientation]
	_pass_on("draw_string", [font, at, text, alignment, width, size, color] + rest, oversampling)
	Texts.add_line(calls, font, at, [text, alignment, width, size], color)


func draw_string_outline(
	font: Font, at: Vector2, text: String, alignment := 0, width := -1.0, size := 16, outline := 1,
	color := Color.WHITE, justification := 3, direction := 0, orientation := 0, oversampling := 0.0
) -> void:
	var rest := [justification, direction, orientation]
	_pass_on("draw_string_outline", [font, at, text, alignment, width, size, outline, color] + rest, oversampling)
	Texts.add_line(calls, font, at, [text, alignment, width, size], color, outline)


func draw_multiline_string(
	font: Font, at: Vector2, text: String, alignment := 0, width := -1.0, size := 16, lines := -1,
	color := Color.WHITE, breaks := 3, justification := 3, direction := 0, orientation := 0, oversampling := 0.0
) -> void:
	var rest := [breaks, justification, direction, orientation]
	_pass_on("draw_multiline_string", [font, at, text, alignment, width, size, lines, color] + rest, oversampling)
	Texts.add_lines(calls, font, at, [text, alignment, width, size], color, 0, lines, breaks)


func draw_multiline_string_outline(
	font: Font, at: Vector2, text: String, alignment := 0, width := -1.0, size := 16, lines := -1, outline := 1,
	color := Color.WHITE, breaks := 3, justification := 3, direction := 0, orientation := 0, oversampling := 0.0
) -> void:
	var layout := [text, alignment, width, size]
	var rest := [lines, outline, color, breaks, justification, direction, orientation]
	_pass_on("draw_multiline_string_outline", [font, at] + layout + rest, oversampling)
	Texts.add_lines(calls, font, at, layout, color, outline, lines, breaks)


func draw_char(font: Font, at: Vector2, letter: String, size := 16, color := Color.WHITE, oversampling := 0.0) -> void:
	_pass_on("draw_char", [font, at, letter, size, color], oversampling)
	Texts.add_line(calls, font, at, [letter, 0, -1.0, size], color)


## Oversampling is new in Godot 4.5.
func _pass_on(method: String, arguments: Array, oversampling: float) -> void:
	item.callv(method, arguments + ([oversampling] if oversampling else []))


func _line(form: Form, points: PackedVector2Array, color: Color, width: float, more := Vector4.ZERO) -> void:
	if width and points.size() > 1:
		calls.add(form, points, color, width, more)


func _polygon(points: PackedVector2Array, color: Color, texture: Texture2D) -> void:
	calls.complete = calls.complete and texture == null
	if points.size() > 2:
		calls.add(Form.POLYGON, points, color)
	else:
		_line(Form.LINE, points, color, -1.0)
