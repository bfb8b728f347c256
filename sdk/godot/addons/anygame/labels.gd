extends RefCounted
## The numbers that the id passes hold, and the materials that draw them. labels.py reads them back.
##
## 0 is the backdrop. From 1 come the cells of a grid of colours, from NAMED the named materials, and from
## ENTITIES the entities' ids.

const Art = preload("art.gd")

const NAMED := 2048
const ENTITIES := 4096
const BY_COLOR := -1  # each pixel gets the cell of its own colour
const RAMP := -2  # each column gets its number, in every channel
const NOTHING := -3
const ERASER := -4  # clears what was drawn before it
const _MAX_NAMES := 1000
const _CELL := 24
const _CELLS := 11

var kinds: Dictionary[String, int] = {}
var materials: Dictionary[String, int] = {}

var _folder: String = get_script().resource_path.get_base_dir()
var _shaders: Dictionary[Array, Shader] = {}
var _comments := RegEx.create_from_string("(?s)/\\*.*?\\*/|//[^\\n]*")
var _preamble := RegEx.create_from_string("\\b(shader_type|render_mode|stencil_mode)\\b[^;]*;")
var _shading := RegEx.create_from_string(
	"void\\s+(?:fragment|light)\\s*\\(\\s*\\)\\s*(\\{(?:[^{}]++|(?1))*\\})"
)
var _vertex := RegEx.create_from_string("void\\s+vertex\\s*\\(\\s*\\)\\s*\\{")


## Fills the uniforms of a label material that the game's own has too.
class Paint:
	var material := ShaderMaterial.new()
	var source: Material
	var shared: Array[StringName] = []

	func follow() -> void:
		for name in shared:
			var value: Variant = source.get_shader_parameter(name)
			if value != null:
				material.set_shader_parameter(name, value)


func of_kind(kind: String) -> int:
	return _number(kinds, kind)


func of_name(material: String) -> int:
	return NAMED + _number(materials, material)


static func of_color(color: Color) -> int:
	var cell := Vector3i(color.r8, color.g8, color.b8).clampi(0, 255) / _CELL
	return 1 + (cell.x * _CELLS + cell.y) * _CELLS + cell.z


## A material that draws `label` wherever `source` draws. `counts` adds each instance's number to it.
func paint(label: int, source: Material, is_3d: bool, counts := false) -> Paint:
	var made := Paint.new()
	var code := _comments.sub(Art.code_of(source), "", true)
	var modes := ["skip_vertex_transform", "world_vertex_coords", "cull_disabled", "cull_front"].filter(
		code.contains
	)
	if source is BaseMaterial3D and source.cull_mode != BaseMaterial3D.CULL_BACK:
		modes.append("cull_front" if source.cull_mode == BaseMaterial3D.CULL_FRONT else "cull_disabled")
	if _vertex.search(code) and "#include" not in code:
		made.source = source
		for uniform: Dictionary in source.shader.get_shader_uniform_list():
			made.shared.append(uniform.name)
	else:
		code = "void vertex() {}"
	made.material.shader = _shader("solid" if is_3d else "flat", modes, code)
	made.material.set_shader_parameter("agr_label", label)
	made.material.set_shader_parameter("agr_step", int(counts))
	made.follow()
	return made


## One of our shaders, around the vertex function of the game's `code`.
func _shader(name: String, modes: Array, code: String) -> Shader:
	var key := [name, modes, code]
	if not _shaders.has(key):
		var moving := _vertex.sub(_shading.sub(_preamble.sub(code, "", true), "", true), "$0\nAGR_VERTEX\n")
		var text := FileAccess.get_file_as_string(_folder.path_join(name + ".gdshader"))
		_shaders[key] = Shader.new()
		_shaders[key].code = text.replace(" /* MODES */", ", ".join([""] + modes)).replace(
			"/* VERTEX */", moving
		)
	return _shaders[key]


static func _number(table: Dictionary[String, int], name: String) -> int:
	name = name.left(200)
	if not table.has(name) and table.size() >= _MAX_NAMES - 1:
		name = "other"
	return table.get_or_add(name, table.size())
