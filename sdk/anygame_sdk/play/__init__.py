"""Playing a game under capture.

A `Session`, or a run of `agr record` or `agr preview` (commands, plan, runner, godot/), feeds each frame to
a clip and to the preview. The preview gets pictures from a styler, and an engine's window shows them.
The rest is the virtual clock and replayed input.
"""

from anygame_sdk.play.current import running_session

__all__ = ["running_session"]
