"""One random case of `image`: an image from imgtool, under any key that the SoC can check."""

from contextlib import redirect_stdout
from random import Random
from typing import Any

from cryptography.hazmat.primitives.asymmetric import ec, ed25519

from litegf.host.client import Client
from litegf.host.image.keys import MLDSA_KEYS, image_key
from litegf.host.image.policy import Version
from litegf.host.image.signing import signed
from litegf.host.validation.case import Answers, Info
from litegf.host.validation.signatures import accepts

_HEADER_BYTES = 32


def image(soc: Client, info: Info, rng: Random) -> Answers:
    from imgtool.keys import ECDSA256P1, Ed25519  # slow to import

    scheme, seed = rng.choice(_schemes(info)), rng.randbytes(32)
    version = "{}.{}.{}+{}".format(*map(rng.getrandbits, (8, 8, 16, 32)))
    counter, body = rng.getrandbits(32), rng.randbytes(rng.randint(1, 600))
    key: Any
    if scheme == "p256":
        key = ec.derive_private_key(1 + int.from_bytes(seed[1:], "big"), ec.SECP256R1())
        right = _by_imgtool(ECDSA256P1(key), body, version, counter)
    elif scheme == "ed25519":
        key = ed25519.Ed25519PrivateKey.from_private_bytes(seed)
        right = _by_imgtool(Ed25519(key), body, version, counter)
    else:
        key = MLDSA_KEYS[scheme][0].from_seed_bytes(seed)
        right = signed(_by_imgtool(None, body, version, counter), image_key(scheme, key))
    found = soc.image_verify(key.public_key(), right)
    yield Version.parse(found.version), Version.parse(version)
    yield (found.security_counter, found.body_bytes), (counter, len(body))
    forged = bytearray(right)
    forged[rng.choice([_HEADER_BYTES + rng.randrange(len(body)), -1])] ^= 1 << rng.randrange(8)
    yield accepts(soc.image_verify, key.public_key(), forged), False


def _schemes(info: Info) -> list[str]:
    cores = set(info["cores"].split())
    lattices = list(MLDSA_KEYS) * (cores >= {"lattice", "keccak"})
    return ["p256", "ed25519"] * ("mpint" in cores) + lattices


def _by_imgtool(signer: Any, body: bytes, version: str, counter: int) -> bytes:
    from imgtool.image import Image
    from imgtool.version import decode_version

    made = Image(decode_version(version), _HEADER_BYTES, security_counter=counter)
    made.payload = bytes(_HEADER_BYTES) + body
    with redirect_stdout(None):  # it reports each step
        made.create(signer, "hash", None)
    return bytes(made.payload)


CHECKS = (image,)
USABLE = {"image": lambda info: bool(_schemes(info))}
