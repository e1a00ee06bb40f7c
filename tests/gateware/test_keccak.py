import hashlib
import random
import struct

import pytest

from litegf.gateware.fabric.port import IDENTIFY, Status
from litegf.gateware.keccak import Keccak
from litegf.gateware.keccak.operations import ABSORB, GIVE, OPERATIONS, PAD, SQUEEZE, START, TAKE
from litegf.host.testbench import Testbench
from tests.fips202 import FUNCTIONS, nist_cases, padded


@pytest.fixture(params=[False, True], ids=["full", "folded"])
def bench(request):
    with Testbench(Keccak(folded=request.param)) as bench:
        yield bench


def absorbing(rate, blocks):
    return [(START, rate // 8, 0), *((ABSORB, w, 0) for (w,) in struct.iter_unpack("<I", blocks))]


def sponge(bench, function, message, size, **options):
    count = -(-size // 4)
    requests = absorbing(FUNCTIONS[function], padded(function, message))
    words = bench.run(requests + [(SQUEEZE, 0xBAD, 0)] * count, **options)
    return struct.pack(f"<{count}I", *words[-count:])[:size]


def check_shake(bench):
    assert sponge(bench, "shake 256", b"abc", 300) == hashlib.shake_256(b"abc").digest(300)


@pytest.mark.long_except("full-20-*")
@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("long_step", [20, pytest.param(1, marks=pytest.mark.long)])
def test_nist_files(bench, function, long_step):
    cases = nist_cases(function, ["ShortMsg", "VariableOut"])
    for message, output in cases + nist_cases(function, ["LongMsg"])[::long_step]:
        assert sponge(bench, function, message, len(output)) == output
    assert not bench.errors()


def test_stalls_on_both_streams(bench):
    rng = random.Random(1)
    for seed in range(20):
        message = rng.randbytes(rng.randrange(500))
        output = sponge(bench, "shake 128", message, 600, stall=0.5, seed=seed)
        assert output == hashlib.shake_128(message).digest(600)


@pytest.mark.parametrize("stall", [0, 0.5])
def test_streams_and_port_may_alternate_at_any_word(bench, stall):
    rng, (sink, source) = random.Random(2), bench.core.streams
    for function in FUNCTIONS:
        message = rng.randbytes(rng.randrange(200, 700))
        words = [word for (word,) in struct.iter_unpack("<I", padded(function, message))]
        first, last = sorted(rng.sample(range(len(words) + 1), 2))
        bench.run(absorbing(FUNCTIONS[function], b"") + [(ABSORB, w, 0) for w in words[:first]])
        bench.issue(TAKE, last - first)
        sent = bench.exchange(
            {"sink": sink.packet([*words[first:], 7])}, {}, stall=stall, cycles=3000
        )
        assert len(sent["sink"].payloads) == last - first
        bench.run([(ABSORB, word, 0) for word in words[last:]])

        before, count = rng.randrange(3), rng.randrange(1, 100)
        output = bench.run([(SQUEEZE, 0, 0)] * before)
        bench.issue(GIVE, count)
        given = bench.exchange({}, {"source": count + 1}, stall=stall, cycles=3000)["source"]
        assert list(given.payloads) == source.packet(source.values(given.payloads))
        assert len(given.payloads) == count
        output += source.values(given.payloads) + bench.run([(SQUEEZE, 0, 0)] * 7)
        output = struct.pack(f"<{len(output)}I", *output)
        hashed = hashlib.new(function.replace(" ", "_"), message)
        expected = hashed.digest() if hashed.digest_size else hashed.digest(len(output))
        assert output.startswith(expected)
    assert not bench.errors()


def test_a_stream_in_progress_refuses_all_but_start(bench):
    for opening in (TAKE, GIVE):
        for operation in (ABSORB, SQUEEZE, TAKE, GIVE, PAD):
            bench.run([*absorbing(168, padded("shake 128", b"")), (opening, 2, 0)])
            assert bench.issue(operation, 1) == 0
            assert bench.errors() == Status.COLLISION
    (word,) = bench.exchange({}, {"source": 1})["source"].payloads
    assert struct.pack("<I", word % 2**32) == hashlib.shake_128().digest(4)
    bench.run([(START, 17, 0), (TAKE, 0, 0), (GIVE, 0, 0)])
    moved = bench.exchange({"sink": [1]}, {"source": 1}, cycles=20)
    assert not any(each.payloads for each in moved.values())
    assert not bench.errors()


def test_a_rate_of_25_lanes_is_the_bare_permutation(bench):
    """Laying out SHAKE128's block by hand leaves its output in the first 168 bytes."""
    block = padded("shake 128", b"") + bytes(32)
    state = bench.run(absorbing(200, block) + [(SQUEEZE, 0, 0)] * 50)[-50:]
    expected = hashlib.shake_128().digest(336)
    assert struct.pack("<42I", *state[:42]) == expected[:168]
    again = bench.run(absorbing(200, struct.pack("<50I", *state)) + [(SQUEEZE, 0, 0)] * 42)[-42:]
    assert struct.pack("<42I", *again) == expected[168:]


@pytest.mark.parametrize("lanes", [1, 17, 25])
def test_cycles_of_a_permutation(bench, lanes):
    bench.run(absorbing(8 * lanes, bytes(8 * lanes)))
    # The first cycle passed with the last response.
    assert 1 + bench.wait() == bench.core.cycles(lanes)
    bench.tick()
    assert bench.done_pulses == 1


@pytest.mark.parametrize("lanes", [1, 2, 17, 24, 25])
def test_pad_at_any_position_does_what_the_padded_words_would(bench, lanes):
    rng, squeezes = random.Random(lanes), [(SQUEEZE, 0, 0)] * (2 * lanes + 3)
    for count in range(1, 4 * lanes + 1):
        words = [rng.getrandbits(32) for _ in range(count)]
        block = words + [0] * (-count % (2 * lanes))
        block[-1] ^= 1 << 31
        by_words, by_pad = (
            bench.run([(START, lanes, 0), *requests, *squeezes])[-len(squeezes) :]
            for requests in (
                [(ABSORB, word, 0) for word in block],
                [*((ABSORB, word, 0) for word in words[:-1]), (PAD, words[-1], 0)],
            )
        )
        assert by_pad == by_words


def test_start_wipes_the_state(bench):
    check_shake(bench)
    bench.run([(START, 17, 0), (ABSORB, 0x5EC, 0)])
    assert bench.run([(START, 25, 0)] + [(SQUEEZE, 0, 0)] * 50) == [0] * 51
    assert bench.issue(SQUEEZE) == 0xF1258F79_40E1DDE7 & 0xFFFFFFFF  # of the permuted zero state


def test_misuse(bench):
    assert bench.issue(IDENTIFY) == bench.core.identity
    for operation in (ABSORB, SQUEEZE, TAKE, GIVE, PAD):
        assert bench.issue(operation, 1) == 0
        assert bench.errors() == Status.SEQUENCE
    bench.run(absorbing(168, padded("shake 128", b"")))
    for rate in (0, 26, 1 << 31 | 17):
        bench.issue(START, rate)
        assert bench.errors() == Status.ARGUMENT
    bench.issue(len(OPERATIONS))
    assert bench.errors() == Status.UNDEFINED
    assert struct.pack("<I", bench.issue(SQUEEZE)) == hashlib.shake_128().digest(4)


def test_reset_at_every_cycle_of_a_permutation(bench):
    for after in range(bench.core.cycles(1) + 5):
        bench.interrupt(absorbing(8, b"a secret"), after=after)
        assert not bench.status
        check_shake(bench)
