extends RefCounted
## Changes for the length of our own draws, and their undoing. They touch the RenderingServer, never a node.

const Labels = preload("labels.gd")


static func dress(node: CanvasItem, paint: Labels.Paint) -> void:
	var rid := node.get_canvas_item()
	if node is CanvasGroup:  # it passes its children's pixels on, and must not tint them
		RenderingServer.canvas_item_set_self_modulate(rid, Color.WHITE)
		RenderingServer.canvas_item_set_material(rid, RID())
		return
	RenderingServer.canvas_item_set_material(rid, paint.material.get_rid())
	RenderingServer.canvas_item_set_use_parent_material(rid, false)
	if node.clip_children:
		RenderingServer.canvas_item_set_canvas_group_mode(rid, RenderingServer.CANVAS_GROUP_MODE_DISABLED)


static func undress(nodes: Array[CanvasItem]) -> void:
	for node in nodes:
		var rid := node.get_canvas_item()
		RenderingServer.canvas_item_set_material(rid, node.material.get_rid() if node.material else RID())
		RenderingServer.canvas_item_set_use_parent_material(rid, node.use_parent_material)
		if node is CanvasGroup:
			RenderingServer.canvas_item_set_self_modulate(rid, node.self_modulate)
		elif node.clip_children:
			RenderingServer.canvas_item_set_canvas_group_mode(
				rid, node.clip_children as RenderingServer.CanvasGroupMode
			)


## Keeps the game from seeing our draws. Returns its viewports' update modes.
static func pause(viewports: Array) -> Dictionary[RID, int]:
	var modes: Dictionary[RID, int] = {}
	for viewport: Viewport in viewports:
		var rid := viewport.get_viewport_rid()
		modes[rid] = RenderingServer.viewport_get_update_mode(rid)
		RenderingServer.viewport_set_update_mode(rid, RenderingServer.VIEWPORT_UPDATE_DISABLED)
	RenderingServer.set_block_signals(true)
	return modes


static func resume(modes: Dictionary[RID, int]) -> void:
	RenderingServer.set_block_signals(false)
	for rid in modes:
		RenderingServer.viewport_set_update_mode(rid, modes[rid] as RenderingServer.ViewportUpdateMode)
