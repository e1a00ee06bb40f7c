"""What stays in the core's registers and memories, which only Amaranth's simulator shows."""

import random

import pytest
from amaranth.hdl import Fragment
from amaranth.lib.wiring import Out
from amaranth.sim import Simulator

from litegf.gateware.aesgcm import Aesgcm, Command, packet
from litegf.gateware.aesgcm.operations import CLEAR
from litegf.gateware.aesgcm.packets import SINK
from tests.gateware.aesgcm_messages import opening, seal
from tests.gateware.dma.bench import storage

MOST_CYCLES = 20_000
CORES = [
    Aesgcm(folded=True, hold=64),
    *(pytest.param(Aesgcm(hold=64, tower=each), marks=pytest.mark.long) for each in (False, True)),
]


def states(core, scripts):
    """The state after each script, all in one run. A step is a stream's name and its payloads, or
    None for `clear`. A number is a wait of so many cycles."""
    unit, found = core.create(), []
    design, request = Fragment.get(unit, None), unit.port.request

    async def take(ctx, step):
        if isinstance(step, int):
            await ctx.tick().repeat(step)
        elif step is None:
            ctx.set(request.valid, 1)
            await ctx.tick()
            ctx.set(request.valid, 0)
            await ctx.tick().until(unit.port.response.valid)
        else:
            sink = getattr(unit, step[0])
            for payload in step[1]:
                ctx.set(sink.p.as_value(), payload)
                ctx.set(sink.valid, 1)
                await ctx.tick().until(sink.ready)
            ctx.set(sink.p.as_value(), 0)
            ctx.set(sink.valid, 0)
            wide = step[0] == "wide_sink" and unit.wide_source
            await ctx.tick().until(wide.valid & wide.p.last if wide else unit.done)

    async def run(ctx):
        ctx.set(unit.port.response.ready, 1)
        for stream in core.streams:
            if stream.flow == Out:
                ctx.set(getattr(unit, stream.name).ready, 1)
        ctx.set(request.p.op, CLEAR.code)
        for script in scripts:
            for step in script:
                await take(ctx, step)
            await ctx.tick().repeat(70)
            found.append([ctx.get(value) for value in storage(design)])

    simulator = Simulator(design)
    simulator.add_clock(1e-6)
    simulator.add_testbench(run)
    assert not all(simulator.advance() for _ in range(2 * MOST_CYCLES)), "it never answered"
    return found


def on_sink(*fields):
    return "sink", SINK.packet(packet(*fields))


def forgery(seed):
    """Of as many words as the memory that holds them, whose pointers then go round in two."""
    return on_sink(Command.OPEN, *map(random.Random(seed).randbytes, (12, 3, 63, 16)))


def key(seed):
    return on_sink(Command.KEY, random.Random(seed).randbytes(32))


@pytest.mark.parametrize("core", CORES, ids=["folded", "whole", "tower"])
def test_nothing_stays_of_a_message_or_of_a_wiped_key(core):
    wipe = on_sink(Command.KEY, b"")
    scripts = [
        *([key(1), forgery(1)], [forgery(2), forgery(3)], [None]),
        *([key(2), forgery(4)], [None]),
        *([key(1), wipe], [key(2), wipe]),
    ]
    first, later, cleared, other_key, other_cleared, wiped, other_wiped = states(core, scripts)
    assert first != other_key
    assert (first, cleared, wiped) == (later, other_cleared, other_wiped)


@pytest.mark.long
def test_nothing_stays_in_an_unrolled_core():
    def traffic(key_seed, seed):
        message = [random.Random(key_seed).randbytes(32)]
        message += map(random.Random(seed).randbytes, (12, 3, 63))
        cases = (seal(*message), opening(*message), opening(*message, flip=0))
        wide = (("wide_sink", case.payloads) for case in cases)
        return [None, key(key_seed), forgery(seed), *wide, 200]

    wipe = on_sink(Command.KEY, b"")
    scripts = [traffic(1, 1), [None], traffic(1, 2), [wipe], traffic(2, 3), [wipe], [key(2), None]]
    core = Aesgcm(unrolled=True, hold=64)
    first, cleared, later, wiped, other_key, other_wiped, other_cleared = states(core, scripts)
    assert first != other_key
    assert (first, cleared, wiped) == (later, other_cleared, other_wiped)
