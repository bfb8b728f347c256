"""The offline restyler: video diffusion models that repaint a whole clip from a prompt."""

from anygame_sdk.errors import AnygameError


class ModelError(AnygameError):
    """A video model cannot be found, loaded or run on this machine."""
