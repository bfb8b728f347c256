extends RefCounted
## Follows the nodes of the game's window as they come and go, and gives out their places and ids.

const Sorting = preload("sorting.gd")
const Thing = preload("thing.gd")
const Layer = Sorting.Layer
const Place = Sorting.Place

const _WATCHED_A_FRAME := 200

signal placed(node: Node, place: Place)
signal left(node: Node)

var sorting: Sorting
var places: Dictionary[Node, Place] = {}
var things: Array[Thing] = []  # in tree order
var viewports: Array[Node] = []  # the game's others
var has_notifiers := false  # anywhere: nodes that tell the game when they leave the screen

var _tree: SceneTree
var _pending: Dictionary[Node, bool] = {}
var _ids: Dictionary[int, int] = {}  # by instance id, so that one which leaves the tree and returns keeps it
var _next_id := 1
var _sweep_at := 1000
var _still: Dictionary[Node, Array] = {}  # scenery that may yet be an entity: where it was, and if it showed
var _round := []
var _moved: Dictionary[Node, bool] = {}
var _notes: Dictionary[String, bool] = {}  # whether each was sent


func _init(tree: SceneTree, rules: Dictionary) -> void:
	_tree = tree
	sorting = Sorting.new(rules)
	tree.node_added.connect(_add)
	tree.node_removed.connect(_remove)


func close() -> void:
	_tree.node_added.disconnect(_add)
	_tree.node_removed.disconnect(_remove)


## Call it before a draw, when new nodes are ready and have drawn themselves.
func update() -> void:
	_watch()
	for node: Node in _pending.keys():  # parents come first
		_place(node)
	_pending.clear()
	if _ids.size() > _sweep_at:
		for key: int in _ids.keys():
			if not is_instance_id_valid(key):
				_ids.erase(key)
		_sweep_at = 2 * _ids.size() + 1000


## The first of `count` new ids.
func reserve(count: int) -> int:
	_next_id += count
	return _next_id - count


func note(text: String) -> void:
	_notes[text] = _notes.get(text, false)


func take_notes() -> Array:
	var fresh := _notes.keys().filter(func(text: String) -> bool: return not _notes[text])
	for text: String in fresh:
		_notes[text] = true
	return fresh


func _add(node: Node) -> void:
	_pending[node] = true
	has_notifiers = has_notifiers or node is VisibleOnScreenNotifier2D or node is VisibleOnScreenNotifier3D


func _remove(node: Node) -> void:
	_pending.erase(node)
	_moved.erase(node)
	if node is Viewport:
		viewports.erase(node)
	_forget(node)


func _forget(node: Node) -> void:
	var place: Place = places.get(node)
	if place:
		if not place.inner:
			left.emit(node)
		places.erase(node)
		_still.erase(node)
		if place.thing:
			place.thing.remove(node)
			if place.thing.node == node:
				things.erase(place.thing)


func _place(node: Node) -> void:
	var parent := node.get_parent()
	if node == _tree.root:
		places[node] = Place.new()
	elif node is Viewport:
		if node not in viewports:
			viewports.append(node)
		if node is SubViewport:
			places[node] = Place.new()
			places[node].inner = true
	elif places.has(parent):
		var place := sorting.place(node, places[parent], _moved.has(node))
		places[node] = place
		_join(node, place)
		if not place.inner:
			placed.emit(node, place)


func _join(node: Node, place: Place) -> void:
	var is_many := node is MultiMeshInstance2D or node is MultiMeshInstance3D
	if place.kind:
		place.thing = Thing.new()
		place.thing.node = node
		place.thing.kind = place.kind
		if not _ids.has(node.get_instance_id()):
			_ids[node.get_instance_id()] = reserve(Thing.MAX_INSTANCES if is_many else 1)
		place.thing.id = _ids[node.get_instance_id()]
		var earlier := func(a: Thing, b: Thing) -> bool: return b.node.is_greater_than(a.node)
		if not place.inner:
			things.insert(things.bsearch_custom(place.thing, earlier), place.thing)
	if place.layer == Layer.ENTITY:
		if (node is CanvasItem and node is not TileMapLayer) or node is GeometryInstance3D:
			place.thing.add(node)
	elif place.layer == Layer.SCENERY and not place.fixed and not _moved.has(node):
		if node is Node2D or node is Node3D or node is Control:
			_still[node] = [node.position, node.is_visible_in_tree()]


## Sorts again what has begun to move, or has been shown.
func _watch() -> void:
	if _round.is_empty():
		_round = _still.keys()
	for turn in mini(_WATCHED_A_FRAME, _round.size()):
		var node: Variant = _round.pop_back()
		if not is_instance_valid(node) or not _still.has(node) or not node.is_visible_in_tree():
			continue
		var moved: bool = node.position != _still[node][0]
		if moved or not _still[node][1]:
			_still[node][1] = true
			if moved:
				_moved[node] = true
				_still.erase(node)
			if sorting.place(node, places[node.get_parent()], moved).kind:
				_sort_again(node)


func _sort_again(node: Node) -> void:
	_forget(node)
	_pending.erase(node)
	_pending[node] = true
	for child in node.get_children(true):
		_sort_again(child)
