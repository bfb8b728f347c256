"""Running a game under capture: the frame hook, the preview, the virtual clock and replayed input."""

from anygame_sdk.session import running_session

__all__ = ["running_session"]
