# amaranth: UnusedElaboratable=no
"""Two cores of different latency behind the dispatcher, one of them on the bus as well."""

import random
from collections import deque

import pytest
from amaranth import Module
from amaranth.lib import wiring
from amaranth.sim import Simulator

from litegf.gateware.fabric.adapters import wishbone
from litegf.gateware.fabric.adapters.cfu import Dispatcher
from litegf.gateware.fabric.adapters.peripheral import Peripheral
from litegf.gateware.fabric.port import IDENTIFY, Window
from tests.probe import DELAY, SUBTRACT, Probe

SHARED, ALONE, NOBODY = 7, 2, 5
every_build = pytest.mark.parametrize("build", [{}, {"in_step": True}, {"buffered": True}], ids=str)


class System:
    def __init__(self, width=32, in_step=False, buffered=False):
        self.m = m = Module()
        self.core = Probe(width=width)
        m.submodules.shared = shared = Peripheral(self.core, direct=True, in_step=in_step)
        m.submodules.alone = alone = self.core.create()
        m.submodules.dispatcher = dispatcher = Dispatcher(
            {"shared": range(SHARED, SHARED + 1), "alone": range(ALONE, ALONE + 1)},
            buffered=buffered,
        )
        wiring.connect(m, dispatcher.shared, shared.direct)
        wiring.connect(m, dispatcher.alone, alone.port)
        self.cpu, self.bus = dispatcher.cpu, shared.bus

    def run(self, *benches):
        simulator = Simulator(self.m)
        simulator.add_clock(1e-6)
        for bench in benches:
            simulator.add_testbench(bench)
        simulator.run()

    async def access(self, ctx, offset, data=None, sel=15):
        bus = self.bus
        for signal, value in [(bus.adr, offset // 4), (bus.we, data is not None), (bus.sel, sel)]:
            ctx.set(signal, value)
        ctx.set(bus.dat_w, data or 0)
        ctx.set(bus.cyc, 1)
        ctx.set(bus.stb, 1)
        for _ in range(100):
            *_, ack, value = await ctx.tick().sample(bus.ack, bus.dat_r)
            if ack:
                ctx.set(bus.cyc, 0)
                return value
        raise AssertionError("the bus hangs")

    async def ask(self, ctx, code, a, b):
        await self.access(ctx, wishbone.OPERAND_B, b)
        await self.access(ctx, wishbone.OPERATIONS + 4 * code, a)
        return await self.access(ctx, wishbone.RESULT)

    async def execute(self, ctx, instructions, rng, stall):
        """The results, and the cycles that they took."""
        cpu, waiting, results, cycles, valid = self.cpu, deque(instructions), [], 0, False
        while len(results) < len(instructions):
            valid = valid or (bool(waiting) and rng.random() >= stall)
            funct3, funct7, a, b = waiting[0] if valid else (rng.randrange(8), 1, 2, 3)
            ctx.set(cpu.cmd_valid, valid)
            ctx.set(cpu.cmd_payload_function_id, funct7 << 3 | funct3)
            ctx.set(cpu.cmd_payload_inputs_0, a)
            ctx.set(cpu.cmd_payload_inputs_1, b)
            ctx.set(cpu.rsp_ready, rng.random() >= stall)
            *_, ready, answered, result = await ctx.tick().sample(
                cpu.cmd_ready, cpu.rsp_valid & cpu.rsp_ready, cpu.rsp_payload_outputs_0
            )
            assert ready or valid, "VexRiscv would send its next instruction, whatever it is"
            if valid and ready:
                waiting.popleft()
                valid = False
            results += [result] * answered
            cycles += 1
            assert cycles < 40 * len(instructions), "the CPU hangs"
        ctx.set(cpu.cmd_valid, 0)
        return results, cycles


@pytest.mark.parametrize("stall", [0, 0.4])
@every_build
def test_each_response_returns_in_order_to_its_asker(stall, build):
    system, rng = System(**build), random.Random(1)
    program = [
        (rng.choice([SHARED, SHARED, ALONE, NOBODY]), DELAY.code, rng.choice([0, 0, 1, 6]), tag)
        for tag in range(1, 300)
    ]

    async def cpu(ctx):
        results, _ = await system.execute(ctx, program, rng, stall)
        assert results == [0 if funct3 == NOBODY else tag for funct3, _, _, tag in program]

    async def bus(ctx):
        for tag in range(1000, 1080):
            assert await system.ask(ctx, DELAY.code, tag % 4, tag) == tag

    system.run(cpu, bus)


@every_build
def test_instructions_issue_once_a_cycle(build):
    system = System(**build)

    async def cpu(ctx):
        program = [(SHARED, SUBTRACT.code, 100, i) for i in range(20)]
        results, cycles = await system.execute(ctx, program, random.Random(1), 0)
        assert (results, cycles) == ([100 - i for i in range(20)], 21)

    system.run(cpu)


@pytest.mark.parametrize("width", [32, 128])
def test_window_takes_words_and_bytes_beside_the_port(width):
    system, rng = System(width), random.Random(2)
    base = wishbone.window_offset(system.core.window)

    async def bus(ctx):
        model = bytearray(256)
        for _ in range(150):
            at, sel, data = 4 * rng.randrange(16), rng.randrange(16), rng.randbytes(4)
            await system.access(ctx, base + at, int.from_bytes(data, "little"), sel)
            for lane in range(4):
                model[at + lane] = data[lane] if sel >> lane & 1 else model[at + lane]
            at = 4 * rng.randrange(16)
            word = await system.access(ctx, base + at)
            assert word.to_bytes(4, "little") == model[at : at + 4]
        assert await system.ask(ctx, IDENTIFY.code, 0, 0) == system.core.identity

    system.run(bus)


def test_bad_configurations_name_the_cause():
    with pytest.raises(ValueError, match="b and a both use funct3 2"):
        Dispatcher({"a": range(3), "b": range(2, 4)})
    with pytest.raises(ValueError, match="16 bits is narrower than the bus"):
        wishbone.WishboneAdapter(Window(size=64, width=16))
