"""The Reed-Solomon decoder: three stages that each take a word's time at most, beside a buffer.

sink -> framer -+-> syndromes -> feeder -> solver -> search -+
                |                                            v
                +---------------------------------------> buffer -> source

Interleaved words are put one after another before all this, and interleaved again after it. With
several lanes, every stage is as many words wide, and `Lanes` stands for the upper four.
"""

from amaranth import Cat, Module
from amaranth.lib import stream, wiring

from litegf.gateware.catalogue.codes import ReedSolomon
from litegf.gateware.fec.buffer import BUFFER_LATENCY, WordBuffer, slots_for
from litegf.gateware.fec.framing import Framer, fork, join, packets, spare_the_reset
from litegf.gateware.fec.interleaving import (
    TRANSPOSE_LATENCY,
    Deinterleaver,
    Interleaver,
    word_notes,
)
from litegf.gateware.fec.rs.feeder import Feeder
from litegf.gateware.fec.rs.lanes import LANES_LATENCY, Lanes
from litegf.gateware.fec.rs.plan import Plan
from litegf.gateware.fec.rs.search import SEARCH_LATENCY, Search
from litegf.gateware.fec.rs.solver import Solver
from litegf.gateware.fec.rs.syndromes import Syndromes
from litegf.gateware.fec.streams import Row, Unit, decoder_streams
from litegf.gateware.linear import map_each


class Decoder(Unit):
    """Corrects e errors and f erasures in a word wherever 2e + f <= n - k.

    No cycle count depends on the errors. While the source doesn't stall:

    - full blocks go in with no gap, and each one's first symbol leaves `latency` cycles after its
      last one came;
    - a word takes as many cycles as it has symbols, but no fewer than `min_word_cycles`. The words
      of all the lanes take those cycles together.
    """

    def __init__(
        self,
        code: ReedSolomon,
        depth: int = 1,
        erasures: bool = False,
        keep_parity: bool = False,
        lanes: int = 1,
    ) -> None:
        self._plan = plan = Plan(code, erasures, lanes)
        self._row, self._keep_parity = Row(depth, lanes), keep_parity
        self._given = code.n if keep_parity else code.k
        self.min_word_cycles = plan.word_cycles

        solving = plan.solving_cycles + LANES_LATENCY * (lanes > 1)
        # From the framer's register: the syndromes and the feeder have one each too.
        self._word_latency = 2 + solving + code.n + SEARCH_LATENCY + BUFFER_LATENCY
        self.latency = 1 + self._word_latency
        if (turns := self._row.transfers) > 1:
            self.latency += 1 + 2 * TRANSPOSE_LATENCY + turns * code.n - 1 + self._given - 1
        super().__init__(decoder_streams(code, erasures, lanes))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        plan, code, depth = self._plan, self._plan.code, self._row.transfers
        fields, results = (each.fields for each in decoder_streams(code, plan.erasures, plan.lanes))
        sink = self.sink
        if plan.lanes > 1:
            # Inside, `spare` lies above the symbols, and so passes through the memories with them.
            fields["data"] += fields.pop("spare")
            results["data"] += results.pop("spare")
            fields["malformed"] = 1
            sink = packets(fields).create()
            join(m, self.sink, sink)
            m.d.comb += [
                sink.p.data.eq(Cat(self.sink.p.data, self.sink.p.spare)),
                sink.p.malformed.eq(self._row.is_cut(self.sink.p.spare)),
            ]

        if depth == 1:
            decoded = self._decode_words(m, sink, fields, {})
            fills = m.submodules.framer.fills
        else:
            m.submodules.deinterleaver = before = Deinterleaver(fields, code.n, depth)
            m.submodules.interleaver = after = Interleaver(results, code.n, depth)
            notes = {**word_notes(depth), "malformed": 1}
            join(m, sink, before.sink)
            join(m, self._decode_words(m, before.source, fields, notes), after.sink)
            decoded, fills = after.source, before.fills
        join(m, decoded, self.source)
        m.d.comb += self.fills.eq(fills)
        if plan.lanes > 1:
            m.d.comb += self.source.p.spare.eq(decoded.p.data[len(self.source.p.data) :])
        return m

    def _decode_words(
        self, m: Module, words: stream.Interface, fields: dict[str, int], notes: dict[str, int]
    ) -> stream.Interface:
        plan, code = self._plan, self._plan.code
        slots = slots_for(code.n, self._given, self._word_latency + (plan.lanes > 1))
        bits = plan.lanes * code.degree
        m.submodules.framer = framer = Framer(
            {**fields, **notes, "element": bits}, code.n, parity=code.parity_symbols
        )
        if plan.lanes > 1:
            spare_the_reset(framer.source)
            m.submodules.lanes = entrance = lanes = Lanes(plan)
        else:
            m.submodules.syndromes = entrance = syndromes = Syndromes(plan)
            m.submodules.feeder = feeder = Feeder(plan)
            m.submodules.solver = solver = Solver(plan)
            m.submodules.search = search = Search(plan)
        m.submodules.buffer = buffer = WordBuffer(
            code.degree,
            code.n,
            plan.count_bits,
            slots,
            notes,
            lanes=plan.lanes,
            extra_bits=fields["data"] - bits,
        )

        join(m, words, framer.sink)
        framed = framer.source
        fork(m, framed, entrance.sink, buffer.sink)
        m.d.comb += [
            framer.sink.p.element.eq(map_each([plan.enter] * plan.lanes, words.p.data[:bits])),
            buffer.sink.p.end.eq(framed.p.row if self._keep_parity else framed.p.data_end),
        ]
        if plan.lanes > 1:
            for found, applied in zip(
                lanes.sources, (buffer.corrections, *buffer.others), strict=True
            ):
                wiring.connect(m, found, applied)
        else:
            wiring.connect(m, syndromes.source, feeder.sink)
            wiring.connect(m, feeder.source, solver.sink)
            wiring.connect(m, syndromes.places, solver.places)
            wiring.connect(m, solver.source, search.sink)
            wiring.connect(m, search.source, buffer.corrections)
        return buffer.source
