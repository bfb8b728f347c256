extends Node2D
## One `_draw()` is the whole game.

var clock := 0


func _process(_delta: float) -> void:
	clock += 3
	queue_redraw()


func _draw() -> void:
	draw_rect(get_viewport_rect(), Color8(10, 20, 40))
	for lane in 4: draw_circle(Vector2(290 - 25 * lane - clock, 50 + 50 * lane), 9, Color.ORANGE_RED)
	draw_rect(Rect2(30 + clock, 110, 18, 18), Color.AQUA)
	draw_string(ThemeDB.fallback_font, Vector2(6, 20), "Points 75")
