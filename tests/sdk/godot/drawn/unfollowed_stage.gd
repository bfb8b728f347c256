extends Node2D
## It draws straight in the RenderingServer, so only its picture can be had.

var _clock := 0


func _process(_delta: float) -> void:
	_clock += 3
	queue_redraw()


func _draw() -> void:
	var item := get_canvas_item()
	RenderingServer.canvas_item_add_rect(item, get_viewport_rect(), Color8(10, 20, 40))
	RenderingServer.canvas_item_add_rect(item, Rect2(30 + _clock, 110, 18, 18), Color.AQUA)
	RenderingServer.canvas_item_add_circle(item, Vector2(250, 40 + _clock), 12, Color.ORANGE_RED)
	ThemeDB.fallback_font.draw_string(item, Vector2(6, 20), "Points 75")
