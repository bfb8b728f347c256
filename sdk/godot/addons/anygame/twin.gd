extends RefCounted
## One of the game's 3D shapes in our own world. It shares the mesh, the MultiMesh and the skeleton.

const Art = preload("art.gd")
const Census = preload("census.gd")
const Labels = preload("labels.gd")
const Twins = preload("twins.gd")
const Layer = Census.Layer

static var _bones := {}  # by a mesh's RID: the box that each bone moves

var node: GeometryInstance3D
var place: Census.Place
var shown := false
var pose: Transform3D
var counts := false  # each of its instances is an entity

var _world: Twins
var _shape := []
var _instances: Array[Twins.Instance] = []
var _paints: Array[Labels.Paint] = []
var _skin: SkinReference
var _layer := 0


func _init(source: GeometryInstance3D, its_place: Census.Place, world: Twins) -> void:
	node = source
	place = its_place
	_world = world
	counts = source is MultiMeshInstance3D and not place.kind.is_empty()


func follow(cull_mask: int) -> void:
	var was_shown := shown
	shown = node.is_visible_in_tree() and node.layers & cull_mask and node.get_base().is_valid()
	shown = shown and node.cast_shadow != GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	var mesh := Art.mesh_of(node) if shown else null
	shown = shown and (mesh != null or not counts)
	if not shown:
		if was_shown:
			_instances.clear()
			_shape = []
		return
	var skin: SkinReference = node.get_skin_reference() if node is MeshInstance3D else null
	var shape := [node.get_base(), mesh.get_surface_count() if mesh else 1, skin, node.material_override]
	var now := node.get_global_transform_interpolated()
	if shape != _shape or now != pose:
		if shape != _shape:
			_shape = shape
			_skin = skin
			_build(shape[1])
		pose = now
		for instance in _instances:
			RenderingServer.instance_set_transform(instance.rid, pose)
	for each in _paints:
		each.follow()
	if node is SpriteBase3D and _paints:
		_paints[0].material.set_shader_parameter("agr_cutout", Art.texture_of(node))
	elif node is MeshInstance3D:
		for index: int in node.get_blend_shape_count():
			RenderingServer.instance_set_blend_shape_weight(
				_instances[0].rid, index, node.get_blend_shape_value(index)
			)


## Puts the game's own instance on the render layer `layer` alone, or with 0 back on its own.
func move_to_layer(layer: int) -> void:
	layer = layer if node.layers == 1 else 0
	if layer != _layer:
		_layer = layer
		RenderingServer.instance_set_layer_mask(node.get_instance(), layer if layer else node.layers)


## The colour that the game gives it, with its opacity.
func paint() -> Color:
	var source := Art.material_of(node)
	var color: Color = node.modulate if node is SpriteBase3D else Color.WHITE
	if source is BaseMaterial3D:
		color = source.albedo_color if source.transparency else Color(source.albedo_color, 1.0)
		if source.emission_enabled:
			color += Color(source.emission * source.emission_energy_multiplier, 0.0)
	return Color(color, color.a * (1.0 - node.transparency))


## Its box as it is posed now, in the coordinates that `to_local` leads to from the world.
func bounds(to_local: Transform3D) -> AABB:
	var relative := to_local * pose
	var box := AABB()
	if _skin:
		var boxes := _bone_boxes(node.mesh)
		var skeleton := _skin.get_skeleton()
		for bone in mini(boxes.size(), RenderingServer.skeleton_get_bone_count(skeleton)):
			if boxes[bone].size.x >= 0:
				var moved := (
					relative * RenderingServer.skeleton_bone_get_transform(skeleton, bone) * boxes[bone]
				)
				box = box.merge(moved) if box.has_surface() else moved
	return box if box.has_surface() else relative * node.get_aabb()


func _build(surfaces: int) -> void:
	var base := node.get_base()
	_paints.clear()
	if place.layer == Layer.EFFECTS:
		_instances = [_world.instance(base, Twins.EFFECTS)]
	else:
		_instances = [_world.instance(base, Twins.ENTITIES if place.thing else Twins.SCENERY)]
		if node is not SpriteBase3D:
			_instances.append(_world.blocker(base))
	var is_mesh := node is MeshInstance3D or node is CSGShape3D
	for surface in surfaces if is_mesh else 1:
		var material := Art.material_of(node, surface)
		if place.layer != Layer.EFFECTS:
			_paints.append(_paint(material))
			material = _paints[-1].material
		if material and is_mesh:
			RenderingServer.instance_set_surface_override_material(
				_instances[0].rid, surface, material.get_rid()
			)
		elif material:
			RenderingServer.instance_geometry_set_material_override(_instances[0].rid, material.get_rid())
	for instance in _instances:
		RenderingServer.instance_set_extra_visibility_margin(instance.rid, node.extra_cull_margin)
		RenderingServer.instance_geometry_set_lod_bias(instance.rid, node.lod_bias)
		RenderingServer.instance_geometry_set_visibility_range(
			instance.rid,
			node.visibility_range_begin,
			node.visibility_range_end,
			0,
			0,
			RenderingServer.VISIBILITY_RANGE_FADE_DISABLED
		)
		if _skin:
			RenderingServer.instance_attach_skeleton(instance.rid, _skin.get_skeleton())


func _paint(source: Material) -> Labels.Paint:
	if node is SpriteBase3D and source == null:
		source = StandardMaterial3D.new()
		source.billboard_mode = node.billboard
		source.cull_mode = BaseMaterial3D.CULL_DISABLED if node.double_sided else BaseMaterial3D.CULL_BACK
		source.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		source.albedo_texture = Art.texture_of(node)
	if place.thing:
		return _world.paint(Labels.ENTITIES + place.thing.id, source, counts)
	return _world.paint(
		_world.scenery_label(source, place.substance, place.around[0] if place.around else ""), source, false
	)


static func _bone_boxes(mesh: Mesh) -> Array[AABB]:
	if not _bones.has(mesh.get_rid()):
		var boxes: Array[AABB] = []
		for surface in mesh.get_surface_count():
			var more: Array = RenderingServer.mesh_get_surface(mesh.get_rid(), surface).get("bone_aabbs", [])
			for bone in more.size():
				if bone == boxes.size():
					boxes.append(more[bone])
				elif more[bone].size.x >= 0:  # a bone that moves nothing has a negative size
					boxes[bone] = boxes[bone].merge(more[bone]) if boxes[bone].size.x >= 0 else more[bone]
		_bones[mesh.get_rid()] = boxes
	return _bones[mesh.get_rid()]
