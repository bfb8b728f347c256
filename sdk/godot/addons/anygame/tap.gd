extends RefCounted
## What the engine itself mixes on the Master bus, placed in game time as it arrives.

const Speakers = preload("speakers.gd")

const _BEHIND := 0.05  # seconds by which unbroken sound may be placed before its arrival,
const _AHEAD := 0.3  # or after

var _capture := AudioEffectCapture.new()
var _rate: int
var _next := -1  # where the last samples ended, unless they were silent


func _init(rate: int) -> void:
	_rate = rate
	_capture.buffer_length = 5.0
	_stay_last()


## The samples that have arrived, as sound.gd takes them.
func play(start: int, _count: int) -> Array:
	var samples := _capture.get_buffer(_capture.get_frames_available())
	_stay_last()
	if samples.is_empty() or _next > start + _AHEAD * _rate:
		return []
	if samples.count(Vector2.ZERO) == samples.size():
		_next = -1 if _next <= start else _next
		return []
	var at := start if _next < 0 or _next < start - _BEHIND * _rate else _next
	_next = at + samples.size()
	var gains := Vector2.ONE * Speakers.bus_gain(AudioServer.get_bus_name(0))
	gains = gains.clampf(0.0, 1e3) if gains.is_finite() else Vector2.ZERO
	return [at, samples, gains, gains]


## After the game's own effects, which then keep their numbers. A new bus layout drops it.
func _stay_last() -> void:
	var count := AudioServer.get_bus_effect_count(0)
	if count and AudioServer.get_bus_effect(0, count - 1) == _capture:
		return
	for number in range(count - 1, -1, -1):
		if AudioServer.get_bus_effect(0, number) == _capture:
			AudioServer.remove_bus_effect(0, number)
	AudioServer.add_bus_effect(0, _capture)
