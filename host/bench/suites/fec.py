"""The fec core: its decoders alone, its jobs from firmware, and its word error rate."""

from collections.abc import Iterator
from itertools import chain
from math import ceil, comb
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from litegf.gateware.catalogue.codes import Code, Nand, ReedSolomon
from litegf.gateware.fec import Fec
from litegf.host.bench.headlines import Headline, Peer
from litegf.host.bench.lab import Lab, Lacking
from litegf.host.bench.plots import THEORY
from litegf.host.bench.sources import Source
from litegf.host.bench.table import Figure, Table, slow
from litegf.host.testbench import Testbench
from litegf.host.validation.fec import damaged, random_data
from litegf.soc.resources import Resources

Symbols = NDArray[np.uint64]


class _Build(NamedTuple):
    core: Fec
    luts: int | None = None  # the aims
    block_rams: int | None = None
    mhz: int | None = None
    has_peer: bool = False  # whose clock it stands beside, so it is routed without an aim


def _decoder(code: str, depth: int = 1, erasures: bool = False) -> Fec:
    return Fec(code=code, depth=depth, erasures=erasures, units="decoder")


_DECODERS = {
    "RS(255,239)": _Build(_decoder("g709"), 820, block_rams=1, mhz=120),
    "RS(255,239), erasures": _Build(_decoder("g709", erasures=True)),
    "CCSDS": _Build(_decoder("ccsds"), 1650, mhz=120),
    "CCSDS, depth 5": _Build(_decoder("ccsds", depth=5), 1720),
    "RS(544,514)": _Build(_decoder("kp4"), 1500, has_peer=True),
    "NAND, 512 bytes, t = 8": _Build(_decoder("m=13,t=8"), 1900),
    "NAND, 512 bytes, t = 12": _Build(_decoder("m=13,t=12"), has_peer=True),
    "NAND, 1 KiB, t = 24": _Build(_decoder("m=14,t=24")),
    "DVB-S2's BCH": _Build(_decoder("dvb-s2")),
}
_LANES = {4: (2600, 6.6), 16: (9500, 25)}  # the aims, in LUTs and Gbit/s
_BLOCKS = 64
_CURVES = ("RS(255,239)", "CCSDS", "NAND, 512 bytes, t = 8")
_BIT_ERROR_RATES = (0.0005, 0.0007, 0.001, 0.0015, 0.002, 0.003, 0.004, 0.005, 0.007, 0.01)
_MOST_WORDS, _ENOUGH_LOST, _BATCH = 100_000, 500, 2000


def _area(what: str, used: Resources, build: _Build) -> Iterator[Figure]:
    yield Figure(what, used.luts, "LUTs", "synthesised", at_most=build.luts)
    yield Figure(what, used.flip_flops, "flip-flops", "synthesised")
    yield Figure(what, used.block_rams, "RAMB36", "synthesised", at_most=build.block_rams)


@slow
def area(lab: Lab) -> Table:
    default = Fec()
    encoder = default.create_unit("encoder")
    figures = [
        *_area("Default", lab.area(default.create()), _Build(default, 1250)),
        Figure("Default", int(lab.frequency(default.create())), "MHz", "routed"),
        *_area("Its encoder alone", lab.area(encoder), _Build(default)),
    ]
    return Table("`fec` as a whole", figures, rows="Build")


@slow
def decoders(lab: Lab) -> Table:
    figures: list[Figure] = []
    for name, build in _DECODERS.items():
        figures += _area(name, lab.area(build.core.create_unit("decoder")), build)
        if build.mhz or build.has_peer:
            mhz = int(lab.frequency(build.core.create_unit("decoder")))
            figures.append(Figure(name, mhz, "MHz", "routed", at_least=build.mhz))
    note = "Each alone, between its two streams. CCSDS is in the dual basis."
    return Table("The decoders' areas and clocks", figures, note=note, rows="Decoder")


@slow
def lanes(lab: Lab) -> Table:
    figures: list[Figure] = []
    for count, (luts, gigabits) in _LANES.items():
        name, core = f"{count} lanes", Fec(depth=count, lanes=count, units="decoder")
        mhz = int(lab.frequency(core.create_unit("decoder")))
        rate = mhz * count * core.parsed_code.symbol_bits // 10 / 100
        figures += [
            *_area(name, lab.area(core.create_unit("decoder")), _Build(core, luts)),
            Figure(name, mhz, "MHz", "routed"),
            Figure(name, rate, "Gbit/s on the line", "derived", at_least=gigabits),
        ]
    note = (
        "Each alone, with a depth of its lanes. Xilinx's closed decoder takes 3.3 Gbit/s in 779 "
        "LUTs, on a faster part. dshekhalev/FEC's 16 take 32 Gbit/s in 18,800 LUTs, on Kintex-7."
    )
    return Table("The RS(255,239) decoder with lanes", figures, note=note, rows="Decoder")


def _stream(bench: Testbench, blocks: Symbols, data_symbols: int) -> tuple[Symbols, ...]:
    """Sends each row as a block. The payloads that come out, and the cycles of both sides."""
    *_, sink, source = bench.core.streams
    payloads = blocks.copy()
    payloads[:, -1] |= np.uint64(1 << sink.layout["last"].offset)
    moved = bench.exchange(
        {sink.name: payloads.tobytes()}, {source.name: len(blocks) * data_symbols}
    )
    parts = (moved[source.name].payloads, moved[sink.name].cycles, moved[source.name].cycles)
    return tuple(np.asarray(part, dtype=np.uint64).reshape(len(blocks), -1) for part in parts)


def _codewords(code: Code, rng: Random) -> list[list[int]]:
    return [code.encode(random_data(code, rng)) for _ in range(8)]


class Pace(NamedTuple):
    block_to_block: float
    latency: int


def pace(core: Fec) -> Pace:
    code, rng = core.parsed_code, Random(1)
    sent = _codewords(code, rng)
    counts = [*range(code.radius + 2), *[code.radius] * _BLOCKS][:_BLOCKS]
    blocks = [
        np.transpose([damaged(code, rng.choice(sent), n, rng) for _ in range(core.depth)])
        for n in counts
    ]
    received = np.array(blocks, dtype=np.uint64).reshape(_BLOCKS, -1)
    with Testbench(core) as bench:
        _, taken, given = _stream(bench, received, core.depth * code.data_symbols)
    cycles = int(taken[-1, -1] - taken[0, 0] + 1)
    return Pace(cycles / _BLOCKS, int((given[:, 0] - taken[:, -1]).max()))


@slow
def line_rate(lab: Lab) -> Table:
    lab.uses(*(build.core for build in _DECODERS.values()))
    figures = []
    for name, (core, *_) in _DECODERS.items():
        code, (period, latency) = core.parsed_code, pace(core)
        length = core.depth * (code.data_symbols + code.parity_symbols)
        bits = core.depth * code.data_symbols * code.symbol_bits
        figures += [
            Figure(name, period, column="Block to block", at_most=length, timed=True, bits=bits),
            Figure(name, latency, column="Latency"),
        ]
    note = (
        "Blocks follow with no gap, a symbol a cycle. Latency is from a block's last symbol in "
        "to its first out."
    )
    return Table("The decoders on a stream", figures, note=note, rows="Decoder")


def from_firmware(lab: Lab) -> Table:
    code, rng = Fec().parsed_code, Random(1)
    info = lab.shell.command("info")
    if info["fec_code"] != code.notation or info["fec_block_bytes"] != "255":
        raise Lacking("this SoC has no fec core with the default code and depth")
    sent = _codewords(code, rng)
    figures = []
    for count, what in ((_BLOCKS, f"{_BLOCKS} words"), (1, "one word")):
        words = [sent[i % len(sent)] for i in range(count)]
        data = b"".join(bytes(word[: code.data_symbols]) for word in words)
        received = b"".join(bytes(damaged(code, word, code.radius, rng)) for word in words)
        encoded = lab.shell.command(f"fec encode {data.hex()}")
        decoded = lab.shell.command(f"fec decode {received.hex()}")
        if (decoded.bytes("data"), encoded.bytes("codeword")) != (data, bytes(chain(*words))):
            raise ValueError("`fec` gave a wrong answer")
        for job, reply in ((f"Decode {what}, 8 errors", decoded), (f"Encode {what}", encoded)):
            aim = 1.3 if reply is decoded and count == _BLOCKS else None
            per_byte = round(reply.cycles / len(received), 2)
            figures += [
                Figure(job, reply.cycles, bits=8 * len(data), timed=True),
                Figure(job, per_byte, "cycles a byte", at_most=aim),
            ]
    note = "RS(255,239), by DMA."
    return Table("`fec` from firmware", figures, note=note, rows="Job")


def beyond_radius(code: Code, bit_error_rate: float) -> float:
    """The chance that a word has more errors than the code corrects."""
    bits = code.bch if isinstance(code, Nand) else code
    wrong = 1 - (1 - bit_error_rate) ** (code.symbol_bits if isinstance(code, ReedSolomon) else 1)
    within = range(code.radius + 1)
    return 1 - sum(comb(bits.n, i) * wrong**i * (1 - wrong) ** (bits.n - i) for i in within)


def lost_words(bench: Testbench, code: Code, bit_error_rate: float, words: int) -> int:
    """How many of so many words the decoder flags or gets wrong, after a noisy channel."""
    rng = np.random.default_rng(round(1e6 * bit_error_rate))
    pool = np.array(_codewords(code, Random(1)), dtype=np.uint64)
    layout, k, lost = bench.core.streams[-1].layout, code.data_symbols, 0
    verdict = np.uint64((1 << code.symbol_bits) - 1 | 1 << layout["failed"].offset)
    for _ in range(words // _BATCH):
        sent = pool[rng.integers(len(pool), size=_BATCH)]
        bits, received = sent.size * code.symbol_bits, sent.flatten()
        flips = rng.choice(bits, rng.binomial(bits, bit_error_rate), replace=False)
        places, shifts = np.divmod(flips, code.symbol_bits)
        np.bitwise_xor.at(received, places, (1 << shifts).astype(np.uint64))
        output = _stream(bench, received.reshape(sent.shape), k)[0]
        lost += int((output & verdict != sent[:, :k]).any(axis=1).sum())
    return lost


@slow
def word_error_rate(lab: Lab) -> Table:
    lab.uses(*(_DECODERS[name].core for name in _CURVES))
    figures = []
    for name in _CURVES:
        core = _DECODERS[name].core
        with Testbench(core) as bench:
            for rate in _BIT_ERROR_RATES:
                theory = beyond_radius(core.parsed_code, rate)
                if 5 / _MOST_WORDS < theory < 0.99:
                    words = min(_MOST_WORDS, _BATCH * ceil(_ENOUGH_LOST / theory / _BATCH))
                    measured = lost_words(bench, core.parsed_code, rate, words) / words
                    row, unit, beside = f"{rate:g}", "words a million", f"{name}, {THEORY}"
                    figures += [
                        Figure(row, round(measured * 1e6), unit, column=name),
                        Figure(row, round(theory * 1e6), unit, "derived", column=beside),
                    ]
    note = (
        f"A channel flips bits, and the gateware decodes up to {_MOST_WORDS:,} words a point. "
        "The theory is the binomial chance of more errors than the code corrects."
    )
    figures.sort(key=lambda figure: float(figure.what))
    return Table("Word error rate", figures, note=note, rows="Bit error rate")


JOB = "Error correction"
BENCHMARKS = [decoders, lanes, line_rate, area, from_firmware, word_error_rate]


def _headline(row: str, *peers: Peer) -> Headline:
    return Headline(
        job=f"Decoding {row}",
        cell=("fec.line_rate", row, "Block to block"),
        again=lambda lab: pace(_DECODERS[row].core).block_to_block,
        cores=("fec",),
        alone=("fec.decoders", row),
        peers=peers,
    )


_XILINX = Source("Xilinx", "Reed-Solomon Decoder v8.0, data sheet DS862, 2011. The core is closed.")
_LITEDSP = Source(
    "LiteDSP", "github.com/enjoy-digital/litedsp at 8babdd4, pipelined. The area is by our recipe."
)
_BCH_VERILOG = Source(
    "bch_verilog",
    "The README of github.com/russdill/bch_verilog: the sum of its units, without the sector's "
    "buffer, at the slowest one's 194 MHz.",
)
HEADLINES = (
    _headline(
        "RS(255,239)",
        Peer(_XILINX, "410 MHz", "779 LUTs, 2 block RAMs", 255 / 410),
        Peer(_LITEDSP, "for LiteX", "1,554 LUTs", cycles=2170),
    ),
    _headline("NAND, 512 bytes, t = 12", Peer(_BCH_VERILOG, "Virtex-6", "1,039 slices", 532 / 194)),
)
