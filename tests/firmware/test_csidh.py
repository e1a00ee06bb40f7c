"""The `csidh` command on the SoC."""

import hashlib
import struct

import pytest

from litegf.host.bench.suites import mpint as bench
from litegf.host.transport.shell import CommandError
from litegf.host.validation import csidh_model as model

VARIANTS = ["full-isa", "reduced-isa", "full-ise", "reduced-ise"]


def listed(values):
    return ",".join(map(str, values))


def test_key_exchange_on_a_small_prime(either_soc):
    primes, mine, theirs = [3, 5, 7], [5, -2, 1], [-5, 4]
    command = f"csidh primes {listed(primes)}"
    public = either_soc.command(f"{command} {listed(mine)}").number()
    assert public == model.action(primes, mine)
    secret = either_soc.command(f"{command} seed {'a7' * 32} {listed(theirs)} {public:x}")
    assert secret.number() == model.action(primes, mine, model.action(primes, theirs))


@pytest.mark.long
@pytest.mark.parametrize(
    ("primes", "key"),
    [([3], [1]), pytest.param([3, 5, 7], [2, -3, 4], marks=pytest.mark.long)],
    ids=["p=11", "p=419"],
)
@pytest.mark.parametrize("variant", VARIANTS)
def test_each_variant_gives_the_same_key(soc, variant, primes, key):
    reply = soc.command(f"radix {variant} csidh primes {listed(primes)} {listed(key)}")
    assert reply.number() == model.action(primes, key) != 0


def test_private_key(soc):
    stream = struct.unpack("<74I", hashlib.shake_256(bytes(32)).digest(4 * 74))
    expected = listed(word * 11 // 2**32 - 5 for word in stream)
    assert soc.command(f"csidh key {'00' * 32}")["exponents"] == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "missing argument: E"),
        ("1,6", "E is out of range"),
        ("-6", "E is out of range"),
        ("1,,1", "E must be decimal"),
        (listed([0] * 75), "more than 74"),
        ("1 0 0", "surplus"),
        (f"{listed([-5] * 74)} 2", "not supersingular"),
        (f"1 {'f' * 128}", "below p"),
        (f"1 1{'0' * 128}", "too large"),
        ("seed 00 1", "SEED"),
        ("primes 3,5,7 1 1", "not supersingular"),
        ("primes 3,5,7 1,1,1,1", "more than 3"),
        ("primes 3,9 1", "odd primes in ascending order"),
        ("primes 3,5,7,11 1", "not prime"),
        ("primes 3,5 1 b", "too small"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_input(soc, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        soc.command(f"csidh {arguments}")


@pytest.mark.long
def test_a_whole_csidh512_action(soc):
    reply = soc.command(f"csidh {listed(bench.EXPONENTS)} {bench.PEER:x}")
    assert reply.number() == bench.SECRET
