"""A key of one algorithm, from any form, and a pair as DER or PEM.

An algorithm is `ed25519`, `x25519`, a curve's name, or one such as `ML-KEM-768`. No message shows
any part of a key.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

from asn1crypto import core, keys, pem

from litegf.gateware.catalogue.curves import CURVES, PRIME_CURVES, Curve, PrimeCurve
from litegf.host.key_formats import containers, lattice
from litegf.host.key_formats.text import spelt_bytes, text_or_bytes
from litegf.host.transport.arguments import integer

Form = Literal["raw", "der", "pem"]

# libsodium's private key for Ed25519 has the public key after the seed.
_RAW_SIZES = {"x25519": (32,), "ed25519": (32, 64)}
_SEQUENCE = b"\x30"


def find_curve(name: str) -> Curve | PrimeCurve:
    curves: dict[str, Curve | PrimeCurve] = {n: c for c in CURVES for n in (c.name, c.nist_name)}
    curves |= {n: c for c in PRIME_CURVES for n in c.names}
    for known, curve in curves.items():
        if known and known.lower() == str(name).lower():
            return curve
    raise ValueError(f"curve must be one that `info` lists, such as P-256, not {name!r}")


def scalar(name: str, key: Any, curve: str) -> int:
    """A private key on a curve."""
    with suppress(TypeError):
        return integer(name, key)
    found = find_curve(curve)
    sizes = found.size, _scalar_size(found)
    d = _read(name, key, "private", found.name, sizes)
    if isinstance(d, bytes) and len(d) not in sizes:
        raise ValueError(f"{name} holds {len(d)} bytes; it must be a private key of {found.name}")
    return int.from_bytes(d, "big") if isinstance(d, bytes) else d


def secret(name: str, key: Any, algorithm: str) -> bytes:
    """A private key of Ed25519 or X25519."""
    return _read(name, key, "private", algorithm, _RAW_SIZES[algorithm])


def lattice_secret(name: str, key: Any, algorithm: str) -> lattice.Private:
    """A private key of ML-KEM or ML-DSA."""
    scheme = lattice.SCHEMES[algorithm]
    found = _read(name, key, "private", algorithm, (scheme.seed, scheme.expanded))
    if isinstance(found, lattice.Private):
        # The shell tells a seed from an expanded key by its size alone.
        for part, size in zip(found, (scheme.seed, scheme.expanded), strict=True):
            if part is not None and len(part) != size:
                raise ValueError(f"{name} holds {len(part)} bytes where {algorithm} has {size}")
        return found
    if len(found) not in (scheme.seed, scheme.expanded):
        raise ValueError(
            f"{name} holds {len(found)} bytes; a private key of {algorithm} has {scheme.seed} as a "
            f"seed, or {scheme.expanded}"
        )
    return lattice.Private(*((found, None) if len(found) == scheme.seed else (None, found)))


def public(name: str, key: Any, algorithm: str) -> bytes:
    if algorithm in lattice.SCHEMES:
        return _read(name, key, "public", algorithm, (lattice.SCHEMES[algorithm].public,))
    if algorithm in _RAW_SIZES:
        return _read(name, key, "public", algorithm, _RAW_SIZES[algorithm][:1])
    curve = find_curve(algorithm)
    point = _read(name, key, "public", curve.name, (2 * curve.size,))
    if len(point) > 1 + 2 * curve.size:
        # PKCS #11 puts a point in an OCTET STRING, and some secure elements in a BIT STRING.
        for string in (core.OctetString, core.OctetBitString):
            with suppress(*containers.DAMAGE):
                return string.load(point, strict=True).native
    return point


def contents(name: str, key: Any) -> Sequence[containers.Key | str] | bytes:
    """The keys, and a description of anything else; or bytes that are in no container."""
    if hasattr(key, "private_bytes") or hasattr(key, "public_bytes"):
        return [containers.in_object(key)]
    given = text_or_bytes(name, key)
    data = spelt_bytes(given) if isinstance(given, str) else given
    if data is None:
        return list(containers.in_text(str(given))) or ["text that spells no key"]
    return [item] if (item := containers.in_der(data)) else data


def refusal(name: str, items: Sequence[containers.Key | str], wanted: str) -> ValueError:
    held = " and ".join(dict.fromkeys(map(str, items)))
    return ValueError(f"{name} holds {held}; it must be {wanted}")


def _read(
    name: str, key: Any, kind: containers.Kind, algorithm: str, raw_sizes: tuple[int, ...]
) -> Any:
    """Bytes in no container are returned as they are, for the SoC to check."""
    items = contents(name, key)
    if isinstance(items, bytes):
        if not items.startswith(_SEQUENCE) or len(items) in raw_sizes:
            return items
        items = [f"{len(items)} bytes of DER that is damaged or no key"]
    for item in items:
        if isinstance(item, containers.Key) and (item.kind, item.algorithm) == (kind, algorithm):
            return item.value
    raise refusal(name, items, f"a {kind} key of {algorithm}")


def check_form(form: Form) -> None:
    if form not in ("raw", "der", "pem"):
        raise ValueError(f'form must be "raw", "der" or "pem", not {form!r}')


def written(algorithm: str, private: int | bytes, point: bytes, form: Form) -> tuple[Any, bytes]:
    """A pair as it is, or as PKCS #8 and SubjectPublicKeyInfo."""
    if form == "raw":
        return private, point
    if algorithm in lattice.SCHEMES and isinstance(private, bytes):
        ours, theirs = lattice.dumped(algorithm, private, point)
    else:
        ours, theirs = _dumped(algorithm, private, point)
    if form == "der":
        return ours, theirs
    return pem.armor("PRIVATE KEY", ours), pem.armor("PUBLIC KEY", theirs)


def _dumped(algorithm: str, private: int | bytes, point: bytes) -> tuple[bytes, bytes]:
    identifier: dict[str, Any] = {"algorithm": algorithm}
    if isinstance(private, int):
        curve = find_curve(algorithm)
        identifier = {"algorithm": "ec", "parameters": ("named", curve.name)}
        inner = keys.ECPrivateKey({"version": 1, "private_key": private, "public_key": point})
        inner.set_key_size(_scalar_size(curve))
    else:
        inner = core.OctetString(private)
    fields = {"version": 0, "private_key_algorithm": identifier, "private_key": inner}
    ours = keys.PrivateKeyInfo(fields).dump()
    return ours, keys.PublicKeyInfo({"algorithm": identifier, "public_key": point}).dump()


def _scalar_size(curve: Curve | PrimeCurve) -> int:
    return (curve.order.bit_length() + 7) // 8
