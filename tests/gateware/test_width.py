"""The converters between a symbol a transfer and several."""

import random
from itertools import chain

import pytest
from amaranth.lib.wiring import In
from amaranth.sim import Simulator
from amaranth.utils import ceil_log2

from litegf.gateware.fabric.stream import Stream
from litegf.gateware.fabric.width import Gather, Scatter
from tests.gateware.lanes import widened

NARROW = Stream("narrow", In, 5, "", (("each", 2), ("whole", 1)))


def wide_stream(lanes):
    sideband = (("each", 2 * lanes), ("whole", 1), ("spare", ceil_log2(lanes)))
    return Stream("wide", In, 5 * lanes, "", sideband)


def packet(rng, length):
    data, each = ([rng.getrandbits(bits) for _ in range(length)] for bits in (5, 2))
    return NARROW.packet(data, each=each, whole=[rng.getrandbits(1)] * length)


def converted(converter, payloads, cycles, stall):
    """All that comes out in so many cycles."""
    rng, left, given = random.Random(1), payloads[::-1], []
    sink, source = converter.sink, converter.source

    async def drive(ctx):
        waits = False
        for _ in range(cycles):
            offers = waits or (bool(left) and rng.random() >= stall)
            ctx.set(sink.valid, offers)
            ctx.set(sink.p.as_value(), left[-1] if offers else rng.getrandbits(32))
            ctx.set(source.ready, rng.random() >= stall)
            if ctx.get(source.valid) and ctx.get(source.ready):
                given.append(ctx.get(source.p.as_value()))
            waits = offers and not ctx.get(sink.ready)
            if offers and not waits:
                left.pop()
            await ctx.tick()

    simulator = Simulator(converter)
    simulator.add_clock(1e-8)
    simulator.add_testbench(drive)
    simulator.run()
    return given


@pytest.mark.parametrize(("lanes", "row"), [(2, 2), (4, 1), (3, 7), (4, 16), (16, 16)])
@pytest.mark.parametrize("stall", [0, 0.4])
def test_both_move_a_symbol_a_cycle_and_lose_none(lanes, row, stall):
    rng, wide = random.Random(2), wide_stream(lanes)
    symbols = [*chain(*(packet(rng, length) for length in (2 * row, 1, row + 2, 1, row)))]
    transfers, cycles = (
        widened(NARROW, wide, symbols, row),
        (len(symbols) + 1) * (4 if stall else 1),
    )
    assert converted(Gather(NARROW, wide, row), symbols, cycles, stall) == transfers
    assert converted(Scatter(wide, NARROW), transfers, cycles, stall) == symbols


def test_a_packet_that_was_broken_off_does_not_shift_the_next():
    rng, wide = random.Random(3), wide_stream(4)
    broken, whole = packet(rng, 8)[:3], packet(rng, 8)
    given = converted(Gather(NARROW, wide, 4), broken + whole, 20, 0)
    assert given == widened(NARROW, wide, whole, 4)
