extends RefCounted
## Text as calls: a stamp for each line, with its shadow and outline as copies beneath, which a look leaves out.

const Calls = preload("calls.gd")
const Pictures = preload("pictures.gd")

const _MAX_LETTERS := 1000  # of a label that is taken line by line
const _CORNERS: Array[Vector2] = [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]


## `layout` is the words, their alignment, width and size. `at` is on the baseline.
## With an `outline`, only that is drawn.
static func add_line(calls: Calls, font: Font, at: Vector2, layout: Array, color: Color, outline := 0) -> void:
	if font == null or layout[0].strip_edges().is_empty() or color.a <= 0:
		return
	var picture := Pictures.of_text(font, layout, color)
	if outline <= 0:
		calls.add_stamp(picture, at, Color(Color.WHITE, color.a))
		return
	for corner in _CORNERS:
		calls.add_stamp(picture, at + corner * maxf(1.0, floorf(outline / 4.0)), Color(Color.WHITE, color.a))


## The same for text that breaks, as `draw_multiline_string` has it.
static func add_lines(
	calls: Calls, font: Font, at: Vector2, layout: Array, color: Color, outline := 0, most := -1, breaks := 3
) -> void:
	if font == null:
		return
	var block := TextParagraph.new()
	block.width = layout[2]
	block.break_flags = breaks
	block.add_string(layout[0], font, layout[3])
	var room: float = layout[2] if layout[2] > 0 else 0.0
	var top := at - Vector2(0, block.get_line_ascent(0) if block.get_line_count() else 0.0)
	for line in block.get_line_count() if most < 0 else mini(most, block.get_line_count()):
		var span := block.get_line_range(line)
		var words: String = layout[0].substr(span.x, span.y - span.x).strip_edges(false)
		var indent := floorf(maxf(room - block.get_line_width(line), 0.0) * (layout[1] % 3) / 2.0)
		add_line(calls, font, top + Vector2(indent, block.get_line_ascent(line)), [words, 0, -1.0, layout[3]], color, outline)
		top.y += block.get_line_size(line).y


## Whether its lines are whole, and run from left to right.
static func is_plain(label: Label) -> bool:
	var is_cut := label.clip_text or label.text_overrun_behavior or label.visible_characters >= 0
	is_cut = is_cut or label.lines_skipped or label.max_lines_visible >= 0
	var is_spaced := label.horizontal_alignment == HORIZONTAL_ALIGNMENT_FILL or "\t" in label.text
	return not (is_cut or is_spaced or label.is_layout_rtl() or label.text.length() > _MAX_LETTERS)


static func add_label(calls: Calls, label: Label) -> void:
	var own := label.label_settings
	var font := own.font if own and own.font else label.get_theme_font("font")
	var size := own.font_size if own else label.get_theme_font_size("font_size")
	var ink := own.font_color if own else label.get_theme_color("font_color")
	var edge := own.outline_color if own else label.get_theme_color("font_outline_color")
	var outline := own.outline_size if own else label.get_theme_constant("outline_size")
	var shade := own.shadow_color if own else label.get_theme_color("font_shadow_color")
	var drop := Vector2(label.get_theme_constant("shadow_offset_x"), label.get_theme_constant("shadow_offset_y"))
	calls.add_box(label.get_theme_stylebox("normal"), Rect2(Vector2.ZERO, label.size))
	var lines := _lines_of(label)
	for corner: Vector2 in lines:
		var at := corner + Vector2(0, font.get_ascent(size))
		var layout := [lines[corner].strip_edges(false), 0, -1.0, size]
		add_line(calls, font, at + (own.shadow_offset if own else drop), layout, shade)
		if outline > 0:
			add_line(calls, font, at, layout, edge, outline)
		add_line(calls, font, at, layout, ink)


## The words of each, by its top left corner.
static func _lines_of(label: Label) -> Dictionary:
	var text := label.atr(label.text)
	text = text.to_upper() if label.uppercase else text
	var is_one := label.get_line_count() == 1
	var lines := {}
	var corner := Vector2.INF
	for index in text.length():
		var bounds := label.get_character_bounds(index)
		if bounds.has_area() and bounds.position.y != corner.y:
			corner = bounds.position
			lines[corner] = text.substr(index) if is_one else ""
			if is_one:
				break
		if corner in lines:
			lines[corner] += text[index]
	return lines
