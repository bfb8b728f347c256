extends RefCounted
## Measures what a node draws: its extent, its material and its colour.

const _SAMPLES := 8  # a side, for a mean colour
const _MAX_CACHED := 256

static var _images := {}  # by a texture's instance id
static var _trims := {}
static var _means := {}


## In its own coordinates; empty if it draws nothing.
static func rect(item: CanvasItem) -> Rect2:
	if item is TileMapLayer:
		return Rect2()
	return RenderingServer.debug_canvas_item_get_rect(item.get_canvas_item())


## Whether it draws in its canvas's coordinates, whatever its own transform. Godot 4.5 began that.
static func is_unplaced(item: CanvasItem) -> bool:
	return item is CPUParticles2D and not item.local_coords and Engine.get_version_info().hex >= 0x040500


## The share of a sprite's picture that is not transparent margin, as a part of the unit square.
static func trim(item: CanvasItem) -> Rect2:
	var texture := texture_of(item)
	if texture == null:
		return Rect2(0, 0, 1, 1)
	var region := region_of(item, texture)
	var key := [texture.get_instance_id(), region]
	if not _trims.has(key):
		var image := image_of(texture)
		var found := Rect2(0, 0, 1, 1)
		if image and region.has_area() and Rect2i(Vector2i.ZERO, image.get_size()).encloses(region):
			var used := Rect2(image.get_region(region).get_used_rect())
			found = Rect2(used.position / Vector2(region.size), used.size / Vector2(region.size))
		_remember(_trims, key, found, 64)
	return _trims[key]


## The part of its texture that a sprite shows.
static func region_of(sprite: CanvasItem, texture: Texture2D) -> Rect2i:
	var region := Rect2i(Vector2i.ZERO, texture.get_size())
	if sprite is Sprite2D:
		region = Rect2i(sprite.region_rect) if sprite.region_enabled else region
		region.size /= Vector2i(sprite.hframes, sprite.vframes)
		region.position += region.size * sprite.frame_coords
	return region


static func texture_of(node: Node) -> Texture2D:
	if node is Sprite2D or node is Sprite3D:
		return node.texture
	if (node is AnimatedSprite2D or node is AnimatedSprite3D) and node.sprite_frames:
		var frames: SpriteFrames = node.sprite_frames
		if frames.has_animation(node.animation) and node.frame < frames.get_frame_count(node.animation):
			return frames.get_frame_texture(node.animation, node.frame)
	return null


## The mean colour of what is opaque in `region`, or in all of it.
static func mean(texture: Texture2D, region := Rect2()) -> Color:
	if texture == null:
		return Color.WHITE
	var key := [texture.get_instance_id(), region]
	if not _means.has(key):
		var image := image_of(texture)
		var sum := Color(0, 0, 0, 0)
		if image:
			var whole := Rect2(Vector2.ZERO, image.get_size())
			region = region.intersection(whole) if region.has_area() else whole
			for y in _SAMPLES:
				for x in _SAMPLES:
					var pixel := image.get_pixelv(
						region.position + region.size * Vector2(x + 0.5, y + 0.5) / _SAMPLES
					)
					sum += Color(pixel, 1.0) * pixel.a
		_remember(_means, key, sum / sum.a if sum.a else Color.GRAY, 64)
	return _means[key]


static func mesh_of(node: Node) -> Mesh:
	if node is MeshInstance3D:
		return node.mesh
	if node is MultiMeshInstance3D or node is MultiMeshInstance2D:
		return node.multimesh.mesh if node.multimesh else null
	if node is CSGShape3D and node.is_root_shape():
		var meshes: Array = node.get_meshes()
		return meshes[1] if meshes else null
	return null


static func material_of(node: Node, surface := 0) -> Material:
	if node is CanvasItem:
		while node.use_parent_material and node.get_parent() is CanvasItem:
			node = node.get_parent()
		return node.material
	if node is not GeometryInstance3D:
		return null
	var mesh := mesh_of(node)
	if node.material_override or mesh == null or surface >= mesh.get_surface_count():
		return node.material_override
	return node.get_active_material(surface) if node is MeshInstance3D else mesh.surface_get_material(surface)


## Whether it adds light or is a faint veil, and so has no surface to restyle.
static func is_airy(material: Material) -> bool:
	if material is CanvasItemMaterial:
		return (
			material.blend_mode
			not in [CanvasItemMaterial.BLEND_MODE_MIX, CanvasItemMaterial.BLEND_MODE_PREMULT_ALPHA]
		)
	if material is BaseMaterial3D:
		var faint: bool = material.albedo_color.a > 0.05 and material.albedo_color.a < 0.5
		return material.blend_mode != BaseMaterial3D.BLEND_MODE_MIX or (faint and material.transparency != 0)
	return "blend_add" in code_of(material)


static func code_of(material: Material) -> String:
	return material.shader.code if material is ShaderMaterial and material.shader else ""


static func image_of(texture: Texture2D) -> Image:
	var id := texture.get_instance_id()
	if not _images.has(id):
		var image: Image = null if texture is ViewportTexture else texture.get_image()
		if image:
			image = image.duplicate()
			if (
				image.decompress() != OK
				if image.is_compressed()
				else Vector2(image.get_size()) != texture.get_size()
			):
				image = null
		_remember(_images, id, image, 1)
	return _images[id]


static func _remember(cache: Dictionary, key: Variant, value: Variant, room: int) -> void:
	if cache.size() >= _MAX_CACHED * room:
		cache.clear()
	cache[key] = value
