extends RefCounted
## Plays the keys and clicks of an input file.

var _root: Window
var _actions: Array  # each is [frame, verb, values...], in order
var _moves_pointer: bool
var _next := 0
var _pointer := Vector2.ZERO
var _buttons := 0
var _held := {}


func _init(root: Window, actions: Array, moves_pointer: bool) -> void:
	_root = root
	_actions = actions
	_moves_pointer = moves_pointer


## Queues the events that `frame` should see. Positions are in the game's own pixels.
func play(frame: int) -> void:
	var accumulates := Input.use_accumulated_input
	Input.use_accumulated_input = true  # holds them until the engine next looks at its own events
	while _next < _actions.size() and _actions[_next][0] <= frame:
		var action: Array = _actions[_next]
		_next += 1
		match action[1]:
			"down", "up":
				_key(int(action[2]), action[1] == "down", action[3] if action.size() > 3 else "")
			"move":
				_move(_root.get_final_transform() * Vector2(action[2], action[3]))
			"press", "release":
				_button(
					[MOUSE_BUTTON_LEFT, MOUSE_BUTTON_MIDDLE, MOUSE_BUTTON_RIGHT][action[2] - 1],
					action[1] == "press"
				)
			"wheel":
				for step in absi(action[2]):
					for pressed: bool in [true, false]:
						_button(MOUSE_BUTTON_WHEEL_UP if action[2] > 0 else MOUSE_BUTTON_WHEEL_DOWN, pressed)
			"quit":
				_root.propagate_notification(Node.NOTIFICATION_WM_CLOSE_REQUEST)
				_root.close_requested.emit()
	Input.use_accumulated_input = accumulates


func _key(code: int, pressed: bool, text: String) -> void:
	var event := InputEventKey.new()
	_held[code] = pressed
	event.keycode = code as Key
	event.physical_keycode = event.keycode
	event.key_label = event.keycode
	event.unicode = text.unicode_at(0) if text else 0
	event.pressed = pressed
	event.shift_pressed = code != KEY_SHIFT and _held.get(KEY_SHIFT, false)
	event.ctrl_pressed = code != KEY_CTRL and _held.get(KEY_CTRL, false)
	event.alt_pressed = code != KEY_ALT and _held.get(KEY_ALT, false)
	Input.parse_input_event(event)


func _move(to: Vector2) -> void:
	if _moves_pointer:  # get_mouse_position() asks the system where the pointer is
		Input.warp_mouse(to)
	var event := InputEventMouseMotion.new()
	event.relative = to - _pointer
	event.screen_relative = event.relative
	_pointer = to
	_send(event)


func _button(index: int, pressed: bool) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = index as MouseButton
	event.pressed = pressed
	_buttons = _buttons | 1 << index - 1 if pressed else _buttons & ~(1 << index - 1)
	_send(event)


func _send(event: InputEventMouse) -> void:
	event.position = _pointer
	event.global_position = _pointer
	event.button_mask = _buttons
	Input.parse_input_event(event)
