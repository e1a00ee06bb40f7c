# amaranth: UnusedElaboratable=no
import random

import pytest
from amaranth.sim import Simulator

from litegf.gateware.clmul import Clmul
from litegf.host import gf2x


def operands(a_width, b_width):
    rng = random.Random(a_width * b_width)
    edges = [(2**a_width - 1, 2**b_width - 1), (1 << a_width - 1, 1 << b_width - 1), (0, 1)]
    return edges + [(rng.getrandbits(a_width), rng.getrandbits(b_width)) for _ in range(12)]


@pytest.mark.parametrize("widths", [(1, 1), (8, 8), (21, 12), (33, 33), (5, 47), (59, 40)])
def test_combinational_product(widths):
    dut = Clmul(*widths)
    assert len(dut.product) == sum(widths) - 1

    async def bench(ctx):
        for x, y in operands(*widths):
            ctx.set(dut.a, x)
            ctx.set(dut.b, y)
            assert ctx.get(dut.product) == gf2x.multiply(x, y)

    simulator = Simulator(dut)
    simulator.add_testbench(bench)
    simulator.run()


@pytest.mark.parametrize(("width", "latency"), [(64, 1), (41, 2), (32, 3)])
def test_pipeline_advances_only_when_enabled(width, latency):
    dut = Clmul(width, latency=latency)
    cases = operands(width, width)

    async def bench(ctx):
        for index, (x, y) in enumerate(cases):
            if index >= latency:
                assert ctx.get(dut.product) == gf2x.multiply(*cases[index - latency])
            ctx.set(dut.a, x)
            ctx.set(dut.b, y)
            for enable in (0, 1):
                ctx.set(dut.en, enable)
                await ctx.tick()

    simulator = Simulator(dut)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()


@pytest.mark.parametrize(("width", "latency"), [(0, 0), (8, 4)])
def test_bad_parameters_are_refused(width, latency):
    with pytest.raises(ValueError, match="not"):
        Clmul(width, latency=latency)
