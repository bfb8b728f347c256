extends Node2D
## Particles that stay at their emitters, in the world's coordinates and in their own.


func _ready() -> void:
	position = Vector2(30, 20)
	for at: Vector2 in [Vector2(70, 60), Vector2(190, 130), Vector2(20, 180)]:
		var sparks := CPUParticles2D.new()
		sparks.position = at
		sparks.local_coords = at.x == 20
		sparks.gravity = Vector2.ZERO
		sparks.scale_amount_min = 12
		sparks.scale_amount_max = 12
		add_child(sparks)
