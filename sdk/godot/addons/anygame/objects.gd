extends RefCounted
## Numbers the game's objects and dictionaries, and reads the few values that tell their kind, team and state.

const Names = preload("names.gd")

const _MAX_NUMBER := 1 << 24  # a float holds no more
const _REACH := 32  # how far each way in the order a dictionary is sought
const _IDLE_FRAMES := 120  # for which an item that does not redraw keeps its dictionaries' numbers
const _MAX_TEXT := 64
const _MAX_FIELDS := 200


## The dictionaries of one size, in the order of their drawing. They have no id, so each is sought near the last.
class Run:
	var dictionaries := []
	var numbers := PackedInt32Array()
	var seen := PackedInt32Array()  # the frame in which each was last drawn
	var place := 0  # of the one that was last found
	var latest := 0  # frame

	## Moves `place` to it, if it is near there or near the start.
	func find(value: Dictionary) -> bool:
		var count := dictionaries.size()
		for step in mini(count, _REACH):
			if _is_at(value, (place + step) % count) or _is_at(value, posmod(place - step - 1, count)):
				return true
			if count > _REACH and _is_at(value, step):
				return true
		return false

	func _is_at(value: Dictionary, index: int) -> bool:
		if not is_same(dictionaries[index], value):
			return false
		place = index
		return true

	func add(value: Dictionary, number: int) -> void:
		place = mini(place + 1, dictionaries.size())
		dictionaries.insert(place, value)
		numbers.insert(place, number)
		seen.insert(place, 0)

	func keep_latest() -> void:
		if seen.count(latest) < seen.size():
			var kept := 0
			for index in seen.size():
				if seen[index] == latest:
					dictionaries[kept] = dictionaries[index]
					numbers[kept] = numbers[index]
					kept += 1
			dictionaries.resize(kept)
			numbers.resize(kept)
			seen.resize(kept)
			seen.fill(latest)
		place = 0


var _telling: RegEx  # matches the names of the values that are read
var _numbers: Dictionary[int, int] = {}  # by instance id
var _count := 0
var _sweep_at := 1000
var _runs: Dictionary[int, Run] = {}  # by size
var _frame := 0
var _scripts := {}  # each one's name, and its telling variables with their enums
var _keys := {}  # whether each is telling


func _init(pattern: String) -> void:
	_telling = RegEx.create_from_string(pattern)


## The number of `value`, or 0 if it is neither an object nor a dictionary. `found` gets its description.
func note(value: Variant, found: Dictionary) -> int:
	var number := 0
	if typeof(value) == TYPE_DICTIONARY:
		number = _of_dictionary(value)
		if not found.has(number):
			found[number] = ["", _items(value)]
	elif typeof(value) == TYPE_OBJECT and is_instance_valid(value) and value.get_script():
		number = number_of(value)
		if not found.has(number):
			found[number] = describe(value)
	return number


func number_of(object: Object) -> int:
	var id := object.get_instance_id()
	if not _numbers.has(id):
		_numbers[id] = _next()
	return _numbers[id]


## Its class's name and its telling values. A node has a `position`.
func describe(object: Object) -> Array:
	var script: Script = object.get_script()
	var values := {"position": null} if object is Node else {}
	if script == null:
		return [object.get_class(), values]
	if not _scripts.has(script):
		_scripts[script] = _read(script, object)
	var variables: Dictionary = _scripts[script][1]
	for name: String in variables:
		var value: Variant = object.get(name)
		values[name] = _plain(variables[name].find_key(value) if variables[name] else value)
	return [_scripts[script][0], values]


func next_frame() -> void:
	for size: int in _runs.keys():
		if _runs[size].latest == _frame:
			_runs[size].keep_latest()
		elif _frame - _runs[size].latest > _IDLE_FRAMES:
			_runs.erase(size)
	_frame += 1
	if _numbers.size() > _sweep_at:
		for id: int in _numbers.keys():
			if not is_instance_id_valid(id):
				_numbers.erase(id)
		_sweep_at = 2 * _numbers.size() + 1000


func _next() -> int:
	_count = _count % (_MAX_NUMBER - 1) + 1
	return _count


func _of_dictionary(value: Dictionary) -> int:
	var run: Run = _runs.get(value.size())
	if run == null:
		run = _runs.get_or_add(value.size(), Run.new())
	if not run.find(value):
		run.add(value, _next())
	run.latest = _frame
	run.seen[run.place] = _frame
	return run.numbers[run.place]


func _items(value: Dictionary) -> Dictionary:
	var values := {}
	if value.size() <= _MAX_FIELDS:
		for key: Variant in value:
			if key is String or key is StringName:
				if not _keys.has(key):
					if _keys.size() > 10000:
						_keys.clear()
					_keys[key] = _telling.search(key) != null
				if _keys[key]:
					values[key] = _plain(value[key])
	return values


## A variable with a getter is left unread: that could do anything.
func _read(script: Script, object: Object) -> Array:
	var variables := {}
	var methods := script.get_script_method_list().map(func(method: Dictionary) -> String: return method.name)
	for property in script.get_script_property_list():
		var is_stored: bool = property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and script is GDScript
		if is_stored and _telling.search(property.name) and "@%s_getter" % property.name not in methods:
			if not _names_getter(script, property.name):
				variables[property.name] = _enum_of(script, property)
	var name := String(script.get_global_name())
	name = name if name else Names.file_name(script.resource_path)
	if name.is_empty() and script is GDScript and script.resource_path.is_empty() and not script.source_code:
		name = _inner_name(object)
	return [name.left(200) if name else "Object", variables]


static func _inner_name(object: Object) -> String:
	return String(inst_to_dict(object)["@subpath"]).get_file()


static func _names_getter(script: Script, variable: String) -> bool:
	var declared := RegEx.create_from_string("var\\s+%s\\b.*:\\s*(set\\s*=\\s*\\w+\\s*,\\s*)?get\\b" % variable)
	while script and not declared.search(script.source_code):
		script = script.get_base_script()
	return script != null


static func _enum_of(script: Script, property: Dictionary) -> Dictionary:
	var named: String = property.class_name.get_extension()
	while script and property.type == TYPE_INT:
		var constants := script.get_script_constant_map()
		for name: String in [named, String(property.name).to_pascal_case()]:
			if constants.get(name) is Dictionary:
				return constants[name]
		script = script.get_base_script()
	return {}


static func _plain(value: Variant) -> Variant:
	match typeof(value):
		TYPE_BOOL, TYPE_INT:
			return value
		TYPE_FLOAT:
			return value if is_finite(value) else null
		TYPE_STRING, TYPE_STRING_NAME:
			return String(value).left(_MAX_TEXT)
	return null
