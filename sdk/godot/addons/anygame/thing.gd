extends RefCounted
## An entity, and the nodes that draw it. A MultiMesh or a GridMap item is one thing with a run of ids.

const Art = preload("art.gd")

const MAX_INSTANCES := 4096

var id: int
var kind: String
var node: Node
var parts: Array[Node] = []
var main: Node  # the part that gives it its axes and its colour; null until that is chosen
var before := Vector2.INF  # 2D: where `main` was at the start of this physics tick
var trims := {}  # 2D: for each sprite, all that its animation has covered


func add(part: Node) -> void:
	parts.append(part)
	main = null


func remove(part: Node) -> void:
	parts.erase(part)
	trims.erase(part)
	main = null


## The visible parts. The largest becomes `main`, if that is not among them.
func shown() -> Array[Node]:
	var found: Array[Node] = []
	for part in parts:
		if part.is_visible_in_tree() and (part is Node3D or Art.rect(part).has_area()):
			found.append(part)
	if found and (main == null or main not in found):
		main = found.reduce(func(a: Node, b: Node) -> Node: return b if _span(b) > _span(a) else a)
		before = Vector2.INF
	return found


static func _span(part: Node) -> float:
	if part is CanvasItem:
		return (part.get_global_transform() * Art.rect(part)).get_area()
	return (part.global_transform * part.get_aabb()).size.length_squared()
