extends RefCounted
## The connection to `agr`, served by a thread so that the game never waits on the socket.
## A message is two 32-bit lengths, a JSON header and a body. bridge.py is the other end.

const VERSION := 1
const VARIABLE := "ANYGAME_BRIDGE"  # "port secret answer"

var closed := false

var _peer := StreamPeerTCP.new()
var _thread := Thread.new()
var _lock := Mutex.new()
var _outbox: Array[PackedByteArray] = []
var _inbox: Array[Array] = []


## Connects, and returns the settings of this run, or nothing.
func open() -> Dictionary:
	var address := OS.get_environment(VARIABLE).split(" ")
	OS.unset_environment(VARIABLE)
	if address.size() == 3 and _peer.connect_to_host("127.0.0.1", int(address[0])) == OK:
		while _peer.poll() == OK and _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING:
			OS.delay_msec(1)
	if _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED:
		_peer.set_no_delay(true)
		_peer.put_data(address[1].to_ascii_buffer())
		var answer := address[2].to_ascii_buffer()
		var message := _read() if _peer.get_data(answer.size()) == [OK, answer] else []
		if message and message[0].get("version") == VERSION:
			_thread.start(_serve)
			return message[0]
	closed = true
	return {}


func send(header: Dictionary, body: Array[PackedByteArray]) -> void:
	var text := JSON.stringify(header, "", false, true).to_utf8_buffer()
	var length := 0
	for part in body:
		length += part.size()
	_lock.lock()
	_outbox.append(PackedInt32Array([text.size(), length]).to_byte_array() + text)
	_outbox.append_array(body)
	_lock.unlock()


## The messages that have arrived, each as [header, body].
func take() -> Array[Array]:
	_lock.lock()
	var messages := _inbox
	_inbox = []
	_lock.unlock()
	return messages


## Sends what is waiting first.
func close() -> void:
	closed = true
	if _thread.is_started():
		_thread.wait_to_finish()
	_peer.disconnect_from_host()


func _serve() -> void:
	while _peer.poll() == OK and _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED:
		var ending := closed
		_lock.lock()
		var parts := _outbox
		_outbox = []
		_lock.unlock()
		if parts.any(func(part: PackedByteArray) -> bool: return _peer.put_data(part) != OK) or ending:
			break
		if _peer.get_available_bytes() == 0:
			OS.delay_usec(500)
			continue
		var message := _read()
		if message.is_empty():
			break
		_lock.lock()
		_inbox.append(message)
		_lock.unlock()
	closed = true


func _read() -> Array:
	var start := _peer.get_data(8)
	if start[0] != OK:
		return []
	var lengths: PackedInt32Array = start[1].to_int32_array()
	var text := _peer.get_data(lengths[0])
	var body := _peer.get_data(lengths[1]) if lengths[1] and text[0] == OK else [text[0], PackedByteArray()]
	return [JSON.parse_string(text[1].get_string_from_utf8()), body[1]] if body[0] == OK else []
