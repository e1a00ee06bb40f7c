"""The DMA engine alone."""

import itertools
from functools import partial

import pytest
from amaranth.lib.wiring import In, Out

from litegf.gateware.fabric.dma.layout import Layout, Region, symbol_bytes
from litegf.gateware.fabric.dma.registers import Channel, Register, State
from litegf.gateware.fabric.stream import Stream
from tests.gateware.dma import bench as benches
from tests.gateware.dma.bench import BUS_TIMEOUT, RAM, ROM, Transfer, layout_of

IN, OUT, FLAGS, STATUSES = Channel
A, B, C, D = (RAM.origin + offset for offset in (0, 0x800, 0x1000, 0x1100))
END = RAM.origin + RAM.size
ERRORS = State.STALLED | State.BAD_ADDRESS


@pytest.fixture(
    params=[
        pytest.param((1, False), id="ratio 1"),
        pytest.param((2, False), id="ratio 2"),
        pytest.param((2, True), id="spread"),
        pytest.param((3, False), id="ratio 3", marks=pytest.mark.long),
    ]
)
def simulate(request):
    ratio, spread = request.param
    return partial(benches.simulate, ratio=ratio, spread=spread)


def echo(size, source=A, target=B, **others):
    return Transfer(buffers={IN: (source, size), OUT: (target, size)}, **others)


async def check_echo(bench, transfer):
    """Compares the sink's symbols and the whole memory with what the driver's header promises."""
    stream = bench.layout.streams[2 * transfer.pair]
    size, buffers = symbol_bytes(stream), transfer.buffers
    data = bench.load(*buffers[IN])
    flags = int.from_bytes(bench.load(*buffers.get(FLAGS, (0, 0))), "little")
    count = len(data) // size
    packet = transfer.packet or count
    symbols = [
        (
            int.from_bytes(data[i * size :][:size], "little") % (1 << stream.width),
            flags >> i & 1,
            i % packet == 0,
            (i + 1) % packet == 0 or i + 1 == count,
        )
        for i in range(count)
    ]
    totals = itertools.accumulate(flag for _, flag, _, _ in symbols)
    statuses = [total for total, symbol in zip(totals, symbols, strict=True) if symbol[3]]
    expected = dict(bench.memory)
    for channel, values, each in ((OUT, [s[0] for s in symbols], size), (STATUSES, statuses, 4)):
        address, length = buffers.get(channel, (0, 0))
        written = b"".join(value.to_bytes(each, "little") for value in values)
        expected.update(enumerate(written[:length], start=address))

    outcome = await bench.run(transfer)
    wrote = OUT in buffers or STATUSES in buffers
    assert outcome.state == State.ENDED | wrote * State.WROTE, transfer
    assert outcome.symbols == symbols, transfer
    assert bench.memory == expected, transfer
    words = {a // 4 for start, n in buffers.values() for a in range(start, start + n)}
    assert {address // 4 for _, address in outcome.accesses} == words
    return outcome


def random_transfer(bench):
    choose = bench.random.choice
    pair = choose(range(len(bench.layout.streams) // 2))
    size = symbol_bytes(bench.layout.streams[2 * pair])
    count, packet = choose(range(1, choose((6, 40, 130)))), choose((0, 1, 2, 5, 32, 33))
    source = A + choose(range(70))
    transfer = echo(
        count * size,
        source,
        choose((source, B + choose(range(70)), B + choose(range(70)))),
        pair=pair,
        packet=packet,
        stall=choose((0, 0, 0.2, 0.7)),
        latencies=choose(((0,), (1,), (0, 1, 2), (1, 1, 1, 25))),
        capacity=choose((1, 4, 100)),
    )
    if choose((0, 1)):
        transfer.buffers[FLAGS] = (C + 4 * choose(range(17)), 4 * -(-count // 32))
    if choose((0, 1)):
        packets = -(-count // (packet or count))
        transfer.buffers[STATUSES] = (D, 4 * choose((packets, -(-packets // 2))))
    return transfer


@pytest.mark.parametrize(
    "widths, transfers",
    [
        ((8,), 8),
        ((5, 12), 8),
        ((8, 16, 32), 16),
        pytest.param((3, 10, 24, 32), 600, marks=pytest.mark.long),
    ],
)
def test_any_alignment_length_and_pace_gives_the_right_symbols_and_memory(
    simulate, widths, transfers
):
    async def script(bench):
        for _ in range(transfers):
            await check_echo(bench, random_transfer(bench))

    simulate(layout_of(*widths), script, seed=len(widths))


def test_short_buffers_at_every_pair_of_alignments_leave_their_neighbours_alone(simulate):
    async def script(bench):
        for source, target, size in itertools.product(range(4), range(4), (1, 2, 4)):
            await check_echo(bench, echo(size, A + source, B + target))
        await check_echo(bench, echo(7, END - 7, END - 7))
        await check_echo(bench, echo(7, ROM.size - 7))

    simulate(layout_of(8), script)


def test_a_transfer_may_go_one_way_and_takes_no_more_than_it_was_asked(simulate):
    async def script(bench):
        await check_echo(bench, Transfer(buffers={IN: (A + 1, 90)}, capacity=90))
        offered = [(number, 0, 0) for number in range(99)]
        outcome = await bench.run(Transfer(buffers={OUT: (B + 3, 90)}, offered=offered))
        assert (outcome.state, outcome.unread) == (State.ENDED | State.WROTE, 9)
        assert bench.load(B + 3, 90) == bytes(range(90))

    simulate(layout_of(8), script)


@pytest.mark.parametrize("pair", [0, 1])
def test_a_relay_passes_exactly_its_symbols_and_only_flags_and_statuses_use_the_bus(simulate, pair):
    async def script(bench):
        for count, stall, beside in itertools.product((1, 6, 70), (0, 0.6), (False, True)):
            offered = [(bench.random.getrandbits(8), number, 1) for number in range(count + 2)]
            buffers = {FLAGS: (C, 4 * -(-count // 32)), STATUSES: (D, 4)} if beside else {}
            flags = int.from_bytes(bench.load(C, 12), "little") * beside
            transfer = Transfer(pair=pair, relay=count, packet=4, buffers=buffers, capacity=999)
            transfer.offered, transfer.stall = offered, stall
            outcome = await bench.run(transfer)
            assert (outcome.state, outcome.unread) == (
                State.ENDED | beside * State.WROTE,
                count + 2,
            )
            assert outcome.symbols == [
                (offered[i][0], flags >> i & 1, i % 4 == 0, i % 4 == 3 or i + 1 == count)
                for i in range(count)
            ]
            assert len(outcome.accesses) == sum(size for _, size in buffers.values()) // 4
            assert stall or beside or outcome.cycles < count / bench.ratio + 32
        await check_echo(bench, echo(9, A + 1, B + 2))

    simulate(layout_of(8, 32), script)


def test_the_end_raises_the_interrupt_unless_the_transfer_is_quiet(simulate):
    async def script(bench):
        for quiet in (True, False):
            assert (await check_echo(bench, echo(4, quiet=quiet))).interrupts != quiet

    simulate(layout_of(8), script)


FAULTS = [
    (Transfer(relay=3), State.STALLED),
    (echo(8, source=0x8000_0000), State.BAD_ADDRESS),
    (echo(8, target=0x8000_0000), State.BAD_ADDRESS),
    (echo(8, target=ROM.origin), State.BAD_ADDRESS),
    (echo(8, source=END - 7), State.BAD_ADDRESS),
    (echo(8, target=END - 7), State.BAD_ADDRESS),
    (echo(8, source=RAM.origin - 1), State.BAD_ADDRESS),
    (Transfer(buffers={IN: (A, 4), FLAGS: (END, 4)}), State.BAD_ADDRESS),
    (Transfer(buffers={IN: (A, 4), OUT: (B, 4), STATUSES: (ROM.origin, 4)}), State.BAD_ADDRESS),
    (echo(8, latencies=(10_000,)), State.BAD_ADDRESS),
    (echo(8, errs=True), State.BAD_ADDRESS),
    (echo(99, capacity=0), State.STALLED),
    (Transfer(buffers={IN: (A, 9), OUT: (B, 10)}), State.STALLED),
    (Transfer(buffers={IN: (A, 9), OUT: (B, 9), STATUSES: (D, 8)}), State.STALLED),
]


def test_a_fault_ends_in_its_error_and_the_next_transfer_is_right(simulate):
    async def script(bench):
        for transfer, error in FAULTS:
            rom = bench.load(ROM.origin, ROM.size)
            outcome = await bench.run(transfer, cycles=300)
            assert outcome.state & ~State.WROTE == State.ENDED | error, transfer
            assert all(address in bench.memory for _, address in outcome.accesses)
            assert bench.load(ROM.origin, ROM.size) == rom
            assert outcome.longest_hold < BUS_TIMEOUT
            await check_echo(bench, echo(9, A + 1, B + 2, packet=4))

    simulate(layout_of(8), script)


def test_a_slow_memory_is_no_stalled_stream(simulate):
    async def script(bench):
        await check_echo(bench, echo(8, patience=20, latencies=(BUS_TIMEOUT - 10,)))

    simulate(layout_of(8), script)


def test_each_symbol_that_a_slow_sink_takes_renews_the_patience(simulate):
    async def script(bench):
        await check_echo(bench, Transfer(buffers={IN: (A, 6)}, capacity=6, rest=55, patience=60))

    simulate(layout_of(8), script)


def test_writes_during_a_transfer_are_ignored(simulate):
    async def script(bench):
        await bench.start(echo(8))
        for register in (Register.FIRST + IN, Register.SINK, Register.START, Register.COLLECT):
            await bench.write(register, -1)

        async def started(_):
            pass

        bench.start = started
        await check_echo(bench, echo(8))

    simulate(layout_of(8), script)


def test_timing_depends_neither_on_the_data_nor_on_the_transfer_before(simulate):
    async def script(bench):
        transfer = echo(70, A + 1, B + 2, packet=30)
        transfer.buffers |= {FLAGS: (C, 12), STATUSES: (D, 12)}
        traces = set()
        for fill in (bytes, bench.random.randbytes, lambda size: b"\xff" * size):
            bench.store(RAM.origin, fill(RAM.size))
            outcome = await bench.run(transfer)
            traces.add((outcome.cycles, *outcome.accesses))
            await bench.run(random_transfer(bench))
        assert len(traces) == 1

    simulate(layout_of(8), script)


@pytest.mark.parametrize("ending", ["success", "stall", "reset", "relay"])
def test_nothing_of_the_data_stays_in_the_engine(simulate, ending):
    transfer = echo(80, A + 1, B + 2, pair=1, packet=7, capacity=2 if ending != "stall" else 0)
    transfer.buffers |= {FLAGS: (C, 4), STATUSES: (D, 12)}
    snapshots = []

    async def script(bench):
        if ending == "relay":
            transfer.buffers, transfer.relay, transfer.capacity = {}, 40, 99
            transfer.offered = [(bench.random.getrandbits(32), 0, 0) for _ in range(40)]
        await bench.run(transfer, cycles=60 if ending == "reset" else 1000)
        if ending == "reset":
            await bench.reset()
            await bench.until_idle()
        snapshots.append(bench.snapshot())

    for seed in (1, 2):
        simulate(layout_of(8, 32), script, seed=seed)
    assert snapshots[0] == snapshots[1]


def test_the_bus_is_kept_busy_and_never_for_more_than_a_block(simulate):
    async def script(bench):
        outcome = await check_echo(bench, echo(1020, A + 1, B + 2, packet=255))
        assert outcome.cycles < 1020 * 1.15
        one_way = Transfer(pair=1, buffers={IN: (A, 1024)}, capacity=256)
        outcome = await check_echo(bench, one_way)
        assert outcome.cycles < 256 * 2.2 and outcome.longest_hold == 32

    simulate(layout_of(8, 32), script)


def test_a_region_shrinks_to_whole_blocks():
    assert Region.inside(0x1010, 0x100, writable=True) == Region(0x1040, 0xC0)
    assert Region.inside(0x1010, 0x10, writable=True).size == 0


@pytest.mark.parametrize(
    "stream, message",
    [
        (Stream("wide", In, 33, ""), "wide has 33 bits of data"),
        (Stream("sink", In, 8, "", (("a", 1), ("b", 1))), "2 bits of sideband"),
        (Stream("source", Out, 8, "", (("a", 33),)), "33 bits of sideband"),
    ],
)
def test_a_stream_that_does_not_fit_is_refused(stream, message):
    with pytest.raises(ValueError, match=message):
        Layout(streams=(stream,), regions=())
