extends RefCounted
## Captures a 2D scene, and the HUD of a 3D one.
##
## What a canvas item draws cannot be copied. So after the game's own draw, its items get other materials and
## visibility layers in the RenderingServer, are drawn again into our views, and get their own back.

const Art = preload("art.gd")
const Census = preload("census.gd")
const Labels = preload("labels.gd")
const Shot = preload("shot.gd")
const Sprites = preload("sprites.gd")
const Swaps = preload("swaps.gd")
const Tiles = preload("tiles.gd")
const View = preload("view.gd")
const Layer = Census.Layer

## Visibility layers above the twenty that the editor offers.
const BITS := {"color": 1 << 25, "instance": 1 << 26, "material": 1 << 27, "effects": 1 << 28, "hud": 1 << 29}
const _COVERS := 1 << 24  # hides the effects behind it
const _NOTIFIERS := 1 << 30
const _READS_SCREEN := 1 << 31
const _THE_GAMES := (1 << 24) - 1
const _SEEN_IN := {
	Layer.SCENERY: BITS.color | BITS.instance | BITS.material,
	Layer.ENTITY: BITS.color | BITS.instance | _COVERS,
	Layer.MARK: BITS.color,
	Layer.EFFECTS: BITS.effects,
	Layer.HUD: BITS.hud,
}


class Item:
	var rid: RID
	var place: Census.Place
	var above: Item
	var own: int  # the views that should show it
	var bits: int  # and also those that reach something through it
	var paint: Labels.Paint


var _root: Window
var _census: Census
var _labels: Labels
var _sprites: Sprites
var _views: Dictionary[String, View] = {}
var _items: Dictionary[Node, Item] = {}  # those in the world
var _tiles: Dictionary[Node, Tiles] = {}
var _layers: Dictionary[Node, bool] = {}  # whether each is HUD
var _nothing: Labels.Paint
var _eraser: Labels.Paint
var _stale := false
var _bits := 0  # of all items
var _tested := false


func _init(root: Window, census: Census, labels: Labels) -> void:
	_root = root
	_census = census
	_labels = labels
	_sprites = Sprites.new(root, census, labels)
	_nothing = labels.paint(Labels.NOTHING, null, false)
	_eraser = labels.paint(Labels.ERASER, null, false)
	for plane: String in BITS.keys() + ["notifiers", "ramp"]:
		_views[plane] = View.new(plane != "color")
	census.placed.connect(_add)
	census.left.connect(_remove)


func before_tick() -> void:
	_sprites.before_tick()


## The highest canvas layer of the world.
func top_layer() -> int:
	return _world_layers().reduce(func(top: int, layer: CanvasLayer) -> int: return maxi(top, layer.layer), 0)


## In a 3D game all that is 2D is the HUD, and it is drawn along with the game's own picture.
func prepare_hud(shot: Shot) -> void:
	if shot.whole_hud:
		_views.hud.show_canvases(_root, _layers.keys(), shot.to_frame, _root.canvas_cull_mask & _THE_GAMES)
		shot.include("hud", _views.hud)


func capture(shot: Shot) -> void:
	var corner := (shot.to_frame * _root.canvas_transform).origin
	shot.header.offset = [-corner.x, -corner.y]
	shot.header.backdrop = Labels.of_color(RenderingServer.get_default_clear_color())
	_sprites.list(shot)
	for viewport in _census.viewports:
		var parent := viewport.get_parent()
		if parent is SubViewportContainer and parent.size.x > 0.45 * _root.get_visible_rect().size.x:
			_census.note("What %s shows is kept as the game drew it, because it is in a SubViewport." % parent.name)
	if _stale:
		_open_paths()
	var paused := _pause()
	for node: CanvasItem in _items:
		var seen := node.visibility_layer & _root.canvas_cull_mask
		RenderingServer.canvas_item_set_visibility_layer(_items[node].rid, _items[node].bits if seen else 0)
	if shot.wants("color"):
		_include(shot, "color", _world_layers())
		_draw()
	_draw_layers(shot)
	_draw_labels(shot)
	for node: CanvasItem in _items:
		RenderingServer.canvas_item_set_visibility_layer(_items[node].rid, node.visibility_layer)
	Swaps.resume(paused)


func _add(node: Node, place: Census.Place) -> void:
	if node is CanvasLayer:
		_layers[node] = place.layer == Layer.HUD
	elif node is CanvasItem:
		if "hint_screen_texture" in Art.code_of(node.material) and _root.canvas_cull_mask & _READS_SCREEN:
			# A filter over the whole picture belongs to no pass. The game's window still shows this layer.
			RenderingServer.canvas_item_set_visibility_layer(node.get_canvas_item(), _READS_SCREEN)
		elif not _layers.get(node.get_canvas_layer_node(), false):
			var item := Item.new()
			item.rid = node.get_canvas_item()
			item.place = place
			item.own = _NOTIFIERS if node is VisibleOnScreenNotifier2D else _SEEN_IN[place.layer]
			item.above = _items.get(node.get_parent()) if node.get_parent() is CanvasItem else null
			_items[node] = item
			_stale = true
			if node is TileMapLayer and place.layer == Layer.SCENERY:
				_tiles[node] = Tiles.new(node, place.substance, _labels)


func _remove(node: Node) -> void:
	if node is CanvasLayer:
		_layers.erase(node)
	elif node is CanvasItem:
		_items.erase(node)
		if node is TileMapLayer:
			_tiles.erase(node)


## A view reaches an item only through all of its ancestors.
func _open_paths() -> void:
	_stale = false
	for item: Item in _items.values():
		item.bits |= item.own
		_bits |= item.own
		var above := item.above
		while above and above.bits & item.own != item.own:
			above.bits |= item.own
			above = above.above


func _world_layers() -> Array:
	return _layers.keys().filter(func(layer: CanvasLayer) -> bool: return not _layers[layer])


func _include(shot: Shot, plane: String, layers: Array, more := 0) -> void:
	_views[plane].show_canvases(_root, layers, shot.to_frame, BITS[plane] | more)
	shot.include(plane, _views[plane])


func _draw_layers(shot: Shot) -> void:
	var top := top_layer()
	var hud := _layers.keys().filter(
		func(layer: CanvasLayer) -> bool: return shot.whole_hud or layer.layer <= top
	)
	if _bits & BITS.effects:
		_include(shot, "effects", _world_layers(), _COVERS)
	if _bits & BITS.hud or hud.any(func(layer: CanvasLayer) -> bool: return _layers[layer]):
		_include(shot, "hud", hud, _root.canvas_cull_mask & _THE_GAMES)
	if shot.views.has("effects") or shot.views.has("hud"):
		var passed: Array[CanvasItem] = []
		var drawn := BITS.effects | BITS.hud | (_COVERS if shot.views.has("effects") else 0)
		for node: CanvasItem in _items:
			var item := _items[node]
			if item.bits & drawn and not item.own & (BITS.effects | BITS.hud):
				passed.append(node)
				Swaps.dress(node, _eraser if item.own & _COVERS else _nothing)
		_draw()
		Swaps.undress(passed)


func _draw_labels(shot: Shot) -> void:
	for plane: String in ["instance", "material"]:
		if shot.wants(plane):
			_include(shot, plane, _world_layers())
	for node in _tiles:
		_tiles[node].show(shot, _SEEN_IN[Layer.SCENERY])
	var dressed: Array[CanvasItem] = []
	var drawn := BITS.material | (BITS.instance if shot.wants("instance") else 0)
	for node: CanvasItem in _items:
		var item := _items[node]
		if item.bits & drawn and node.is_visible_in_tree():
			dressed.append(node)
			Swaps.dress(node, _paint(node, item))
	var ramp := [] if _tested else _include_ramp(shot)
	_draw()
	Swaps.undress(dressed)
	for node in _tiles:
		_tiles[node].show(shot, 0)
	ramp.slice(0, 2).map(RenderingServer.free_rid)


func _paint(node: CanvasItem, item: Item) -> Labels.Paint:
	if not item.own & BITS.instance or node is TileMapLayer:
		return _nothing
	var thing := item.place.thing
	if item.paint == null:
		var label := Labels.ENTITIES + thing.id if thing else _scenery_label(node, item.place)
		item.paint = _labels.paint(
			label, Art.material_of(node), false, thing != null and Sprites.is_many(thing)
		)
	item.paint.follow()
	if thing:  # one that fades keeps its id
		item.paint.material.set_shader_parameter("agr_least_alpha", maxf(0.5 * Sprites.tone(node).a, 0.02))
	return item.paint


func _scenery_label(node: CanvasItem, place: Census.Place) -> int:
	if place.substance:
		return _labels.of_name(place.substance)
	var texture: Variant = node.get("texture") if "texture" in node else Art.texture_of(node)
	return (
		Labels.of_color(Art.mean(texture) * Sprites.tone(node)) if texture is Texture2D else Labels.BY_COLOR
	)


## Returns the two RIDs to free after the draw, and the paint to hold until then.
func _include_ramp(shot: Shot) -> Array:
	_tested = true
	var canvas := RenderingServer.canvas_create()
	var item := RenderingServer.canvas_item_create()
	var paint := _labels.paint(Labels.RAMP, null, false)
	RenderingServer.canvas_item_set_parent(item, canvas)
	RenderingServer.canvas_item_set_material(item, paint.material.get_rid())
	RenderingServer.canvas_item_add_rect(item, Rect2(Vector2.ZERO, View.RAMP_SIZE), Color.WHITE)
	RenderingServer.viewport_attach_canvas(_views.ramp.rid, canvas)
	shot.include("ramp", _views.ramp)
	return [item, canvas, paint]


## Has the engine draw the views that are due, unseen by the game.
func draw_unseen() -> void:
	var paused := _pause()
	_draw()
	Swaps.resume(paused)


func _pause() -> Dictionary[RID, int]:
	return Swaps.pause([_root] + ([] if _census.has_notifiers else _census.viewports))


func _draw() -> void:
	if _census.has_notifiers:  # a notifier that misses any draw tells the game that it has left the screen
		var stretch := _root.get_stretch_transform() * _root.global_canvas_transform
		_views.notifiers.show_canvases(
			_root, _layers.keys(), stretch, _NOTIFIERS | _root.canvas_cull_mask & _THE_GAMES
		)
		_views.notifiers.request(
			Vector2i((_root.get_stretch_transform() * _root.get_visible_rect().size).round())
		)
	RenderingServer.force_draw(false)
