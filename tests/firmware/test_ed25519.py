"""Ed25519: at length on the host, and then on the SoC."""

import ctypes
import hashlib
import itertools
import random
from functools import cache

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from litegf.gateware.catalogue.curves import EDWARDS25519 as CURVE
from litegf.host.transport.shell import CommandError
from tests import published
from tests.firmware.errors import codes
from tests.firmware.native.mpint import Observation, library
from tests.firmware.native.signatures import call, ed25519_sign, ed25519_verify, error_of

FORGED, BAD_KEY, SMALL_ORDER = codes("ED25519", "FORGED BAD_KEY SMALL_ORDER")
P, L, BASE, NEUTRAL = CURVE.p, CURVE.order, (CURVE.x, CURVE.y), (0, 1)


def encoded(number):
    return number.to_bytes(32, "little")


def openssl_sign(seed, message):
    key = Ed25519PrivateKey.from_private_bytes(seed)
    return key.public_key().public_bytes_raw(), key.sign(message)


def openssl_accepts(public_key, signature, message):
    try:
        Ed25519PublicKey.from_public_bytes(public_key).verify(signature, message)
    except InvalidSignature:
        return False
    return True


def multiple(d, point):
    result = NEUTRAL
    for bit in f"{d:b}":
        result = CURVE.add(CURVE.add(result, result), point if bit == "1" else NEUTRAL)
    return result


def edwards_encoding(point):
    x, y = point
    return encoded(y | x % 2 << 255)


def point_at(y):
    """None if there is none."""
    square = (y * y - 1) * pow(CURVE.d * y * y + 1, -1, P) % P
    root = pow(square, (P + 3) // 8, P)
    roots = [x for x in (root, root * pow(2, P // 4, P) % P) if x * x % P == square]
    return (roots[0], y) if roots else None


@cache
def torsion():
    """The eight points of small order, as the multiples of one."""
    points = (multiple(L, point) for y in range(2, 30) if (point := point_at(y)))
    generator = next(point for point in points if multiple(4, point) != NEUTRAL)
    return [NEUTRAL, *(multiple(i, generator) for i in range(1, 8))]


def signed(scalar, public_key, nonce, commitment, message):
    """A signature from parts that an honest signer would not choose, and its k."""
    k = int.from_bytes(hashlib.sha512(commitment + public_key + message).digest(), "little") % L
    return commitment + encoded((nonce + k * scalar) % L), k


@pytest.mark.parametrize("step", [8, pytest.param(1, marks=pytest.mark.long)])
def test_the_published_signatures(step):
    lines = published.text("asymmetric/Ed25519/sign.input").split()
    assert len(lines) == 1024
    for line in lines[:4] + lines[4::step]:
        secret, public_key, message, signature = map(bytes.fromhex, line.split(":")[:4])
        assert ed25519_sign(secret[:32], message) == (public_key, signature[:64])
        ed25519_verify(public_key, signature[:64], message)


def test_signatures_are_openssl_s_and_take_one_path():
    rng, traces = random.Random(1), set()
    for seed in (bytes(32), b"\xff" * 32, *(rng.randbytes(32) for _ in range(40))):
        message = rng.randbytes(70)
        with Observation() as seen:
            assert ed25519_sign(seed, message) == openssl_sign(seed, message)
        traces.add(seen.trace)
    assert len(traces) == 1 and library().model_is_wiped()


def test_a_signature_may_replace_its_seed_and_message():
    seed, message = map(random.Random(3).randbytes, (32, 64))
    buffer = ctypes.create_string_buffer(seed + message[32:], 64)
    expected = openssl_sign(seed, buffer.raw)[1]
    call("ed25519_sign_with_seed", buffer, None, buffer, buffer, 64)
    assert buffer.raw == expected


def test_any_flipped_bit_is_refused():
    whole = b"".join(openssl_sign(bytes(32), b"a")) + b"a"
    for bit in range(8 * len(whole)):
        data = (int.from_bytes(whole, "little") ^ 1 << bit).to_bytes(len(whole), "little")
        assert error_of(ed25519_verify, data[:32], data[32:96], data[96:]) in (FORGED, BAD_KEY)


def test_s_must_be_below_the_order():
    public_key, signature = openssl_sign(bytes(32), b"")
    s = int.from_bytes(signature[32:], "little")
    for larger in range(s + L, 2**256, L):
        assert error_of(ed25519_verify, public_key, signature[:32] + encoded(larger), b"") == FORGED


def test_keys_that_are_refused():
    def outcome(key):
        return error_of(ed25519_verify, key, edwards_encoding(BASE) + encoded(1), b"")

    assert {outcome(edwards_encoding(point)) for point in torsion()} == {SMALL_ORDER}
    off_the_curve = [y for y in range(20) if not point_at(y)]
    negative_zeros = [1 | 1 << 255, P - 1 | 1 << 255]
    unreduced = [y | sign for y in range(P, 2**255) for sign in (0, 1 << 255)]
    assert {outcome(encoded(y)) for y in off_the_curve + negative_zeros + unreduced} == {BAD_KEY}


def test_r_must_be_canonical_and_s_may_be_zero():
    public_key = edwards_encoding(multiple(5, BASE))
    for commitment, error in ((1, 0), (P + 1, FORGED), (1 | 1 << 255, FORGED)):
        signature, _ = signed(5, public_key, 0, encoded(commitment), b"")
        assert error_of(ed25519_verify, public_key, signature, b"") == error
    assert error_of(ed25519_verify, public_key, encoded(1) + encoded(0), b"") == FORGED


def test_the_equation_has_no_cofactor_as_in_openssl():
    """With the cofactor, all of these would pass."""
    key, nonce, outcomes = multiple(5, BASE), multiple(7, BASE), set()
    for i, j, message in itertools.product(range(8), range(8), (b"a", b"b", b"c")):
        public_key = edwards_encoding(CURVE.add(key, torsion()[i]))
        commitment = edwards_encoding(CURVE.add(nonce, torsion()[j]))
        signature, k = signed(5, public_key, 7, commitment, message)
        valid = not error_of(ed25519_verify, public_key, signature, message)
        assert valid == ((k * i + j) % 8 == 0) == openssl_accepts(public_key, signature, message)
        outcomes.add((valid, i % 2, k % 2))
    assert len(outcomes) == 8


def test_the_commands(either_soc):
    seed, message = map(random.Random(2).randbytes, (32, 100))
    public_key, signature = openssl_sign(seed, message)
    assert either_soc.command(f"ed25519 public {seed.hex()}").bytes("pk") == public_key
    reply = either_soc.command(f"ed25519 sign {seed.hex()} {message.hex()}")
    assert reply.bytes("signature") == signature
    reply = either_soc.command(
        f"ed25519 verify {public_key.hex()} {message.hex()} {signature.hex()}"
    )
    assert reply["valid"] == "yes"


@pytest.mark.parametrize(
    ("y", "cause"), [(CURVE.y, "signature is wrong"), (2, "not the encoding"), (1, "small order")]
)
def test_the_command_names_the_cause(soc, y, cause):
    with pytest.raises(CommandError, match=cause):
        soc.command(f"ed25519 verify {encoded(y).hex()} - {'01' * 64}")


def test_a_seed_may_have_only_its_own_public_key_after_it(soc):
    seed = bytes(range(32))
    public_key, signature = openssl_sign(seed, b"")
    assert (
        soc.command(f"ed25519 sign {(seed + public_key).hex()} -").bytes("signature") == signature
    )
    for command in (f"sign {(public_key + seed).hex()} -", f"public {(seed + seed).hex()}"):
        with pytest.raises(CommandError, match="not the public key of its first 32"):
            soc.command(f"ed25519 {command}")
