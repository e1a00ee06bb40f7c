"""The build parameters of `channel`."""

from collections.abc import Mapping
from dataclasses import dataclass

from amaranth.lib import wiring

from litegf.gateware.catalogue.codes import ReedSolomon, parse_code, parse_interleaved
from litegf.gateware.channel.component import INBOX_WORDS, Transceiver
from litegf.gateware.channel.conventions import (
    CONVOLUTIONS,
    MARKER,
    MARKER_BITS,
    NAMES,
    RANDOMISERS,
    RATES,
    Convolution,
)
from litegf.gateware.channel.encoder import Encoder
from litegf.gateware.channel.operations import OPERATIONS
from litegf.gateware.channel.settings import MAX_TOLERANCE, SETTINGS
from litegf.gateware.channel.streams import CORRECTED, FRAMED, UNFRAMED
from litegf.gateware.channel.viterbi import Viterbi
from litegf.gateware.core import Constant, Core, option
from litegf.gateware.fabric.stream import Stream

MAX_DEPTH = 8
# With less parity, noise would decode. With fewer data, a frame would pass for an idle pattern.
_PARITY_BYTES, _LEAST_DATA_BYTES = range(16, 65), 8


@dataclass(frozen=True, kw_only=True)
class Channel(Core):
    """CCSDS's convolutional code, sync marker and randomiser, in both directions."""

    name = "channel"
    number = 12
    operations = OPERATIONS
    own_clock = True

    code: str = option("g709", "that of the `fec` beside it, such as `ccsds`")
    depth: int = option(1, "that `fec`'s depth")
    convolutional: str = option("ccsds", "`ccsds`, `nasa-dsn` or `none`", parse=str.lower)
    rate: str = option("1/2", "for `ccsds`, also `2/3`, `3/4`, `5/6` or `7/8`")
    randomiser: str = option("255", "its period: `255`, `131071` or `none`", parse=str.lower)
    tolerance: int = option(4, f"the wrong bits that a marker may have, up to {MAX_TOLERANCE}")
    framed: bool = option(True, "false leaves the convolutional code alone, on streams of bits")

    def __post_init__(self) -> None:
        code, depth = parse_interleaved(str(self.code))
        if depth is not None and self.depth not in (1, depth):
            raise ValueError(f"depth is {self.depth}, and the code has depth={depth}")
        object.__setattr__(self, "depth", self.depth if depth is None else depth)
        object.__setattr__(self, "code", str(code))
        object.__setattr__(self, "randomiser", str(self.randomiser))
        if not isinstance(code, ReedSolomon) or code.symbol_bits != 8:
            raise ValueError(
                f"a link needs a Reed-Solomon code of bytes, such as ccsds, not {code}"
            )
        if code.parity_symbols not in _PARITY_BYTES or code.k < _LEAST_DATA_BYTES:
            raise ValueError(
                f"to tell frames from noise, a link's code needs {_PARITY_BYTES[0]} to "
                f"{_PARITY_BYTES[-1]} bytes of parity and at least {_LEAST_DATA_BYTES} of data; "
                f"{code} has {code.parity_symbols} and {code.k}"
            )
        choices = {"convolutional": NAMES, "rate": RATES, "randomiser": tuple(RANDOMISERS)}
        for key, (*most, final) in choices.items():
            if (value := getattr(self, key)) not in choices[key]:
                raise ValueError(f"{key} is {value!r}; it must be {', '.join(most)} or {final}")
        if (self.convolutional, self.rate) not in ((c.name, c.rate) for c in CONVOLUTIONS):
            raise ValueError(f"rate {self.rate} is for ccsds's code, not {self.convolutional}")
        for key, values in (("depth", (1, MAX_DEPTH)), ("tolerance", (0, MAX_TOLERANCE))):
            if not values[0] <= (value := getattr(self, key)) <= values[1]:
                raise ValueError(f"{key} is {value}; it must be from {values[0]} to {values[1]}")

    @property
    def parsed_code(self) -> ReedSolomon:
        """Internal."""
        code = parse_code(self.code)
        assert isinstance(code, ReedSolomon)
        return code

    @property
    def convolution(self) -> Convolution:
        """Internal."""
        return next(c for c in CONVOLUTIONS if (c.name, c.rate) == (self.convolutional, self.rate))

    @property
    def frame_bytes(self) -> int:
        return self.depth * self.parsed_code.k

    @property
    def block_bytes(self) -> int:
        return self.depth * self.parsed_code.n

    def symbols_of(self, blocks: int) -> int:
        """How many the first so many blocks send, with their markers."""
        return self.convolution.symbols_of(blocks * (MARKER_BITS + 8 * self.block_bytes))

    def symbols(self, blocks: bytes) -> list[int]:
        """What it sends for these blocks after a reset, worked out in Python."""
        size, bits = self.block_bytes, []
        sequence = RANDOMISERS[self.randomiser].bits(8 * size)
        for start in range(0, len(blocks), size):
            block = (byte >> 7 - i & 1 for byte in blocks[start : start + size] for i in range(8))
            bits += [MARKER >> i & 1 for i in reversed(range(MARKER_BITS))]
            bits += [bit ^ mask for bit, mask in zip(block, sequence, strict=False)]
        return self.convolution.encode(bits)

    @property
    def configuration(self) -> int:
        """The operand with which `configure` gives any `channel` these settings."""
        settings = {
            "convolution": CONVOLUTIONS.index(self.convolution),
            "randomiser": list(RANDOMISERS).index(self.randomiser),
            "tolerance": self.tolerance,
        }
        return SETTINGS.const(settings).as_bits()

    @property
    def streams(self) -> tuple[Stream, ...]:
        return FRAMED if self.framed else UNFRAMED

    @property
    def wait_bound(self) -> int:
        return 2

    def create(self) -> wiring.Component:
        return Transceiver(self)

    def create_unit(self, unit: str) -> wiring.Component:
        """The convolutional `encoder` or `decoder` alone: a `sink` and a `source`, with no port."""
        if unit not in ("encoder", "decoder"):
            raise ValueError(f"this core has no {unit!r}, only encoder and decoder")
        kind = Encoder if unit == "encoder" else Viterbi
        return kind(convolution=CONVOLUTIONS.index(self.convolution))

    def constants(self) -> Mapping[str, Constant]:
        absent = (stream for stream in FRAMED if stream not in self.streams)
        spelt = [f"{c.name}_{c.rate}".removesuffix("_1/2") for c in CONVOLUTIONS]
        opening = Channel().symbols(bytes(range(4)))
        return {
            **{f"stream_{stream.name}": 0 for stream in absent},
            **{f"code_{n.replace('/', '_').replace('-', '_')}": i for i, n in enumerate(spelt)},
            **{f"randomiser_{name}": number for number, name in enumerate(RANDOMISERS)},
            **{f"{name}_shift": field.offset for name, field in (*SETTINGS, *CORRECTED)},
            "periods": tuple(len(code.sent) for code in CONVOLUTIONS),
            "codes": "|".join(code.word for code in CONVOLUTIONS),
            "randomisers": "|".join(RANDOMISERS),
            "test_opening": tuple(
                a + 2 * b for a, b in zip(opening[::2], opening[1::2], strict=True)
            ),
            "max_tolerance": MAX_TOLERANCE,
            "max_depth": MAX_DEPTH,
            "notation": self.parsed_code.notation,
            "configuration": self.configuration,
            "marker_bits": MARKER_BITS,
            "inbox_words": INBOX_WORDS,
            "frame_bytes": self.frame_bytes,
            "block_bytes": self.block_bytes,
            "depth": self.depth,
            "framed": self.framed,
        }
