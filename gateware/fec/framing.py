"""Finds the blocks in a stream, and each symbol's place in its block."""

from collections.abc import Mapping

from amaranth import Module, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2


def moves(port: stream.Interface) -> Value:
    return port.valid & port.ready


def packets(fields: Mapping[str, int]) -> stream.Signature:
    """A stream inside a unit, which needs no `first`."""
    return stream.Signature(data.StructLayout({**fields, "last": 1}))


def spare_the_reset(port: stream.Interface) -> None:
    """For a source whose payload is a register. Call it before anything uses that."""
    port.payload = Signal.like(port.payload, reset_less=True)


def copy(target: data.View, origin: data.View) -> list:
    """Assignments of the fields that both have."""
    names = dict(origin.shape())
    return [target[name].eq(origin[name]) for name, _ in target.shape() if name in names]


def join(m: Module, source: stream.Interface, sink: stream.Interface) -> None:
    """Connects two streams, with the fields that both have."""
    m.d.comb += [sink.valid.eq(source.valid), source.ready.eq(sink.ready), *copy(sink.p, source.p)]


def fork(
    m: Module, source: stream.Interface, left: stream.Interface, right: stream.Interface
) -> None:
    """Gives each payload to two streams in the same cycle."""
    m.d.comb += [
        *copy(left.p, source.p),
        *copy(right.p, source.p),
        source.ready.eq(left.ready & right.ready),
        left.valid.eq(source.valid & right.ready),
        right.valid.eq(source.valid & left.ready),
    ]


def count(m: Module, counter: Signal, *, step: Value, clear: Value) -> None:
    """In this form synthesis finds the flip-flops' own enable and reset, and needs no LUTs."""
    with m.If(step):
        m.d.sync += counter.eq(counter + 1)
    with m.If(clear):
        m.d.sync += counter.eq(0)


class Framer(wiring.Component):
    """One register stage, which passes `fields` on, and ends a block at `last` or when it is full.

    A full block has `rows` rows of `depth` columns, and each column is a word. A block with no more
    than `parity` rows has no data. Beside each symbol are its `row` and `column`, and beside the
    last one also:

    - `malformed`, which the sink may set too, if `fields` has it;
    - `data_end`: the last row of the data, or of the block if it has none.

    `fills` says that the sink's next symbol makes its block full.
    """

    def __init__(
        self, fields: Mapping[str, int], rows: int, *, depth: int = 1, parity: int = 0
    ) -> None:
        self._rows, self._depth, self._parity = rows, depth, parity
        row_bits = ceil_log2(rows)
        place = {"row": row_bits, "column": ceil_log2(depth), "data_end": row_bits}
        self.fields = {**fields, **place, "malformed": 1}
        super().__init__(
            {"sink": In(packets(fields)), "source": Out(packets(self.fields)), "fills": Out(1)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink, source = self.sink, self.source
        row, data_row = Signal.like(source.p.row), Signal.like(source.p.row)
        column = Signal.like(source.p.column)
        has_data = Signal(init=self._parity == 0)

        taken, ends_row, ends = Signal(), Signal(), Signal()
        m.d.comb += [
            sink.ready.eq(~source.valid | source.ready),
            taken.eq(moves(sink)),
            ends_row.eq(column == self._depth - 1),
            self.fills.eq(ends_row & (row == self._rows - 1)),
            ends.eq(sink.p.last | self.fills),
        ]

        next_row, next_block = taken & ends_row, taken & ends
        count(m, column, step=taken, clear=next_row | next_block)
        count(m, row, step=next_row, clear=next_block)
        # Starting again after as many rows as the parity has is cheaper than subtracting them.
        reaches_data = next_row & (row == self._parity - 1)
        count(m, data_row, step=next_row, clear=next_block | reaches_data)
        with m.If(reaches_data):
            m.d.sync += has_data.eq(1)
        with m.If(next_block):
            m.d.sync += has_data.eq(has_data.init)

        malformed = ~(ends_row & has_data)
        if "malformed" in dict(sink.p.shape()):
            malformed |= sink.p.malformed
        with m.If(sink.ready):
            m.d.sync += source.valid.eq(sink.valid)
        with m.If(taken):
            m.d.sync += [
                *copy(source.p, sink.p),
                source.p.row.eq(row),
                source.p.column.eq(column),
                source.p.data_end.eq(data_row),
                source.p.last.eq(ends),
                source.p.malformed.eq(malformed),
            ]
        return m
