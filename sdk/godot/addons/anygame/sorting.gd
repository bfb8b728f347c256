extends RefCounted
## Decides whether a node is an entity, scenery, an effect or the HUD. docs/godot.md lists the rules.

const Art = preload("art.gd")
const Names = preload("names.gd")
const Rules = preload("rules.gd")
const Thing = preload("thing.gd")

enum Layer { SCENERY, ENTITY, EFFECTS, HUD, MARK }

const _RULED := {
	"hud": Layer.HUD, "effects": Layer.EFFECTS, "scenery": Layer.SCENERY, "entities": Layer.ENTITY
}
const _SPLITS := ["kind", "type", "variant", "species", "team", "faction"]
const _LARGE_METRES := 10.0
const _LARGE_SHARE := 0.5  # of the window


class Place:
	var layer := Layer.SCENERY
	var thing: Thing  # what it is a part of
	var host: Thing  # what it is an effect or a trimming of
	var ruled := false  # agr.toml gives its layer
	var inner := false  # it is in a SubViewport
	var kind := ""  # set on the root of an entity
	var names := PackedStringArray()  # its own
	var around := PackedStringArray()  # those of the nearest node, itself or above, that has any
	var substance := ""  # the material that its name or an ancestor's states
	var fixed := false  # it or an ancestor is known to be scenery
	var far := false  # it is in a backdrop


var _layers: Rules
var _split: Rules
var _kinds: Rules
var _materials: Rules


func _init(rules: Dictionary) -> void:
	var layers := {}
	for layer: String in _RULED:
		for name: String in rules.layers[layer]:
			layers.get_or_add(name, layer)
	_layers = Rules.new(layers, "layers")
	_split = Rules.new(rules.split, "split")
	_kinds = Rules.new(rules.kinds)
	_materials = Rules.new(rules.materials)


## `moved` is whether the node has been seen to move.
func place(node: Node, above: Place, moved: bool) -> Place:
	var here := Place.new()
	here.names = Names.of(node)
	here.around = here.names if here.names else above.around
	here.far = above.far or node is Parallax2D or (node is CanvasLayer and node.layer < 0)
	here.substance = _substance(here, above)
	var ruled: Variant = _ruled(node, here.names)
	here.host = above.thing if above.thing else above.host
	here.ruled = ruled != null or above.ruled
	here.inner = above.inner
	if ruled == null and node is CanvasLayer:
		here.layer = Layer.SCENERY if here.far or node.follow_viewport_enabled else Layer.HUD
	elif ruled == null and above.layer in [Layer.HUD, Layer.EFFECTS]:
		here.layer = above.layer
	elif ruled != null:
		here.layer = ruled
		here.fixed = ruled == Layer.SCENERY
		here.kind = _kind(node, here) if ruled == Layer.ENTITY else ""
	else:
		_sort(node, here, above, moved)
	return here


## The layer of a GridMap's item.
func is_entity_item(item: String) -> bool:
	var names := PackedStringArray([item])
	var layer: Variant = _layers.find(item)
	return layer == "entities" or (layer != "scenery" and Names.end_in(names, Names.ACTORS))


func _sort(node: Node, here: Place, above: Place, moved: bool) -> void:
	var is_top := node.get_parent() == node.get_tree().root
	var is_actor := Names.end_in(here.names, Names.ACTORS)
	var is_body := _is_free_body(node)
	if _is_interface(node) or (not is_body and Names.end_in(here.names, Names.HUD)):
		here.layer = Layer.EFFECTS if above.thing and node is Control else Layer.HUD
	elif not is_body and not is_top and _is_effect(node, here, above):
		here.layer = Layer.EFFECTS
	elif not is_body and not is_actor and _is_mark(node, here, above):
		here.layer = Layer.MARK
	elif above.thing and not _stands_apart(node):
		here.layer = Layer.ENTITY
		here.thing = above.thing
	elif is_top or node is GridMap or node is TileMapLayer or node is TileMap:
		pass
	elif here.far or (not is_actor and _is_named_scenery(node, here, is_body)):
		here.fixed = true
	elif is_body or _is_lone_thing(node, is_actor, above.fixed, moved):
		here.layer = Layer.ENTITY
		here.kind = _kind(node, here)
	else:
		here.fixed = above.fixed or node is StaticBody2D or node is StaticBody3D


func _ruled(node: Node, names: PackedStringArray) -> Variant:
	var listed := (Array(names) + [String(node.name), node.get_class()]).map(_layers.find)
	for layer: String in _RULED:
		if layer in listed:
			return _RULED[layer]
	return null


func _kind(node: Node, here: Place) -> String:
	for name in here.names:
		if _kinds.find(name) != null:
			return name + _variant(node, name)
	var kind := here.around[0] if here.around else node.get_class()
	if node is AnimatableBody2D and not here.names:
		kind = "Platform"
	return kind + _variant(node, kind)


## Such as ".fast", from the properties that tell the kinds of one class apart.
func _variant(node: Node, kind: String) -> String:
	var script: Script = node.get_script()
	var properties: Array = script.get_script_property_list() if script else []
	var ruled: Variant = _split.find(kind)
	if ruled == null:
		return _value(node, properties, _SPLITS, true)
	var values := PackedStringArray()
	for name: String in ruled:
		values.append(_value(node, properties, [name], false))
	var worked := not values.has("")
	var variables := properties.filter(
		func(property: Dictionary) -> bool: return property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE != 0
	)
	_split.tell(kind, worked, variables.map(func(property: Dictionary) -> String: return property.name))
	return "".join(values)


## A dot and the value of the first of the node's `properties` that is `asked` for, or else nothing.
func _value(node: Node, properties: Array, asked: Array, only_words: bool) -> String:
	for property: Dictionary in properties:
		if property.name in asked:
			var value: Variant = node.get(property.name)
			var constants: Dictionary = node.get_script().get_script_constant_map()
			var constant: Variant = constants.get(property.class_name.get_extension())
			if value is int and constant is Dictionary:
				value = constant.find_key(value)
			if value != null and str(value) and (value is String or value is StringName or not only_words):
				return "." + str(value).to_lower()
	return ""


func _substance(here: Place, above: Place) -> String:
	for name in here.names:
		if _materials.find(name) != null:
			return name
	if here.far and Names.word_from(here.names, Names.FAR_AWAY):
		return "sky"
	var word := (
		"" if Names.end_in(here.names, Names.STAGES) else Names.word_from(here.names, Names.SUBSTANCES)
	)
	return word if word else above.substance


func _is_named_scenery(node: Node, here: Place, is_body: bool) -> bool:
	if is_body and node is not Area2D and node is not Area3D:
		return false  # a platform that moves
	return Names.end_in(here.names, Names.SCENERY) or Names.end_in(here.names, Names.SUBSTANCES)


func _is_effect(node: Node, here: Place, above: Place) -> bool:
	if node is GPUParticles2D or node is CPUParticles2D or node is GPUParticles3D or node is CPUParticles3D:
		return true
	if node is Label3D or (node is Line2D and above.thing) or Names.end_in(here.names, Names.EFFECTS):
		return true
	return not here.far and not here.substance and Art.is_airy(Art.material_of(node))


func _is_mark(node: Node, here: Place, above: Place) -> bool:
	var is_tuft := node is Sprite2D and here.substance == "grass" and not _is_large(node)
	var is_trimming := above.layer == Layer.MARK or Names.end_in(here.names, Names.MARKS)
	return is_tuft or (is_trimming and not (Names.is_scene(node) and node.get_script()))


static func _is_interface(node: Node) -> bool:
	if node is Container:
		return true
	for type: String in [
		"Label", "RichTextLabel", "BaseButton", "Range", "LineEdit", "TextEdit", "ItemList", "Tree"
	]:
		if node.is_class(type):
			return true
	return (
		node is TouchScreenButton
		or "hint_screen_texture" in Art.code_of(node.material if node is CanvasItem else null)
	)


static func _is_free_body(node: Node) -> bool:
	if node is StaticBody2D or node is StaticBody3D:
		return node is AnimatableBody2D or node is AnimatableBody3D
	return (
		node is CollisionObject2D or node is CollisionObject3D or node is PathFollow2D or node is PathFollow3D
	)


## Whether a node within an entity is another, as a shot that was added to its gun is.
static func _stands_apart(node: Node) -> bool:
	if node is PhysicalBone2D or node is PhysicalBone3D:
		return false
	if node is RigidBody2D or node is RigidBody3D or node is CharacterBody2D or node is CharacterBody3D:
		return true
	return (
		node.owner == null and node.get_script() != null and (Names.is_scene(node) or node.get("top_level"))
	)


func _is_lone_thing(node: Node, is_actor: bool, in_scenery: bool, moved: bool) -> bool:
	if node is not Node2D and node is not Node3D and node is not Control:
		return false
	if node is MultiMeshInstance2D or node is MultiMeshInstance3D:
		return (
			(is_actor or not in_scenery)
			and (node.multimesh == null or node.multimesh.instance_count <= Thing.MAX_INSTANCES)
		)
	if node is CSGShape3D and not node.is_root_shape():
		return false
	var is_sprite := Art.texture_of(node) != null
	var is_made := (
		Names.is_scene(node) or node.get_script() != null or not node.get_groups().all(_is_internal)
	)
	if not (is_actor or moved or (not in_scenery and (is_made or is_sprite))):
		return false
	return not _is_holder(node) and not _is_large(node)


static func _is_internal(group: StringName) -> bool:
	return group.begins_with("_")


## Whether it only holds other things, as a level or a folder of coins does.
func _is_holder(node: Node) -> bool:
	if _extent(node).size != Vector3.ZERO or node is CollisionObject2D or node is CollisionObject3D:
		return false
	var name := String(node.name)
	if Names.end_in(Names.of(node), Names.STAGES) or (name.ends_with("s") and not name.ends_with("ss")):
		return true
	var children := node.get_children()
	var things := children.filter(
		func(child: Node) -> bool: return _is_free_body(child) or Names.is_scene(child)
	)
	return things.filter(func(child: Node) -> bool: return _reach(child).size != Vector3.ZERO).size() > 1


## Whether it is too large to be an entity, or draws nothing.
func _is_large(node: Node) -> bool:
	var size := _reach(node).size
	if node is Node3D:
		return size == Vector3.ZERO or size[size.max_axis_index()] > _LARGE_METRES
	var limit := node.get_viewport().get_visible_rect().size * _LARGE_SHARE
	return size == Vector3.ZERO or size.x > limit.x or size.y > maxf(limit.x, limit.y)


## Around all that it and its descendants draw: in the world in 3D, and in the window in 2D.
func _reach(node: Node) -> AABB:
	var box := _extent(node)
	for child in node.get_children():
		if child is not CanvasLayer and not Names.end_in(Names.of(child), Names.EFFECTS):
			var more := _reach(child)
			if more.size != Vector3.ZERO:
				box = more if box.size == Vector3.ZERO else box.merge(more)
	return box


static func _extent(node: Node) -> AABB:
	if Art.mesh_of(node) and node is Node3D or node is SpriteBase3D:
		return node.global_transform * node.get_aabb()
	if node is CanvasItem and node is not GPUParticles2D and node is not CPUParticles2D:
		var rect: Rect2 = node.get_global_transform_with_canvas() * Art.rect(node)
		return AABB(Vector3(rect.position.x, rect.position.y, 0), Vector3(rect.size.x, rect.size.y, 0))
	return AABB()
