"""A command port across clocks that are in step."""

import os
import random
import subprocess
import sys

import pytest
from amaranth.sim import Simulator

from litegf.gateware.fabric.in_step import FAST, PortCrossing
from tests.gateware.clocks import add_clocks


def exchange(ratio, stall, count=40):
    """The cycle in which each request was taken, and each response with its cycle. The core
    answers a + b in its next cycle."""
    crossing, rng, asked, answered = PortCrossing(), random.Random(ratio), [], []
    near, far = crossing.near, crossing.far

    async def core(ctx):
        owed = None
        while True:
            ctx.set(far.response.valid, owed is not None)
            ctx.set(far.response.payload, owed or 0)
            free = owed is None or ctx.get(far.response.ready)
            ctx.set(far.request.ready, free and rng.random() >= stall)
            request = ctx.get(far.request.p)
            taken = ctx.get(far.request.valid & far.request.ready)
            owed = request.a + request.b if taken else None if free else owed
            await ctx.tick(FAST)

    async def cpu(ctx):
        for cycle in range(20 * count):
            ctx.set(near.request.valid, len(asked) < count)
            ctx.set(near.request.p, {"a": len(asked), "b": 100})
            ctx.set(near.response.ready, rng.random() >= stall)
            if ctx.get(near.request.valid & near.request.ready):
                asked.append(cycle)
            if ctx.get(near.response.valid & near.response.ready):
                answered.append((cycle, ctx.get(near.response.payload)))
            await ctx.tick()

    simulator = Simulator(crossing)
    add_clocks(simulator, ratio)
    simulator.add_testbench(core, background=True)
    simulator.add_testbench(cpu)
    simulator.run()
    return asked, answered


@pytest.mark.parametrize("ratio", [2, 3])
def test_a_request_goes_in_every_cycle_and_is_answered_two_later(ratio):
    asked, answered = exchange(ratio, stall=0)
    assert asked == list(range(40))
    assert answered == [(cycle + 2, cycle + 100) for cycle in asked]


@pytest.mark.parametrize("ratio", [2, 3])
def test_either_side_may_stall(ratio):
    assert [value for _, value in exchange(ratio, stall=0.6)[1]] == list(range(100, 140))


def test_the_verilog_is_the_same_in_every_run():
    program = (
        "from litegf.gateware.fabric.in_step import PortCrossing, TwoClocks\n"
        "from litegf.gateware.verilog import to_verilog\n"
        "print(to_verilog(TwoClocks(PortCrossing()), 'top'))"
    )
    texts = {
        subprocess.check_output(
            [sys.executable, "-c", program], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "012"
    }
    assert len(texts) == 1 and b"input core_clk;" in texts.pop()
