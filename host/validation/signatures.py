"""The checks of the prime curves, the signatures and the functions over SHA-2."""

import hashlib
from collections.abc import Callable
from hmac import digest as keyed_digest
from random import Random

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from litegf.gateware.catalogue.curves import PRIME_CURVES, Point, PrimeCurve
from litegf.host.client import Client, CommandError, Sha2
from litegf.host.validation import models
from litegf.host.validation.case import Answers, Info

_FUNCTIONS: tuple[Sha2, ...] = (256, 384, 512)


def prime_ecdh(soc: Client, rng: Random) -> Answers:
    curve = rng.choice(PRIME_CURVES)
    d, theirs = (rng.randrange(1, curve.order) for _ in range(2))
    yield soc.ecdh(curve.name, d, _public(curve, theirs)), _public(curve, d * theirs % curve.order)


def ecdsa(soc: Client, info: Info, rng: Random) -> Answers:
    curve, bits = rng.choice(PRIME_CURVES), rng.choice(_FUNCTIONS)
    d, digest = rng.randrange(1, curve.order), rng.randbytes(bits // 8)
    scheme = ec.ECDSA(utils.Prehashed(_hash(bits)), deterministic_signing=True)
    signature = _private(curve, d).sign(digest, scheme)
    yield soc.ecdsa_sign(curve.name, d, digest), signature
    x, y = _public(curve, d)
    point, checked = bytes([2 + y % 2]) + x.to_bytes(curve.size, "big"), damaged(digest, rng)
    yield accepts(soc.ecdsa_verify, curve.name, point, checked, signature), checked == digest


def ed25519(soc: Client, info: Info, rng: Random) -> Answers:
    seed, message = rng.randbytes(32), rng.randbytes(rng.randint(1, 200))
    key = Ed25519PrivateKey.from_private_bytes(seed)
    pk, signature = key.public_key().public_bytes_raw(), key.sign(message)
    yield soc.ed25519_sign(seed, message), signature
    checked = damaged(message, rng)
    yield accepts(soc.ed25519_verify, pk, checked, signature), checked == message


def sha2(soc: Client, info: Info, rng: Random) -> Answers:
    bits, data = rng.choice(_FUNCTIONS), _some_bytes(rng)
    yield soc.sha2(bits, data), hashlib.new(f"sha{bits}", data).digest()


def hmac(soc: Client, info: Info, rng: Random) -> Answers:
    bits, key, data = rng.choice(_FUNCTIONS), _some_bytes(rng), _some_bytes(rng)
    yield soc.hmac(bits, key, data), keyed_digest(key, data, f"sha{bits}")


def hkdf(soc: Client, info: Info, rng: Random) -> Answers:
    bits, size = rng.choice(_FUNCTIONS), rng.randint(0, 100)
    key, salt, context = (_some_bytes(rng) for _ in range(3))
    yield (
        soc.hkdf(bits, key, salt, context, size),
        HKDF(_hash(bits), size, salt, context).derive(key),
    )


def drbg(soc: Client, info: Info, rng: Random) -> Answers:
    bits, seed, size = rng.choice(_FUNCTIONS), rng.randbytes(48), rng.randint(0, 100)
    yield soc.drbg(bits, seed, size), models.drbg(bits, seed, size)


def _hash(bits: Sha2) -> hashes.HashAlgorithm:
    return getattr(hashes, f"SHA{bits}")()


def _private(curve: PrimeCurve, d: int) -> ec.EllipticCurvePrivateKey:
    return ec.derive_private_key(d, getattr(ec, curve.name.upper())())


def _public(curve: PrimeCurve, d: int) -> Point:
    point = _private(curve, d).public_key().public_numbers()
    return point.x, point.y


def _some_bytes(rng: Random) -> bytes:
    return rng.randbytes(rng.randint(0, 200))


def damaged(data: bytes, rng: Random) -> bytes:
    """In one case of four."""
    return bytes([data[0] ^ (rng.random() < 0.25)]) + data[1:]


def accepts(verify: Callable[..., object], *arguments: object) -> bool:
    try:
        verify(*arguments)
    except CommandError as error:
        if "signature is wrong" not in str(error):
            raise
        return False
    return True


CHECKS = (ecdsa, ed25519, sha2, hmac, hkdf, drbg)
