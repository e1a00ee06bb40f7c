"""What the stages of a binary code's encoder and decoder share: its layout, and their sizes."""

from dataclasses import dataclass
from functools import cached_property

from amaranth import Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream

from litegf.gateware.catalogue.codes import Bch, Nand
from litegf.gateware.fec.arithmetic import Basis
from litegf.gateware.linear import Map

BYTE_BITS = 8
# The search counts positions from this bit of a byte. From the middle, the other bits are at low
# powers of x, which take few gates to multiply by.
CENTRE = 4


@dataclass(frozen=True)
class Plan:
    code: Bch | Nand

    @cached_property
    def bch(self) -> Bch:
        return self.code.bch if isinstance(self.code, Nand) else self.code

    @cached_property
    def basis(self) -> Basis:
        return Basis(self.code)

    @cached_property
    def radius(self) -> int:
        return self.code.radius

    @property
    def rows(self) -> int:
        """The bytes of a full word."""
        return self.code.data_symbols + self.code.parity_symbols

    @property
    def front_bits(self) -> int:
        """The zeros that fill a full word's first byte."""
        return -self.bch.k % BYTE_BITS

    @property
    def back_bits(self) -> int:
        """What fills the bytes after the parity. In a NAND sector that may be more than a byte."""
        return BYTE_BITS * self.code.parity_symbols - (self.bch.n - self.bch.k)

    @property
    def bit_order(self) -> Map:
        """Turns a byte of the stream into one of the code, and back."""
        order = tuple(1 << bit for bit in range(BYTE_BITS))
        return order[::-1] if isinstance(self.code, Nand) and self.code.swap else order

    @property
    def blank(self) -> int:
        """The byte of the stream that stands for eight zeros."""
        return 0xFF if isinstance(self.code, Nand) and self.code.erased else 0

    @property
    def steps(self) -> int:
        """The cycles of each of the solver's rounds."""
        return -(-self._entries // self.lanes)

    @property
    def lanes(self) -> int:
        """The entries that the solver renews in a cycle: the fewest that keep up with the words."""
        most_steps, lanes = self.rows // self.radius, 1
        while lanes < self._entries and -(-self._entries // lanes) > most_steps:
            lanes *= 2
        return min(lanes, self._entries)

    @property
    def _entries(self) -> int:
        return 2 * self.radius + 3

    def overfull(self, m: Module, framed: stream.Interface, rows: int) -> Value:
        """Beside a framer's last byte: whether all `rows` came, with a one among the front bits."""
        if not self.front_bits:
            return Const(0)
        byte: data.View = framed.p
        seen, stray = Signal(), Signal()
        m.d.comb += stray.eq(Mux(byte.row == 0, byte.data[-self.front_bits :].any(), seen))
        with m.If(framed.valid):
            m.d.sync += seen.eq(stray)
        return stray & (byte.row == rows - 1)
