extends Node2D
## Sixty enemies that redraw themselves in every frame, and a score that changes.


class Enemy:
	extends Area2D
	var hp := 3
	var angle := 0.0
	var radius := 0.0

	func _process(delta: float) -> void:
		angle += 40 * delta / radius
		position = get_viewport_rect().get_center() + Vector2.from_angle(angle) * radius
		queue_redraw()

	func _draw() -> void:
		draw_circle(Vector2.ZERO, 12, Color.CRIMSON)
		draw_rect(Rect2(-10, -19, 20, 3), Color.DIM_GRAY)
		draw_rect(Rect2(-10, -19, 5 * hp, 3), Color.GREEN)


var _score := Label.new()


func _ready() -> void:
	for place in 60:
		var enemy := Enemy.new()
		enemy.angle = place * 2.4
		enemy.radius = 60 + 4 * place
		add_child(enemy)
	add_child(_score)


func _process(_delta: float) -> void:
	_score.text = "Score %d" % (Engine.get_process_frames() >> 4)


func _draw() -> void:
	draw_rect(get_viewport_rect(), Color8(20, 24, 40))
