"""Holds received words until their verdicts are known, and then applies the corrections."""

from collections.abc import Mapping, Sequence

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from litegf.gateware.expressions import delayed, local_register
from litegf.gateware.fec.framing import copy, count, moves, packets
from litegf.gateware.linear import split

# From a word's last correction to its first symbol on `source`.
BUFFER_LATENCY = 4


def store(
    m: Module,
    name: str,
    value: Value,
    *,
    at: Value,
    when: Value,
    read: Value,
    en: Value | None = None,
) -> Value:
    """A memory with one port to write `value`, and one that gives what is at `read`.

    That comes in the cycle after `en`. With no `en` it comes at once, which suits a few words only.
    Callers never use a word that is read while it is written.
    """
    results = []
    for number, part in enumerate([value] if en is None else _plain_shapes(value, len(at))):
        memory = Memory(shape=len(part), depth=1 << len(at), init=[], attrs={"no_rw_check": 1})
        m.submodules[f"{name}{number}"] = memory
        writer = memory.write_port()
        reader = memory.read_port(domain="comb" if en is None else "sync")
        m.d.comb += [writer.addr.eq(at), writer.data.eq(part), writer.en.eq(when)]
        m.d.comb += [reader.addr.eq(read), *([] if en is None else [reader.en.eq(en)])]
        results.append(reader.data)
    return Cat(results)[: len(value)]


def _plain_shapes(value: Value, address_bits: int) -> list[Value]:
    """Avoids block RAM's 9-bit shape, which openXC7 has got wrong, where that is free."""
    if 4 < len(value) <= 9 and 9 <= address_bits <= 10:
        return [value.replicate(2)]
    if 4 < len(value) <= 8 and address_bits >= 12:
        return split(value, 4)
    return [value]


def corrections(symbol_bits: int, rows: int, errors_bits: int) -> stream.Signature:
    """What a search tells the buffer, which is always ready: see `WordBuffer`."""
    fields = {"row": ceil_log2(rows), "value": symbol_bits, "failed": 1, "errors": errors_bits}
    return stream.Signature(data.StructLayout({**fields, "last": 1}), always_ready=True)


def slots_for(rows: int, given: int, latency: int) -> int:
    """How many words a buffer must hold, so that full words of `rows` symbols never wait.

    It gives `given` symbols of each, the first one `latency` cycles after it took the last.
    """
    held = rows + latency + given - BUFFER_LATENCY
    return 1 << ceil_log2(-(-held // rows))


class WordBuffer(wiring.Component):
    """Two memories of `slots` words: the symbols as they came, and what to add to each.

    `sink` takes each symbol with its `row`. Beside the last are `end`, the last row to give,
    `malformed` and any `notes`, which come out beside every symbol of the word.

    `corrections` takes a `value` for every row, in any order but word after word, and with its
    `last` the verdict. It never stalls, since a word keeps its slot until it has left. A word that
    has failed, or is malformed, leaves as it came.

    With several `lanes`, as many words of one length lie side by side, each with its own verdict.
    `others` are the corrections of all but the first lane, whose own must be the last to end. Above
    the symbols, `data` has `extra_bits` that just pass through.

    Reading has four stages, which stall together: the address, the memories, a register that gives
    block RAM a cycle to itself, and the corrected symbol. Lanes lie too far apart to stall at once.
    They do so a cycle late, and their last stage keeps a symbol only if it wasn't taken.
    """

    def __init__(
        self,
        symbol_bits: int,
        rows: int,
        errors_bits: int,
        slots: int,
        notes: Mapping[str, int] | None = None,
        *,
        lanes: int = 1,
        extra_bits: int = 0,
    ) -> None:
        self._slot_bits, self._errors_bits = ceil_log2(slots), errors_bits
        self._notes = {"malformed": 1, **(notes or {})}
        word, row_bits = {"data": lanes * symbol_bits + extra_bits, **self._notes}, ceil_log2(rows)
        verdicts = {"failed": lanes, "errors": lanes * errors_bits}
        super().__init__(
            {
                "sink": In(packets({**word, "row": row_bits, "end": row_bits})),
                "corrections": In(corrections(symbol_bits, rows, errors_bits)),
                "others": In(corrections(symbol_bits, rows, errors_bits)).array(lanes - 1),
                "source": Out(packets({**word, **verdicts, "first": 1})),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink, fixes, source = self.sink, self.corrections, self.source
        # The slots being filled, searched and read. A bit more tells all judged from none.
        filling = Signal(self._slot_bits)
        searching, reading = Signal(self._slot_bits + 1), Signal(self._slot_bits + 1)
        row = Signal.like(sink.p.row)
        advance, fetch, filled, emptied = Signal(), Signal(), Signal(), Signal()
        judged = fixes.valid & fixes.p.last

        arrival = Signal(data.StructLayout({"end": len(row), **self._notes}))
        m.d.comb += copy(arrival, sink.p)
        slot = reading[:-1]
        word = arrival.shape()(
            store(m, "words", arrival.as_value(), at=filling, when=filled, read=slot)
        )
        # Each lane's name, corrections, slot and end of a word.
        lanes = [("", fixes, searching[:-1], judged)]
        for number, other in enumerate(self.others, start=1):
            own_slot, ends = Signal.like(filling), other.valid & other.p.last
            with m.If(ends):
                m.d.sync += own_slot.eq(own_slot + 1)
            lanes.append((f"lane{number}_", other, own_slot, ends))
        verdicts = [
            store(m, f"{name}verdicts", Cat(c.p.failed, c.p.errors), at=at, when=ends, read=slot)
            for name, c, at, ends in lanes
        ]
        arriving = (sink.p.data, Cat(sink.p.row, filling), moves(sink))
        writes = [
            ("symbols", *(delayed(m, each, bool(self.others), resets=False) for each in arriving)),
            *((f"{name}fixes", c.p.value, Cat(c.p.row, at), c.valid) for name, c, at, _ in lanes),
        ]
        free = ~source.valid | source.ready
        # With lanes, each memory has a copy of `advance`. A read that isn't needed does no harm.
        enables = [local_register(m, free) if self.others else fetch for _ in writes]
        symbol, *by_lane = (
            store(m, name, value, at=at, when=when, read=Cat(row, slot), en=enable)
            for (name, value, at, when), enable in zip(writes, enables, strict=True)
        )

        held = Signal(self._slot_bits + 1)
        has_word, at_end = searching != reading, row == word.end
        if self.others:
            has_word, at_end = self._foreseen(m, filling, searching, filled, fetch)
        m.d.comb += [
            sink.ready.eq(~held[-1]),
            advance.eq(~delayed(m, ~free) if self.others else free),
            fetch.eq(advance & has_word),
            filled.eq(moves(sink) & sink.p.last),
            emptied.eq(fetch & at_end),
        ]
        with m.If(filled != emptied):
            m.d.sync += held.eq(held + Cat(1, emptied.replicate(self._slot_bits)))
        for pointer, step in ((filling, filled), (searching, judged), (reading, emptied)):
            with m.If(step):
                m.d.sync += pointer.eq(pointer + 1)
        count(m, row, step=fetch, clear=emptied)

        fetched, beside = Signal(), Signal(source.p.shape(), init={"last": 1})
        failed = Cat(verdict[0] | word.malformed for verdict in verdicts)
        errors = Cat(verdict[1:] for verdict in verdicts)
        with m.If(fetch):
            m.d.sync += copy(beside, word)
            if not self.others:
                m.d.sync += [beside.failed.eq(failed), beside.errors.eq(errors)]
            m.d.sync += [beside.first.eq(beside.last), beside.last.eq(at_end)]
        if self.others:
            with m.If(advance):
                m.d.comb += source.valid.eq(delayed(m, fetch, 2))
            with m.Else():
                m.d.comb += source.valid.eq(1)
            whole = Signal.like(beside)
            m.d.comb += [whole.eq(beside), whole.data.eq(symbol)]
            m.d.comb += source.p.eq(_offered(m, advance, _moved(m, advance, whole.as_value())))
            judgements = list(map(Cat, failed, split(errors, self._errors_bits)))
            self._correct_lanes(m, enables[1:], symbol, by_lane, judgements)
            return m

        (fix,) = by_lane
        settled, received, change = Signal(), Signal(source.p.shape()), Signal.like(fix)
        with m.If(advance):
            m.d.sync += [fetched.eq(fetch), settled.eq(fetched), source.valid.eq(settled)]
        with m.If(advance & fetched):
            m.d.sync += [received.eq(beside), received.data.eq(symbol), change.eq(fix)]
        with m.If(advance & fetched & beside.failed):
            m.d.sync += [received.errors.eq(0), change.eq(0)]
        self._overrule(m, advance & fetched, beside, received, change)
        with m.If(advance & settled):
            m.d.sync += [source.p.eq(received), source.p.data.eq(received.data ^ change)]
        return m

    def _correct_lanes(
        self,
        m: Module,
        enables: Sequence[Value],
        symbols: Value,
        fixes: Sequence[Value],
        verdicts: Sequence[Value],
    ) -> None:
        given, bits = self.source.p, len(fixes[0])
        for lane, (goes, fix, verdict) in enumerate(zip(enables, fixes, verdicts, strict=True)):
            symbol, change, judged = (
                _moved(m, goes, each)
                for each in (symbols.word_select(lane, bits), fix, _moved(m, goes, verdict))
            )
            failed, errors = judged[0], judged[1:]
            parts = (
                (given.data.word_select(lane, bits), symbol ^ Mux(failed, 0, change)),
                (given.errors.word_select(lane, len(errors)), Mux(failed, 0, errors)),
                (given.failed[lane], failed),
            )
            m.d.comb += [part.eq(_offered(m, goes, value)) for part, value in parts]

    def _foreseen(
        self,
        m: Module,
        filling: Value,
        searching: Value,
        filled: Value,
        fetch: Value,
    ) -> tuple[Value, Value]:
        """Whether a word can be read, and if its next row is its last, as registers: the lanes'
        memories lie too far apart for a stall to pass through those comparisons too."""
        given = self.sink.p.end
        has_word, at_end, rows_left = Signal(), Signal(), Signal(len(given), reset_less=True)
        coming = Signal.like(searching)  # the slot after the one being read
        end = store(m, "ends", Cat(given == 0, given), at=filling, when=filled, read=coming[:-1])
        with m.If(~has_word | fetch & at_end):
            m.d.sync += [has_word.eq(searching != coming), at_end.eq(end[0]), rows_left.eq(end[1:])]
            with m.If(searching != coming):
                m.d.sync += coming.eq(coming + 1)
        with m.Elif(fetch):
            m.d.sync += [at_end.eq(rows_left == 1), rows_left.eq(rows_left - 1)]
        return has_word, at_end

    def _overrule(
        self, m: Module, when: Value, word: data.View, given: data.View, change: Signal
    ) -> None:
        """Lets a subclass replace a symbol and its verdict, from what stands beside the word."""


def _moved(m: Module, advance: Value, value: Value) -> Value:
    with m.If(advance):
        return delayed(m, value, resets=False)


def _offered(m: Module, advance: Value, value: Value) -> Value:
    """`value`, or while the stages stand still, what was offered before."""
    offered = Signal(len(value))
    m.d.comb += offered.eq(Mux(advance, value, delayed(m, offered, resets=False)))
    return offered
