"""The gain that adapts."""

from random import Random

from amaranth.sim import Simulator

from litegf.gateware.channel.quantiser import Quantiser


def test_a_symbol_gets_one_of_the_two_gains_that_the_loop_moves_between():
    dut, rng, levels = Quantiser(), Random(1), []

    async def bench(ctx):
        ctx.set(dut.valid, 1)
        for _ in range(1500):
            ctx.set(dut.soft, 40 << 8 | rng.randrange(10, 70))
            await ctx.tick()
            levels.append(ctx.get(dut.symbols[1].level))

    simulator = Simulator(dut)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()
    assert set(levels[500:]) == {4, 5}
