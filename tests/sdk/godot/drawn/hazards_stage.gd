extends Node2D
## A long enemy that stands on end, and a nameless ring that fills before it strikes.


class Dumbbell:
	extends Node2D

	func _process(_delta: float) -> void:
		position.x -= 2

	func _draw() -> void:
		draw_rect(Rect2(-60, -2, 120, 4), Color.MAGENTA)
		draw_circle(Vector2(-60, 0), 8, Color.WHITE)
		draw_circle(Vector2(60, 0), 8, Color.WHITE)


class Omen:
	extends Node2D
	var filled := 0.0

	func _process(_delta: float) -> void:
		filled += 2
		queue_redraw()

	func _draw() -> void:
		draw_arc(Vector2.ZERO, 40, 0, TAU, 48, Color.YELLOW, 4)
		draw_circle(Vector2.ZERO, filled, Color(Color.YELLOW, 0.4))


func _ready() -> void:
	var dumbbell := Dumbbell.new()
	dumbbell.name = "DoubleDot"
	dumbbell.add_to_group("enemy")
	dumbbell.transform = Transform2D(deg_to_rad(84), Vector2(250, 120))
	add_child(dumbbell)
	var omen := Omen.new()
	omen.position = Vector2(80, 120)
	add_child(omen)
