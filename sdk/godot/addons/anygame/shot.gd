extends RefCounted
## One frame on its way to `agr`: its header, a row for each entity, and the views to read back.

const Rules = preload("rules.gd")
const View = preload("view.gd")

var size: Vector2i
var to_frame: Transform2D  # from the game's own pixels
var is_3d := false
var has_strokes := false
var whole_hud: bool  # false in a preview, where the HUD that is above the styled picture draws itself
var header := {}
var extra: Array[PackedByteArray] = []  # the end of the body
var views: Dictionary[String, View] = {}

var _root: Window
var _wanted: Array
var _rows := PackedFloat32Array()


func _init(root: Window, scale: float, wanted: Array, with_whole_hud: bool) -> void:
	_root = root
	_wanted = wanted
	whole_hud = with_whole_hud
	size = Vector2i((root.get_visible_rect().size * scale).round()).maxi(2)
	to_frame = Transform2D.IDENTITY.scaled(Vector2(scale, scale)) * root.global_canvas_transform


func wants(plane: String) -> bool:
	return plane in _wanted


## Has `view` drawn in the next draw, and sent as `plane`.
func include(plane: String, view: View) -> void:
	views[plane] = view
	view.request(View.RAMP_SIZE if plane == "ramp" else size)


## In 2D `rank` is its z index, its place in a y-sort, and whether its picture is flipped.
## In 3D it begins with 1 for an imported model.
func add_entity(
	id: int, kind: int, paint: Color, model: Transform3D, bounds: AABB, rank := Vector3.ZERO
) -> void:
	var axes := model.basis
	var low := bounds.position
	var high := bounds.end
	(
		_rows
		. append_array(
			[
				id,
				kind,
				paint.r,
				paint.g,
				paint.b,
				paint.a,
				axes.x.x,
				axes.y.x,
				axes.z.x,
				model.origin.x,
				axes.x.y,
				axes.y.y,
				axes.z.y,
				model.origin.y,
				axes.x.z,
				axes.y.z,
				axes.z.z,
				model.origin.z,
				low.x,
				low.y,
				low.z,
				high.x,
				high.y,
				high.z,
				rank.x,
				rank.y,
				rank.z,
			]
		)
	)


## Completes the header, and returns the body.
func read() -> Array[PackedByteArray]:
	var images: Dictionary[String, Image] = {}
	for plane in views:
		images[plane] = views[plane].read()
	if wants("window"):
		images["window"] = _root.get_texture().get_image()
		images["window"].convert(Image.FORMAT_RGB8)
	var body: Array[PackedByteArray] = [_rows.to_byte_array()]
	var planes := []
	for plane in images:
		var image := images[plane]
		planes.append([plane, image.get_format(), image.get_width(), image.get_height()])
		body.append(image.get_data())
	header.merge({"size": [size.x, size.y], "row_bytes": body[0].size(), "planes": planes})
	header["asked"] = Rules.take_news()
	body.append_array(extra)
	return body
