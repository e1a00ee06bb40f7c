"""The core around the units: its options, its counters and its port."""

import random

import bchlib
import pytest

from litegf.gateware.fabric.port import Status
from litegf.gateware.fec import Fec
from litegf.gateware.fec import operations as ops
from litegf.gateware.fec.component import HELD_BITS
from litegf.host.bench.suites.fec import beyond_radius, lost_words
from litegf.host.testbench import Testbench
from litegf.host.validation.fec import damaged
from tests.gateware.fec_blocks import check_round_trip, reedsolo_block, streams_of, through

# Its odd parity count makes sure that one error too many is noticed.
INTERLEAVED = Fec(code="n=15,k=10,poly=13", depth=3)
COUNTERS = (ops.WORDS, ops.CORRECTIONS, ops.FAILURES, ops.ENCODED)


def counts(bench):
    bench.wait()
    return [bench.issue(counter) for counter in COUNTERS]


@pytest.fixture(params=[Fec(), INTERLEAVED], ids=["default", "interleaved"])
def bench(request):
    with Testbench(request.param) as bench:
        yield bench


@pytest.mark.long_except("default-*")
@pytest.mark.parametrize("stall", [0, 0.5])
def test_the_streams_need_no_port_and_the_counters_follow_them(bench, stall):
    check_round_trip(bench, random.Random(1), stall)
    words = 3 * bench.core.depth
    assert counts(bench) == [words, words * bench.core.parsed_code.radius, 0, 3]
    assert bench.issue(ops.CYCLES) > 2 * bench.core.parsed_code.n
    bench.issue(ops.ZERO)
    assert counts(bench) == [0, 0, 0, 0] and bench.issue(ops.CYCLES) == 0


def test_each_codeword_of_a_block_reports_once():
    block = reedsolo_block(INTERLEAVED, [i % 16 for i in range(30)])
    for place in (0, 2, 5, 44):  # one error in the first codeword, and three in the last
        block[place] ^= 9
    with Testbench(INTERLEAVED) as bench:
        out = through(bench, "decoder", [block, block[:2], block], 62, stall=0.4)
        reports = zip(out["report"], out["errors"], out["failed"], out["malformed"], strict=True)
        whole = [(1, 0, 0), (0, 0, 0), (0, 1, 0)]
        assert [tuple(r[1:]) for r in reports if r[0]] == [*whole, *[(0, 1, 1)] * 2, *whole]
        assert counts(bench) == [8, 2, 4, 0]


def test_cycles_and_busy_span_a_block_and_done_follows_it(bench):
    core = bench.core
    block = [0] * core.depth * core.parsed_code.n
    sink = streams_of(core)["decoder_sink"]
    first = bench.exchange({sink.name: sink.packet(block)}, {})[sink.name].cycles[0]
    bench.tick(2000)
    assert Status.BUSY in bench.status and bench.done_pulses == 0
    size = core.depth * core.parsed_code.k
    last = bench.exchange({}, {"decoder_source": size})["decoder_source"].cycles[-1]
    bench.tick(100)
    assert Status.BUSY not in bench.status and bench.done_pulses == 1
    assert bench.issue(ops.CYCLES) == last - first


def test_with_last_tied_low_each_block_ends_at_its_full_length(bench):
    core, code, rng = bench.core, bench.core.parsed_code, random.Random(4)
    size = core.depth * code.k
    data = [rng.randint(0, code.order) for _ in range(3 * size)]
    blocks = [s for at in (0, size, 2 * size) for s in reedsolo_block(core, data[at : at + size])]
    received = [symbol ^ (i % (core.depth * code.n) == 2) for i, symbol in enumerate(blocks)]
    for unit, given, owed in (("encoder", data, blocks), ("decoder", received, data)):
        source = streams_of(core)[f"{unit}_source"]
        out = bench.exchange({f"{unit}_sink": given}, {source.name: len(owed)}, stall=0.3)
        payloads = out[source.name].payloads
        assert source.values(payloads) == owed
        assert source.values(payloads, "last") == 3 * [*[0] * (len(owed) // 3 - 1), 1]
        assert not any(source.values(payloads, "malformed"))
    assert counts(bench) == [3 * core.depth, 3, 0, 3]
    assert Status.BUSY not in bench.status


def test_busy_lasts_however_many_short_blocks_wait(bench):
    """Its count of blocks must not wrap."""
    for unit in ("encoder", "decoder"):
        sink = streams_of(bench.core)[f"{unit}_sink"]
        moved = bench.exchange({sink.name: 1000 * sink.packet([0])}, {}, cycles=20_000)
        assert 0 < len(moved[sink.name].cycles) < 1 << HELD_BITS
        assert Status.BUSY in bench.status
        bench.reset()


@pytest.mark.parametrize("resets", [False, True], ids=["clear", "reset"])
def test_the_units_are_emptied_at_any_moment_and_only_a_reset_zeroes_the_counters(bench, resets):
    rng, streams = random.Random(2), streams_of(bench.core)
    span = bench.core.depth * bench.core.parsed_code.n
    for _ in range(15):
        noise = {
            name: 4 * streams[name].packet([rng.randrange(16) for _ in range(span)])
            for name in ("encoder_sink", "decoder_sink")
        }
        taken = {name: rng.randrange(span) for name in ("encoder_source", "decoder_source")}
        bench.exchange(noise, taken, stall=0.2, cycles=rng.randrange(1, 5 * span))
        bench.tick(2)
        before = [bench.issue(counter) for counter in COUNTERS]
        bench.reset() if resets else bench.issue(ops.CLEAR)
        assert Status.BUSY not in bench.status
        assert counts(bench) == ([0] * len(before) if resets else before)
        check_round_trip(bench, rng)


def test_words_are_lost_as_often_as_theory_says():
    code, words = Fec().parsed_code, 2000
    with Testbench(Fec()) as bench:
        lost = lost_words(bench, code, 0.004, words)
    # A radius of 7 or of 9 would give 0.56 or 0.29.
    assert beyond_radius(code, 0.004) == pytest.approx(0.415, abs=0.005)
    assert lost / words == pytest.approx(0.415, abs=0.04)


@pytest.mark.long
def test_a_binary_codes_counters_count_bits():
    core, rng = Fec(code="m=13,t=4"), random.Random(3)
    data = list(rng.randbytes(512))
    sector = [*data, *bchlib.BCH(4, m=13).encode(bytes(data))]
    received = [damaged(core.parsed_code, sector, errors, rng) for errors in (4, 9, 0, 3)]
    with Testbench(core) as bench:
        assert through(bench, "encoder", [data], len(sector), stall=0.4)["data"] == sector
        output = through(bench, "decoder", received, 4 * len(data), stall=0.4)
        assert output["data"] == [*data, *received[1][:512], *data, *data]
        assert counts(bench) == [4, 7, 1, 1]


def test_a_core_has_the_streams_of_its_units_alone():
    assert list(streams_of(Fec(units="encoder"))) == ["encoder_sink", "encoder_source"]
    sink, source = Fec(units="decoder", erasures=True, depth=2).streams
    assert sink.fields == {"data": 8, "erased": 1}
    assert source.fields == {"data": 8, "failed": 1, "malformed": 1, "errors": 5, "report": 1}


def test_one_code_makes_one_core_however_it_is_written():
    assert Fec(code="N=255, K=239, poly=0x11D") == Fec()
    assert Fec(code="rs,ccsds,depth=5") == Fec(code="ccsds", depth=5)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"code": "g710"}, "unknown code 'g710'"),
        ({"depth": 0}, "from 1 to 16"),
        ({"depth": 17}, "from 1 to 16"),
        ({"lanes": 0}, "lanes is 0; it must be from 1 to 16"),
        ({"lanes": 17}, "lanes is 17; it must be from 1 to 16"),
        ({"code": "m=13,t=4", "lanes": 2}, "lanes are for Reed-Solomon codes"),
        ({"units": "neither"}, "encoder, decoder or both"),
        ({"code": "m=13,t=4", "depth": 2}, "for Reed-Solomon codes"),
        ({"code": "ieee802.15.6", "erasures": True}, "for Reed-Solomon codes"),
        ({"code": "dvb,pad=end"}, "bare codewords"),
        ({"code": "flex"}, "bare codewords"),
        ({"code": "ccsds,depth=5", "depth": 4}, "depth is 4, and the code has depth=5"),
        ({"code": "n=4148,k=4096,poly=201b"}, "up to 12 bits.*bch,n="),
        ({"code": "bch,n=31,k=20,poly=25,fcr=0"}, "fcr=1"),
        ({"units": "encoder", "erasures": True}, "for a decoder"),
    ],
)
def test_bad_options_are_refused_with_their_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        Fec(**options)
