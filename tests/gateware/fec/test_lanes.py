# amaranth: UnusedElaboratable=no
"""With any number of lanes, `fec` gives what other people's codecs give for each codeword."""

import ctypes
import random
from dataclasses import replace
from itertools import chain

import pytest

from litegf.gateware.fec import Fec, rs
from litegf.gateware.fec import operations as ops
from litegf.gateware.fec.streams import MAX_LANES, Row
from litegf.host import libfec
from litegf.host.testbench import Testbench
from tests.downlink import needs_libfec
from tests.gateware.fec.rs_oracle import Oracle
from tests.gateware.fec.test_rs_decoder import noise, received
from tests.gateware.fec.units import Block, Unit, cut, decoded, interleave
from tests.gateware.fec_blocks import reedsolo_block, streams_of
from tests.gateware.lanes import widened
from tests.gateware.test_misuse import abuse
from tests.proofs.marks import long

SMALL = "n=63,k=59,poly=43"  # up to four lanes share a solver
G709 = Fec(lanes=4, depth=4)
# Its second solver has a lane too few, and its rows have spare lanes.
QUICK = Fec(code=SMALL, lanes=5, depth=7, erasures=True)
LONG = [
    G709,
    Fec(lanes=16, depth=16),
    Fec(lanes=4, depth=16, keep_parity=True),
    Fec(code="ccsds", lanes=2),
    Fec(code="kp4", lanes=2, depth=2, erasures=True),
    Fec(code="n=7,k=3,poly=b,fcr=1", lanes=2, keep_parity=True),
    *(Fec(code=SMALL, lanes=lanes) for lanes in range(2, MAX_LANES + 1)),
]
STALLS = [(0, 0), (0.3, 0.3), (0, 0.8), (0.8, 0)]


def name_of(core):
    return f"{core.code}-lanes{core.lanes}-depth{core.depth}"


each_core = pytest.mark.parametrize("core", [QUICK, *map(long, LONG)], ids=name_of)


def unit_of(core, *, filled=True):
    """One lane, for blocks that fill every lane of `core`, or else have just its depth."""
    depth = core.depth + Row(core.depth, core.lanes).spare * filled
    return Unit(text=core.code, depth=depth, erasures=core.erasures, keep_parity=core.keep_parity)


def check(bench, unit, sent, owed, stalls=(0, 0)):
    """Both are payloads of `unit`'s streams. Returns the cycles in which the wide ones moved."""
    core, name = bench.core, "encoder" if unit.encodes else "decoder"
    sink, source = (streams_of(core)[f"{name}_{end}"] for end in ("sink", "source"))
    sent = widened(unit.streams[0], sink, sent, unit.depth)
    owed = widened(unit.streams[1], source, owed, unit.depth)
    stall = dict(zip((sink.name, source.name), stalls, strict=True))
    moved = bench.exchange({sink.name: sent}, {source.name: len(owed)}, stall=stall)
    for field in (*unit.streams[1].fields, "spare", "first", "last"):
        assert source.values(moved[source.name].payloads, field) == source.values(owed, field), (
            field
        )
    bench.wait()
    return moved[sink.name].cycles, moved[source.name].cycles


def check_decoder(bench, unit, packets, stalls=(0, 0)):
    """The counters too."""
    oracle, source = Oracle(unit.code), unit.streams[1]
    owed = [decoded(unit, oracle, block) for block in cut(packets, unit.full)]
    bench.issue(ops.ZERO)
    cycles = check(bench, unit, unit.payloads(packets), [*chain(*owed)], stalls)
    reports = [payload for block in owed for payload in block[: unit.depth]]
    assert [bench.issue(op) for op in (ops.WORDS, ops.CORRECTIONS, ops.FAILURES)] == [
        len(reports),
        sum(source.values(reports, "errors")),
        sum(source.values(reports, "failed")),
    ]
    return cycles


@each_core
def test_it_decodes_as_reedsolo_does_on_both_sides_of_the_radius(core):
    rng, oracle = random.Random(1), Oracle(core.parsed_code)
    with Testbench(core) as bench:
        for stalls in STALLS:
            for filled in (True, False):
                unit = unit_of(core, filled=filled)
                check_decoder(bench, unit, [received(unit, oracle, rng) for _ in range(6)], stalls)


@each_core
def test_full_blocks_go_in_with_no_gap_and_short_ones_take_the_solvers_time(core):
    rng, code, unit = random.Random(2), core.parsed_code, unit_of(core)
    oracle, turns = Oracle(code), unit.depth // core.lanes
    decoder = rs.Decoder(code, core.depth, core.erasures, core.keep_parity, core.lanes)
    counts = range(code.radius + 3)
    blocks = [received(unit, oracle, rng, rows=code.n, errors=errors) for errors in counts] * 3
    with Testbench(core) as bench:
        taken, given = check_decoder(bench, unit, blocks)
        assert taken[-1] - taken[0] == len(taken) - 1
        ends, size = taken[code.n * turns - 1 :: code.n * turns], len(given) // len(blocks)
        assert list(given) == [end + decoder.latency + i for end in ends for i in range(size)]
        for rows in (code.parity_symbols + 1, code.n - 1):
            _, given = check_decoder(bench, unit, [received(unit, oracle, rng, rows=rows)] * 12)
            starts = given[:: len(given) // 12]
            assert starts[-1] - starts[-5] == 4 * turns * max(rows, decoder.min_word_cycles)


@each_core
def test_it_encodes_as_reedsolo_does(core):
    rng, code = random.Random(3), core.parsed_code
    oracle = Oracle(code)
    with Testbench(core) as bench:
        for stalls in STALLS:
            for filled in (False, True):
                unit = replace(unit_of(core, filled=filled), erasures=False, encodes=True)
                sizes = [unit.depth * k for k in (code.k, 1, rng.randint(1, code.k))]
                data = [[rng.randint(0, code.order) for _ in range(size)] for size in sizes]
                words = [
                    [oracle.encode(d[j :: unit.depth]) for j in range(unit.depth)] for d in data
                ]
                owed = chain(*(unit.streams[1].packet(interleave(each)) for each in words))
                _, given = check(bench, unit, unit.payloads(map(Block, data)), [*owed], stalls)
                assert any(stalls) or given[-1] - given[0] == len(given) - 1


@each_core
def test_a_block_of_a_bad_length_is_flagged_and_the_next_is_right(core):
    rng, unit, lanes = random.Random(4), unit_of(core), core.lanes
    oracle, parity = Oracle(unit.code), unit.code.parity_symbols * unit.depth
    blocks = []
    for length in (lanes, lanes, parity, parity + lanes, unit.full - lanes, unit.full + lanes):
        blocks += [noise(unit, rng, length), Block([0] * length), received(unit, oracle, rng)]
    with Testbench(core) as bench:
        check_decoder(bench, unit, blocks + [Block([1] * lanes)] * 20, (0.2, 0.2))


@each_core
def test_a_block_that_ends_within_a_row_is_malformed(core):
    row, streams = Row(core.depth, core.lanes), streams_of(core)
    count = (core.parsed_code.parity_symbols + 1) * row.transfers
    with Testbench(core) as bench:
        for spare in range(core.lanes):
            for unit, size in (("encoder", row.transfers), ("decoder", count)):
                sink, source = streams[f"{unit}_sink"], streams[f"{unit}_source"]
                sent = sink.packet([0] * size, spare=[0] * (size - 1) + [spare])
                moved = bench.exchange({sink.name: sent}, {source.name: 2 * count}, cycles=10_000)
                final = moved[source.name].payloads[-1:]
                assert source.values(final, "last") == [1]
                assert source.values(final, "malformed") == [spare not in (0, row.spare)]


@each_core
@pytest.mark.parametrize("resets", [False, True], ids=["clear", "reset"])
def test_right_answers_follow_any_misuse(core, resets):
    rng, unit = random.Random(5), unit_of(core)
    blocks = [received(unit, Oracle(unit.code), rng, errors=unit.code.radius)]
    sink = streams_of(core)["decoder_sink"]
    lost = [rng.getrandbits(sink.layout["last"].offset) for _ in range(3 * unit.full // core.lanes)]
    with Testbench(core) as bench:
        for _ in range(20):
            if rng.getrandbits(1):
                abuse(bench, rng)
            bench.exchange({sink.name: lost}, {}, cycles=rng.randrange(1, len(lost)))
            bench.reset() if resets else bench.issue(ops.CLEAR)
            bench.tick(4)
            check_decoder(bench, unit, blocks)


@pytest.mark.long
@needs_libfec
def test_four_lanes_of_g709_agree_with_libfec():
    library, rng, unit = libfec.library(), random.Random(6), unit_of(G709)
    library.init_rs_char.restype = ctypes.c_void_p
    codec, sent, owed = ctypes.c_void_p(library.init_rs_char(8, 0x11D, 0, 1, 16, 0)), [], []
    for _ in range(100):
        block = reedsolo_block(G709, rng.randbytes(4 * 239))
        for place in rng.sample(range(len(block)), rng.randrange(48)):
            block[place] ^= rng.randint(1, 255)
        words = [ctypes.create_string_buffer(bytes(block[j::4]), 255) for j in range(4)]
        counts = [library.decode_rs_char(codec, word, None, 0) for word in words]
        sent += unit.streams[0].packet(block)
        owed += unit.streams[1].packet(
            interleave(word.raw[:239] for word in words),
            failed=[count < 0 for count in counts] * 239,
            errors=[max(count, 0) for count in counts] * 239,
        )
    library.free_rs_char(codec)
    with Testbench(G709) as bench:
        check(bench, unit, sent, owed, (0.1, 0.1))
