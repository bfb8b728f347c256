extends AnimatedSprite2D

const Knight = preload("knight.gd")
const Pictures = preload("pictures.gd")

var knight: Knight

var _lives := 2
var _speed := randf_range(22, 46)


func _ready() -> void:
	add_to_group("Slime")
	sprite_frames = SpriteFrames.new()
	for squash: float in [1.0, 0.85, 0.7, 0.85]:
		sprite_frames.add_frame("default", Pictures.disc(22, Color("b548c8"), squash))
	play()


func _physics_process(delta: float) -> void:
	var way := position.direction_to(knight.position)
	if knight.land.is_dry(position + way * 10):
		position += way * _speed * delta
	if position.distance_to(knight.position) < 20:
		knight.hurt()


func hit() -> void:
	_lives -= 1
	if _lives == 0:
		queue_free()
	modulate = Color(3, 3, 3)
	create_tween().tween_property(self, "modulate", Color.WHITE, 0.15)
