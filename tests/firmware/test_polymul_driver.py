import random
from itertools import product

import pytest

from litegf.gateware.polymul import Memory, Mode, Polymul
from litegf.host import gf2x
from tests.firmware.errors import ERRORS

A, B, RESULT = map(int, Memory)
OK, RANGE, LENGTH, UNSUPPORTED, BUSY, STALLED = 0, -1, -2, -3, -4, ERRORS["DMA_STALLED"]
GUARD = b"\xee"
CAPACITY = Polymul().offset(Memory.B)


def step(soc, text):
    return int(soc.command(f"polystep {text}")["code"])


def load(soc, memory, data, offset=0, skew=0):
    return step(soc, f"load {memory} {offset} {skew} {data.hex() or '-'}")


def store(soc, memory, size, offset=0, skew=0):
    reply = soc.command(f"polystep store {memory} {offset} {skew} {size}")
    data = reply.bytes("bytes")
    assert (reply["code"], data[:skew], data[skew + size :]) == ("0", GUARD * skew, GUARD * 4)
    return data[skew : skew + size]


@pytest.mark.long
def test_bytes_move_at_any_alignment(soc):
    rng, expected = random.Random(1), bytearray(32)
    assert step(soc, "wipe") == OK
    for offset, skew, size in product(range(4), (0, 1, 3), (0, 2, 27)):
        expected[offset : offset + size] = data = rng.randbytes(size)
        assert load(soc, B, data, offset, skew) == OK
        assert store(soc, B, size, offset, skew) == data
        assert store(soc, B, 32) == expected


def check_long_runs(soc, rng, alignments):
    expected = bytearray(420)
    assert step(soc, "wipe") == OK
    for offset, skew, size in alignments:
        expected[offset : offset + size] = data = rng.randbytes(size)
        assert load(soc, RESULT, data, offset, skew) == OK
        assert store(soc, RESULT, size, offset, 3 - skew) == data
    assert (store(soc, RESULT, 420), step(soc, "wait")) == (expected, OK)


@pytest.mark.long
def test_long_runs_move_at_any_alignment(either_soc):
    check_long_runs(either_soc, random.Random(3), [(0, 0, 416), (1, 2, 410), (6, 3, 401)])


def test_they_move_while_the_engine_is_taken_too(soc):
    assert step(soc, "occupy") == OK
    check_long_runs(soc, random.Random(4), [(1, 0, 410)])
    assert step(soc, "collect") == OK


def test_a_long_run_keeps_earlier_errors_for_the_next_wait(soc):
    assert [step(soc, text) for text in ("begin 203", f"set {A} 203")] == [OK, 0]
    assert (load(soc, A, bytes(400)), step(soc, "wait")) == (OK, RANGE)


def test_bad_relays_are_refused(either_soc):
    sink = step(either_soc, "streams")
    for text, error in [
        (f"from {A} {sink + 1} {CAPACITY} 4", RANGE),
        (f"from {A} {sink + 1} 2 4", LENGTH),
        (f"to {A} {sink} 0 6", LENGTH),
        (f"from {A} {sink} 0 4", UNSUPPORTED),
        (f"to {A} 0 0 4", UNSUPPORTED),
        (f"to {A} {sink} 0 4", UNSUPPORTED),
        (f"from {A} {sink + 1} 0 4", UNSUPPORTED),
        (f"to {A} {step(either_soc, 'idle_streams')} 0 0", OK),
    ]:
        assert (step(either_soc, text), step(either_soc, "wait")) == (error, OK), text


def check_stalled_relays(soc):
    sink = step(soc, "idle_streams")
    for text in (f"from {A} {sink + 1} 0 400", f"to {A} {sink} 0 400"):
        assert step(soc, text) == STALLED
    check_long_runs(soc, random.Random(5), [(0, 0, 400)])


@pytest.mark.long
def test_a_relay_that_stalls_leaves_no_word_for_the_next_transfer(either_soc):
    check_stalled_relays(either_soc)


@pytest.mark.parametrize(("p", "skew"), [(203, 0), (4001, 0), (4001, 3)])
def test_a_product_starts_as_b_loads(soc, p, skew):
    rng, size = random.Random(p), -(-p // 8)
    a, b = rng.getrandbits(p), rng.getrandbits(p)
    assert step(soc, f"begin {p}") == load(soc, A, a.to_bytes(size, "little")) == OK
    data = b.to_bytes(size, "little").hex()
    assert step(soc, f"with_b {int(Mode.CYCLIC)} 0 {skew} {data}") == step(soc, "wait") == OK
    assert store(soc, RESULT, size) == gf2x.multiply_cyclic(a, b, p).to_bytes(size, "little")


def test_steps_compose(soc):
    rng, p, size = random.Random(2), 203, 26
    h = rng.getrandbits(p)
    assert step(soc, f"begin {p}") == load(soc, A, h.to_bytes(size, "little")) == OK
    assert step(soc, f"clear {B}") == step(soc, f"clear {RESULT}") == OK
    edits = [f"set {B} 202", f"set {B} 202", f"flip {B} 7", f"flip {B} 9", f"flip {B} 9"]
    assert [step(soc, edit) for edit in [*edits, f"set {RESULT} 64"]] == [0, 1, 0, 0, 1, 0]
    step(soc, f"start {int(Mode.CYCLIC | Mode.ACCUMULATE)}")
    for text in ("wait", f"add {A}", f"copy {A} {RESULT}", f"permute {B} {A} 100"):
        assert step(soc, text) == OK
    total = gf2x.multiply_cyclic(h, 1 << 202 | 1 << 7, p) ^ 1 << 64 ^ h
    permuted = sum((total >> i & 1) << i * 100 % p for i in range(p))
    assert store(soc, B, size) == permuted.to_bytes(size, "little")

    assert step(soc, "wipe") == OK
    assert all(store(soc, memory, size) == bytes(size) for memory in (A, B, RESULT))


@pytest.mark.parametrize(
    "text",
    [
        "begin 0",
        "begin 57638",
        f"load {A} {CAPACITY - 1} 0 0102",
        f"load {RESULT} {2 * CAPACITY + 1} 0 -",
        "load 3 0 0 01",
        f"store {B} {CAPACITY} 0 1",
        "clear 3",
        f"add {RESULT}",
        f"copy 4 {A}",
        f"permute {A} {A} 2",
        f"permute {A} {B} 0",
        f"permute {A} {B} 7",
        f"permute {A} {B} 204",
    ],
)
def test_bad_arguments_are_refused(soc, text):
    assert [step(soc, each) for each in ("begin 203", text, "wait")] == [OK, RANGE, OK]


def test_wait_reports_earlier_misuse(soc):
    assert [step(soc, text) for text in ("begin 203", f"set {A} 203", "wait")] == [OK, 0, RANGE]
    steps = ("begin 20000", "start 1 twice", "wait", "wait")
    assert [step(soc, text) for text in steps] == [OK, 0, BUSY, OK]


@pytest.mark.parametrize("move", ["load 0 0 01", "store 0 0 4", "store 0 0 400"])
def test_a_move_during_a_job_is_refused(soc, move):
    steps = ("begin 50000", f"start 1 {move}", "wait", "wait")
    assert [step(soc, text) for text in steps] == [OK, BUSY, BUSY, OK]
