extends Node2D
## An enemy whose picture has the name and the colours of Godot's icon.


func _ready() -> void:
	var image := Image.create_empty(32, 32, false, Image.FORMAT_RGBA8)
	image.fill(Color("363d52"))
	image.fill_rect(Rect2i(6, 6, 20, 20), Color("478cbf"))
	var enemy := Sprite2D.new()
	enemy.texture = ImageTexture.create_from_image(image)
	enemy.texture.resource_path = "res://icon.svg"
	enemy.position = Vector2(100, 100)
	enemy.modulate = Color.RED
	add_child(enemy)
