"""Errors that a user can act on. Each message names the cause and the fix."""


class AnygameError(Exception):
    """The base of every error that is the user's to mend. `agr` prints these without a traceback."""


class CaptureError(AnygameError):
    """A game cannot be started or captured."""


class ClipError(AnygameError):
    """A clip cannot be read or written."""


class ConfigError(AnygameError):
    """An `agr.toml` or an input file is malformed."""


class LookError(AnygameError):
    """A look cannot be found, read, cast or fitted."""


class ServerError(AnygameError):
    """The render server is unreachable, or refused or failed a request."""


class MissingExtraError(AnygameError):
    """An optional dependency is not installed."""

    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(
            f"{purpose} needs anygame's '{extra}' extra. In anygame's folder, run: pip install \".[{extra}]\""
        )


def dll_advice(error: str) -> str:
    """What to add to an error's text. ONNX Runtime and PyTorch need libraries that Windows may lack."""
    advice = " Install Microsoft's Visual C++ Redistributable: winget install Microsoft.VCRedist.2015+.x64"
    return advice if "DLL load failed" in error or "[WinError 126]" in error else ""


def first_line(error: BaseException) -> str:
    """Enough of a library's error to quote in one of ours."""
    return str(error).strip().partition("\n")[0][:300] or type(error).__name__
