extends RefCounted
## The world that the twins of the game's shapes stand in.

const Art = preload("art.gd")
const Labels = preload("labels.gd")
const Names = preload("names.gd")

## Its render layers.
const SCENERY := 1
const ENTITIES := 2
const EFFECTS := 4
const RAMP := 8

const _BLOCKER := """shader_type spatial; render_mode unshaded, depth_draw_always;
	void fragment() { ALPHA = 0.0; }"""


## An instance in the RenderingServer, which goes when this does.
class Instance:
	var rid := RenderingServer.instance_create()

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE:
			RenderingServer.free_rid(rid)


var labels: Labels
var world := World3D.new()
var environment := Environment.new()

var _blocker := ShaderMaterial.new()


func _init(the_labels: Labels) -> void:
	labels = the_labels
	environment.background_mode = Environment.BG_COLOR
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color.WHITE
	_blocker.shader = Shader.new()
	_blocker.shader.code = _BLOCKER
	_blocker.render_priority = Material.RENDER_PRIORITY_MIN


func instance(base: RID, layer: int) -> Instance:
	var made := Instance.new()
	RenderingServer.instance_set_base(made.rid, base)
	RenderingServer.instance_set_scenario(made.rid, world.scenario)
	RenderingServer.instance_set_layer_mask(made.rid, layer)
	return made


## An unseen instance that hides the effects behind it.
func blocker(base: RID) -> Instance:
	var made := instance(base, EFFECTS)
	RenderingServer.instance_geometry_set_material_override(made.rid, _blocker.get_rid())
	return made


## A material that draws `label` in the shape that `source` gives a surface.
func paint(label: int, source: Material, counts: bool) -> Labels.Paint:
	var made := labels.paint(label, source, true, counts)
	if Names.UNDERFOOT.any(
		func(name: String) -> bool: return labels.materials.get(name) == label - Labels.NAMED
	):
		made.material.set_shader_parameter("agr_steep_label", labels.of_name("wall"))
	if source is BaseMaterial3D:
		made.material.set_shader_parameter("agr_billboard", source.billboard_mode)
		if source.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED and source.albedo_texture:
			var is_cut: bool = source.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
			var uv := Vector4(
				source.uv1_scale.x, source.uv1_scale.y, source.uv1_offset.x, source.uv1_offset.y
			)
			made.material.set_shader_parameter("agr_cutout", source.albedo_texture)
			made.material.set_shader_parameter(
				"agr_least_alpha", source.alpha_scissor_threshold if is_cut else 0.5
			)
			made.material.set_shader_parameter("agr_uv", uv)
	return made


## The label of scenery: what its material's name says, else `substance`, else its colour, else `name`.
func scenery_label(source: Material, substance: String, name: String) -> int:
	var word := Names.word_from(Names.of_resource(source), Names.SUBSTANCES)
	if word or substance:
		return labels.of_name(word if word else substance)
	if source is BaseMaterial3D:
		return Labels.of_color(source.albedo_color * Art.mean(source.albedo_texture))
	return labels.of_name(name) if source and name else Labels.of_color(Color.LIGHT_GRAY)
