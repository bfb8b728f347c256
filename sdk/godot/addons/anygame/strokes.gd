extends RefCounted
## Captures a 2D scene as what each canvas item draws, back to front. canvas.py makes strokes of that.

const Art = preload("art.gd")
const BuiltIn = preload("built_in.gd")
const Calls = preload("calls.gd")
const Census = preload("census.gd")
const Names = preload("names.gd")
const Objects = preload("objects.gd")
const Pen = preload("pen.gd")
const Pictures = preload("pictures.gd")
const PlainTiles = preload("plain_tiles.gd")
const Shot = preload("shot.gd")
const View = preload("view.gd")
const Layer = Census.Layer

const _LAYERS := {Layer.SCENERY: "scenery", Layer.ENTITY: "entities", Layer.EFFECTS: "effects", Layer.HUD: "hud"}
const _THE_GAMES := (1 << 24) - 1  # visibility layers
const _MAX_NESTING := 4  # viewports within viewports
const _MAX_REPEATS := 8  # of a parallax layer, each way
const _TILE_SHOTS := 4  # between looks at whether tiles have changed
const _SLACK := 256.0  # around the window, in the picture of something vast
const _MAX_AREA := 2048.0  # a side of an item that is pictured whole, and not only where it shows
const _VAST_SHARE := 0.9  # of the window, each way
const _BOARD_SHARE := 0.1  # of the window: a control this large that draws by script may be the game itself


class Item:
	var number: int
	var scripted := Calls.new()  # what its script drew
	var calls: Calls  # all that it drew; null until that is worked out
	var is_live := false  # its picture changes without a redraw
	var listed := -2  # the last shot that it was in, with these calls
	var pictured := Rect2()  # the part that its picture has, if it is too large to have all
	var cells := 0  # the hash of its tiles
	var is_unseen := false  # a script draws it without reporting that
	var emitted := -INF  # when it last emitted particles, in game seconds
	var place: Census.Place
	var role: Array  # its layer if that is certain, its name, its owner's, and its material
	var owner: Node


var _root: Window
var _census: Census
var _objects: Objects
var _pictures := Pictures.new()
var _pen := Pen.new()
var _whole := View.new(false)
var _items: Dictionary[Node, Item] = {}
var _celled: Dictionary[Node, bool] = {}
var _layers: Dictionary[Node, bool] = {}
var _rewritten := {}  # whether each script reports its drawing
var _count := 0
var _shots := 0
var _seconds := 0.0
var _tints: Dictionary[Node, bool] = {}

# Of the shot that is being made.
var _window: Rect2
var _listed := PackedFloat32Array()
var _rows := PackedFloat32Array()
var _points := PackedVector2Array()
var _roles := {}
var _found := {}
var _new_pictures: Array[Pictures.Picture] = []
var _scroll: Variant


func _init(tree: SceneTree, census: Census, telling: String) -> void:
	_root = tree.root
	_census = census
	_objects = Objects.new(telling)
	_pen.objects = _objects
	Pen.current = _pen
	tree.node_added.connect(_add)
	tree.node_removed.connect(_remove)


func close() -> void:
	Pen.current = null


## Passes tell the instances of a MultiMesh apart, and name tiles. Tiles give way if they are plain,
## or if the game draws by script.
func suits(draws_by_script: bool) -> bool:
	for node in _celled:
		if node.get_viewport() == _root and (node is MultiMeshInstance2D or not (draws_by_script or PlainTiles.is_plain(node))):
			return false
	return true


## Call it before each of the game's draws.
func next_frame() -> void:
	_pen.item = null
	_pen.calls = null
	_objects.next_frame()
	_seconds += _root.get_process_delta_time()


func prepare(shot: Shot) -> void:
	shot.has_strokes = true
	_shots += 1
	_scroll = null
	_window = Rect2(Vector2.ZERO, shot.size)
	_list_viewport(_root, shot.to_frame, _window, Color.WHITE, 0)
	if shot.wants("color"):
		_whole.show_canvases(_root, _layers_of(_root), shot.to_frame, _root.canvas_cull_mask & _THE_GAMES)
		shot.include("color", _whole)


## After the game's draw. `draw` has the engine draw our views again.
func capture(shot: Shot, draw: Callable) -> void:
	var clear := RenderingServer.get_default_clear_color()
	var pictures := []
	shot.extra = [_listed.to_byte_array(), _rows.to_byte_array(), _points.to_byte_array()]
	var lengths := shot.extra.map(func(part: PackedByteArray) -> int: return part.size())
	_pictures.send(_new_pictures, shot.to_frame.get_scale().x, draw, pictures, shot.extra)
	shot.header.canvas = {
		"lengths": lengths,
		"clear": [clear.r8, clear.g8, clear.b8],
		"scroll": _scroll,
		"roles": _roles.keys(),
		"objects": _found,
		"pictures": pictures,
		"gone": Pictures.Picture.gone.duplicate(),
	}
	Pictures.Picture.gone.clear()
	_listed.clear()
	_rows.clear()
	_points.clear()
	_new_pictures.clear()
	_roles = {}
	_found = {}


func _add(node: Node) -> void:
	if node is CanvasLayer:
		_layers[node] = true
	elif node is CanvasItem:
		_count = _count % ((1 << 24) - 1) + 1
		_items[node] = Item.new()
		_items[node].number = _count
		if BuiltIn.has_cells(node):
			_celled[node] = true
		elif node is CanvasModulate:
			_tints[node] = true
		var others: Array = node.draw.get_connections()  # ours must be the first to hear
		for other: Dictionary in others:
			node.draw.disconnect(other.callable)
		node.draw.connect(_begin.bind(node))
		for other: Dictionary in others:
			node.draw.connect(other.callable, other.flags)


func _remove(node: Node) -> void:
	if node is CanvasLayer:
		_layers.erase(node)
	elif node is CanvasItem and _items.erase(node):
		_celled.erase(node)
		_tints.erase(node)
		node.draw.disconnect(_begin.bind(node))


func _begin(node: CanvasItem) -> void:
	var item := _items[node]
	item.scripted = Calls.new()
	item.calls = null
	_pen.item = node
	_pen.calls = item.scripted


func _layers_of(viewport: Viewport) -> Array:
	return _layers.keys().filter(func(layer: CanvasLayer) -> bool: return layer.get_viewport() == viewport)


func _list_viewport(viewport: Viewport, to_frame: Transform2D, clip: Rect2, tone: Color, depth: int) -> void:
	var world := viewport.find_world_2d()
	var canvases := {}  # the topmost items of each CanvasLayer, and of the world
	_find_tops(world, viewport, canvases)
	var order := canvases.keys()
	var rank := func(layer: Variant) -> Vector2i:
		return Vector2i(layer.layer, layer.get_index() + 1) if layer else Vector2i.ZERO
	order.sort_custom(func(a: Variant, b: Variant) -> bool: return rank.call(a) < rank.call(b))
	if _scroll == null and viewport.get_camera_2d():
		var corner := to_frame.basis_xform(viewport.canvas_transform.origin)
		_scroll = [-corner.x, -corner.y]
	for layer: Variant in order:
		var view: Transform2D = to_frame * (layer.get_final_transform() if layer else viewport.canvas_transform)
		var by_z := {}
		var tint := Color.WHITE
		for node: CanvasModulate in _tints:
			if node.is_visible_in_tree() and node.get_canvas() == canvases[layer][0].get_canvas():
				tint = node.color
		for node: CanvasItem in canvases[layer]:
			_gather(node, 0, tone * tint, clip, view, viewport.canvas_cull_mask, by_z)
		var heights := by_z.keys()
		heights.sort()
		for z: int in heights:
			for entry: Array in by_z[z]:
				_list(entry[0], entry[1], entry[2], entry[3], depth)


## Viewports may share a world, as the halves of a split screen do.
func _find_tops(world: World2D, viewport: Viewport, canvases: Dictionary) -> void:
	var tops: Array[CanvasItem] = []
	for node: CanvasItem in _items:
		if node.top_level or node.get_parent() is not CanvasItem:
			tops.append(node)
	tops.sort_custom(func(a: Node, b: Node) -> bool: return b.is_greater_than(a))
	for node in tops:
		var layer := node.get_canvas_layer_node()
		if node.is_visible_in_tree() and (layer.get_viewport() == viewport if layer else node.get_world_2d() == world):
			canvases.get_or_add(layer, []).append(node)


func _gather(
	node: CanvasItem, z_above: int, tone_above: Color, clip: Rect2, view: Transform2D, mask: int, by_z: Dictionary,
	is_repeat := false
) -> void:
	var tone := tone_above * node.modulate
	if not node.visible or not node.visibility_layer & mask or tone.a < 0.007:
		return
	var z := node.z_index + (z_above if node.z_as_relative else 0)
	var pose := node.get_global_transform()
	if node is Control and _root.gui_snap_controls_to_pixels:
		pose.origin += node.position.round() - node.position
	pose = view * pose
	if node is Control and node.clip_contents:
		clip = clip.intersection(pose * Rect2(Vector2.ZERO, node.size))
	if not is_repeat and (node is Parallax2D or node is ParallaxLayer):
		for shift in _repeats(node, pose):
			_gather(node, z_above, tone_above, clip, view.translated(shift), mask, by_z, true)
		return
	var entry := [node, pose, tone * node.self_modulate, clip]
	if node.get_child_count(true) == 0:
		by_z.get_or_add(z, []).append(entry)
		return
	var front: Array[CanvasItem] = []
	for child in node.get_children(true):
		if child is CanvasItem and not child.top_level:
			if child.show_behind_parent:
				_gather(child, z, tone, clip, view, mask, by_z)
			else:
				front.append(child)
	by_z.get_or_add(z, []).append(entry)
	if node.y_sort_enabled:
		front.sort_custom(_is_higher)
	for child in front:
		_gather(child, z, tone, clip, view, mask, by_z)


## How far from its own place each copy of a parallax layer is drawn.
static func _repeats(layer: Node2D, pose: Transform2D) -> Array[Vector2]:
	var step: Vector2 = layer.repeat_size if layer is Parallax2D else layer.motion_mirroring
	var times: int = clampi(layer.repeat_times, 1, _MAX_REPEATS) if layer is Parallax2D else 1
	var shifts: Array[Vector2] = []
	for row in times + 1 if step.y else 1:
		for column in times + 1 if step.x else 1:
			shifts.append(pose.basis_xform(step * (Vector2(column, row) - Vector2.ONE * (times >> 1))))
	return shifts


static func _is_higher(a: CanvasItem, b: CanvasItem) -> bool:
	var lead := b.get_transform().origin.y - a.get_transform().origin.y
	return lead > 0 if lead else a.get_index() < b.get_index()


func _list(node: CanvasItem, pose: Transform2D, tone: Color, clip: Rect2, depth: int) -> void:
	var item: Item = _items.get(node)
	if item == null or not clip.has_area() or is_zero_approx(pose.determinant()):
		return
	if node is SubViewportContainer or node is TextureRect or node is Sprite2D:
		if depth < _MAX_NESTING and _list_shown_viewports(node, pose, tone, clip, depth):
			return
	if Art.is_unplaced(node):
		pose *= node.get_global_transform().affine_inverse()
	if node is TileMapLayer and _shots % _TILE_SHOTS == 0 and item.cells != hash(node.tile_map_data):
		item.cells = hash(node.tile_map_data)  # set_cell() sends no signal
		item.calls = null
	if item.pictured and not item.pictured.encloses(pose.affine_inverse() * _window):
		item.calls = null
	if item.calls == null or item.is_live:
		item.calls = _calls_of(node, item, pose.affine_inverse() * _window)
		item.listed = -2
	var calls := item.calls
	if calls.rows.is_empty() or tone.a < 0.007:
		return
	if item.place != _census.places.get(node) or item.role.is_empty():
		_cast(node, item)
	var owner := 0
	if is_instance_valid(item.owner):
		owner = _objects.number_of(item.owner)
		if not _found.has(owner):
			_found[owner] = _objects.describe(item.owner)
	var is_new := item.listed < _shots - 1
	item.listed = _shots
	var flags := int(Art.is_airy(Art.material_of(node))) + 2 * int(item.is_unseen)
	_listed.append_array([item.number, _roles.get_or_add(item.role, _roles.size()), owner, flags])
	_listed.append_array([calls.rows.size() if is_new else -1, calls.points.size() if is_new else 0])
	_listed.append_array([pose.x.x, pose.x.y, pose.y.x, pose.y.y, pose.origin.x, pose.origin.y])
	_listed.append_array([tone.r, tone.g, tone.b, tone.a, clip.position.x, clip.position.y, clip.end.x, clip.end.y])
	if is_new:
		_rows.append_array(calls.rows)
		_points.append_array(calls.points)
		_found.merge(calls.objects)
		for picture in calls.pictures:
			if not picture.sent:
				picture.sent = true
				_new_pictures.append(picture)


## False if it shows none that is 2D.
func _list_shown_viewports(node: CanvasItem, pose: Transform2D, tone: Color, clip: Rect2, depth: int) -> bool:
	var shown := _shown_viewports(node)
	if shown.is_empty() or shown.any(func(viewport: SubViewport) -> bool: return viewport.get_camera_3d() != null):
		return false
	for viewport: SubViewport in shown:
		var area := Rect2(Vector2.ZERO, viewport.size)
		if node is Sprite2D:
			area = node.get_rect()
		elif node is TextureRect or node.stretch:
			area.size = node.size
		if node is TextureRect and node.stretch_mode == TextureRect.STRETCH_KEEP_ASPECT_CENTERED:
			var zoom := area.size / Vector2(viewport.size)
			area.size = Vector2(viewport.size) * minf(zoom.x, zoom.y)
			area.position = (node.size - area.size) / 2
		var fit := Transform2D(0, area.size / Vector2(viewport.size), 0, area.position)
		_list_viewport(viewport, pose * fit * viewport.get_final_transform(), clip.intersection(pose * area), tone, depth + 1)
	return true


func _shown_viewports(node: CanvasItem) -> Array:
	if node is SubViewportContainer:
		return node.get_children().filter(func(child: Node) -> bool: return child is SubViewport)
	if node.texture is not ViewportTexture:
		return []
	return _census.viewports.filter(
		func(viewport: Viewport) -> bool:
			return viewport is SubViewport and viewport.get_texture().get_rid() == node.texture.get_rid()
	)


## `within` is the window, in its own coordinates.
func _calls_of(node: CanvasItem, item: Item, within: Rect2) -> Calls:
	var code := Art.code_of(Art.material_of(node))
	var is_shaded := code != "" and node is Control
	item.pictured = Rect2()
	item.is_live = node is CPUParticles2D or node is GPUParticles2D
	if item.is_live and node.emitting:
		item.emitted = _seconds
	if "hint_screen_texture" in code:  # a filter over the whole picture belongs to no layer
		return Calls.new()
	if item.is_live and _seconds > item.emitted + node.lifetime / maxf(node.speed_scale, 0.01):
		return Calls.new()
	var calls := item.scripted
	if not BuiltIn.is_bare(node):
		calls = _tiles_of(node) if PlainTiles.is_plain(node) else BuiltIn.of(node)
		calls.rows.append_array(item.scripted.rows)
		calls.points.append_array(item.scripted.points)
		calls.pictures.append_array(item.scripted.pictures)
		calls.objects.merge(item.scripted.objects)
	var is_feed := node is SubViewportContainer or node.get("texture") is ViewportTexture
	item.is_unseen = not item.scripted.complete or _draws_unseen(node, item)
	if calls.complete and not (is_shaded or is_feed or item.is_unseen):
		return calls
	var area := BuiltIn.extent(node)
	item.is_live = item.is_live or is_shaded or is_feed or node is MultiMeshInstance2D
	if maxf(area.size.x, area.size.y) > _MAX_AREA:
		item.pictured = within.grow(0.0 if item.is_live else _SLACK)
		area = area.intersection(item.pictured)
	calls = Calls.new()
	calls.add_stamp(Pictures.of_item(node, area), Vector2.ZERO, Color.WHITE)
	return calls


func _tiles_of(layer: TileMapLayer) -> Calls:
	var place: Census.Place = _census.places.get(layer)
	return PlainTiles.calls_of(layer, place.substance if place else "", _objects.number_of)


## Whether a script that does not report itself has drawn on it.
func _draws_unseen(node: CanvasItem, item: Item) -> bool:
	var script: Script = node.get_script()
	if not _rewritten.has(script):
		var each := script
		while each and "addons/anygame/pen.gd" not in each.source_code:
			each = each.get_base_script()
		_rewritten[script] = each != null
	if not item.scripted.rows.is_empty() or _rewritten[script]:
		return false
	if node is Node2D and BuiltIn.is_bare(node):
		return Art.rect(node).has_area()
	return node.has_method("_draw") or node.draw.get_connections().size() > 1


## Says what the tree knows of it. The rest is for the classifier.
func _cast(node: CanvasItem, item: Item) -> void:
	var place: Census.Place = _census.places.get(node)
	item.place = place
	item.owner = null
	if place == null:
		item.role = ["hud", "", "", ""]
		return
	var is_scripted := not item.scripted.rows.is_empty() or item.is_unseen
	var thing := place.thing if place.thing else place.host
	var layer := ""
	if place.ruled or (place.layer == Layer.EFFECTS and (thing or not is_scripted)):
		layer = _LAYERS[place.layer]
	elif BuiltIn.has_cells(node):
		layer = "effects" if node is MultiMeshInstance2D else "scenery"
	elif place.layer == Layer.HUD and not (is_scripted and _may_be_board(node, place)):
		layer = "hud"
	elif place.far or (place.layer != Layer.ENTITY and place.fixed and not is_scripted):
		layer = "scenery"
	var kind := ""
	if thing:
		item.owner = thing.node
		var is_inner_class: bool = thing.node.get_script() and _census.places[thing.node].names.is_empty()
		kind = "" if is_inner_class else thing.kind.get_slice(".", 0)
	elif is_scripted and node.get_script() and not Names.end_in(place.names, Names.STAGES) and not _is_vast(node):
		item.owner = node
		kind = place.names[0] if place.names else ""
	var own := place.names if thing else place.around
	item.role = [layer, own[0].left(200) if own else "", kind.left(200), place.substance.left(200)]


func _may_be_board(node: CanvasItem, place: Census.Place) -> bool:
	var area := (node.get_global_transform_with_canvas() * Art.rect(node)).get_area()
	var is_large := area > _BOARD_SHARE * node.get_viewport_rect().get_area()
	return is_large and not Names.end_in(place.names, Names.HUD) and not _has_world()


## Whether it draws right across the window, as a level does.
func _is_vast(node: CanvasItem) -> bool:
	var shares := (node.get_global_transform_with_canvas() * Art.rect(node)).size / node.get_viewport_rect().size
	return minf(shares.x, shares.y) > _VAST_SHARE


func _has_world() -> bool:
	return not _census.things.is_empty()
