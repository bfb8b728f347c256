extends Node2D

var type := "pale"
var wings := 4


func _draw() -> void:
	draw_circle(Vector2.ZERO, 5, Color.YELLOW)
