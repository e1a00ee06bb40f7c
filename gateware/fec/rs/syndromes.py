"""The decoder's first stage: a word's values at the code's roots, and where its erasures are."""

from amaranth import Module, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.fifo import SyncFIFO
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from litegf.gateware.expressions import LOCAL_COPY, delayed, local_register
from litegf.gateware.fec.framing import moves, packets, spare_the_reset
from litegf.gateware.fec.rs.plan import Plan


def word_facts(plan: Plan) -> dict[str, int]:
    """What the solver needs to know of a word, beside its syndromes."""
    erasures = {"erasures": plan.count_bits, "too_many": 1, "last_place": plan.code.degree}
    return {"last_row": ceil_log2(plan.code.n), **(erasures if plan.erasures else {})}


def summaries(plan: Plan, words: int = 1) -> stream.Signature:
    """Each field has a part for each of so many words."""
    fields = {"syndromes": plan.code.parity_symbols * plan.code.degree, **word_facts(plan)}
    return stream.Signature(data.StructLayout({k: words * bits for k, bits in fields.items()}))


class Syndromes(wiring.Component):
    """Horner's rule at every root at once. `source` has the sums a cycle after the last symbol.

    They wait there in registers of their own, so only the next word's last symbol can be held up.
    With several lanes, `Lanes` does that for them all, and the sums come a cycle later.

    An erasure's locator depends on how far it is from the word's end, which is not yet known when
    it comes. So `places` queues base^row for each, and the summary has that of the last row.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        bits = plan.code.degree
        symbols = {"element": bits, "erased": int(plan.erasures), "row": ceil_log2(plan.code.n)}
        super().__init__(
            {
                "sink": In(packets(symbols)),
                "source": Out(summaries(plan)),
                "places": Out(stream.Signature(bits)),
            }
        )
        if not plan.resets_data:
            spare_the_reset(self.source)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source, roots = self.source, self._plan.code.roots
        syndromes, has_lanes = source.p.syndromes, self._plan.lanes > 1
        sums, updated = Signal.like(syndromes, reset_less=has_lanes), Signal.like(syndromes)
        scaled = self._plan.basis.scale_each(roots, sums)
        symbol, comes, ends = self._take(m)
        m.d.comb += updated.eq(scaled ^ symbol.element.replicate(len(roots)))
        with m.If(comes):
            m.d.sync += sums.eq(updated)
        with m.If(source.ready):
            m.d.sync += source.valid.eq(0)
        with m.If(ends):
            if not has_lanes:
                m.d.sync += sums.eq(0)
            m.d.sync += [
                source.valid.eq(1),
                syndromes.eq(updated),
                source.p.last_row.eq(symbol.row),
            ]
        if has_lanes:
            clears = Signal(init=1, attrs=LOCAL_COPY)  # so it stands for their reset too
            m.d.sync += clears.eq(self.sink.valid & self.sink.p.last)
            with m.If(clears):
                m.d.sync += sums.eq(0)
        if self._plan.erasures:
            self._note_erasures(m, symbol, comes, ends)
        return m

    def _take(self, m: Module) -> tuple[data.View, Value, Value]:
        """The symbol, whether it comes, and whether it ends its word."""
        sink, ends = self.sink, Signal()
        m.d.comb += [
            sink.ready.eq(1 if self._plan.lanes > 1 else ~(sink.p.last & self.source.valid)),
            ends.eq(moves(sink) & sink.p.last),
        ]
        if self._plan.lanes == 1:
            return sink.p, moves(sink), ends
        # Lanes lie far apart, so each wide net has a register of its own, and no LUT after it.
        symbol = sink.p.shape()(delayed(m, sink.p.as_value(), resets=False))
        return symbol, local_register(m, sink.valid), local_register(m, ends)

    def _note_erasures(self, m: Module, symbol: data.View, comes: Value, ends: Value) -> None:
        plan, summary = self._plan, self.source.p
        # It never fills: the solver, the feeder and `source` hold a word each, and one comes in.
        depth = 1 << ceil_log2(4 * plan.capacity)
        m.submodules.queue = queue = SyncFIFO(width=plan.code.degree, depth=depth)
        wiring.connect(m, queue.r_stream, wiring.flipped(self.places))

        place, noted, too_many = Signal(plan.code.degree, init=1), Signal(plan.count_bits), Signal()
        fits = noted != plan.capacity
        m.d.comb += [queue.w_data.eq(place), queue.w_en.eq(comes & symbol.erased & fits)]
        now_noted, now_too_many = noted + (symbol.erased & fits), too_many | symbol.erased & ~fits
        with m.If(comes):
            m.d.sync += [
                place.eq(plan.basis.scale_each([plan.code.base], place)),
                noted.eq(now_noted),
                too_many.eq(now_too_many),
            ]
        with m.If(ends):
            m.d.sync += [
                summary.last_place.eq(place),
                summary.erasures.eq(now_noted),
                summary.too_many.eq(now_too_many),
                *(signal.eq(signal.init) for signal in (place, noted, too_many)),
            ]
