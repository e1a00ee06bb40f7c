"""The SHA-2 libraries over the core, by each way that words can reach it."""

import hashlib
import random
from dataclasses import replace
from functools import reduce
from operator import xor

import pytest

from litegf.gateware.sha2 import Sha2
from litegf.host.bench.lab import measured_preset
from litegf.host.client import Client
from litegf.host.validation.checks import CHECKS
from litegf.targets import sim
from tests.conftest import TEST_COMMANDS
from tests.firmware.test_constant_time import Observer, secrets

OTHER_SOCS = {
    "two-clocks": {"cores": (Sha2(),), "core_clk_freq": 100_000_000},
    "no-dma": {"cores": (Sha2(),), "dma": False},
    "no-sha512": {"cores": (Sha2(sha512=False),)},
}
each_function = pytest.mark.parametrize("bits", [256, 384, 512])


@pytest.fixture(
    scope="module",
    params=["default", *(pytest.param(name, marks=pytest.mark.long) for name in OTHER_SOCS)],
)
def observer(request):
    preset = replace(measured_preset(), **OTHER_SOCS.get(request.param, {}))
    with Observer(sim.build(preset, extra_sources=TEST_COMMANDS)) as observer:
        observer.preset = preset
        yield observer


def digest(bits, size):
    return hashlib.new(f"sha{bits}", bytes(i * i >> 3 & 255 for i in range(size))).digest()


def check_lengths(shell, bits, skew, first, last):
    reply = shell.command(f"test_sha2_lengths {bits} {skew} {first} {last}")
    total = reduce(xor, (int.from_bytes(digest(bits, n), "big") for n in range(first, last + 1)))
    assert reply.bytes("whole") == reply.bytes("pieces") == total.to_bytes(bits // 8, "big")


def test_info_names_each_path_and_the_selftest_passes(observer):
    info = observer.shell.command("info")
    assert info["sha256_backend"] == "sha2"
    assert info["sha512_backend"] == ("sha2" if "sha512=True" in info["sha2"] else "cpu")
    if info["cores"] == "sha2":
        assert observer.shell.command("selftest")["sha2"] == "ok"


@pytest.mark.long_except("default-256")
@each_function
def test_the_edges_of_blocks_at_every_alignment(observer, bits):
    """The engine takes over at one block, or at four if they are aligned."""
    block = 64 if bits == 256 else 128
    edges = [edge for n in (1, 2, 4) for edge in (n * block - block // 8, n * block)]
    for skew in range(4):
        for edge in (2, *edges, 3001):
            check_lengths(observer.shell, bits, skew, edge - 2, edge + 1)


@pytest.mark.long
@pytest.mark.parametrize("bits", [256, 512])
def test_every_length_of_up_to_two_blocks_and_a_half(observer, bits):
    if observer.shell.command("info")[f"sha{bits}_backend"] == "sha2":
        for skew in range(4):
            check_lengths(observer.shell, bits, skew, 0, 5 * bits // 8)


@pytest.mark.parametrize("name", ["hmac", "hkdf", "drbg"])
def test_what_is_built_on_it(observer, name):
    soc, rng = Client(observer.shell), random.Random(1)
    for _ in range(4):
        for answer, expected in CHECKS[name](soc, {}, rng):
            assert answer == expected


def test_the_cpu_feeds_the_core_while_the_engine_is_taken(observer):
    assert observer.shell.command("test_sha2_engine_taken").bytes("digest") == digest(256, 1000)


@pytest.mark.parametrize(
    ("bits", "size", "delays"),
    [
        (256, 130, range(40, 700, 37)),
        pytest.param(512, 260, range(200, 1500, 61), marks=pytest.mark.long),
        (256, 35000, [2500]),  # between two of its three transfers
    ],
    ids=["256", "512", "stream"],
)
def test_an_interrupt_handler_may_hash_too(observer, bits, size, delays):
    for delay in delays:
        reply = observer.shell.command(f"test_sha2_interrupted {bits} {size} {delay}")
        assert reply["interrupts"] == "1"
        assert reply.bytes("digest") == digest(bits, size)
        assert reply.bytes("inner") == digest(256, 300)
    check_lengths(observer.shell, bits, 0, 1000, 1000)


def test_nothing_stays_in_the_core(observer):
    for bits in (256, 512):
        assert observer.shell.command(f"test_sha2_residue {bits}")["left"] == "0"


@pytest.mark.long_except("default-32-600")
@pytest.mark.parametrize("length", [150, 576, 600])
@pytest.mark.parametrize("size", [32, 48, 64])
def test_secrets_change_no_address_and_leave_no_residue(observer, size, length):
    cases = [(size, *secret) for secret in secrets(length, randoms=1)]
    assert not observer.leaks("hashes", "sha2 hmac hkdf seed generate", cases)
    if size == 32 and length > 256 and observer.preset.dma:
        _, (recording, *_) = observer.record("hashes", cases[0])
        assert len(set(recording.dma) - {0}) == length // 64 * 16
