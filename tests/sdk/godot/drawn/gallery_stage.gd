extends Node2D
## Many ways to draw, whose strokes must give the same picture.

var _texture: ImageTexture


func _ready() -> void:
	var image := Image.create_empty(16, 16, false, Image.FORMAT_RGBA8)
	image.fill(Color.BLUE)
	image.fill_rect(Rect2i(0, 0, 8, 8), Color.ORANGE)
	_texture = ImageTexture.create_from_image(image)
	_add(ColorRect.new(), {"position": Vector2(10, 90), "size": Vector2(30, 20), "z_index": 1})
	_add(ColorRect.new(), {"position": Vector2(25, 95), "size": Vector2(30, 20), "color": Color.RED})
	var corners := PackedVector2Array([Vector2(0, 0), Vector2(30, 5), Vector2(10, 25)])
	_add(Polygon2D.new(), {"position": Vector2(70, 90), "polygon": corners, "color": Color.LIME})
	_add(Line2D.new(), {"position": Vector2(110, 90), "points": corners, "width": 3})
	_add(Sprite2D.new(), {"position": Vector2(170, 100), "texture": _texture, "flip_h": true})
	_add(Sprite2D.new(), {"position": Vector2(210, 100), "texture": _texture, "rotation": PI / 2, "scale": Vector2(2, 2)})
	var icon := _add(Control.new(), {"position": Vector2(250, 90)}, false)
	icon.draw.connect(func() -> void: icon.draw_rect(Rect2(0, 0, 20, 20), Color.PINK))
	add_child(icon)
	var layer := _add(CanvasLayer.new(), {})
	var label := _add(Label.new(), {"position": Vector2(10, 130), "text": "Lives 3", "modulate": Color.YELLOW}, false)
	var button := _add(Button.new(), {"position": Vector2(100.5, 130.5), "size": Vector2(90, 40), "text": "Start"}, false)
	var bar := _add(ProgressBar.new(), {"position": Vector2(200, 130), "size": Vector2(100, 30), "value": 40}, false)
	var slider := _add(HSlider.new(), {"position": Vector2(10, 190), "size": Vector2(100, 20), "value": 70}, false)
	var note := _add(Label.new(), {"position": Vector2(130, 175), "size": Vector2(110, 0)}, false)
	note.autowrap_mode = TextServer.AUTOWRAP_WORD
	note.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	note.text = "Mind the gap ahead"
	note.add_theme_constant_override("outline_size", 4)
	for control in [label, button, bar, slider, note]:
		layer.add_child(control)


func _add(node: Node, values: Dictionary, is_child := true) -> Node:
	for key: String in values:
		node.set(key, values[key])
	if is_child:
		add_child(node)
	return node


func _draw() -> void:
	draw_rect(Rect2(10, 10, 30, 20), Color.WHITE, false, 4)
	draw_line(Vector2(50, 10), Vector2(80, 30), "red", 3)
	draw_arc(Vector2(110, 20), 12, 0, PI, 16, Color.GREEN, 2)
	draw_polygon([Vector2(130, 10), Vector2(160, 10), Vector2(145, 30)], [Color.CYAN])
	self.draw_polyline([Vector2(170, 10), Vector2(200, 10), Vector2(200, 30)], Color.GOLD, 2)
	draw_texture_rect(_texture, Rect2(210, 10, -32, 16), false)
	draw_multiline_string(ThemeDB.fallback_font, Vector2(10, 55), "one; draw_rect(\ntwo", HORIZONTAL_ALIGNMENT_RIGHT, 150)
	draw_set_transform(Vector2(270, 25), 0.5, Vector2(2, 1))
	draw_circle(Vector2.ZERO, 10, Color.VIOLET)
