extends RefCounted
## One table of agr.toml. It matches as NameTable in names.py does, and tells `agr` what it was asked.

const MAX_SEEN := 2000  # names, besides those that matched
const MAX_NAME := 200
const MAX_NEWS := 500  # in one frame

static var _news: Array[Array] = []

var _title: String
var _entries: Dictionary
var _folded: Dictionary[String, String] = {}
var _told := {}


## With no `title`, it tells nothing.
func _init(entries: Dictionary, title := "") -> void:
	_title = title
	_entries = entries
	for entry: String in entries:
		_folded.get_or_add(entry.to_lower(), entry)


## What has been asked since the last call: a title, a name, and what `tell` was given.
static func take_news() -> Array[Array]:
	var news := _news.slice(0, MAX_NEWS)
	_news = _news.slice(MAX_NEWS)
	return news


## The value of the entry that is spelled as `name`, or else differs only in case, or null.
func find(name: String) -> Variant:
	if _entries.is_empty():
		return null
	var value: Variant = _entries.get(name if _entries.has(name) else _folded.get(name.to_lower()))
	if value != null or (_told.size() < MAX_SEEN and not name.begins_with("@")):
		tell(name)
	return value


## For [split], `worked` is whether all that it asks for named the kind. `properties` are the node's.
func tell(name: String, worked: Variant = null, properties := []) -> void:
	if _title and name.length() <= MAX_NAME and not _told.has([name, worked]):
		_told[[name, worked]] = true
		_news.append([_title, name, worked, properties.slice(0, 100)])
