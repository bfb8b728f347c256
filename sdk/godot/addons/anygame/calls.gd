extends RefCounted
## What one canvas item drew when it last drew, in its own coordinates. calls.py reads it.

const Pictures = preload("pictures.gd")

enum Form { RECT, ELLIPSE, ARC, POLYGON, LINE, SEGMENTS, TEXTURE, STAMP, TRANSFORM, ENTER, LEAVE }

const FILLED := 0.0  # as a width
const MAX_CALLS := 100_000
const _ROW := 14

var rows := PackedFloat32Array()
var points := PackedVector2Array()
var pictures: Array[Pictures.Picture] = []  # held, so that `agr` keeps them
var objects := {}  # by number, the game's objects that its rows name
var complete := true  # false if it drew something that no row describes
var origin := Vector3(-1, 0, 0)  # of the next rows: a line of a script, and the numbers of two of its variables


## A negative width is one pixel, however the item is scaled.
func add(form: Form, own: PackedVector2Array, color: Color, width := FILLED, more := Vector4.ZERO) -> void:
	if rows.size() >= MAX_CALLS * _ROW:
		complete = false
		return
	rows.append_array([form, own.size(), origin.x, origin.y, origin.z, color.r, color.g, color.b, color.a])
	rows.append_array([width, more.x, more.y, more.z, more.w])
	points.append_array(own)


func add_rect(rect: Rect2, color: Color, width := FILLED, radii := Vector4.ZERO) -> void:
	add(Form.RECT, [rect.position, rect.end], color, width, radii)


## A negative size flips the picture within the same place.
func add_texture(texture: Texture2D, rect: Rect2, region: Rect2, color: Color) -> void:
	var picture := Pictures.of_texture(texture)
	if picture == null:
		complete = complete and texture == null
		return
	var flips := rect.size.sign() * region.size.sign()
	var start := rect.position + (flips.min(Vector2.ZERO) * rect.size.abs()).abs()
	var corners := [start, start + rect.size.abs() * flips, region.position, region.position + region.size.abs()]
	pictures.append(picture)
	add(Form.TEXTURE, corners, color, FILLED, Vector4(picture.number, 0, 0, 0))


func add_stamp(picture: Pictures.Picture, at: Vector2, color: Color) -> void:
	pictures.append(picture)
	add(Form.STAMP, [at], color, FILLED, Vector4(picture.number, 0, 0, 0))


func add_box(box: StyleBox, rect: Rect2) -> void:
	if box is not StyleBoxFlat or box.skew != Vector2.ZERO:
		complete = complete and (box == null or box is StyleBoxEmpty)
		return
	var flat: StyleBoxFlat = box
	rect = rect.grow_individual(
		flat.expand_margin_left, flat.expand_margin_top, flat.expand_margin_right, flat.expand_margin_bottom
	)
	var radii := Vector4(flat.corner_radius_top_left, flat.corner_radius_top_right, 0, 0)
	radii += Vector4(0, 0, flat.corner_radius_bottom_left, flat.corner_radius_bottom_right)
	if flat.draw_center:
		add_rect(rect, flat.bg_color, FILLED, radii)
	var least := flat.get_border_width_min()
	if least:
		add_rect(rect.grow(-least / 2.0), flat.border_color, least, radii)
	for side: Side in [SIDE_LEFT, SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM]:
		var width := flat.get_border_width(side)
		if width > least:
			add_rect(rect.grow_side((side + 2) % 4 as Side, width - rect.size[side % 2]), flat.border_color)


func add_transform(transform: Transform2D) -> void:
	add(Form.TRANSFORM, [transform.x, transform.y, transform.origin], Color.WHITE)


static func mean(colors: PackedColorArray) -> Color:
	var sum := Color(0, 0, 0, 0)
	for color in colors:
		sum += color
	return sum / colors.size() if colors else Color.WHITE
