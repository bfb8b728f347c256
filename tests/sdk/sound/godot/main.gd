extends Node
## Plays sounds in the way that its first argument names.

const RATE := 44100

var frame := 0
var way: String = OS.get_cmdline_user_args()[0]
var beep := player(AudioStreamPlayer.new(), tone(0.05, 1000.0, 0.5))


func _ready() -> void:
	RenderingServer.set_default_clear_color(Color.BLACK)
	if way == "flashing":
		player(AudioStreamPlayer.new(), tone(1.5, 200.0, 0.05, true)).play()
	else:
		call(way)


func _process(_delta: float) -> void:
	if way == "flashing":
		RenderingServer.set_default_clear_color(Color.WHITE if frame % 30 == 10 else Color.BLACK)
		if frame % 30 == 10:
			beep.play()
	frame += 1


## One step every 12 frames. The sounds are flat levels, so their gains can be read off.
func steps() -> void:
	AudioServer.add_bus()
	AudioServer.set_bus_name(1, "Effects")
	var hum := player(AudioStreamPlayer.new(), tone(1.0, 0.0, 0.4, true))
	var flat := player(AudioStreamPlayer2D.new(), hum.stream)
	var solid := player(AudioStreamPlayer3D.new(), hum.stream)
	var short := player(AudioStreamPlayer.new(), tone(0.3, 0.0, 0.2))
	var choice := AudioStreamRandomizer.new()
	choice.add_stream(0, hum.stream)
	add_child(Camera3D.new())
	hum.bus = "Effects"
	flat.position = Vector2(64, 24)
	flat.max_distance = 128
	solid.position = Vector3(-12, 0, -16)
	solid.attenuation_filter_db = 0
	short.finished.connect(short.queue_free)
	for step: Callable in [
		hum.play,
		hum.set.bind("volume_db", linear_to_db(0.5)),
		AudioServer.set_bus_volume_db.bind(1, linear_to_db(0.5)),
		get_tree().set.bind("paused", true),
		get_tree().set.bind("paused", false),
		hum.play,
		AudioServer.set_bus_mute.bind(1, true),
		flat.play,
		func() -> void: flat.stop(); solid.play(),
		solid.queue_free,
		player(AudioStreamPlayer.new(), choice).play,
		func() -> void: short.play(); await get_tree().process_frame; OS.delay_msec(600),
		func() -> void: pass,
	]:
		step.call()
		for _frame in 12:
			await RenderingServer.frame_post_draw
			await get_tree().process_frame
			if _frame == 5:
				print_engines_levels()
	get_tree().quit()


func print_engines_levels() -> void:
	var mixes := 0
	while mixes < 2:
		var since := AudioServer.get_time_since_last_mix()
		OS.delay_msec(20)
		mixes += int(AudioServer.get_time_since_last_mix() < since)
	var decibels := [AudioServer.get_bus_peak_volume_left_db(0, 0), AudioServer.get_bus_peak_volume_right_db(0, 0)]
	print("levels %f %f" % decibels.map(db_to_linear))


func generating() -> void:
	var maker := player(AudioStreamPlayer.new(), AudioStreamGenerator.new())
	maker.play()
	await get_tree().create_timer(0.3).timeout
	for index in RATE / 5:
		maker.get_stream_playback().push_frame(Vector2(0.5 * cos(index / 7.0), 0.0))
	var began := Time.get_ticks_msec()
	while Time.get_ticks_msec() < began + 1000:
		await get_tree().process_frame
	get_tree().quit()


## For the benchmark. It times a second copy of the addon's recorder, whose messages go nowhere.
func cost() -> void:
	var boot: Script = get_tree().get_script()
	var recorder: RefCounted = boot.Sound.new(get_tree(), boot.Link.new(), print, 60)
	var stream := tone(1.0, 200.0, 0.05, true)
	for _voice in 9:
		player(AudioStreamPlayer2D.new(), stream).play()
	for index in 200:
		await get_tree().process_frame
		var began := Time.get_ticks_usec()
		recorder.send(index, began)
		print("microseconds %d" % (Time.get_ticks_usec() - began))
	get_tree().quit()


func player(node: Node, stream: AudioStream) -> Node:
	node.stream = stream
	add_child(node)
	return node


func tone(seconds: float, hertz: float, level: float, loops := false) -> AudioStreamWAV:
	var count := roundi(seconds * RATE)
	var data := PackedByteArray()
	data.resize(2 * count + 2)
	for index in count + 1:
		data.encode_s16(2 * index, roundi(32767 * level * cos(TAU * hertz * index / RATE)))
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = RATE
	stream.data = data
	stream.loop_mode = AudioStreamWAV.LOOP_FORWARD if loops else AudioStreamWAV.LOOP_DISABLED
	stream.loop_end = count
	return stream
