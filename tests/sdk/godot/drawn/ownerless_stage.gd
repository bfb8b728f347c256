extends Node2D
## A canvas item that no node has.

var _item := RenderingServer.canvas_item_create()


func _ready() -> void:
	RenderingServer.canvas_item_set_parent(_item, get_canvas())
	RenderingServer.canvas_item_add_rect(_item, Rect2(200, 60, 40, 20), Color.RED)


func _exit_tree() -> void:
	RenderingServer.free_rid(_item)
