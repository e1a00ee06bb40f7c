"""The engine between a memory and a core that echoes, in Amaranth's simulator."""

import itertools
import random
from collections import deque
from dataclasses import dataclass, field, replace

from amaranth.hdl import Cat, ClockDomain, Fragment, MemoryInstance, Module
from amaranth.lib.wiring import In, Out
from amaranth.sim import Simulator

from litegf.gateware.fabric.dma.engine import Engine
from litegf.gateware.fabric.dma.layout import Layout, Region, symbol_bytes
from litegf.gateware.fabric.dma.registers import Channel, Register, Start, State
from litegf.gateware.fabric.stream import Stream
from tests.gateware.clocks import add_clocks

RAM, ROM = Region(0x4000_0000, 0x1800), Region(0, 0x100, writable=False)
BUS_TIMEOUT = 100


def layout_of(*widths, in_step=False):
    """Sink 2i + 1 and source 2i + 2 have the width at index i."""
    streams = []
    for width in widths:
        streams += [
            Stream(f"sink{width}", In, width, "", (("flag", 1),)),
            Stream(f"source{width}", Out, width, "", (("status", 9),)),
        ]
    return Layout(
        streams=tuple(streams), regions=(RAM, ROM), bus_timeout=BUS_TIMEOUT, in_step=in_step
    )


@dataclass(kw_only=True)
class Transfer:
    pair: int = 0
    buffers: dict = field(default_factory=dict)  # by channel: an address, and a size in bytes
    packet: int = 0
    patience: int = 60
    relay: int = 0  # symbols from the source to the sink
    quiet: bool = False
    # The surroundings:
    stall: float = 0  # how often each side of the core makes the engine wait
    rest: int = 0  # the CPU's cycles for which the sink refuses, after each symbol
    latencies: tuple = (1,)  # of the memory
    offered: tuple = ()  # what the core holds at the start: data, status and `last`
    capacity: int = 4  # the symbols that it can hold
    errs: bool = False  # the memory answers with `err`


@dataclass
class Outcome:
    state: int = 0
    symbols: list = field(default_factory=list)  # data, flag, first and last, as the sink got them
    accesses: list = field(default_factory=list)  # the cycle and address of each
    cycles: int = 0
    longest_hold: int = 0  # of the bus, in cycles
    interrupts: bool = False
    unread: int = 0  # symbols that the core still holds


class Bench:
    def __init__(self, layout, ctx, engine, design, seed, ratio):
        self.ratio = ratio
        self.layout, self.ctx, self.engine, self._design = layout, ctx, engine, design
        self.random = random.Random(seed)
        self.memory = {}
        for region in layout.regions:
            self.store(region.origin, self.random.randbytes(region.size))

    def store(self, address, data):
        self.memory.update(enumerate(data, start=address))

    def load(self, address, size):
        return bytes(self.memory[address + i] for i in range(size))

    def snapshot(self):
        """Every register and memory of the engine."""
        return [self.ctx.get(value) for value in storage(self._design)]

    async def reset(self):
        for level in (1, 0):
            for domain in self._design.domains.values():
                self.ctx.set(domain.rst, level)
            await self.ctx.tick()

    async def until_idle(self):
        while self.ctx.get(self.engine.control.dat_r) & State.BUSY:
            await self.ctx.tick()

    async def write(self, register, value):
        ctx, bus = self.ctx, self.engine.control
        for signal, level in ((bus.adr, register), (bus.dat_w, value)):
            ctx.set(signal, level)
        for level in (1, 0):
            for signal in (bus.cyc, bus.stb, bus.we):
                ctx.set(signal, level)
            await ctx.tick()

    async def start(self, transfer):
        await self.until_idle()
        size = symbol_bytes(self.layout.streams[2 * transfer.pair])
        for channel, (address, length) in transfer.buffers.items():
            await self.write(Register.FIRST + channel, address)
            await self.write(Register.LAST + channel, address + length - 1)
            if channel in (Channel.IN, Channel.OUT):
                await self.write(Register.IN_SYMBOLS + channel, length // size)
        for channel in (Channel.IN, Channel.OUT) if transfer.relay else ():
            await self.write(Register.FIRST + channel, 0)
            await self.write(Register.IN_SYMBOLS + channel, transfer.relay)
        await self.write(Register.PACKET_SYMBOLS, transfer.packet)
        await self.write(Register.PATIENCE, transfer.patience)
        await self.write(Register.SINK, 2 * transfer.pair + 1)
        await self.write(Register.SOURCE, 2 * transfer.pair + 2)
        flags = Start.RELAY * bool(transfer.relay) | Start.QUIET * transfer.quiet
        await self.write(Register.START, flags | sum(1 << channel for channel in transfer.buffers))

    async def run(self, transfer, *, cycles=20_000):
        """The core echoes each symbol, with the number of flags so far as its status."""
        await self.start(transfer)
        ctx, outcome, held = self.ctx, Outcome(), deque(transfer.offered)
        streams = self.layout.streams[2 * transfer.pair :]
        sink, source = (getattr(self.engine, each.name) for each in streams[:2])
        memory, offering, flags, rested = self._serve(transfer, outcome), False, 0, 0
        for phase in itertools.cycle(range(self.ratio)):
            if phase == 0:
                if ctx.get(self.engine.control.dat_r) & State.ENDED or outcome.cycles == cycles:
                    break
                next(memory)
            ready = len(held) < transfer.capacity and self.random.random() >= transfer.stall
            ready = ready and outcome.cycles >= rested
            offering = offering or (bool(held) and self.random.random() >= transfer.stall)
            ctx.set(sink.ready, ready)
            ctx.set(source.valid, offering)
            if offering:
                ctx.set(source.p, dict(zip(("data", "status", "last"), held[0], strict=True)))
                if ctx.get(source.ready):
                    offering = not held.popleft()
            if ready and ctx.get(sink.valid):
                symbol = ctx.get(sink.p)
                outcome.symbols.append((symbol.data, symbol.flag, symbol.first, symbol.last))
                flags, rested = flags + symbol.flag, outcome.cycles + transfer.rest
                held.append((symbol.data, flags, symbol.last))
            await ctx.tick(self.layout.stream_domain)
            outcome.cycles += phase == self.ratio - 1
        ctx.set(source.valid, 0)
        outcome.interrupts = bool(ctx.get(self.engine.ended))
        outcome.state, outcome.unread = State(ctx.get(self.engine.control.dat_r)), len(held)
        await self.write(Register.COLLECT, 0)
        return outcome

    def _serve(self, transfer, outcome):
        """The memory, a cycle for each step."""
        ctx, bus, hold = self.ctx, self.engine.bus, 0
        while True:
            ctx.set(bus.ack, 0)
            ctx.set(bus.err, 0)
            if not ctx.get(bus.cyc):
                hold = 0
                yield
                continue
            address, waited = 4 * ctx.get(bus.adr), 0
            outcome.accesses.append((outcome.cycles, address))
            latency = self.random.choice(transfer.latencies)
            while waited < latency and ctx.get(bus.cyc):
                waited += 1
                yield
            hold += waited + 1
            outcome.longest_hold = max(outcome.longest_hold, hold)
            if ctx.get(bus.cyc):
                ctx.set(bus.err if transfer.errs else bus.ack, 1)
                if not transfer.errs:
                    self._access(address)
            yield

    def _access(self, address):
        ctx, bus = self.ctx, self.engine.bus
        if not ctx.get(bus.we):
            ctx.set(bus.dat_r, int.from_bytes(self.load(address, 4), "little"))
            return
        lanes = ctx.get(bus.sel)
        for lane, byte in enumerate(ctx.get(bus.dat_w).to_bytes(4, "little")):
            if lanes >> lane & 1:
                self.memory[address + lane] = byte


def storage(fragment):
    if isinstance(fragment, MemoryInstance):
        yield from (fragment._data[row] for row in range(fragment._data.depth))
    for domain, statements in fragment.statements.items():
        if domain != "comb":
            yield from statements._lhs_signals()
    for inner, *_ in fragment.subfragments:
        yield from storage(inner)


def ports(engine, flow):
    members = engine.signature.flatten(engine)
    return Cat(value for _, member, value in members if member.flow == flow)


def simulate(layout, script, *, seed=0, trace=None, ratio=1, spread=False):
    """Awaits `script(bench)`. A `trace` gets the inputs and outputs of each cycle of the streams'
    clock, which is `ratio` times as fast as the bus's."""
    layout = replace(layout, in_step=ratio > 1, spread=spread)
    m = Module()
    m.domains += [ClockDomain(name) for name in {"sync", layout.stream_domain}]
    m.submodules.engine = engine = Engine(layout)
    design = Fragment.get(m, None)

    async def testbench(ctx):
        await script(Bench(layout, ctx, engine, design, seed, ratio))

    async def record(ctx):
        ticks = ctx.tick(layout.stream_domain)
        async for _, _, *levels in ticks.sample(ports(engine, In), ports(engine, Out)):
            trace.append(levels)

    simulator = Simulator(design)
    if trace is not None:
        simulator.add_process(record)
    add_clocks(simulator, ratio)
    simulator.add_testbench(testbench)
    simulator.run()
