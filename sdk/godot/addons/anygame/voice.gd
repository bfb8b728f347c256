extends RefCounted
## A second playback of the stream that a player has started. It follows the player, and changes nothing in it.

const Speakers = preload("speakers.gd")

const _FILES := ["AudioStreamWAV", "AudioStreamOggVorbis", "AudioStreamMP3"]
const _MIXED_AHEAD := 0.15  # seconds by which the engine's playback may lead the real clock
const _TAIL := 1.0  # seconds

var is_playable := false

var _player: Node  # it may be freed
var _original: AudioStreamPlayback
var _playback: AudioStreamPlayback
var _length := 0.0
var _has_begun := false  # a frame has been drawn since
var _is_ending := false  # it fades out within a frame
var _ran_out := false  # the original did, in real time, which may be sooner
var _paused := false
var _pitch := 1.0
var _gains := Vector2.ZERO
var _own_pitch := 1.0
var _own_gain := 1.0


## `original` began within the last `age` real seconds.
func _init(player: Node, original: AudioStreamPlayback, age: float, chance: RandomNumberGenerator) -> void:
	_player = player
	_original = original
	var stream: AudioStream = player.stream
	# A randomizer's own choice would use up the game's randf().
	while stream is AudioStreamRandomizer and stream.streams_count:
		_own_pitch *= stream.random_pitch ** chance.randf_range(-1.0, 1.0)
		_own_gain *= db_to_linear(stream.random_volume_offset_db * chance.randf_range(-1.0, 1.0))
		stream = stream.get_stream(chance.randi() % stream.streams_count)
	is_playable = stream != null and stream.get_class() in _FILES
	_playback = stream.instantiate_playback() if is_playable else null
	if _playback:
		var from: float = player.get_playback_position()
		_playback.start(from if from > (age + _MIXED_AHEAD) * player.pitch_scale else 0.0)
		_length = stream.get_length()
		player.finished.connect(_on_finished)
		_read_player()


func is_of(player: Node) -> bool:
	return is_instance_valid(_player) and _player == player and not _is_ending


## The player has begun more than it can play at once. If to the game it was free, a short tail still plays.
func replace() -> void:
	_is_ending = not (_ran_out and _playback and _length - _playback.get_playback_position() < _TAIL)


## The next samples, as sound.gd takes them.
func play(start: int, count: int) -> Array:
	if not _has_begun or _paused or _playback == null or count <= 0:
		return []
	var samples := _playback.mix_audio(_pitch, count)
	var first := _gains
	_read_player()
	if _is_ending or samples.size() < count:
		_playback = null
	return [start, samples, first, Vector2.ZERO if _is_ending else _gains]


## Call it at each frame, after `play`. False once there is no more to play.
func follow() -> bool:
	if _paused or not _has_begun:
		_read_player()
	if _is_ending and (_paused or not _has_begun):
		return false
	_has_begun = true
	return _playback != null


func _on_finished() -> void:
	_ran_out = _ran_out or not _original.is_playing()


func _read_player() -> void:
	if not is_instance_valid(_player) or not _player.is_inside_tree():
		_is_ending = _is_ending or not _ran_out
		return
	_is_ending = _is_ending or not (_ran_out or _player.has_stream_playback())
	_paused = _player.stream_paused or (_ran_out and not _player.can_process())
	_pitch = _player.pitch_scale * _own_pitch
	var gains := Speakers.gains(_player) * _own_gain
	_gains = gains.clampf(0.0, 1e3) if gains.is_finite() else Vector2.ZERO
