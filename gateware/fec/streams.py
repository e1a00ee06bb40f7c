"""What every encoder and decoder of `fec` takes and gives, whatever its code.

A *block* is `depth` interleaved codewords, with symbol i of codeword j at i * depth + j, so that
all its data come first. It ends at its full length, or at an earlier `last`, which shortens its
codewords. A unit ignores `first` on its sink, and sets both `first` and `last` on its source. Each
block in gives exactly one block out, in order, and needs no later input to push it out. Either side
may stall in any cycle.

A block is *malformed* if it has no data, or if its length is not a multiple of the depth. So is a
full BCH word with a one among the zeros that fill its first byte.

An encoder gives the data as they came, and then the parity. Its `malformed` counts beside `last`,
and is 0 all through a good block. A malformed block gets as much parity, but of no meaning.

A decoder gives the data, and the parity too if it is built to keep it. Beside *every* symbol is the
status of that symbol's codeword:

- `errors`: the symbols changed, or for a binary code the bits, in the data and the parity.
- `failed`: no codeword lies within the radius. The word passes unchanged, and `errors` is 0.
- `malformed`: the block is; all its words have `failed` too. One without data passes whole.

The bits that fill a binary code's last parity bytes are no part of its word. A decoder ignores
them, and they pass unchanged. A NAND sector that reads as blank becomes all ones, those bits too.

With several *lanes*, a transfer has a symbol for each, the first lowest, and so have `erased`,
`failed` and `errors`. A row of a block is then whole transfers, and so a block has `depth`
codewords rounded up to a multiple of the lanes. To send just `depth`, set `spare` to the lanes left
over in each row's last transfer; it comes out in the same places. A block that ends on any other
`spare` but 0 is malformed, and may come out longer or shorter than it would with one lane.
"""

from typing import NamedTuple

from amaranth import Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from litegf.gateware.catalogue.codes import Code
from litegf.gateware.fabric.stream import Stream

MAX_DEPTH = 16
MAX_LANES = 16


class Row(NamedTuple):
    """How a symbol from each of a block's codewords lies in transfers."""

    depth: int
    lanes: int

    @property
    def transfers(self) -> int:
        return -(-self.depth // self.lanes)

    @property
    def spare(self) -> int:
        """The lanes that `depth` codewords leave over in its last transfer."""
        return -self.depth % self.lanes

    def is_cut(self, spare: Value) -> Value:
        """Whether a transfer with this `spare` can't be a row's last."""
        return ~spare.matches(0, self.spare)


def _spare(lanes: int) -> tuple[tuple[str, int], ...]:
    return (("spare", ceil_log2(lanes)),) * (lanes > 1)


def encoder_streams(code: Code, lanes: int = 1) -> tuple[Stream, Stream]:
    bits = lanes * code.symbol_bits
    return (
        Stream("sink", In, bits, "The data to encode", _spare(lanes)),
        Stream(
            "source", Out, bits, "The data, then the parity", (("malformed", 1), *_spare(lanes))
        ),
    )


def decoder_streams(code: Code, erasures: bool = False, lanes: int = 1) -> tuple[Stream, Stream]:
    bits, most_changed = lanes * code.symbol_bits, code.parity_symbols if erasures else code.radius
    errors_bits = lanes * max(1, most_changed.bit_length())
    flags = (("erased", lanes),) * erasures
    status = (("failed", lanes), ("malformed", 1), ("errors", errors_bits))
    return (
        Stream("sink", In, bits, "The received words", flags + _spare(lanes)),
        Stream("source", Out, bits, "The corrected data", status + _spare(lanes)),
    )


class Unit(wiring.Component):
    """An encoder or a decoder. Its ports are `sink` and `source`, and nothing else."""

    def __init__(self, streams: tuple[Stream, Stream]) -> None:
        self.fills = Signal()  # internal: the sink's next symbol makes its block full
        super().__init__({stream.name: stream.flow(stream.signature) for stream in streams})
