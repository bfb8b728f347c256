extends RefCounted
## What the engine's own nodes draw, as calls.

const Art = preload("art.gd")
const Calls = preload("calls.gd")
const Texts = preload("texts.gd")

const _MARGIN := 8.0  # pixels around a control, for outlines and shadows
const _SPRAY := 100.0  # around the area that an emitter claims
const _ICON := {Vector2(0.08, 0.5): "363d52", Vector2(0.5, 0.35): "478cbf"}  # two colours of Godot's own
const _PLACEHOLDER := Color(0.75, 0.87, 1.0)  # pale, so that `modulate` gives it its colour
const _BUTTON_BOXES := ["normal", "pressed", "hover", "disabled", "pressed"]  # by BaseButton.DrawMode
const _BUTTON_INKS := ["font", "font_pressed", "font_hover", "font_disabled", "font_pressed"]


## Whether it draws nothing by itself.
static func is_bare(item: CanvasItem) -> bool:
	if item is Control:
		var is_layout: bool = item is Container and item is not TabContainer and item is not GraphElement
		return (is_layout and item is not PanelContainer) or item.get_class() in ["Control", "ReferenceRect"]
	return not (
		item is Sprite2D
		or item is AnimatedSprite2D
		or item is Polygon2D
		or item is Line2D
		or item is MeshInstance2D
		or item is TouchScreenButton
		or item is CPUParticles2D
		or item is GPUParticles2D
		or has_cells(item)
	)


static func has_cells(item: Node) -> bool:
	return item is TileMapLayer or item is TileMap or item is MultiMeshInstance2D


## In its own coordinates, with room for what may stick out.
static func extent(item: CanvasItem) -> Rect2:
	if item is not TileMapLayer and item is not TileMap:
		return Art.rect(item).grow(_SPRAY if item is GPUParticles2D else _MARGIN)
	var cells: Rect2i = item.get_used_rect().grow(2)
	var rect := Rect2(item.map_to_local(cells.position), Vector2.ZERO) if item.tile_set else Rect2()
	for corner in [cells.end, Vector2i(cells.end.x, cells.position.y), Vector2i(cells.position.x, cells.end.y)]:
		rect = rect.expand(item.map_to_local(corner)) if item.tile_set else rect
	return rect


## They are not `complete` if only a picture can show it.
static func of(item: CanvasItem) -> Calls:
	var calls := Calls.new()
	if item is ColorRect:
		calls.add_rect(Rect2(Vector2.ZERO, item.size), item.color)
	elif item is Polygon2D and item.texture == null and not item.invert_enabled and item.polygons.is_empty():
		if item.polygon.size() > 2:
			var has_colors: bool = item.vertex_colors.size() == item.polygon.size()
			var color: Color = Calls.mean(item.vertex_colors) if has_colors else item.color
			calls.add(Calls.Form.POLYGON, Transform2D(0, item.offset) * item.polygon, color)
	elif item is Line2D and item.texture == null and item.gradient == null and item.width_curve == null:
		if item.points.size() > 1 and item.width > 0:
			var points: PackedVector2Array = item.points + item.points.slice(0, int(item.closed))
			calls.add(Calls.Form.LINE, points, item.default_color, item.width)
	elif item is Sprite2D or item is AnimatedSprite2D:
		_sprite(item, calls)
	elif item is Panel or item is PanelContainer:
		calls.add_box(item.get_theme_stylebox("panel"), Rect2(Vector2.ZERO, item.size))
	elif item is ProgressBar and item.fill_mode == ProgressBar.FILL_BEGIN_TO_END and not item.indeterminate:
		_bar(item, calls)
	elif item.get_class() == "Button" and item.icon == null and not item.autowrap_mode:
		_button(item, calls)
	elif item is Label and Texts.is_plain(item):
		Texts.add_label(calls, item)
	else:
		calls.complete = is_bare(item)
	return calls


static func _sprite(sprite: CanvasItem, calls: Calls) -> void:
	var texture := Art.texture_of(sprite)
	if texture:
		var region := Rect2(Art.region_of(sprite, texture))
		var corner: Vector2 = sprite.offset - region.size / 2 * float(sprite.centered)
		var flips := Vector2(-1 if sprite.flip_h else 1, -1 if sprite.flip_v else 1)
		if _is_placeholder(texture):
			calls.add_rect(Rect2(corner, region.size), _PLACEHOLDER)
		else:
			calls.add_texture(texture, Rect2(corner, region.size * flips), region, Color.WHITE)


## Whether it only stands in for art, as the icon that a new project comes with does.
static func _is_placeholder(texture: Texture2D) -> bool:
	if texture.resource_path.get_file().get_basename() != "icon":
		return texture is PlaceholderTexture2D
	var image := Art.image_of(texture)
	if image == null:
		return false
	var size := Vector2(image.get_size())
	return _ICON.keys().all(func(at: Vector2) -> bool: return image.get_pixelv(at * size).to_html(false) == _ICON[at])


static func _bar(bar: ProgressBar, calls: Calls) -> void:
	var fill := bar.get_theme_stylebox("fill")
	var least := fill.get_minimum_size().x
	var length := roundf(bar.ratio * (bar.size.x - least))
	calls.add_box(bar.get_theme_stylebox("background"), Rect2(Vector2.ZERO, bar.size))
	if length > 0:
		calls.add_box(fill, Rect2(0, 0, length + least, bar.size.y))
	if bar.show_percentage:
		var words := "%d%%" % roundi(100 * bar.ratio)
		_caption(bar, words, Rect2(Vector2.ZERO, bar.size), HORIZONTAL_ALIGNMENT_CENTER, "font", calls)


static func _button(button: Button, calls: Calls) -> void:
	var whole := Rect2(Vector2.ZERO, button.size)
	var box := button.get_theme_stylebox(_BUTTON_BOXES[button.get_draw_mode()])
	if not button.flat:
		calls.add_box(box, whole)
	if button.has_focus():
		calls.add_box(button.get_theme_stylebox("focus"), whole)
	if button.text:
		var inside := Rect2(box.get_offset(), button.size - box.get_minimum_size())
		var ink: String = _BUTTON_INKS[button.get_draw_mode()]
		_caption(button, button.atr(button.text), inside, button.alignment, ink, calls)


static func _caption(control: Control, words: String, area: Rect2, alignment: int, ink: String, calls: Calls) -> void:
	var font := control.get_theme_font("font")
	var size := control.get_theme_font_size("font_size")
	var color := control.get_theme_color(ink + "_color")
	var block := font.get_multiline_string_size(words, alignment, -1, size)
	var at := area.position + (area.size - block) * Vector2(alignment % 3 / 2.0, 0.5)
	at = at.round() if control is ProgressBar else at.floor()
	Texts.add_lines(calls, font, at + Vector2(0, font.get_ascent(size)), [words, alignment, ceilf(block.x), size], color)
