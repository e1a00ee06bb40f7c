import hashlib
import random
import struct

import pytest

from litegf.gateware.fabric.port import IDENTIFY, Status
from litegf.gateware.sha2 import Sha2
from litegf.gateware.sha2.fips180 import initial_state
from litegf.gateware.sha2.operations import ABSORB, LOAD, OPERATIONS, READ, START, TAKE
from litegf.gateware.sha2.vectors import in_turn
from litegf.host.testbench import Testbench

BUILDS = {"256-alone": (False, 256), "256": (True, 256), "512": (True, 512)}


@pytest.fixture(params=BUILDS)
def build(request):
    sha512, bits = BUILDS[request.param]
    with Testbench(Sha2(sha512=sha512)) as bench:
        yield bench, bits


def padded(bits, message):
    block = bits // 4
    zeros = -(len(message) + 1 + block // 8) % block
    blocks = message + b"\x80" + bytes(zeros) + (8 * len(message)).to_bytes(block // 8, "big")
    return [word for (word,) in struct.iter_unpack("<I", blocks)]


def each(operation, words):
    return [(operation, word, 0) for word in words]


def opening(bits, state=None):
    return [(START, bits, 0), *each(LOAD, state or in_turn(initial_state(bits)))]


def read(bench, bits, **options):
    return bench.run(each(READ, [0xBAD] * (bits // 32)), **options)


def expected(bits, message):
    return in_turn(hashlib.new(f"sha{bits}", message).digest())


def check_hash(bench, bits, message=b"abc", **options):
    bench.run(opening(bits) + each(ABSORB, padded(bits, message)), **options)
    assert read(bench, bits, **options) == expected(bits, message)


@pytest.mark.parametrize("stall", [0, 0.5])
def test_every_length_of_up_to_three_blocks(build, stall):
    bench, bits = build
    rng = random.Random(1)
    for size in range(3 * bits // 4):
        check_hash(bench, bits, rng.randbytes(size), stall=stall, seed=size)
    check_hash(bench, bits, b"\xff" * 1000, stall=stall)
    assert not bench.errors()


def test_the_functions_may_alternate():
    rng = random.Random(2)
    with Testbench(Sha2()) as bench:
        for bits in rng.choices([256, 512], k=40):
            check_hash(bench, bits, rng.randbytes(100))


@pytest.mark.parametrize("stall", [0, 0.5])
def test_stream_and_port_may_alternate_at_any_word(build, stall):
    bench, bits = build
    rng, (sink,) = random.Random(3), bench.core.streams
    for seed in range(60):
        message = rng.randbytes(rng.randrange(500))
        words = padded(bits, message)
        first, last = sorted(rng.sample(range(len(words) + 1), 2))
        bench.run([*opening(bits), *each(ABSORB, words[:first]), (TAKE, 0, 0)])
        offered = {"sink": [*sink.packet(words[first:last]), 7]}
        sent = bench.exchange(offered, {}, stall=stall, seed=seed, cycles=3000)
        assert len(sent["sink"].payloads) == last - first
        bench.run(each(ABSORB, words[last:]))
        assert read(bench, bits) == expected(bits, message)
    assert not bench.errors()


def test_a_state_that_is_read_stays_and_may_be_loaded_again(build):
    bench, bits = build
    message, block = random.Random(4).randbytes(bits // 2), bits // 16
    words = padded(bits, message)
    bench.run(opening(bits) + each(ABSORB, words[:block]))
    state = read(bench, bits)
    assert read(bench, bits) == state
    for resuming in ([], opening(bits, state)):
        bench.run(resuming + each(ABSORB, words[block:]))
        assert read(bench, bits) == expected(bits, message)


def test_load_adds_with_every_carry(build):
    bench, bits = build
    one = (1).to_bytes(bits // 64, "big")
    bench.run(opening(bits, in_turn(b"\xff" * (bits // 8))) + each(LOAD, in_turn(8 * one)))
    assert not any(read(bench, bits))


def test_cycles_of_a_block(build):
    bench, bits = build
    (sink,), block = bench.core.streams, bits // 16
    bench.run([*opening(bits), (TAKE, 0, 0)])
    cycles = bench.exchange({"sink": sink.packet([0] * 3 * block)}, {})["sink"].cycles
    assert cycles[2 * block] - cycles[block] == bench.core.cycles(bits)
    assert bench.core.cycles(bits) == {256: 144, 512: 264}[bits]
    assert bench.done_pulses == 0
    bench.wait()
    bench.tick(2)
    assert bench.done_pulses == 1


def test_start_wipes_the_core_at_any_word_of_a_stream(build):
    bench, bits = build
    (sink,), words = bench.core.streams, padded(bits, b"a secret" * 20)
    for count in range(1, len(words)):
        bench.run([*opening(bits), (TAKE, 0, 0)])
        bench.exchange({"sink": sink.packet(words)[:count]}, {})
        assert not any(bench.run([(START, bits, 0), *each(READ, [0] * (bits // 16))]))
        assert not bench.status
        check_hash(bench, bits)


def test_a_stream_in_progress_refuses_all_but_start(build):
    bench, bits = build
    (sink,), payloads = bench.core.streams, padded(bits, b"abc")
    bench.run([*opening(bits), (TAKE, 0, 0)])
    for payload in sink.packet(payloads):
        for operation in (LOAD, READ, ABSORB, TAKE):
            assert bench.issue(operation, 1) == 0
            assert bench.errors() == Status.COLLISION
        bench.exchange({"sink": [payload]}, {})
    assert read(bench, bits) == expected(bits, b"abc")


def test_misuse_raises_a_flag_and_changes_nothing(build):
    bench, bits = build

    def refused(flag, *requests):
        for request in requests:
            assert bench.issue(*request) == 0
            assert bench.errors() == flag

    assert bench.issue(IDENTIFY) == bench.core.identity
    refused(Status.SEQUENCE, (LOAD, 1), (READ,), (ABSORB, 1), (TAKE,))
    start, *loads = opening(bits)
    bench.run([start])
    for load in loads[:-1]:
        bench.run([load])
        refused(Status.SEQUENCE, (ABSORB, 1), (TAKE,))
    bench.run(loads[-1:])
    *words, last = padded(bits, b"abc")
    for word in words:
        bench.issue(ABSORB, word)
        refused(Status.SEQUENCE, (LOAD, 1), (READ,))
    lacking = [] if bench.core.sha512 else [512]
    refused(Status.ARGUMENT, *((START, a) for a in (0, 384, 768, 1 << 31 | 256, *lacking)))
    refused(Status.UNDEFINED, (len(OPERATIONS),))
    bench.issue(ABSORB, last)
    assert read(bench, bits) == expected(bits, b"abc")


def test_reset_at_every_cycle_of_a_block(build):
    bench, bits = build
    for after in range(bench.core.cycles(bits)):
        bench.interrupt(opening(bits) + each(ABSORB, padded(bits, b"a secret")), after=after)
        assert not bench.status
        check_hash(bench, bits)
