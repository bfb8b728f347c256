extends RefCounted
## A viewport of our own. It exists only in the RenderingServer, and draws only when asked.

const RAMP_SIZE := Vector2i(256, 4)
const _FILTERS := [
	RenderingServer.CANVAS_ITEM_TEXTURE_FILTER_NEAREST,
	RenderingServer.CANVAS_ITEM_TEXTURE_FILTER_LINEAR,
	RenderingServer.CANVAS_ITEM_TEXTURE_FILTER_LINEAR_WITH_MIPMAPS,
	RenderingServer.CANVAS_ITEM_TEXTURE_FILTER_NEAREST_WITH_MIPMAPS,
]

var rid := RenderingServer.viewport_create()
var camera := RenderingServer.camera_create()

var _world: World3D  # held, because a viewport must go before its world
var _size := Vector2i.ZERO
var _canvases: Dictionary[int, RID] = {}  # by the instance id of their owners


func _init(transparent: bool) -> void:
	RenderingServer.viewport_set_transparent_background(rid, transparent)
	RenderingServer.viewport_set_update_mode(rid, RenderingServer.VIEWPORT_UPDATE_DISABLED)
	RenderingServer.viewport_set_disable_3d(rid, true)
	RenderingServer.viewport_set_active(rid, true)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(rid)
		RenderingServer.free_rid(camera)


func request(size: Vector2i) -> void:
	if size != _size:
		_size = size
		RenderingServer.viewport_set_size(rid, size.x, size.y)
	RenderingServer.viewport_set_update_mode(rid, RenderingServer.VIEWPORT_UPDATE_ONCE)


func read() -> Image:
	return RenderingServer.texture_2d_get(RenderingServer.viewport_get_texture(rid))


## Looks at `world` as `source` does.
func aim(source: Camera3D, world: World3D, mask: int) -> void:
	if world != _world:
		RenderingServer.viewport_set_disable_3d(rid, false)
		RenderingServer.viewport_set_scenario(rid, world.scenario)
		RenderingServer.viewport_attach_camera(rid, camera)
		_world = world
	RenderingServer.camera_set_cull_mask(camera, mask)
	RenderingServer.camera_set_transform(camera, source.get_camera_transform())
	RenderingServer.camera_set_use_vertical_aspect(camera, source.keep_aspect == Camera3D.KEEP_WIDTH)
	match source.projection:
		Camera3D.PROJECTION_PERSPECTIVE:
			RenderingServer.camera_set_perspective(camera, source.fov, source.near, source.far)
		Camera3D.PROJECTION_ORTHOGONAL:
			RenderingServer.camera_set_orthogonal(camera, source.size, source.near, source.far)
		Camera3D.PROJECTION_FRUSTUM:
			RenderingServer.camera_set_frustum(
				camera, source.size, source.frustum_offset, source.near, source.far
			)


## Shows the world's canvas and `layers` as `root` does, but only the items on the visibility layers `mask`.
func show_canvases(root: Window, layers: Array, to_frame: Transform2D, mask: int) -> void:
	RenderingServer.viewport_set_canvas_cull_mask(rid, mask)
	RenderingServer.viewport_set_global_canvas_transform(rid, to_frame)
	RenderingServer.viewport_set_snap_2d_transforms_to_pixel(rid, root.snap_2d_transforms_to_pixel)
	RenderingServer.viewport_set_snap_2d_vertices_to_pixel(rid, root.snap_2d_vertices_to_pixel)
	RenderingServer.viewport_set_default_canvas_item_texture_filter(
		rid, _FILTERS[root.canvas_item_default_texture_filter]
	)
	RenderingServer.viewport_set_default_canvas_item_texture_repeat(
		rid, root.canvas_item_default_texture_repeat + 1
	)
	var unwanted := _canvases.duplicate()
	_show(root.world_2d, root.world_2d.canvas, root.canvas_transform, unwanted)
	for layer: CanvasLayer in layers:
		_show(layer, layer.get_canvas(), layer.transform, unwanted)
		RenderingServer.viewport_set_canvas_stacking(rid, layer.get_canvas(), layer.layer, layer.get_index())
	for id: int in unwanted:
		if is_instance_id_valid(id):  # a freed canvas has left by itself
			RenderingServer.viewport_remove_canvas(rid, unwanted[id])
		_canvases.erase(id)


func _show(holder: Object, canvas: RID, transform: Transform2D, unwanted: Dictionary) -> void:
	if not unwanted.erase(holder.get_instance_id()):
		_canvases[holder.get_instance_id()] = canvas
		RenderingServer.viewport_attach_canvas(rid, canvas)
	RenderingServer.viewport_set_canvas_transform(rid, canvas, transform)
