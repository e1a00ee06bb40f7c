"""Seeded noise at every core of the registry: nothing hangs, and the answers after it are right."""

import random
from functools import cache

import pytest
from amaranth.lib.wiring import In

from litegf.gateware.fabric.port import IDENTIFY, OPERATION_BITS, STATUS, WORD_BITS, Status
from litegf.gateware.registry import CORES
from tests.sweeps import cases_of, open_bench

LONGEST_JOB = 2_500_000  # mpint's ec_times, of 257 digits at 512 bits


@cache
def patience_for(core):
    """The cycles for a response. Noise may start the core's longest job."""
    return 10_000 + (core.wait_bound or 0)


def defined_codes(core):
    return {code for op in (*core.operations, IDENTIFY, STATUS) for code in op.codes}


def operand(rng, limits):
    """Mostly the small numbers, register names and limits that a core tells apart."""
    return rng.choice(
        [
            0,
            rng.randrange(10),
            rng.randrange(10),
            rng.getrandbits(WORD_BITS) & rng.choice([0x0F0F0F, 0x1F1F1F]),
            rng.getrandbits(rng.randint(1, WORD_BITS)),
            rng.choice(limits) + rng.randint(-1, 1),
        ]
    ) % (1 << WORD_BITS)


def noise(core, rng):
    limits = [1 << bit for bit in range(WORD_BITS + 1)]
    limits += 5 * [value for value in core.constants().values() if isinstance(value, int)]
    operations = [op.codes for op in (*core.operations, IDENTIFY, STATUS)]
    operations += 2 * [range(1 << OPERATION_BITS)]
    return [
        (rng.choice(rng.choice(operations)), operand(rng, limits), operand(rng, limits))
        for _ in range(rng.randint(1, 12))
    ]


def flood(bench, rng):
    """Random payloads, which may stop in the middle of a packet."""
    send, receive = {}, {}
    for stream in bench.core.streams:
        count = rng.getrandbits(rng.randrange(11))
        if stream.flow == In:
            ends = rng.choice([0.001, 0.02, 0.5])
            bits = stream.layout["last"].offset
            send[stream.name] = [
                rng.getrandbits(bits) | (rng.random() < ends) << bits for _ in range(count)
            ]
        else:
            receive[stream.name] = count
    bench.exchange(send, receive, stall=0.2, seed=rng.getrandbits(32), cycles=rng.randrange(2000))


def abuse(bench, rng):
    """Leaves the core at work, as often as not."""
    for _ in range(rng.randrange(12)):
        stall = rng.choice([0, 0, 0.5])
        requests, seed = noise(bench.core, rng), rng.getrandbits(32)
        bench.run(requests, stall=stall, seed=seed, patience=patience_for(bench.core))
        bench.tick(rng.choice([0, 0, rng.randrange(400)]))
        if bench.core.streams:
            flood(bench, rng)
        if bench.core.window:
            offset, size = rng.randrange(bench.core.window.size - 16), rng.randint(0, 16)
            bench.write(offset, rng.randbytes(size))
            bench.read(offset, size)


@pytest.mark.parametrize("name", CORES)
@pytest.mark.parametrize(
    "seeds", [range(30), pytest.param(range(30, 130), marks=pytest.mark.long)], ids=str
)
def test_right_answers_follow_any_misuse(name, seeds):
    cases = cases_of(name)
    for seed in seeds:
        rng = random.Random(seed)
        with open_bench(name, seed) as bench:
            for resets in rng.sample([False, True], 2):
                abuse(bench, rng)
                if resets:
                    bench.interrupt(
                        noise(bench.core, rng), after=rng.getrandbits(rng.randrange(10))
                    )
                    assert not bench.errors(), seed
                if hasattr(cases, "EMPTIES"):
                    bench.issue(*cases.EMPTIES)
                bench.wait(LONGEST_JOB)
                bench.errors()
                assert bench.issue(IDENTIFY) == bench.core.identity, seed
                cases.check(bench, rng)
                assert not bench.errors(), seed


@pytest.mark.parametrize("name", CORES)
def test_what_the_ports_show_between_requests_changes_no_cycle(name):
    """That is the CPU's other data, which may be secret."""

    def cycles(seed):
        rng = random.Random(0)
        with open_bench(name, seed) as bench:
            cases_of(name).check(bench, rng)
            yield bench.cycles
            for _ in range(40):
                abuse(bench, rng)
                yield bench.cycles

    assert list(cycles(1)) == list(cycles(2))


@pytest.mark.parametrize("name", CORES)
def test_every_undefined_code_raises_its_flag_alone_whatever_goes_on(name):
    rng = random.Random(1)
    with open_bench(name) as bench:
        for code in sorted(set(range(1 << OPERATION_BITS)) - defined_codes(bench.core)):
            bench.run(noise(bench.core, rng), patience=patience_for(bench.core))
            requests = [(STATUS, 0, 0), (code, rng.getrandbits(WORD_BITS), 0), (STATUS, 0, 0)]
            status = bench.run(requests, patience=patience_for(bench.core))[-1]
            assert status & ~Status.BUSY.value == Status.UNDEFINED, hex(code)


@pytest.mark.parametrize("name", CORES)
def test_status_reports_each_flag_once_however_the_streams_stall(name):
    rng = random.Random(2)
    with open_bench(name) as bench:
        undefined = min(set(range(1 << OPERATION_BITS)) - defined_codes(bench.core))
        codes = rng.choices([undefined, STATUS.code, IDENTIFY.code], k=300)
        answers = bench.run(
            [(code, 0, 0) for code in codes], stall=0.6, patience=patience_for(bench.core)
        )
    raised = 0
    for code, answer in zip(codes, answers, strict=True):
        if code == undefined:
            raised = Status.UNDEFINED
        elif code == STATUS.code:
            assert answer & ~Status.BUSY.value == raised
            raised = 0
