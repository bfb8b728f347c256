extends RefCounted
## What the names in a project say about its nodes.

const _MODELS := ["glb", "gltf", "fbx", "blend", "dae", "obj"]

## `agr` writes this beside the addon, from the [godot] table of its lexicon.
static var _lists: Dictionary = JSON.parse_string(
	FileAccess.get_file_as_string("res://addons/anygame/lexicon.json")
)
static var HUD: Array = _lists["hud"]
static var EFFECTS: Array = _lists["effects"]
static var MARKS: Array = _lists["marks"]
static var SCENERY: Array = _lists["scenery"]
static var STAGES: Array = _lists["stages"]
static var ACTORS: Array = _lists["actors"]
static var SUBSTANCES: Array = _lists["substances"]
static var UNDERFOOT: Array = _lists["underfoot"]
static var STRUCTURE: Array = _lists["structure"]
static var FAR_AWAY: Array = _lists["far_away"]
static var _word := RegEx.create_from_string("[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
static var _numbering := RegEx.create_from_string("[-_ .]*\\d+$")
static var _words := {}
static var _given: Dictionary[int, String] = {}  # by instance id
static var _sweep_at := 1000


## naming.py has the copy's scripts call this for the nodes that they make.
static func give(node: Object, name: String) -> void:
	if _given.size() > _sweep_at:
		for id: int in _given.keys():
			if not is_instance_id_valid(id):
				_given.erase(id)
		_sweep_at = 2 * _given.size() + 1000
	if node:
		_given[node.get_instance_id()] = name


## Its scene, class, groups, script, own name and picture, as far as it has them, the most telling first.
static func of(node: Node) -> PackedStringArray:
	var found: Array[String] = []
	var script: Script = node.get_script()
	if node.scene_file_path:
		found.append(file_name(node.scene_file_path))
	if script:
		found.append(script.get_global_name())
	var groups := node.get_groups().map(func(group: StringName) -> String: return group)
	groups.sort()  # the engine's order differs from run to run
	found.append_array(groups.filter(func(group: String) -> bool: return not group.begins_with("_")))
	if script:
		found.append(file_name(script.resource_path))
	var own := _numbering.sub(node.name, "")
	if own.length() > 2 and not own.begins_with("@") and not node.get_class().begins_with(own):
		found.append(own)
	if found.is_empty():
		found.append(_given.get(node.get_instance_id(), ""))
	if (node is Sprite2D or node is Sprite3D) and node.texture:
		found.append(file_name(node.texture.resource_path))
	return PackedStringArray(found.filter(func(name: String) -> bool: return not name.is_empty()))


static func of_resource(resource: Resource) -> PackedStringArray:
	return [] if resource == null else [resource.resource_name, file_name(resource.resource_path)]


## Whether it is the root of a scene that someone built, and not of an imported model.
static func is_scene(node: Node) -> bool:
	return node.scene_file_path and not is_model(node)


static func is_model(node: Node) -> bool:
	return node != null and node.scene_file_path.get_extension().to_lower() in _MODELS


## Whether the last word of any of `names` is in `list`: a WallTower is a tower.
static func end_in(names: PackedStringArray, list: Array) -> bool:
	for name in names:
		var parts := words(name)
		if parts and parts[-1] in list:
			return true
	return false


## The first word of `list` that any of `names` holds, or "".
static func word_from(names: PackedStringArray, list: Array) -> String:
	var held := words(" ".join(names))
	for word in list:
		if word in held:
			return word
	return ""


## In lower case and the singular.
static func words(name: String) -> PackedStringArray:
	if not _words.has(name):
		var found := PackedStringArray()
		for part in _word.search_all(name):
			var word := part.get_string().to_lower()
			found.append(word.trim_suffix("s") if word.length() > 3 and not word.ends_with("ss") else word)
		if _words.size() > 10000:
			_words.clear()
		_words[name] = found
	return _words[name]


static func file_name(path: String) -> String:
	return "" if "::" in path else _numbering.sub(path.get_file().get_basename(), "").to_pascal_case()
