"""What a server is known by and what it asks for: a certificate with its key, and a token."""

from __future__ import annotations

import secrets
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from anygame_sdk.client import secret_files
from anygame_sdk.client.invites import CODE_BYTES, SERVER_NAME, Access, code
from anygame_sdk.private import private_file

#: Clients pin the certificate, so dates add nothing, and a laptop's wrong clock must not lock it out.
_VALID = datetime(2000, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Keys:
    access: Access
    private_key: str = field(repr=False)  # PEM


def own_keys() -> Keys:
    """For the servers that this user does not share. No invite opens them."""
    return kept_keys(secret_files.OWN_KEYS, "Delete it, and start `agr serve` again.")


def kept_keys(name: str, remedy: str, *, new_token: bool = False) -> Keys:
    """The keys in this secret file, made on first use."""
    path = secret_files.folder() / name
    if (kept := secret_files.load(path, _stored, remedy)) and not new_token:
        return kept
    with secret_files.writing(path), closing(sqlite3.connect(private_file(path.with_name("lock")))) as lock:
        lock.execute("BEGIN EXCLUSIVE")  # two servers that start at once must agree
        keys = secret_files.load(path, _stored, remedy) or new_keys()
        access = replace(keys.access, token=_token()) if new_token else keys.access
        secret_files.store(
            path, private_key=keys.private_key, certificate=access.certificate, token=access.token
        )
    return replace(keys, access=access)


def new_keys() -> Keys:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, SERVER_NAME)])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), *_VALID)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(SERVER_NAME)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private_key = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return Keys(Access(certificate.public_bytes(pem).decode(), _token()), private_key.decode())


def _token() -> str:
    return code(secrets.token_bytes(CODE_BYTES))


def _stored(fields: dict[str, Any]) -> Keys:
    keys = Keys(Access.of(fields), fields["private_key"])
    key = serialization.load_pem_private_key(keys.private_key.encode(), password=None)
    if key.public_key() != x509.load_pem_x509_certificate(keys.access.certificate.encode()).public_key():
        raise ValueError("the key is not the certificate's")
    return keys
