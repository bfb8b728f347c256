extends Node2D

var type := "pale"


func _draw() -> void:
	draw_circle(Vector2.ZERO, 5, Color.YELLOW)
