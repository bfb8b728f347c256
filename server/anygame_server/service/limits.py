"""What a server takes on at once."""

from anygame_sdk.errors import ServerError

MAX_STREAMS = 16
MAX_CALLS = 128
MAX_STRANGERS = 16  # calls for health without the token, at once


class BusyError(ServerError):
    """A limit on streams or jobs has been reached. The same request may work later."""
