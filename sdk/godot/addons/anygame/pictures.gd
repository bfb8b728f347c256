extends RefCounted
## The pictures that strokes show: textures, text, and items that no shapes describe. Each is sent once.
##
## Text and items are drawn side by side on a sheet, after the game's own draw. For that draw an item hangs
## from the sheet's canvas in the RenderingServer, and then it goes back.

const Art = preload("art.gd")
const View = preload("view.gd")

const _SHOWN := 1 << 25  # a visibility layer that none of an item's children has
const _MAX_SIDE := 4096
const _MAX_TEXTS := 512
const _MAX_WORDS := 1000


class Picture:
	static var gone: Array[int] = []  # those that `agr` may forget
	static var _count := 0

	var number := 0
	var sent := false
	var area: Rect2  # where it lies, in the coordinates of what shows it
	var image: Image
	var words := ""
	var ink := Color.WHITE
	var text := []  # a font, and the arguments of its `draw_string` after the place
	var item: CanvasItem

	func _init() -> void:
		_count = _count % ((1 << 24) - 1) + 1
		number = _count

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE and sent:
			gone.append(number)


static var _textures: Dictionary[int, Picture] = {}  # by instance id
static var _texts := {}
static var _old_texts := {}

var _canvas := RenderingServer.canvas_create()
var _sheet := View.new(true)
var _size := Vector2i(256, 64)


func _init() -> void:
	RenderingServer.viewport_attach_canvas(_sheet.rid, _canvas)
	RenderingServer.viewport_set_canvas_cull_mask(_sheet.rid, _SHOWN)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(_canvas)
		for cache: Dictionary in [_textures, _texts, _old_texts]:
			cache.clear()


## Null if its pixels cannot be had.
static func of_texture(texture: Texture2D) -> Picture:
	if texture == null or texture.get_width() > _MAX_SIDE or texture.get_height() > _MAX_SIDE:
		return null
	var id := texture.get_instance_id()
	if not _textures.has(id):
		var image := Art.image_of(texture)
		if image == null:
			return null
		if _textures.size() % 64 == 0:
			for other: int in _textures.keys():
				if not is_instance_id_valid(other):
					_textures.erase(other)
		_textures[id] = Picture.new()
		_textures[id].image = image.duplicate()
		_textures[id].area = Rect2(Vector2.ZERO, image.get_size())
	return _textures[id]


## `layout` is the words of one line, their alignment, width and size.
static func of_text(font: Font, layout: Array, color: Color) -> Picture:
	var arguments := layout + [Color(color, 1.0)]
	var key := [font.get_instance_id(), arguments]
	if not _texts.has(key):
		if _texts.size() >= _MAX_TEXTS:
			_old_texts = _texts
			_texts = {}
		var picture: Picture = _old_texts.get(key)
		if picture == null:
			picture = Picture.new()
			picture.text = [font, arguments]
			picture.words = layout[0]
			picture.ink = color
			var size: Vector2 = font.callv("get_string_size", layout)
			size.x = maxf(size.x, layout[2])
			picture.area = Rect2(Vector2(0, -font.get_ascent(layout[3])).floor(), size).grow(ceilf(layout[3] / 2.0))
		_texts[key] = picture
	return _texts[key]


## `area` is in its own coordinates.
static func of_item(item: CanvasItem, area: Rect2) -> Picture:
	var picture := Picture.new()
	picture.item = item
	picture.area = Rect2(area.position.floor(), area.size)
	if item is Label:
		var settings: LabelSettings = item.label_settings
		picture.words = item.text.left(item.visible_characters) if item.visible_characters >= 0 else item.text
		picture.ink = settings.font_color if settings else item.get_theme_color("font_color")
	return picture


## Adds `pictures` to a message. `draw` has the engine draw our views.
func send(pictures: Array[Picture], scale: float, draw: Callable, listed: Array, body: Array) -> void:
	var waiting := pictures.filter(func(picture: Picture) -> bool: return picture.image == null)
	while waiting:
		waiting = _take(waiting, scale, draw)
	for picture in pictures:
		var image := picture.image
		image.convert(Image.FORMAT_RGBA8)
		image.clear_mipmaps()
		var area := [picture.area.position.x, picture.area.position.y, picture.area.end.x, picture.area.end.y]
		var ink := [picture.ink.r8, picture.ink.g8, picture.ink.b8]
		var is_drawn := picture.item != null or not picture.text.is_empty()
		var words := picture.words.left(_MAX_WORDS)
		listed.append([picture.number, image.get_width(), image.get_height(), area, is_drawn, words, ink])
		body.append(image.get_data())
		picture.image = null
		picture.item = null
		picture.text = []


## Draws as many as fit on the sheet, and returns the rest.
func _take(waiting: Array, scale: float, draw: Callable) -> Array:
	var cells: Array[Rect2i] = []
	var holders: Array[RID] = []
	var corner := Vector2i.ZERO
	var used := Vector2i.ONE
	var view := Transform2D.IDENTITY
	for picture: Picture in waiting:
		var is_alone := picture.item != null and Art.is_unplaced(picture.item)  # only the view can move it
		if is_alone and cells:
			break
		var size := Vector2i((picture.area.size * scale).ceil()).clampi(1, _MAX_SIDE)
		if corner.x and corner.x + size.x > maxi(used.x, 1024):
			corner = Vector2i(0, used.y)
		if corner.y + size.y > _MAX_SIDE:
			break
		cells.append(Rect2i(corner, size))
		used = used.max(corner + size)
		holders.append_array(_hang(picture, cells[-1], scale))
		corner.x += size.x
		if is_alone:
			view = Transform2D(0, -picture.area.position).scaled(Vector2(scale, scale))
			RenderingServer.canvas_item_set_clip(holders[1], false)
			break
	RenderingServer.viewport_set_canvas_transform(_sheet.rid, _canvas, view)
	if used.x > _size.x or used.y > _size.y or 4 * used.x * used.y < _size.x * _size.y:
		_size = (used + Vector2i(63, 63)) / 64 * 64
	_sheet.request(_size)
	draw.call()
	var sheet := _sheet.read()
	for index in cells.size():
		var picture: Picture = waiting[index]
		if picture.item:
			_put_back(picture.item)
		var image := sheet.get_region(cells[index])
		var trim := image.get_used_rect()
		trim.size = trim.size.maxi(1)
		picture.image = image.get_region(trim)
		picture.area = Rect2(picture.area.position + Vector2(trim.position) / scale, Vector2(trim.size) / scale)
	holders.map(RenderingServer.free_rid)
	return waiting.slice(cells.size())


## Returns the canvas items that it made, of which the second clips it.
func _hang(picture: Picture, cell: Rect2i, scale: float) -> Array[RID]:
	var frame := _holder(_canvas, Transform2D(0, cell.position))
	RenderingServer.canvas_item_set_custom_rect(frame, true, Rect2(Vector2.ZERO, cell.size))
	RenderingServer.canvas_item_set_clip(frame, true)
	var place := Transform2D(0, -picture.area.position).scaled(Vector2(scale, scale))
	var item := picture.item
	if item == null:
		var holder := _holder(frame, place)
		picture.text[0].callv("draw_string", [holder, Vector2.ZERO] + picture.text[1])
		return [holder, frame]
	var made: Array[RID] = [_holder(frame, place * item.get_transform().affine_inverse()), frame]
	var stand_in := _holder(_parent(item), item.get_transform())  # a notifier below it must stay in view
	RenderingServer.canvas_item_set_visibility_layer(stand_in, item.visibility_layer)
	for child in _children(item):
		RenderingServer.canvas_item_set_parent(child, stand_in)
	var rid := item.get_canvas_item()
	RenderingServer.canvas_item_set_parent(rid, made[0])
	RenderingServer.canvas_item_set_visibility_layer(rid, _SHOWN)
	RenderingServer.canvas_item_set_modulate(rid, Color.WHITE)
	RenderingServer.canvas_item_set_self_modulate(rid, Color.WHITE)
	made.append(stand_in)
	return made


static func _put_back(item: CanvasItem) -> void:
	var rid := item.get_canvas_item()
	RenderingServer.canvas_item_set_parent(rid, _parent(item))
	RenderingServer.canvas_item_set_visibility_layer(rid, item.visibility_layer)
	RenderingServer.canvas_item_set_modulate(rid, item.modulate)
	RenderingServer.canvas_item_set_self_modulate(rid, item.self_modulate)
	for child in _children(item):
		RenderingServer.canvas_item_set_parent(child, rid)


static func _holder(parent: RID, transform: Transform2D) -> RID:
	var holder := RenderingServer.canvas_item_create()
	RenderingServer.canvas_item_set_interpolated(holder, false)
	RenderingServer.canvas_item_set_parent(holder, parent)
	RenderingServer.canvas_item_set_transform(holder, transform)
	return holder


static func _parent(item: CanvasItem) -> RID:
	var parent := item.get_parent() as CanvasItem
	return parent.get_canvas_item() if parent and not item.top_level else item.get_canvas()


static func _children(item: CanvasItem) -> Array[RID]:
	var found: Array[RID] = []
	for child in item.get_children(true):
		if child is CanvasItem and not child.top_level:
			found.append(child.get_canvas_item())
	return found
