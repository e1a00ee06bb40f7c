"""The build parameters of `fec`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from amaranth.lib import wiring
from amaranth.lib.data import StructLayout
from amaranth.lib.wiring import In

from litegf.gateware.catalogue.codes import (
    Bch,
    Code,
    Nand,
    ReedSolomon,
    parse_code,
    parse_interleaved,
)
from litegf.gateware.core import Constant, Core, option
from litegf.gateware.fabric.stream import Stream
from litegf.gateware.fabric.width import Gather, Scatter
from litegf.gateware.fec import bch, rs
from litegf.gateware.fec.component import Codec
from litegf.gateware.fec.operations import OPERATIONS
from litegf.gateware.fec.streams import MAX_DEPTH, MAX_LANES, Row, decoder_streams, encoder_streams

MAX_SYMBOL_BITS = 12
_TEST_SYMBOLS = 16  # of data, in the self-test's codeword
_UNITS = {"both": ("encoder", "decoder"), "encoder": ("encoder",), "decoder": ("decoder",)}


@dataclass(frozen=True, kw_only=True)
class Fec(Core):
    """A streaming encoder and decoder for one Reed-Solomon, BCH or NAND code."""

    name = "fec"
    number = 7
    operations = OPERATIONS
    own_clock = True

    code: str = option(
        "g709", "a name, `n=255,k=239,poly=11d`, `bch,n=31,k=21,poly=25` or NAND's `m=13,t=8`"
    )
    depth: int = option(1, f"Reed-Solomon codewords interleaved in a block, up to {MAX_DEPTH}")
    lanes: int = option(
        1, f"Reed-Solomon symbols that a stream moves in a cycle, up to {MAX_LANES}"
    )
    erasures: bool = option(False, "take a flag beside each doubtful Reed-Solomon symbol")
    units: str = option("both", "`encoder`, `decoder` or `both`", parse=str.lower)
    keep_parity: bool = option(False, "the decoder gives whole codewords, not the data alone")

    def __post_init__(self) -> None:
        code, depth = parse_interleaved(str(self.code))
        if depth is not None and self.depth not in (1, depth):
            raise ValueError(f"depth is {self.depth}, and the code has depth={depth}")
        object.__setattr__(self, "depth", self.depth if depth is None else depth)
        # One spelling a code, so that equal cores compare equal and share their builds.
        object.__setattr__(self, "code", str(code))
        if self.units not in _UNITS:
            raise ValueError(f"units is {self.units!r}; it must be encoder, decoder or both")
        if not 1 <= self.depth <= MAX_DEPTH:
            raise ValueError(f"depth is {self.depth}; it must be from 1 to {MAX_DEPTH}")
        if not isinstance(code, ReedSolomon) and (self.depth > 1 or self.erasures):
            raise ValueError(f"depth and erasures are for Reed-Solomon codes, and {code} is binary")
        if not 1 <= self.lanes <= MAX_LANES:
            raise ValueError(f"lanes is {self.lanes}; it must be from 1 to {MAX_LANES}")
        if not isinstance(code, ReedSolomon) and self.lanes > 1:
            raise ValueError(f"lanes are for Reed-Solomon codes, and {code} is binary")
        if code.symbol_bits > MAX_SYMBOL_BITS:
            raise ValueError(
                f"a Reed-Solomon symbol has up to {MAX_SYMBOL_BITS} bits, not {code.symbol_bits}; "
                "a binary code is written bch,n=N,k=K,poly=POLY"
            )
        if isinstance(code, Bch) and code.first_root != 1:
            raise ValueError(f"fcr is {code.first_root}; fec takes BCH codes with fcr=1")
        if not isinstance(code, Nand) and code.framed:
            keys = "even, fill, reverse or mask" if isinstance(code, Bch) else "mask or pad=end"
            raise ValueError(f"fec takes bare codewords, and {code} has {keys}")
        if self.units == "encoder" and (self.erasures or self.keep_parity):
            raise ValueError("erasures and keep_parity are for a decoder, which units leaves out")

    @property
    def parsed_code(self) -> Code:
        """Internal."""
        return parse_code(str(self.code))

    @property
    def test_codeword(self) -> tuple[int, ...]:
        """Internal: a shortened one, for the self-tests."""
        code = self.parsed_code
        data = [(1 + 0x59D * i) % (1 << code.symbol_bits) for i in range(_TEST_SYMBOLS)]
        return tuple(code.encode(data[: code.data_symbols]))

    @property
    def streams(self) -> tuple[Stream, ...]:
        sink, source = decoder_streams(self.parsed_code, self.erasures, self.lanes)
        if self.depth > 1:
            source = replace(source, sideband=(*source.sideband, ("report", 1)))
        pairs = {
            "encoder": encoder_streams(self.parsed_code, self.lanes),
            "decoder": (sink, source),
        }
        return tuple(
            replace(stream, name=f"{unit}_{stream.name}")
            for unit in _UNITS[self.units]
            for stream in pairs[unit]
        )

    @property
    def wait_bound(self) -> int:
        return 1

    def create(self) -> wiring.Component:
        units = {unit: self.create_unit(unit) for unit in _UNITS[self.units]}
        return Codec(self, units, Row(self.depth, self.lanes))

    @property
    def narrow(self) -> "Fec":
        return replace(self, lanes=1)

    def create_converter(self, stream: str) -> wiring.Component:
        if self.lanes > 1:
            for wide, narrow in zip(self.streams, self.narrow.streams, strict=True):
                if wide.name == stream:
                    is_sink = wide.flow == In
                    return Gather(narrow, wide, self.depth) if is_sink else Scatter(wide, narrow)
        return super().create_converter(stream)

    def create_unit(self, unit: str) -> wiring.Component:
        """The `encoder` or the `decoder` alone: a `sink` and a `source`, with no port."""
        if unit not in _UNITS[self.units]:
            raise ValueError(f"this core has no {unit!r}, only {' and '.join(_UNITS[self.units])}")
        code = self.parsed_code
        if not isinstance(code, ReedSolomon):
            return bch.Encoder(code) if unit == "encoder" else bch.Decoder(code, self.keep_parity)
        if unit == "encoder":
            return rs.Encoder(code, self.depth, self.lanes)
        return rs.Decoder(code, self.depth, self.erasures, self.keep_parity, self.lanes)

    def constants(self) -> Mapping[str, Constant]:
        code = self.parsed_code
        status = StructLayout(dict(decoder_streams(code, self.erasures)[1].sideband))
        filling_bits = -code.k % 8 if isinstance(code, Bch) else 0
        # The DMA numbers the streams that are there. A handle's initialiser names all four.
        absent = [unit for unit in _UNITS["both"] if unit not in _UNITS[self.units]]
        return {
            **{f"stream_{unit}_{end}": 0 for unit in absent for end in ("sink", "source")},
            "notation": code.notation,
            "test_codeword": self.test_codeword,
            "filling_bits": filling_bits,
            "status_shifts": (status["failed"].offset, status["errors"].offset),
            "symbol_bits": code.symbol_bits,
            "data_symbols": code.data_symbols,
            "parity_symbols": code.parity_symbols,
            "radius": code.radius,
            "depth": self.depth,
            "erasures": self.erasures,
            "keep_parity": self.keep_parity,
        }
