"""ML-KEM and ML-DSA under the address recorder. Each call must also leave both cores all zeros,
and the same dead stack for every secret."""

import itertools
import random
from contextlib import suppress
from unittest import mock

import pytest

from tests.firmware.test_constant_time import bus, cfu, either, secrets  # noqa: F401
from tests.lattice_answers import DSAS, KEMS, digest, signed


@pytest.mark.long_except("cfu-512")
@pytest.mark.parametrize("level", KEMS)
def test_mlkem_with_valid_and_changed_ciphertexts(either, level):  # noqa: F811
    masks = itertools.cycle([bytes(400), b"\1" + bytes(399), bytes(399) + b"\x80", b"\xff" * 400])
    cases = [("observed", level, 0, *secret, next(masks)) for secret in secrets(64, 32, randoms=1)]
    assert not either.leaks("mlkem", "keygen encaps decaps", cases)


@pytest.mark.long_except("cfu-44")
@pytest.mark.parametrize("level", DSAS)
def test_mldsa_keys(either, level):  # noqa: F811
    cases = [("observed", level, 0, *seed, b"", b"", 0) for seed in secrets(32, randoms=1)]
    assert not either.leaks("mldsa", "keygen", cases)


def with_secrets(level, sk, other, parts):
    """`sk`, with these of K, s1, and all that follows from another key."""
    s2 = 128 + DSAS[level].l * 32 * (2 * DSAS[level].eta).bit_length()
    spans = {"K": slice(32, 64), "s1": slice(128, s2), "rest": slice(s2, None)}
    mixed = bytearray(sk)
    for part in parts:
        mixed[spans[part]] = other[spans[part]]
    return bytes(mixed)


def signs_at_once(level, sk, hedge):
    once = [DSAS[level]._expand_mask_vector]
    with (
        mock.patch.object(DSAS[level], "_expand_mask_vector", lambda *seed: once.pop()(*seed)),
        suppress(IndexError),
    ):
        return signed(level, sk, b"", random=hedge)


@pytest.mark.long_except("cfu-44")
@pytest.mark.parametrize("level", DSAS)
def test_mldsa_signing_among_keys_that_need_one_attempt(either, level):  # noqa: F811
    """The challenges and the hints are public, and s1 alone changes neither."""
    rng, oracle = random.Random(level), DSAS[level]
    sk, *others = (oracle.key_derive(rng.randbytes(32))[1] for _ in range(3))
    keys = [sk, *(with_secrets(level, sk, other, ["s1"]) for other in others)]
    hedges = iter(lambda: rng.randbytes(32), None)
    hedge = next(each for each in hedges if all(signs_at_once(level, key, each) for key in keys))
    cases = [("observed", level, 0, key, hedge) for key in keys]
    assert not either.leaks("mldsa_sign", "sign", cases)

    unlike = with_secrets(level, sk, others[0], ["K", "s1", "rest"]), rng.randbytes(32)
    first, second = (
        either.record("mldsa_sign", c)[0] for c in (cases[0], (*cases[0][:3], *unlike))
    )
    assert second.bytes() == digest(signed(level, unlike[0], b"", random=unlike[1]))
    assert first["residue"] == second["residue"]
