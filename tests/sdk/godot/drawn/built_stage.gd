extends Node2D
## Its nodes are made in code, and none has a name. The ground is a parallax layer's copy.


func _ready() -> void:
	var far := Parallax2D.new()
	var hill := ColorRect.new()
	hill.color = Color.DARK_GREEN
	hill.position.y = 200
	hill.size = Vector2(100, 40)
	far.repeat_size.x = 150
	far.repeat_times = 3
	far.add_child(hill)
	add_child(far)
	var hero := CharacterBody2D.new()
	_show(hero, Vector2(30, 150), Vector2(20, 20), Color.AQUA)
	for column in 2:
		_spawn_coin(Vector2(100 + 50 * column, 120))
		var brick = StaticBody2D.new()
		_show(brick, Vector2(100 + 50 * column, 30), Vector2(44, 14), Color.ORANGE_RED)


func _spawn_coin(at: Vector2) -> void:
	var area: Area2D = Area2D.new()
	_show(area, at, Vector2(18, 18), Color.GOLD)


func _show(body: Node2D, at: Vector2, size: Vector2, color: Color) -> void:
	var rect := ColorRect.new()
	rect.size = size
	rect.color = color
	body.position = at
	body.add_child(rect)
	add_child(body)
