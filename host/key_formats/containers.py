"""Finds the keys in a file: DER, PEM or OpenSSH's. No description shows any part of a key."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from asn1crypto import keys, pem, x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization as forms

from litegf.gateware.catalogue.curves import CURVES, PRIME_CURVES
from litegf.host.key_formats import lattice

Kind = Literal["private", "public"]

# asn1crypto parses lazily, and meets damage with any of these.
DAMAGE = (ValueError, TypeError, KeyError, AttributeError, OverflowError)
_ENCRYPTED = "an encrypted private key, which `{}` can decrypt"
_OPENSSH_IN_CLEAR = b"openssh-key-v1\0\0\0\0\4none"
_OPENSSH_LINE = r"(?:sk-)?(?:ssh|ecdsa)-[\w.@-]{1,60}[ \t]+AAAA\S+"


@dataclass(frozen=True)
class Key:
    kind: Kind
    algorithm: str  # "ed25519", "rsa", or a curve's name in SEC 2
    value: Any = field(repr=False)

    def __str__(self) -> str:
        return f"a {self.kind} key of {self.algorithm}"


Item = Key | str  # anything else is described


def in_object(key: Any) -> Item:
    """From a key of `cryptography`."""
    if hasattr(key, "private_bytes"):
        der = key.private_bytes(forms.Encoding.DER, forms.PrivateFormat.PKCS8, forms.NoEncryption())
    else:
        der = key.public_bytes(forms.Encoding.DER, forms.PublicFormat.SubjectPublicKeyInfo)
    return in_der(der) or "a key of an unknown algorithm"


def in_text(text: str) -> Iterator[Item]:
    # PEM that was pasted may be indented, or joined into one line.
    lines = re.sub(r"-----(BEGIN|END) [A-Z0-9 ]+-----", r"\n\g<0>\n", text).splitlines()
    armoured = "\n".join(line.strip() for line in lines).encode("ascii", errors="replace")
    try:
        if pem.detect(armoured):
            yield from (_in_block(*block) for block in pem.unarmor(armoured, multiple=True))
        for line in re.findall(_OPENSSH_LINE, text):
            yield in_object(forms.load_ssh_public_key(line.encode()))
    except UnsupportedAlgorithm:
        yield "an OpenSSH key of an unknown algorithm"
    except (*DAMAGE, NotImplementedError):
        yield "a key that is damaged or cut short"


def _in_block(label: str, headers: dict[str, str], body: bytes) -> Item:
    if label == "OPENSSH PRIVATE KEY":
        if not body.startswith(_OPENSSH_IN_CLEAR):
            return _ENCRYPTED.format("ssh-keygen -p")
        return in_object(forms.load_ssh_private_key(pem.armor(label, body), None))
    if label == "SSH2 PUBLIC KEY":  # RFC 4716 leaves the type in the body alone
        key_type = body[4 : 4 + int.from_bytes(body[:4], "big")]
        return in_object(forms.load_ssh_public_key(key_type + b" " + base64.b64encode(body)))
    if "ENCRYPTED" in headers.get("Proc-Type", ""):
        return _ENCRYPTED.format("openssl pkey")
    expected = label in ("PRIVATE KEY", "EC PRIVATE KEY", "PUBLIC KEY")
    return in_der(body) or ("a damaged key" if expected else f"PEM's {label}")


def in_der(der: bytes) -> Item | None:
    for structure, read in _STRUCTURES:
        with suppress(*DAMAGE):
            return read(structure.load(der, strict=True))
    return None


def _pkcs8(info: keys.PrivateKeyInfo) -> Key:
    algorithm, inner = _algorithm(info["private_key_algorithm"]), info["private_key"].parsed
    is_scalar = isinstance(inner, keys.ECPrivateKey)
    return Key("private", algorithm, (inner["private_key"] if is_scalar else inner).native)


def _sec1(key: keys.ECPrivateKey) -> Key:
    return Key("private", _curve(key["parameters"]), key["private_key"].native)


def _spki(info: keys.PublicKeyInfo) -> Key:
    return Key("public", _algorithm(info["algorithm"]), info["public_key"].native)


def _lattice_pkcs8(info: lattice.PrivateKeyInfo) -> Key:
    return Key("private", lattice.name_in(info), info.private())


def _lattice_spki(info: lattice.PublicKeyInfo) -> Key:
    return Key("public", lattice.name_in(info), info["key"].native)


def _encrypted(info: keys.EncryptedPrivateKeyInfo) -> str:
    return info.native and _ENCRYPTED.format("openssl pkey")


def _certificate(certificate: x509.Certificate) -> str:
    return f"a certificate for {_spki(certificate.public_key)}"


_STRUCTURES: tuple[tuple[Any, Any], ...] = (
    (lattice.PrivateKeyInfo, _lattice_pkcs8),
    (lattice.PublicKeyInfo, _lattice_spki),
    (keys.PrivateKeyInfo, _pkcs8),
    (keys.ECPrivateKey, _sec1),
    (keys.PublicKeyInfo, _spki),
    (keys.EncryptedPrivateKeyInfo, _encrypted),
    (x509.Certificate, _certificate),
)


def _algorithm(identifier: Any) -> str:
    name = identifier["algorithm"].native
    return _curve(identifier["parameters"]) if name == "ec" else name


def _curve(parameters: keys.ECDomainParameters) -> str:
    """Some programs write a curve's numbers in place of its name."""
    if parameters.name == "named":
        return parameters.native
    numbers = parameters.native
    for curve in (*CURVES, *PRIME_CURVES):
        x = int.from_bytes(numbers["base"][1 : 1 + curve.size], "big")
        if (numbers["order"], x) == (curve.order, curve.x):
            return curve.name
    return "an unknown curve"
