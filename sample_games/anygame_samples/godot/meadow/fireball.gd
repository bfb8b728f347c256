extends Node2D

var _life := 0.8


func _draw() -> void:
	draw_circle(Vector2.ZERO, 6, Color("ffa030"))


func _physics_process(delta: float) -> void:
	position += transform.x * 240 * delta
	_life -= delta
	for slime: Node2D in get_tree().get_nodes_in_group("Slime"):
		if _life > 0 and slime.position.distance_to(position) < 14:
			_life = 0
			slime.hit()
	if _life <= 0:
		queue_free()
