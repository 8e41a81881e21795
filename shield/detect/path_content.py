"""What the start of a file says about a path that looks sensitive."""

from __future__ import annotations

import re
from collections.abc import Callable

_ENCRYPTED = re.compile(
    rb"\A\s*(?:\$ANSIBLE_VAULT;|\0GITCRYPT|age-encryption\.org/v1|Salted__|U2FsdGVkX1"
    rb"|-----BEGIN (?:AGE ENCRYPTED FILE|PGP MESSAGE)-----)"
    rb"|ENC\[(?:AES256_GCM,data:|PKCS7,)"  # sops, hiera-eyaml
    rb"|\"EJ\[1:"  # ejson
    rb"|(?m:^DOTENV_PUBLIC_KEY\w*=(?s:.*)=\"?encrypted:|^DOTENV_VAULT\w*=)"
)
_PUBLIC_KEY = re.compile(
    rb"-{4,5} ?BEGIN [A-Z0-9 ]*(?:CERTIFICATE|PUBLIC KEY|CRL|PARAMETERS|PKCS7|CMS|SIGNATURE|OCSP)"
    rb"|(?m:^(?:ssh-(?:rsa|dss|ed25519)|ecdsa-sha2-nistp\d+) AAAA)| IN[ \t]+(?:DNS)?KEY[ \t]"
    rb"|\A[\x98\x99\xc6]..?[\x04-\x06]"  # binary OpenPGP
    rb"|\A\x30(?:\x82..\x30|\x59\x30\x13|\x2a\x30\x05)",  # DER
    re.DOTALL,
)
_PRIVATE_KEY = re.compile(rb"PRIVATE KEY|PuTTY-User-Key-File|OpenVPN Static key|AGE-SECRET-KEY-")
_KUBERNETES_KIND = re.compile(rb"""(?m)^(?:kind:|\s{0,4}"kind":)[ \t]*["']?(\w+)""")
_SETTING = re.compile(
    rb"""(?im)(?:_auth|\bauth|token|password|secret|secret_access_key|key-data|ident)"""
    rb"""["']?[ \t]*[:=][ \t]*["']?([^\s"',]+)"""
)
_REFERENCE = (b"$", b"%", b"<", b"{", b"#", b"env(", b"process.env")


def is_sensitive(content: str, head: bytes) -> bool:
    """Whether a file that starts with `head` holds what a path rule's `content` asks for."""
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        head = head.decode("utf-16", "replace").encode()
    head = head.removeprefix(b"\xef\xbb\xbf")
    return not _ENCRYPTED.search(head) and _CONTENT[content](head)


def _is_public_key(head: bytes) -> bool:
    return bool(_PUBLIC_KEY.search(head)) and not _PRIVATE_KEY.search(head)


def _is_key(head: bytes) -> bool:
    """Anything but a public key, or one of the documents that share a key's extension."""
    if _PRIVATE_KEY.search(head):
        return True
    is_keynote = head.startswith(b"PK\3\4")
    is_text = head.isascii() and len(head.split()) > max(2 * len(head.splitlines()), 50)
    return bool(head.strip()) and not (is_keynote or is_text or _is_public_key(head))


def _is_data(head: bytes) -> bool:
    """Anything but a script, a public key, or Kubernetes objects that only point to a secret or seal it."""
    kinds = _KUBERNETES_KIND.findall(head) if b"apiVersion" in head else []
    is_manifest = bool(kinds) and not {b"Secret", b"Config", b"List"}.intersection(kinds)
    return not (head.startswith(b"#!") or is_manifest or _is_public_key(head))


def _has_login(head: bytes) -> bool:
    """A tool's settings hold a login only if one is written out, not left to a variable."""
    from shield.detect.placeholders import is_placeholder

    lines = [line for line in head.splitlines() if not line.lstrip().startswith((b"#", b";"))]
    values = _SETTING.findall(b"\n".join(lines))
    return any(
        not value.startswith(_REFERENCE)
        and value.lower() not in (b"true", b"false", b"null")
        and not is_placeholder(value)
        for value in values
    )


_CONTENT: dict[str, Callable[[bytes], bool]] = {
    "anything": lambda head: True,
    "key": _is_key,
    "data": _is_data,
    "login": _has_login,
}
