"""Other people's ML-KEM and ML-DSA, and their published answers."""

import hashlib

from cryptography_vectors import open_vector_file
from dilithium_py import ml_dsa
from kyber_py import ml_kem

KEMS = {level: getattr(ml_kem, f"ML_KEM_{level}") for level in (512, 768, 1024)}
DSAS = {level: getattr(ml_dsa, f"ML_DSA_{level}") for level in (44, 65, 87)}


def published(path):
    """Each case of a file of cryptography_vectors, as its fields' bytes."""
    case = {}
    with open_vector_file(f"asymmetric/{path}", "r") as lines:
        for name, _, value in (line.strip().partition(" = ") for line in lines):
            if name == "count" and case:
                yield case
                case = {}
            elif value and name not in ("count", "mlen", "smlen"):
                case[name] = bytes.fromhex(value)
    yield case


def digest(data):
    """As firmware/commands/lattice.c prints a long value."""
    return hashlib.shake_256(data).digest(16)


def plus(data, mask):
    return bytes(a ^ b for a, b in zip(data, mask.ljust(len(data), b"\0"), strict=True))


def signed(level, sk, message, context=b"", random=bytes(32)):
    formatted = bytes([0, len(context)]) + context + message
    return DSAS[level]._sign_internal(sk, formatted, random)
