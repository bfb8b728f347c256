extends RefCounted
## Sends the game's sound in step with its frames. sound.py is the other end.
##
## The engine mixes in real time, and with no speakers in blocks of a tenth of a second. So each stream that
## a player starts is played a second time here, by as much as the game's time moves. What cannot be played
## twice is taken from the Master bus.

const Link = preload("link.gd")
const Tap = preload("tap.gd")
const Voice = preload("voice.gd")

const _LONGEST_STEP := 5.0  # seconds between two frames; the rest of a longer pause is silent
const _MAX_VOICES := 64
const _LISTENERS := ["AudioEffectSpectrumAnalyzer", "AudioEffectCapture", "AudioEffectRecord"]
const _ADVICE := "To avoid that, record in a window with speakers, and with no --seed."

var _tree: SceneTree
var _link: Link
var _note: Callable
var _fps: int  # 0 unless the time step is fixed
var _rate := roundi(AudioServer.get_mix_rate())
var _players: Dictionary[Node, int] = {}  # the instance id of the last playback that each began
var _voices: Array[Voice] = []
var _tap: Tap
var _chance := RandomNumberGenerator.new()  # never the game's
var _looked := Time.get_ticks_usec()
var _began := -1
var _position := 0  # samples since the first frame


func _init(tree: SceneTree, link: Link, note: Callable, fps: int) -> void:
	_tree = tree
	_link = link
	_note = note
	_fps = fps
	_chance.seed = 0
	if ProjectSettings.get_setting_with_override("audio/driver/enable_input"):
		note.call("This project can use a microphone, so none of its sound is recorded.")
	elif PackedVector2Array([Vector2.ZERO]).to_byte_array().size() != 8:
		note.call("Sound is not recorded from a double-precision build of Godot.")
	else:
		tree.node_added.connect(_add)
		tree.process_frame.connect(_look)  # before a player can drop a short sound that has ended


## Call it for each frame. A sound begins at the first frame that is drawn after its `play()`.
func send(index: int, microseconds: int) -> void:
	_began = microseconds if _began < 0 else _began
	var seconds := float(index) / _fps if _fps else (microseconds - _began) / 1e6
	var start := _position
	_position = roundi(seconds * _rate)
	var count := mini(_position - start, roundi(_LONGEST_STEP * _rate))
	var spans := []
	var body: Array[PackedByteArray] = []
	for voice: RefCounted in [_tap] if _tap else _voices:
		var span: Array = voice.play(start, count)  # where it starts, its samples, and two pairs of gains
		if span and span[1].size() and (span[2] or span[3]):
			spans.append([span[0], span[1].size(), [span[2].x, span[2].y], [span[3].x, span[3].y]])
			body.append(span[1].to_byte_array())
	if spans:
		_link.send({"sound": spans, "rate": _rate}, body)
	_look()
	_voices.assign(_voices.filter(func(voice: Voice) -> bool: return voice.follow()).slice(-_MAX_VOICES))
	if _voices and _has_effects():
		if _is_live():
			_start_tap()
		else:
			_note.call("The sound lacks the effects of its audio buses. " + _ADVICE)


func _add(node: Node) -> void:
	if node is AudioStreamPlayer or node is AudioStreamPlayer2D or node is AudioStreamPlayer3D:
		if not _players.has(node):
			_players[node] = 0
			node.tree_exiting.connect(_remove.bind(node), CONNECT_ONE_SHOT)


func _remove(player: Node) -> void:
	_players.erase(player)


## Finds what has begun to play. Each `play()` and `seek()` makes a new playback.
func _look() -> void:
	var age := (Time.get_ticks_usec() - _looked) / 1e6
	_looked = Time.get_ticks_usec()
	for player: Node in _players:
		if _tap or not player.has_stream_playback():
			continue
		var playback: AudioStreamPlayback = player.get_stream_playback()
		# Ids count up. When the newest playback ends, a player gives an older one.
		if playback.get_instance_id() & ~(1 << 63) <= _players[player]:
			continue
		_players[player] = playback.get_instance_id() & ~(1 << 63)
		var voice := Voice.new(player, playback, age, _chance)
		if voice.is_playable:
			var older := _voices.filter(func(other: Voice) -> bool: return other.is_of(player))
			for other: Voice in older.slice(0, maxi(older.size() + 1 - player.max_polyphony, 0)):
				other.replace()
			_voices.append(voice)
		else:
			_start_tap()
			if not _is_live():
				var warning := "An %s plays in real time, so sound may be out of step or choppy. "
				_note.call(warning % player.stream.get_class() + _ADVICE)


## Whether the engine's own mix keeps to game time.
func _is_live() -> bool:
	return _fps == 0 and AudioServer.get_driver_name() != "Dummy"


func _start_tap() -> void:
	_tap = Tap.new(_rate)
	_voices.clear()


func _has_effects() -> bool:
	for bus in AudioServer.bus_count:
		for number in 0 if AudioServer.is_bus_bypassing_effects(bus) else AudioServer.get_bus_effect_count(bus):
			var only_listens := AudioServer.get_bus_effect(bus, number).get_class() in _LISTENERS
			if AudioServer.is_bus_effect_enabled(bus, number) and not only_listens:
				return true
	return false
