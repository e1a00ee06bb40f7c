"""Hands a word's syndromes to the solver, as many at a time as it has cells."""

from collections.abc import Sequence

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from litegf.gateware.fec.framing import count, spare_the_reset
from litegf.gateware.fec.rs.plan import Plan
from litegf.gateware.fec.rs.syndromes import summaries, word_facts
from litegf.gateware.linear import split

# One LUT chooses among four values, and the reset of the flip-flop after it gives a fifth, 0.
_CHOICE_BITS = 2


def _rows_a_part(plan: Plan) -> int:
    return 1 << _CHOICE_BITS - ceil_log2(plan.sharers)


def first_terms(plan: Plan) -> stream.Signature:
    """A step's terms are the sum of `parts` and `one`, of which one at most is not 0."""
    rows = -(-plan.code.parity_symbols // plan.cells)
    parts = -(-rows // _rows_a_part(plan))
    layout = data.ArrayLayout(plan.cells * plan.code.degree, parts)
    return stream.Signature(data.StructLayout({"parts": layout, "one": 1, **word_facts(plan)}))


class Feeder(wiring.Component):
    """Gives S(x) + x^(r + c) in `plan.steps` payloads, lowest terms first, through one register.

    The sink has a word for each lane that shares the solver, and they go one after another.

    The solver has inputs to spare in its LUTs, so adding the parts up is left to it.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        words = summaries(plan, plan.sharers)
        super().__init__({"sink": In(words), "source": Out(first_terms(plan))})
        if not plan.resets_data:
            spare_the_reset(self.source)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        plan, sink, source = self._plan, self.sink, self.source
        step, feeds = Signal(range(plan.steps)), Signal()
        advance, last_step = ~source.valid | source.ready, step == plan.steps - 1
        word, ends = Const(0, 0), last_step
        if plan.sharers > 1:
            word = Signal(range(plan.sharers), name="word")
            ends &= word == plan.sharers - 1
            count(m, word, step=feeds & last_step, clear=feeds & ends)
        m.d.comb += [feeds.eq(advance & sink.valid), sink.ready.eq(advance & ends)]
        count(m, step, step=feeds, clear=feeds & last_step)
        with m.If(advance):
            m.d.sync += source.valid.eq(sink.valid)
        with m.If(feeds):
            for name, bits in word_facts(plan).items():
                m.d.sync += source.p[name].eq(choose(split(sink.p[name], bits), word))
            m.d.sync += source.p.one.eq(last_step)

        width = plan.cells * plan.code.degree
        words = split(sink.p.syndromes, plan.code.parity_symbols * plan.code.degree)
        by_word = [split(Cat(each, Const(0, -len(each) % width)), width) for each in words]
        rows = [choose(row, word) for row in zip(*by_word, strict=True)]
        # Lanes have more cells, whose enable must come sooner.
        loads = feeds if plan.lanes == 1 else advance
        for number, part in enumerate(source.p.parts):
            first = number * _rows_a_part(plan)
            choices = rows[first : first + _rows_a_part(plan)]
            chosen = step.matches(*range(first, first + len(choices)))
            with m.If(loads):
                m.d.sync += part.eq(choose(choices, step))
            with m.If(loads & ~chosen):
                m.d.sync += part.eq(0)
        return m


def choose(choices: Sequence[Value], index: Value) -> Value:
    """As a tree of switches, which synthesis fits in one LUT. An `Array` takes it two."""
    if len(choices) == 1:
        return choices[0]
    return Mux(index[0], choose(choices[1::2], index[1:]), choose(choices[::2], index[1:]))
