"""What a user is told when a job or a call fails."""

from __future__ import annotations

import logging
import re

from anygame_sdk.errors import AnygameError, dll_advice
from anygame_server.backend import is_short_of_memory

_log = logging.getLogger("anygame_server")
_BLOB_PATH = re.compile(r"(?:[A-Za-z]:)?[/\\](?:[^:'\"]|\b'\b)*[/\\]blobs[/\\][0-9a-f]{64}")
_ON_A_GPU = re.compile(r"\b(CUDA|MPS)\b")
_BACK_TO_CPU = " To do without the GPU, set ANYGAME_DEVICE=cpu where the server runs."
_MAX_CHARACTERS = 600  # a gRPC status travels in a header, which has a small limit


def explain(error: BaseException) -> str:
    """A sentence for the user. Call it while handling `error`, which is logged unless it is theirs."""
    if isinstance(error, AnygameError):
        return _BLOB_PATH.sub("(uploaded file)", str(error))[:_MAX_CHARACTERS]
    _log.exception("A request failed")
    if is_short_of_memory(error):
        return "The server ran out of memory. Lower the game's window size, or use a shorter clip."
    if isinstance(error, OSError) and error.strerror:
        return f"The server cannot use its files: {error.strerror}. Check the room on its disk."
    cause = f"The backend failed with {type(error).__name__}: {error}"
    advice = _BACK_TO_CPU if _ON_A_GPU.search(cause) else dll_advice(cause)
    return cause[: _MAX_CHARACTERS - len(advice)] + advice
