extends RefCounted
## Where each 2D entity is drawn.

const Art = preload("art.gd")
const Census = preload("census.gd")
const Labels = preload("labels.gd")
const Shot = preload("shot.gd")
const Thing = preload("thing.gd")

const _LEAP := 200.0  # pixels in one physics tick: further than this is a teleport

var _root: Window
var _census: Census
var _labels: Labels


func _init(root: Window, census: Census, labels: Labels) -> void:
	_root = root
	_census = census
	_labels = labels


static func is_many(thing: Thing) -> bool:
	return thing.node is MultiMeshInstance2D and thing.node.multimesh != null


## All that modulates it.
static func tone(item: CanvasItem) -> Color:
	var color := item.self_modulate
	while item:
		color *= item.modulate
		item = item.get_parent() as CanvasItem
	return color


## The RenderingServer interpolates 2D physics by itself, so that nodes do not know where they are drawn.
func before_tick() -> void:
	for thing in _census.things:
		if thing.main is CanvasItem:
			thing.before = thing.main.get_global_transform().origin


func list(shot: Shot) -> void:
	for thing in _census.things:
		var parts := thing.shown()
		if parts.is_empty() or thing.main is not CanvasItem:
			continue
		var main: CanvasItem = thing.main
		var pose := main.get_global_transform()
		var paint := tone(main)
		if paint.a < 0.02 or is_zero_approx(pose.determinant()):
			continue
		var rank := _rank(main)
		var model := shot.to_frame * main.get_canvas_transform() * _as_drawn(thing, pose)
		var kind := _labels.of_kind(thing.kind)
		if is_many(thing):
			_list_instances(shot, thing, kind, paint, model, rank)
			continue
		var rect := _rect(thing, main)
		for part in parts:
			if part != main and part is CanvasItem:
				rect = rect.merge(pose.affine_inverse() * part.get_global_transform() * _rect(thing, part))
		if main is ColorRect or main is Polygon2D:
			paint *= main.color
		var bounds := AABB(Vector3(rect.position.x, rect.position.y, 0), Vector3(rect.size.x, rect.size.y, 0))
		shot.add_entity(thing.id, kind, paint, _lifted(model), bounds, rank)


func _list_instances(
	shot: Shot, thing: Thing, kind: int, paint: Color, model: Transform2D, rank: Vector3
) -> void:
	var many: MultiMesh = thing.node.multimesh
	var count := many.instance_count if many.visible_instance_count < 0 else many.visible_instance_count
	var bounds := many.mesh.get_aabb() if many.mesh else AABB()
	for index in mini(count, Thing.MAX_INSTANCES):
		var color := paint * many.get_instance_color(index) if many.use_colors else paint
		shot.add_entity(
			thing.id + index,
			kind,
			color,
			_lifted(model * many.get_instance_transform_2d(index)),
			bounds,
			rank
		)


func _as_drawn(thing: Thing, pose: Transform2D) -> Transform2D:
	if thing.main.is_physics_interpolated_and_enabled() and thing.before.distance_to(pose.origin) < _LEAP:
		pose.origin = thing.before.lerp(pose.origin, Engine.get_physics_interpolation_fraction())
	return pose


## Without transparent margins, and steady through an animation.
static func _rect(thing: Thing, part: CanvasItem) -> Rect2:
	var rect := Art.rect(part)
	if part is not Sprite2D and part is not AnimatedSprite2D:
		return rect
	var trim := Art.trim(part)
	if thing.trims.has(part):
		trim = trim.merge(thing.trims[part]) if trim.has_area() else thing.trims[part]
	if trim.has_area():
		thing.trims[part] = trim
	var start := Vector2(
		1 - trim.end.x if part.flip_h else trim.position.x, 1 - trim.end.y if part.flip_v else trim.position.y
	)
	return Rect2(rect.position + start * rect.size, trim.size * rect.size)


static func _rank(main: CanvasItem) -> Vector3:
	var layer := main.get_canvas_layer_node()
	var rank := Vector3(10000 * layer.layer if layer else 0, 0, 1 if main.get("flip_h") else 0)
	var relative := true
	var sorted := false
	var item := main
	while item:
		rank.x += item.z_index if relative else 0
		relative = relative and item.z_as_relative
		var parent := item.get_parent() as CanvasItem
		if parent and parent.y_sort_enabled and not sorted:
			sorted = true
			rank.y = item.get_global_transform().origin.y
		item = parent
	return rank


static func _lifted(pose: Transform2D) -> Transform3D:
	var across := Vector3(pose.x.x, pose.x.y, 0)
	return Transform3D(
		across, Vector3(pose.y.x, pose.y.y, 0), Vector3.BACK, Vector3(pose.origin.x, pose.origin.y, 0)
	)
