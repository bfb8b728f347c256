extends RefCounted
## Captures a 3D scene, from a world of our own in which each of the game's shapes has a twin.
## Our views are drawn along with the game's own picture.

const Cells = preload("cells.gd")
const Census = preload("census.gd")
const Labels = preload("labels.gd")
const Names = preload("names.gd")
const Shot = preload("shot.gd")
const Thing = preload("thing.gd")
const Twin = preload("twin.gd")
const Twins = preload("twins.gd")
const View = preload("view.gd")
const Layer = Census.Layer

const _DEPTH := 16  # solid.gdshader reads these two in the camera's cull mask
const _NORMAL := 32
const _MASKS := {
	"material": Twins.SCENERY,
	"scenery_depth": Twins.SCENERY | _DEPTH,
	"instance": Twins.SCENERY | Twins.ENTITIES,
	"depth": Twins.SCENERY | Twins.ENTITIES | _DEPTH,
	"normal": Twins.SCENERY | Twins.ENTITIES | _NORMAL,
}
const _LAST_LAYER := 1 << 19
const _QUALITY := [
	"msaa_3d",
	"screen_space_aa",
	"use_taa",
	"use_debanding",
	"scaling_3d_mode",
	"scaling_3d_scale",
]

var _root: Window
var _census: Census
var _labels: Labels
var _world: Twins
var _views: Dictionary[String, View] = {}
var _twins: Dictionary[Node, Twin] = {}
var _grids: Dictionary[Node, Cells] = {}
var _choosy: Dictionary[Node, bool] = {}  # cameras and lights that tell the first render layer from the last
var _ramp: Array = []


func _init(root: Window, census: Census, labels: Labels) -> void:
	_root = root
	_census = census
	_labels = labels
	_world = Twins.new(labels)
	census.placed.connect(_add)
	census.left.connect(_remove)


func prepare(shot: Shot, camera: Camera3D) -> void:
	shot.is_3d = true
	shot.header.view = _numbers(Projection(camera.get_camera_transform().affine_inverse()))
	shot.header.projection = _numbers(camera.get_camera_projection())
	var has_effects := false
	var hides_effects := shot.whole_hud and _choosy.is_empty() and _census.viewports.is_empty()
	for twin: Twin in _twins.values():
		twin.follow(camera.cull_mask)
		if twin.place.layer == Layer.EFFECTS:
			has_effects = has_effects or twin.shown
			twin.move_to_layer(_LAST_LAYER if hides_effects else 0)
	for grid: Cells in _grids.values():
		grid.follow(shot)
	for thing in _census.things:
		_list(shot, thing)
	for plane: String in _MASKS:
		if shot.wants(plane):
			_include(shot, plane, camera, _MASKS[plane])
	if has_effects:
		_include(shot, "effects", camera, Twins.EFFECTS)
	if shot.wants("color"):
		_include_color(shot, camera, hides_effects)
	if _ramp.is_empty():
		_include_ramp(shot)


func _add(node: Node, place: Census.Place) -> void:
	if node is GridMap:
		_grids[node] = Cells.new(node, place.substance, _world, _census)
	elif node is GeometryInstance3D and place.layer != Layer.MARK:
		if place.layer == Layer.HUD:  # what hangs in the world is an effect, whatever it tells
			place.layer = Layer.EFFECTS
		_twins[node] = Twin.new(node, place, _world)
	elif node is Camera3D or node is Light3D or node is Decal or node is ReflectionProbe:
		var mask: int = node.light_cull_mask if node is Light3D else node.cull_mask
		if bool(mask & 1) != bool(mask & _LAST_LAYER):
			_choosy[node] = true


func _remove(node: Node) -> void:
	if _twins.has(node):
		_twins[node].move_to_layer(0)
	_twins.erase(node)
	_grids.erase(node)
	_choosy.erase(node)


func _list(shot: Shot, thing: Thing) -> void:
	var twins: Array[Twin] = []
	for part in thing.shown():
		if _twins.has(part) and _twins[part].shown:
			twins.append(_twins[part])
	if twins.is_empty():
		return
	var main: Twin = _twins.get(thing.main) if _twins.get(thing.main) in twins else twins[0]
	var kind := _labels.of_kind(thing.kind)
	if main.counts:
		var many: MultiMesh = main.node.multimesh
		var count := many.instance_count if many.visible_instance_count < 0 else many.visible_instance_count
		for index in mini(count, Thing.MAX_INSTANCES):
			var color := main.paint() * many.get_instance_color(index) if many.use_colors else main.paint()
			var model := main.pose * many.get_instance_transform(index)
			shot.add_entity(thing.id + index, kind, color, model, many.mesh.get_aabb())
		return
	var upright: Node3D = main.node
	while (
		upright != thing.node
		and upright.get_parent() is Node3D
		and upright.global_basis.y.normalized().y < 0.7
	):
		upright = upright.get_parent()
	var pose := upright.get_global_transform_interpolated()
	if not is_zero_approx(pose.basis.determinant() * 1e6):
		var bounds := main.bounds(pose.affine_inverse())
		for twin: Twin in twins:
			if twin != main:
				bounds = bounds.merge(twin.bounds(pose.affine_inverse()))
		var front := Vector3(1 if Names.is_model(upright) or Names.is_model(upright.owner) else 0, 0, 0)
		shot.add_entity(thing.id, kind, main.paint(), pose, bounds, front)


func _include(shot: Shot, plane: String, camera: Camera3D, mask: int) -> View:
	if not _views.has(plane):
		_views[plane] = View.new(plane == "effects")
		RenderingServer.camera_set_environment(_views[plane].camera, _world.environment.get_rid())
		var exact := (
			plane != "effects" and RenderingServer.get_current_rendering_method() != "gl_compatibility"
		)
		RenderingServer.viewport_set_use_hdr_2d(_views[plane].rid, exact)
	_views[plane].aim(camera, _world.world, mask)
	shot.include(plane, _views[plane])
	return _views[plane]


## The game's own world once more, without its HUD and effects.
func _include_color(shot: Shot, camera: Camera3D, hides_effects: bool) -> void:
	if not _views.has("color"):
		_views["color"] = View.new(false)
		var rid := _views["color"].rid
		for setting: String in _QUALITY:
			if _root.get(setting):  # a renderer warns of what it lacks, even to turn it off
				RenderingServer.call("viewport_set_" + setting, rid, _root.get(setting))
		RenderingServer.viewport_set_positional_shadow_atlas_size(
			rid, _root.positional_shadow_atlas_size, true
		)
		for quadrant in 4:
			var split: int = _root.get_positional_shadow_atlas_quadrant_subdiv(quadrant)
			RenderingServer.viewport_set_positional_shadow_atlas_quadrant_subdivision(
				rid, quadrant, 1 << 2 * split >> 2
			)
	var view := _views["color"]
	view.aim(camera, camera.get_world_3d(), camera.cull_mask & ~(_LAST_LAYER if hides_effects else 0))
	RenderingServer.camera_set_environment(
		view.camera, camera.environment.get_rid() if camera.environment else RID()
	)
	RenderingServer.camera_set_camera_attributes(
		view.camera, camera.attributes.get_rid() if camera.attributes else RID()
	)
	shot.include("color", view)


func _include_ramp(shot: Shot) -> void:
	var wall := QuadMesh.new()
	wall.size = Vector2(1000, 1000)
	wall.center_offset.z = -1
	var paint := _labels.paint(Labels.RAMP, null, true)
	wall.material = paint.material
	_ramp = [wall, _world.instance(wall.get_rid(), Twins.RAMP)]
	_include(shot, "ramp", _root.get_camera_3d(), Twins.RAMP)
	RenderingServer.camera_set_transform(_views.ramp.camera, Transform3D.IDENTITY)
	RenderingServer.camera_set_orthogonal(_views.ramp.camera, 1, 0.1, 2)


## Row by row.
static func _numbers(matrix: Projection) -> Array[float]:
	var numbers: Array[float] = []
	for row in 4:
		for column in 4:
			numbers.append(matrix[column][row] if is_finite(matrix[column][row]) else 0.0)
	return numbers
