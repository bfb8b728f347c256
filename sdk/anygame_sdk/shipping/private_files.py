"""Files that never go to a player: secrets, recordings, saved input and version control."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from anygame_sdk.clip.records import looks_like_clip

SECRET, VERSIONS = "it may hold a secret", "version control"
CLIP, INPUT = "a clip", "saved input"

_TEXT = r"(json|toml|ya?ml|txt|ini|cfg|conf|xml)"
_NAMES = {
    VERSIONS: re.compile(r"\.(git|hg|svn|bzr|jj|pijul|fslckout|plastic|p4config)|_darcs|_fossil_|.*\.fossil"),
    SECRET: re.compile(
        r"\.env(rc)?([._-].*)?|.*\.env(\.(?!png|jpe?g|hdr).*)?|\.(ssh|aws|gnupg|kube|docker|netrc|pypirc|npmrc)"
        r"|.*\.(pem|key|p12|pfx|p8|ppk|jks|keystore|kdbx)|id_(rsa|dsa|ecdsa|ed25519).*|butler_creds"
        rf"|\.?(secrets?|tokens?|passwords?)(\.{_TEXT})"
        rf"|.*(credentials|client_secret|service.account|(api|access|auth|secret).?(key|token))[^.]*(\.{_TEXT})?"
    ),
    CLIP: re.compile(r".*\.agr"),
    INPUT: re.compile(r".*\.input\.txt"),
}
#: A private key, or a token of OpenAI, Anthropic, GitHub, Hugging Face, AWS, Slack or Google.
_KEYS = re.compile(
    rb"-----BEGIN [A-Z ]*PRIVATE KEY|\bsk-(?=[\w-]*\d)[\w-]{20,}|\bgh[opsu]_\w{30,}|\bgithub_pat_\w{30,}"
    rb"|\bhf_[A-Za-z0-9]{30,}|\bAKIA[0-9A-Z]{16}\b|\bxox[abp]-[\w-]{20,}|\bAIza[\w-]{35}"
)
_SAVED_INPUT = re.compile(rb"(?ms)^version \d+\r?$.*^exact\r?$")
_HEADER_BYTES, _SEARCHED_BYTES = 1024, 4 << 20


def private_name(parts: Sequence[str]) -> str:
    """Why a path with these parts is private, or ""."""
    names = [part.casefold() for part in parts]
    return next((why for why, pattern in _NAMES.items() if any(map(pattern.fullmatch, names))), "")


def private_contents(file: Path) -> str:
    """Why a file is private whatever its name, or ""."""
    with file.open("rb") as stream:
        if looks_like_clip(stream):
            return CLIP
        stream.seek(0)
        start = stream.read(_SEARCHED_BYTES)
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):  # as Windows PowerShell saves text
        start = start.decode("utf-16", "replace").encode()
    if b"\0" in start[:_HEADER_BYTES]:
        return ""
    return INPUT if _SAVED_INPUT.search(start[:_HEADER_BYTES]) else SECRET if _KEYS.search(start) else ""
