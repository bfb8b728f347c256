extends Node2D
## Each body draws its own health bar.


class Grunt:
	extends Area2D

	func _process(_delta: float) -> void:
		position.y += 2

	func _draw() -> void:
		draw_circle(Vector2.ZERO, 12, Color.CRIMSON)
		draw_rect(Rect2(-15, -22, 30, 4), Color.DIM_GRAY)
		draw_rect(Rect2(-15, -22, 20, 4), Color.GREEN)


func _ready() -> void:
	for place in 3:
		var grunt := Grunt.new()
		grunt.position = Vector2(60 + 100 * place, 60 + 40 * place)
		add_child(grunt)
