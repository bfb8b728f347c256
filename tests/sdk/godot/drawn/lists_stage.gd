extends Node2D
## Its actors are dictionaries and plain objects, which functions draw.

enum PrizeType { GEM, KEY }
enum EnemyType { BAT = 1, RAT }

const PLANS := [{"name": "Frost", "color": Color.SKY_BLUE}, {"name": "Flame", "color": Color.ORANGE}]


class Shot:
	enum Kind { ARROW, BOLT }
	var position := Vector2(20, 200)
	var kind := Kind.BOLT


var enemies := [
	{"pos": Vector2(60, 60), "type": EnemyType.BAT, "hit_timer": 0.0},
	{"pos": Vector2(200, 90), "type": EnemyType.RAT, "hit_timer": 1.0},
]
var towers := [{"x": 100, "type": 1}, {"x": 200, "type": 0}]
var shots: Array[Shot] = [Shot.new()]


func _process(_delta: float) -> void:
	for enemy: Dictionary in enemies:
		enemy.pos += Vector2(2, 1)
	enemies.reverse()
	shots[0].position.x += 5
	queue_redraw()


func _draw() -> void:
	for i in range(enemies.size()):
		var e: Dictionary = enemies[i]
		_draw_enemy(e)
	for shot in shots:
		_disc(shot.position, 5)
	for tower in towers:
		var plan: Dictionary = PLANS[tower.type]
		draw_rect(Rect2(tower.x, 150, 24, 24), plan.color)
		draw_circle(Vector2(tower.x + 12, 162), 8, plan.color.darkened(0.3))
	_draw_hud()


func _draw_enemy(e: Dictionary) -> void:
	draw_set_transform(e["pos"])
	draw_rect(Rect2(-10, -10, 20, 20), Color.RED)
	draw_circle(Vector2(3, -3), 2, Color.WHITE)
	draw_set_transform(Vector2.ZERO)


func _disc(at: Vector2, radius: float) -> void:
	draw_circle(at, radius, Color.GOLD)


func _draw_hud() -> void:
	draw_rect(Rect2(250, 5, 60, 24), Color.NAVY_BLUE)
	ThemeDB.fallback_font.draw_string(get_canvas_item(), Vector2(254, 22), "Wave 2")
