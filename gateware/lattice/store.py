"""The polynomials: two banks that hold the slots, and a third memory for the factor.

A word's bank is the parity of its index. Two indices that differ in one bit, as a butterfly's do,
thus never want the same bank. Each access names a `first` word, and perhaps such a `second` one.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed
from litegf.gateware.lattice.modular import masked, staged
from litegf.gateware.lattice.orders import SLOT_BITS
from litegf.gateware.lattice.rings import CELL_BITS, CELLS, DSA

INDEX_BITS = (DSA.cells - 1).bit_length()
PLACE = data.StructLayout({"index": INDEX_BITS, "slot": SLOT_BITS})
WORDS = data.ArrayLayout(CELL_BITS, 2)

READ_CYCLES = 6  # from the places to the words
FACTOR_CYCLES = 2
WRITE_LEAD = 2  # the places come so long before the words


class Store(wiring.Component):
    """It starts by wiping itself. A wipe takes a multiple of 256 cycles."""

    def __init__(self) -> None:
        super().__init__(
            {
                "read_at": In(data.ArrayLayout(PLACE, 2)),
                "crossed": In(1),  # steady: the two words that are read change places
                "read": Out(WORDS),
                "factor_index": In(INDEX_BITS),
                "factor": Out(CELL_BITS),
                "write_at": In(data.ArrayLayout(PLACE, 2)),
                "writes": In(2),
                "to_factor": In(1),
                "written": In(WORDS),
                "wipe": In(1),
                "wipe_to": In(SLOT_BITS),
                "wiping": Out(1, init=1),
                "wiped": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.factor = factor = memory.Memory(shape=CELL_BITS, depth=DSA.cells, init=[])
        banks = [memory.Memory(shape=CELL_BITS, depth=CELLS // 2, init=[]) for _ in range(2)]
        m.submodules.even, m.submodules.odd = banks
        self._read(m, banks, factor)
        self._write(m, banks, factor, self._count_wiped_rows(m))
        return m

    def _read(self, m: Module, banks: list[memory.Memory], factor: memory.Memory) -> None:
        rows, odd = _rows(m, self.read_at)
        ports = [bank.read_port() for bank in banks]
        for port, row in zip(ports, _exchanged(rows, odd), strict=True):
            m.d.comb += port.addr.eq(staged(m, row))
        words = [staged(m, port.data) for port in ports]
        exchange = staged(m, staged(m, odd, 2) ^ self.crossed)
        m.d.comb += self.read.eq(staged(m, Cat(_exchanged(words, exchange))))
        port = factor.read_port()
        m.d.comb += [port.addr.eq(self.factor_index), self.factor.eq(staged(m, port.data))]

    def _write(
        self, m: Module, banks: list[memory.Memory], factor: memory.Memory, wiped_row: Value
    ) -> None:
        rows, odd = _rows(m, self.write_at)
        writes = delayed(m, masked(self.writes, ~self.to_factor), WRITE_LEAD)
        targets = zip(
            (*banks, factor),
            (
                *_exchanged(list(writes), odd),
                delayed(m, self.writes[0] & self.to_factor, WRITE_LEAD),
            ),
            (*_exchanged(rows, odd), staged(m, self.write_at[0].index, WRITE_LEAD)),
            (*_exchanged(list(self.written), odd), self.written[0]),
            strict=True,
        )
        for target, enable, row, word in targets:
            port = target.write_port()
            m.d.comb += [
                port.en.eq(delayed(m, enable | self.wiping)),
                port.addr.eq(staged(m, Mux(self.wiping, wiped_row, row))),
                port.data.eq(staged(m, masked(word, ~self.wiping))),
            ]

    def _count_wiped_rows(self, m: Module) -> Value:
        row = Signal(range(CELLS // 2))
        group = row[INDEX_BITS:]
        last_group = Signal(len(group), init=(1 << len(group)) - 1)
        with m.If(self.wipe):
            m.d.sync += [self.wiping.eq(1), last_group.eq(self.wipe_to[-len(group) :])]
        with m.If(self.wiping):
            m.d.sync += row.eq(row + 1)
        m.d.sync += self.wiped.eq((row[:INDEX_BITS] == DSA.cells - 2) & (group == last_group))
        with m.If(self.wiped):
            m.d.sync += [self.wiping.eq(0), row.eq(0)]
        return row


def _rows(m: Module, places: data.View) -> tuple[list[Value], Value]:
    """After two cycles: each place's row, and the first one's bank."""
    first, second = (PLACE(staged(m, place.as_value())) for place in places)
    rows = [Cat(p.index[1:-1], p.index[-1] | p.slot[0], p.slot[1:]) for p in (first, second)]
    return [staged(m, row) for row in rows], staged(m, first.index.xor())


def _exchanged(pair: list[Value], exchange: Value) -> list[Value]:
    return [Mux(exchange, pair[1], pair[0]), Mux(exchange, pair[0], pair[1])]
