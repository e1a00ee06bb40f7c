"""The sequencer's hardware against its programs' meaning, and the check for secret branches."""

import random

import pytest
from amaranth.sim import Simulator

from litegf.gateware.fabric.sequencer import (
    Public,
    Secret,
    SecretBranchError,
    Sequencer,
    assemble,
    call,
    repeat,
    when,
)

LENGTH, FLAG, BIT = Public("length", 3), Public("flag"), Secret("bit")


def run(rom, jobs, *, eagerness=1.0):
    """For each (program, inputs), the operations taken and the cycle of each."""
    dut, results, rng = Sequencer(rom), [], random.Random(1)

    async def bench(ctx):
        for program, inputs in jobs:
            ctx.set(dut.program, rom.number(program))
            ctx.set(dut.start, 1)
            await ctx.tick()
            ctx.set(dut.start, 0)
            taken = []
            for cycle in range(20_000):
                if not ctx.get(dut.busy):
                    break
                ready, steady = rng.random() < eagerness, rng.random() < eagerness
                ctx.set(dut.operation.ready, ready)
                ctx.set(dut.steady, steady)
                for each in rom.inputs:
                    ctx.set(dut.inputs[each.name], inputs[each.name] if steady else 1)
                if ready and ctx.get(dut.operation.valid):
                    taken.append((ctx.get(dut.operation.payload), cycle))
                await ctx.tick()
            assert not ctx.get(dut.busy) and not ctx.get(dut.operation.valid)
            results.append(taken)

    simulator = Simulator(dut)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()
    return results


def test_a_program_issues_what_it_says():
    rom = assemble({"p": [1, repeat(LENGTH, 2, when(FLAG, 3), call(4, 5)), 6]}, width=4)
    jobs = [("p", {"length": 2, "flag": 1}), ("p", {"length": 1, "flag": 0})]
    jobs.append(("p", {"length": 0, "flag": 1}))
    issued = [[operation for operation, _ in taken] for taken in run(rom, jobs)]
    assert issued == [[1, 2, 3, 4, 5, 2, 3, 4, 5, 6], [1, 2, 4, 5, 6], [1, 6]]


@pytest.mark.parametrize("seed", range(6))
def test_random_programs_under_stalls(seed):
    rng = random.Random(seed)

    def body(depth):
        for _ in range(rng.randrange(6)):
            if depth and rng.random() < 0.4:
                yield repeat(rng.choice([0, 1, 2, LENGTH, FLAG]), body(depth - 1))
            else:
                yield rng.randrange(256)

    rom = assemble({f"p{i}": body(seed % 4) for i in range(5)}, width=8)
    jobs = [(name, {"length": rng.randrange(4), "flag": rng.randrange(2)}) for name in rom.programs]
    for (name, inputs), taken in zip(jobs, run(rom, jobs, eagerness=0.6), strict=True):
        assert [operation for operation, _ in taken] == list(rom.trace(name, **inputs))


def test_a_loop_of_three_operations_takes_no_cycle_of_its_own():
    (taken,) = run(assemble({"p": repeat(5, 1, 2, 3)}, width=2), [("p", {})])
    assert taken[-1][1] - taken[0][1] == 14


def test_equal_bodies_are_stored_once():
    once, twice = (assemble({"p": [call(range(20))] * n}, width=8) for n in (1, 2))
    assert len(twice.words) == len(once.words) + 1


def branching_in_python():
    if BIT:
        yield 1


@pytest.mark.parametrize(
    "planted",
    [
        lambda: when(BIT, 1),
        lambda: repeat(BIT, 1),
        lambda: repeat(LENGTH, 1, call(when(FLAG, when(BIT, 2)))),
        lambda: repeat(0, when(BIT)),
        branching_in_python,
    ],
)
def test_a_branch_on_a_secret_is_refused(planted):
    with pytest.raises(SecretBranchError, match="secret bit"):
        assemble({"honest": [1, 2], "planted": planted()}, width=2)


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="0x4 of p doesn't fit 2 bits"):
        assemble({"p": call(4)}, width=2)
    with pytest.raises(ValueError, match="length has 3 bits"):
        when(LENGTH, 1)
    with pytest.raises(TypeError, match="only at run time"):
        bool(FLAG)
