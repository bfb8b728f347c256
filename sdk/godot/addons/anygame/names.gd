extends RefCounted
## What the names in a project say about its nodes.

const HUD := "hud ui gui menu interface minimap cursor crosshair tooltip dialog scoreboard hotbar"
const EFFECTS := """particle spark sparkle trail aura glow halo beam bar healthbar hpbar range popup smoke
	effect fx vfx flash ripple shockwave confetti muzzle highlight indicator"""
## Trimmings, which a look draws in its own way.
const MARKS := "shadow decal decor decoration tuft vine fern flower weed"
const SCENERY := "background bg backdrop scenery tile tilemap map grid maze ceiling ramp stair"
const STAGES := "main game world level stage scene arena room manager spawner container pool holder root"
const ACTORS := """player hero enemy enemie monster boss mob npc bullet projectile ball paddle ship car
	kart coin gem pickup powerup item key chest crate barrel tower turret tree pine bush rock boulder
	mushroom goal flag"""
## Words that name a material outright, the most telling first.
const SUBSTANCES := """water lake river sea ocean lava ice snow sand grass dirt mud road path track stone
	brick cliff wood trunk plank bridge platform sky space wall floor ground terrain"""
## Of those, the ones that say where a material lies, and not what it is.
const UNDERFOOT := ["floor", "ground", "terrain"]
## Pieces of a level's floor and walls.
const STRUCTURE := "corner edge ramp slope stair ceiling"
const FAR_AWAY := "cloud mountain hill sun moon"
const _MODELS := ["glb", "gltf", "fbx", "blend", "dae", "obj"]

static var _word := RegEx.create_from_string("[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
static var _numbering := RegEx.create_from_string("[-_ .]*\\d+$")
static var _lists := {}
static var _words := {}


## Its scene, class, groups, script, own name and picture, as far as it has them, the most telling first.
static func of(node: Node) -> PackedStringArray:
	var found: Array[String] = []
	var script: Script = node.get_script()
	if node.scene_file_path:
		found.append(_file_name(node.scene_file_path))
	if script:
		found.append(script.get_global_name())
	var groups := node.get_groups().map(func(group: StringName) -> String: return group)
	groups.sort()  # the engine's order differs from run to run
	found.append_array(groups.filter(func(group: String) -> bool: return not group.begins_with("_")))
	if script:
		found.append(_file_name(script.resource_path))
	var own := _numbering.sub(node.name, "")
	if own.length() > 2 and not own.begins_with("@") and not node.get_class().begins_with(own):
		found.append(own)
	if (node is Sprite2D or node is Sprite3D) and node.texture:
		found.append(_file_name(node.texture.resource_path))
	return PackedStringArray(found.filter(func(name: String) -> bool: return not name.is_empty()))


static func of_resource(resource: Resource) -> PackedStringArray:
	return [] if resource == null else [resource.resource_name, _file_name(resource.resource_path)]


## Whether it is the root of a scene that someone built, and not of an imported model.
static func is_scene(node: Node) -> bool:
	return node.scene_file_path and not is_model(node)


static func is_model(node: Node) -> bool:
	return node != null and node.scene_file_path.get_extension().to_lower() in _MODELS


## Whether the last word of any of `names` is in `list`: a WallTower is a tower.
static func end_in(names: PackedStringArray, list: String) -> bool:
	for name in names:
		var parts := words(name)
		if parts and parts[-1] in _listed(list):
			return true
	return false


## The first word of `list` that any of `names` holds, or "".
static func word_from(names: PackedStringArray, list: String) -> String:
	var held := words(" ".join(names))
	for word in _listed(list):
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


static func _listed(list: String) -> PackedStringArray:
	if not _lists.has(list):
		_lists[list] = list.replace("\n\t", " ").split(" ")
	return _lists[list]


static func _file_name(path: String) -> String:
	return "" if "::" in path else _numbering.sub(path.get_file().get_basename(), "").to_pascal_case()
