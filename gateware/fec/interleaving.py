"""Turns a block of interleaved words into one word after another, and back.

Each direction has a memory of two blocks: it writes one while it reads the other, a symbol a
cycle. A block's first symbol leaves `TRANSPOSE_LATENCY` cycles after its last one came.
"""

from collections.abc import Mapping

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.fifo import SyncFIFO
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from litegf.gateware.fec.buffer import store
from litegf.gateware.fec.framing import Framer, copy, count, join, moves, packets

TRANSPOSE_LATENCY = 3


def word_notes(depth: int) -> dict[str, int]:
    """What must travel with each word: where its block's last row ends."""
    return {"last_column": ceil_log2(depth)}


class _Banks:
    """The two blocks' memory, and the stages that read it: address, memory, `source`.

    Its user drives `filled` and `shape_in` with a block's last symbol, and `emptied` with the
    `fetch` of its last; steps `row` and `column`; and sets the fields `beside` them.
    """

    def __init__(self, m: Module, source: stream.Interface, rows: int, depth: int) -> None:
        self._m, self._source = m, source
        self.row, self.column = Signal(range(rows)), Signal(range(depth))
        self.filled, self.emptied, self.fetch = Signal(), Signal(), Signal()
        self.writing, self.reading = Signal(), Signal()
        self.beside = Signal(source.p.shape())

        layout = data.StructLayout({"last_row": len(self.row), **word_notes(depth), "malformed": 1})
        m.submodules.shapes = shapes = SyncFIFO(width=layout.size, depth=2)
        self.shape_in, self.shape = layout(shapes.w_data), layout(shapes.r_data)
        self.room = shapes.w_rdy
        self._advance = ~source.valid | source.ready
        m.d.comb += [
            shapes.w_en.eq(self.filled),
            shapes.r_en.eq(self.emptied),
            self.fetch.eq(self._advance & shapes.r_rdy),
        ]
        m.d.sync += [
            self.writing.eq(self.writing ^ self.filled),
            self.reading.eq(self.reading ^ self.emptied),
        ]

    def carry(self, value: Value, place: Value, when: Value, into: Value) -> None:
        """Writes `value` at `place`, its column and row, and later reads it `into` the source."""
        m, source = self._m, self._source
        read = Cat(self.column, self.row, self.reading)
        symbol = store(
            m, "symbols", value, at=Cat(place, self.writing), when=when, read=read, en=self.fetch
        )
        fetched, beside = Signal(), Signal.like(self.beside)
        with m.If(self._advance):
            m.d.sync += [fetched.eq(self.fetch), source.valid.eq(fetched), beside.eq(self.beside)]
        with m.If(self._advance & fetched):
            m.d.sync += [source.p.eq(beside), into.eq(symbol)]


class Deinterleaver(wiring.Component):
    """Gives `depth` words of one length for each block, with `fields` beside each symbol.

    A `malformed` among them counts beside a block's last symbol, as the `Framer` has it.

    Where a malformed block's last row is not full, the words end in symbols of no meaning.
    """

    def __init__(self, fields: Mapping[str, int], rows: int, depth: int) -> None:
        self._fields, self._rows, self._depth = fields, rows, depth
        words = {**fields, **word_notes(depth), "malformed": 1}
        super().__init__(
            {"sink": In(packets(fields)), "source": Out(packets(words)), "fills": Out(1)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.framer = framer = Framer(self._fields, self._rows, depth=self._depth)
        join(m, self.sink, framer.sink)
        framed, banks = framer.source, _Banks(m, self.source, self._rows, self._depth)
        ends_word = banks.row == banks.shape.last_row
        m.d.comb += [
            self.fills.eq(framer.fills),
            framed.ready.eq(banks.room),
            banks.filled.eq(moves(framed) & framed.p.last),
            banks.shape_in.last_row.eq(framed.p.row),
            banks.shape_in.last_column.eq(framed.p.column),
            banks.shape_in.malformed.eq(framed.p.malformed),
            banks.emptied.eq(banks.fetch & ends_word & (banks.column == self._depth - 1)),
            *copy(banks.beside, banks.shape),
            banks.beside.last.eq(ends_word),
        ]
        count(m, banks.row, step=banks.fetch, clear=banks.fetch & ends_word)
        count(m, banks.column, step=banks.fetch & ends_word, clear=banks.emptied)
        carried = [name for name in self._fields if name != "malformed"]
        banks.carry(
            Cat(framed.p[name] for name in carried),
            Cat(framed.p.column, framed.p.row),
            moves(framed),
            Cat(self.source.p[name] for name in carried),
        )
        return m


class Interleaver(wiring.Component):
    """Makes a block of every `depth` decoded words, with its word's status beside each symbol."""

    def __init__(self, fields: Mapping[str, int], rows: int, depth: int) -> None:
        self._rows, self._depth = rows, depth
        super().__init__(
            {
                "sink": In(packets({**fields, **word_notes(depth)})),
                "source": Out(packets({**fields, "first": 1})),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink, banks = self.sink, _Banks(m, self.source, self._rows, self._depth)
        row, column = Signal.like(banks.row), Signal.like(banks.column)
        next_word = moves(sink) & sink.p.last
        count(m, row, step=moves(sink), clear=next_word)
        count(m, column, step=next_word, clear=banks.filled)
        verdict = store(
            m,
            "verdicts",
            Cat(sink.p.failed, sink.p.errors),
            at=Cat(column, banks.writing),
            when=next_word,
            read=Cat(banks.column, banks.reading),
        )

        shape, opens = banks.shape, Signal(init=1)
        ends = (banks.row == shape.last_row) & (banks.column == shape.last_column)
        m.d.comb += [
            sink.ready.eq(banks.room),
            banks.filled.eq(next_word & (column == self._depth - 1)),
            *copy(banks.shape_in, sink.p),
            banks.shape_in.last_row.eq(row),
            banks.emptied.eq(banks.fetch & ends),
            Cat(banks.beside.failed, banks.beside.errors).eq(verdict),
            banks.beside.malformed.eq(shape.malformed),
            banks.beside.first.eq(opens),
            banks.beside.last.eq(ends),
        ]
        with m.If(banks.fetch):
            m.d.sync += opens.eq(ends)
        next_row = banks.fetch & (banks.column == self._depth - 1)
        count(m, banks.column, step=banks.fetch, clear=next_row | banks.emptied)
        count(m, banks.row, step=next_row, clear=banks.emptied)
        banks.carry(sink.p.data, Cat(column, row), moves(sink), self.source.p.data)
        return m
