extends SubViewportContainer
## The game is in a SubViewport of half the size.


func _ready() -> void:
	var viewport := SubViewport.new()
	var player := CharacterBody2D.new()
	var body := ColorRect.new()
	body.size = Vector2(10, 10)
	player.name = "Player"
	player.position = Vector2(40, 30)
	player.add_child(body)
	viewport.add_child(player)
	add_child(viewport)
	stretch = true
	stretch_shrink = 2
	size = Vector2(320, 240)
