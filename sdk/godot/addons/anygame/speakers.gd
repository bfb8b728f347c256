extends RefCounted
## How loud a player is on the left and on the right, by the engine's rules for stereo.


static func gains(player: Node) -> Vector2:
	var gain := bus_gain(player.bus)
	if player is AudioStreamPlayer2D:
		return gain * _flat(player)
	if player is AudioStreamPlayer3D:
		return gain * _solid(player)
	return gain * db_to_linear(player.volume_db) * Vector2.ONE


## The volume of a bus, and of each that it sends through.
static func bus_gain(name: StringName) -> float:
	var bus := maxi(AudioServer.get_bus_index(name), 0)
	var gain := 1.0
	var is_muted := false
	var is_solo := false
	while true:
		gain *= db_to_linear(AudioServer.get_bus_volume_db(bus))
		is_muted = is_muted or AudioServer.is_bus_mute(bus)
		is_solo = is_solo or AudioServer.is_bus_solo(bus)
		if bus == 0:
			break
		var next := AudioServer.get_bus_index(AudioServer.get_bus_send(bus))
		bus = next if next in range(bus) else 0
	for other in AudioServer.bus_count:
		if AudioServer.is_bus_solo(other):
			return gain if is_solo else 0.0
	return 0.0 if is_muted else gain


static func _setting(name: String) -> float:
	return ProjectSettings.get_setting("audio/general/" + name)


static func _flat(player: AudioStreamPlayer2D) -> Vector2:
	var viewport := player.get_viewport()
	if not viewport.audio_listener_enable_2d:
		return Vector2.ZERO
	var size := viewport.get_visible_rect().size
	var to_screen := viewport.global_canvas_transform * viewport.canvas_transform
	var listener := viewport.get_audio_listener_2d()
	var ear := listener.global_position if listener else to_screen.affine_inverse() * (size / 2.0)
	var offset := to_screen.basis_xform(player.global_position - ear)
	if listener:
		offset = (player.global_position - ear).rotated(-listener.global_rotation) * to_screen.get_scale()
	var nearness := maxf(1.0 - player.global_position.distance_to(ear) / player.max_distance, 0.0)
	var strength := player.panning_strength * _setting("2d_panning_strength")
	var pan := clampf(0.5 + clampf(offset.x / size.x, -1.0, 1.0) * strength / 2.0, 0.0, 1.0)
	var gain := nearness ** player.attenuation * db_to_linear(player.volume_db) if nearness else 0.0
	return gain * Vector2(1.0 - pan, pan)


static func _solid(player: AudioStreamPlayer3D) -> Vector2:
	var viewport := player.get_viewport()
	var listener: Node3D = viewport.get_audio_listener_3d()
	listener = listener if listener else viewport.get_camera_3d()
	if listener == null or not viewport.audio_listener_enable_3d:
		return Vector2.ZERO
	var offset := listener.global_transform.orthonormalized().affine_inverse() * player.global_position
	var units := offset.length() / player.unit_size + 1e-5
	var losses: Array[float] = [linear_to_db(units), 2.0 * linear_to_db(units), 20.0 * log(units), 0.0]
	var gain := db_to_linear(minf(player.volume_db - losses[player.attenuation_model], player.max_db))
	if player.max_distance > 0.0:
		gain *= maxf(1.0 - offset.length() / player.max_distance, 0.0)
	var strength := player.panning_strength * _setting("3d_panning_strength")
	var leak := minf((1.0 - strength) ** 2, 1.0)
	var side := Vector2(offset.x, offset.z).normalized().x * (1.0 - leak) / (1.0 + leak)
	return gain * Vector2(sqrt((1.0 - side) / 2.0), sqrt((1.0 + side) / 2.0))
