import random

import pytest

from litegf.gateware.fabric.port import IDENTIFY, OPERATION_BITS, STATUS, Status
from litegf.gateware.polymul import Memory, Mode
from litegf.gateware.polymul import operations as ops
from litegf.host import gf2x
from litegf.host.testbench.polymul import PolymulBench

BITS = 1001
A, B = (random.Random(seed).getrandbits(BITS) for seed in (1, 2))
PRODUCT = gf2x.multiply_cyclic(A, B, BITS)
A_TO_B = ops.route(Memory.A, Memory.B)

JOBS = [
    (ops.MULTIPLY, Mode.CYCLIC, 0),
    (ops.COPY, A_TO_B, 0),
    (ops.ADD, Memory.A, 0),
    (ops.CLEAR, Memory.A, 0),
    (ops.WIPE, 0, 0),
    (ops.PERMUTE, A_TO_B, 2),
]
EDITS = [(ops.FLIP_BIT, Memory.A, 5), (ops.SET_BIT, Memory.B, 6)]


def contents(bench):
    return bench.read(0, bench.core.window.size)


def test_identity_and_undefined_operations(small):
    assert small.issue(IDENTIFY) == small.core.identity
    defined = {operation.code for operation in (*ops.OPERATIONS, IDENTIFY, STATUS)}
    for code in set(range(1 << OPERATION_BITS)) - defined:
        assert small.run([(code, 1, 1), (STATUS, 0, 0)]) == [0, Status.UNDEFINED]


@pytest.mark.parametrize(
    "bad",
    [
        *((ops.LENGTH, bits, 0) for bits in (0, 2049, 4096, 1 << 31 | 5)),
        *((ops.MULTIPLY, mode, 0) for mode in (8, 16, 1 << 31)),
        *((ops.COPY, route, 0) for route in (3, 12, 16)),
        *((ops.ADD, memory, 0) for memory in (Memory.RESULT, 3, 4)),
        *((ops.CLEAR, memory, 0) for memory in (3, 4, 1 << 16)),
        *((ops.PERMUTE, *operands) for operands in [(0, 1), (3, 1), (12, 1), (A_TO_B, BITS)]),
        *((ops.FLIP_BIT, *operands) for operands in [(3, 0), (0, BITS), (0, 2048), (4, 0)]),
        (ops.SET_BIT, Memory.RESULT, 1 << 31),
    ],
)
def test_a_bad_operand_raises_a_flag_and_changes_nothing(small, bad):
    small.multiply(A, B, BITS)
    before = contents(small)
    assert small.run([bad, (STATUS, 0, 0), (STATUS, 0, 0)]) == [0, Status.ARGUMENT, 0]
    assert contents(small) == before
    small.issue(ops.MULTIPLY, Mode.CYCLIC)
    small.wait()
    assert small.fetch(Memory.RESULT, BITS) == PRODUCT


def test_work_needs_a_length_first(small):
    for request in JOBS + EDITS:
        if request[0] != ops.WIPE:
            assert small.run([request, (STATUS, 0, 0)]) == [0, Status.SEQUENCE]


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job[0].name)
def test_a_job_is_not_disturbed(small, job):
    def outcome(disturb):
        small.multiply(A, B, BITS)
        pulses = small.done_pulses
        small.issue(*job)
        disturb()
        assert Status.BUSY in small.status
        errors = small.errors()
        small.wait()
        cycles = small.issue(ops.CYCLES)
        return errors, [small.fetch(m, BITS) for m in Memory], cycles, small.done_pulses - pulses

    errors, *alone = outcome(lambda: small.tick())
    assert not errors
    assert alone[-1] == 1
    for request in [*JOBS, *EDITS, (ops.LENGTH, 8, 0)]:
        assert outcome(lambda r=request: small.issue(*r)) == (Status.COLLISION, *alone)
    assert outcome(lambda: small.write(0, b"\xff" * 16)) == (Status.COLLISION, *alone)
    assert outcome(lambda: small.read(0, 16)) == (Status.COLLISION, *alone)


@pytest.mark.parametrize("memory", Memory, ids=lambda memory: memory.name)
def test_any_single_byte_collides_with_a_job(small, memory):
    first = small.core.offset(memory)
    for offset in range(first, first + small.core.window.width // 8):
        small.multiply(A, B, BITS)
        small.issue(ops.MULTIPLY, Mode.CYCLIC)
        small.write(offset, b"\x5a")
        assert small.errors() == Status.COLLISION, offset
        small.read(offset, 1)
        assert small.errors() == Status.COLLISION, offset
        small.wait()
        assert [small.fetch(each, BITS) for each in Memory] == [A, B, PRODUCT]


def test_stalls_on_both_streams(small):
    rng = random.Random(3)
    small.multiply(A, B, BITS)
    positions = rng.sample(range(BITS), 100)
    flips = [(ops.FLIP_BIT, Memory.A, position) for position in positions]
    requests = [*flips, (IDENTIFY, 0, 0), (ops.MULTIPLY, Mode.CYCLIC, 0)]
    old_bits = [A >> position & 1 for position in positions]
    assert small.run(requests, stall=0.6) == [*old_bits, small.core.identity, 0]
    small.wait()
    flipped = A ^ sum(1 << position for position in positions)
    assert small.fetch(Memory.RESULT, BITS) == gf2x.multiply_cyclic(flipped, B, BITS)


@pytest.mark.parametrize("request_", JOBS + EDITS, ids=lambda request: request[0].name)
def test_reset_in_mid_operation(small, request_):
    for after in [*range(12), *range(12, small.core.cycles(BITS), 211)]:
        small.interrupt([(ops.LENGTH, BITS, 0), request_], after=after)
        assert small.status == 0
        assert small.multiply(A, B, BITS) == PRODUCT


def test_power_up_state_does_not_matter(small):
    for seed in range(20):
        with PolymulBench(small.core, seed=seed) as bench:
            assert bench.multiply(A, B, BITS) == PRODUCT


def test_random_requests_never_hang_it(small):
    rng = random.Random(4)
    for seed in range(100):
        requests = [(rng.randrange(15), rng.choice([*range(11), 2048]), seed) for _ in range(30)]
        small.run(requests, stall=0.2, seed=seed, patience=200)
        small.wait(small.core.cycles(2048))
    small.issue(ops.STOP)
    assert small.multiply(A, B, BITS) == PRODUCT
