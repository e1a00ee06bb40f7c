"""From several words that come side by side to their corrections, with solvers that they share.

    lane 3 -> syndromes -+                      +-> search -> lane 3
    lane 2 -> syndromes -+-> feeder -> solver --+-> search -> lane 2
    ...                                             ...

A solver takes its lanes in turn, the highest first, so lane 0's corrections are the last to end.
"""

from collections.abc import Sequence

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from litegf.gateware.expressions import delayed, local_register
from litegf.gateware.fec.buffer import corrections
from litegf.gateware.fec.framing import moves, packets
from litegf.gateware.fec.rs.feeder import Feeder, choose
from litegf.gateware.fec.rs.plan import Plan
from litegf.gateware.fec.rs.search import Search
from litegf.gateware.fec.rs.solver import Solver
from litegf.gateware.fec.rs.syndromes import Syndromes, word_facts
from litegf.gateware.late_reset import add_with_late_reset

# Its register before the syndromes, theirs before the sums, and one before the searches.
LANES_LATENCY = 3


class Lanes(wiring.Component):
    """Holds back a word's last row until the solvers and the searches will be free for it.

    After that nothing waits, so no handshake has to cross from one lane to another.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        code, lanes = plan.code, plan.lanes
        rows = {"element": lanes * code.degree, "erased": lanes * plan.erasures}
        super().__init__(
            {
                "sink": In(packets({**rows, "row": ceil_log2(code.n)})),
                "sources": Out(corrections(code.degree, code.n, plan.count_bits)).array(lanes),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        plan, sink = self._plan, self.sink
        self._pace(m)
        # This register stays beside the handshake, and the syndromes' own is in their lane.
        rows = sink.p.shape()(delayed(m, sink.p.as_value(), resets=False))
        valid = delayed(m, moves(sink))
        for number, first in enumerate(range(0, plan.lanes, plan.sharers)):
            group, lanes = Module(), range(plan.lanes)[first : first + plan.sharers]
            all_syndromes, searches = (
                [Syndromes(plan) for _ in lanes],
                [Search(plan) for _ in lanes],
            )
            for lane, syndromes, search in zip(lanes, all_syndromes, searches, strict=True):
                group.submodules[f"syndromes{lane}"] = syndromes
                group.submodules[f"search{lane}"] = search
                group.d.comb += [
                    syndromes.sink.valid.eq(valid),
                    syndromes.sink.p.last.eq(rows.last),
                    syndromes.sink.p.element.eq(rows.element.word_select(lane, plan.code.degree)),
                    syndromes.sink.p.erased.eq(rows.erased[lane] if plan.erasures else 0),
                    syndromes.sink.p.row.eq(rows.row),
                ]
            self._share_a_solver(group, all_syndromes, searches)
            stale = add_with_late_reset(m, f"group{number}", group, platform)
            for lane, search in zip(lanes, searches, strict=True):
                found, given = search.source, self.sources[lane]
                m.d.comb += [given.valid.eq(found.valid & ~stale), given.p.eq(found.p)]
        return m

    def _pace(self, m: Module) -> None:
        """From one `last` to the next pass the first word's rows, and the solver's time."""
        sink, least = self.sink, self._plan.word_cycles - 1
        free, is_long, left = Signal(init=1), Signal(), Signal.like(sink.p.row)
        m.d.comb += sink.ready.eq(free | ~sink.p.last)
        m.d.sync += [
            left.eq(Mux(free, Mux(is_long, sink.p.row, least), left - 1)),
            free.eq(Mux(free, ~(sink.valid & sink.p.last), left == 1)),
        ]
        with m.If(moves(sink)):
            m.d.sync += is_long.eq(~sink.p.last & (is_long | (sink.p.row == least)))

    def _share_a_solver(
        self, m: Module, syndromes: Sequence[Syndromes], searches: Sequence[Search]
    ) -> None:
        plan = self._plan.for_solver_of(len(syndromes))
        m.submodules.feeder = feeder = Feeder(plan)
        m.submodules.solver = solver = Solver(plan)

        first = syndromes[0].source
        m.d.comb += [feeder.sink.valid.eq(first.valid), first.ready.eq(feeder.sink.ready)]
        for name in ("syndromes", *word_facts(plan)):
            each = [lane.source.p[name] for lane in syndromes]
            if name == "last_row":
                each = each[:1] * plan.sharers
            m.d.comb += feeder.sink.p[name].eq(Cat(each[::-1]))
        wiring.connect(m, feeder.source, solver.sink)

        turn = Signal(range(plan.sharers))
        m.d.comb += solver.source.ready.eq(1)
        with m.If(solver.source.valid):
            m.d.sync += turn.eq(Mux(turn == plan.sharers - 1, 0, turn + 1))
        places = [lane.places.payload for lane in reversed(syndromes)]
        m.d.comb += solver.places.payload.eq(choose(places, turn))
        solution = delayed(m, Value.cast(solver.source.payload), resets=False)
        for place, (lane, search) in enumerate(zip(syndromes, searches, strict=True)):
            has_turn = turn == plan.sharers - 1 - place
            m.d.comb += [
                lane.places.ready.eq(solver.places.ready & has_turn),
                search.sink.payload.eq(solution),
                search.sink.valid.eq(
                    local_register(m, solver.source.valid & has_turn, resets=True)
                ),
            ]
