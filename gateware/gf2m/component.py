"""The core's pipeline. This file only joins its stages.

    request ─▶ Decoder ─▶ Issue ─┬─▶ Loader ─▶ WriteBack ─▶ Datapath
                            ▲    ├─▶ Selector
                            │    ├─▶ Monitor ─▶ status
                            │    ├─▶ Responder ─▶ response
                            └────┴─▶ Runner, with the programs

The datapath has the registers, the multiplier, D and the reducer.
D is the register, twice an element wide, through which every result passes. With nothing ahead
of it, an operation takes these cycles:

    0      The request is decoded and taken.
    1      Issue holds it, and its registers are fetched. One that returns nothing is acknowledged,
           and runs in the background.
    2      A load, sum, copy or square goes into D. A read picks its word.
    3      D goes through the reducer into its register. A read's response is offered; after
           another read of the same register, it is a cycle sooner.
    4      The next instruction can fetch that register.

A product of n steps issues one in each of cycles 1 to n. A step's product enters D four
cycles later, so D is reduced in cycle n + 5. A reducer that shifts adds its own cycles, and the
decoder's table says which operations first take a cycle or two to set up.
"""

from typing import TYPE_CHECKING

from amaranth import Cat, Module, Mux
from amaranth.lib import wiring

from litegf.gateware.gf2m.datapath import Datapath
from litegf.gateware.gf2m.decoder import Decoder
from litegf.gateware.gf2m.issue import Issue
from litegf.gateware.gf2m.loader import Loader
from litegf.gateware.gf2m.monitor import Monitor
from litegf.gateware.gf2m.responder import Responder
from litegf.gateware.gf2m.runner import Runner
from litegf.gateware.gf2m.schedule import Schedule
from litegf.gateware.gf2m.selector import Selector
from litegf.gateware.gf2m.writeback import WriteBack

if TYPE_CHECKING:
    from litegf.gateware.gf2m.parameters import Gf2m


class Gf2mComponent(wiring.Component):
    def __init__(self, core: "Gf2m") -> None:
        self._core, self.runner = core, Runner(core)
        super().__init__(core.signature)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        core, fields = self._core, self._core.fields
        digits = core.digits
        m.submodules.decoder = decoder = Decoder(digits, full_width=core.full_width)
        m.submodules.issue = issue = Issue(core)
        m.submodules.runner = runner = self.runner
        m.submodules.responder = responder = Responder(core.identity, digits)
        m.submodules.selector = selector = Selector(len(fields), digits)
        m.submodules.loader = loader = Loader(fields)
        m.submodules.datapath = datapath = Datapath(core)
        m.submodules.monitor = monitor = Monitor(fields, digits, place=loader.place.signature)
        m.submodules.writeback = writeback = WriteBack(
            core, place=loader.place.signature, control=datapath.control.signature.flip()
        )

        later_stages = (runner, responder, selector, writeback, monitor)
        wiring.connect(m, issue.issued, *(stage.issued for stage in later_stages))
        wiring.connect(m, loader.place, writeback.place, monitor.place)
        wiring.connect(m, runner.feed, issue.feed)
        wiring.connect(m, writeback.control, datapath.control)
        wiring.connect(m, writeback.progress, issue.progress)
        wiring.connect(m, responder.state, issue.responder)
        wiring.connect(m, responder.response, wiring.flipped(self.port.response))
        for stage in (issue, runner, loader, datapath, writeback, monitor):
            m.d.comb += stage.field.eq(selector.field)

        request, issued = self.port.request, issue.issued
        held, go = issued.held, issued.go
        m.d.comb += [
            decoder.request.eq(request.payload),
            decoder.accepted.eq(request.valid & request.ready),
            issue.valid.eq(request.valid),
            request.ready.eq(issue.ready),
            issue.plan.eq(decoder.plan),
            issue.instruction.eq(decoder.instruction),
            issue.operands.eq(Cat(request.p.a, request.p.b)),
            issue.field_changes.eq(selector.changes),
            issue.clearing_ends.eq(selector.clearing.all()),
        ]
        m.d.comb += [
            datapath.s.eq(issued.upcoming.s),
            datapath.t.eq(issued.upcoming.t),
            datapath.word_number.eq(held.word),
            datapath.paced_s.eq(Mux(runner.feed.advance, runner.feed.instruction.s, held.s)),
            writeback.clearing.eq(selector.clearing),
        ]
        m.d.comb += [
            loader.load.eq(held.load),
            loader.data.eq(issued.operands),
            loader.go.eq(go.loads),
            loader.abandon.eq(issued.work.clears),
            # Any other use of D spoils a load of it that is under way.
            loader.abandon_d.eq(go.multiplies | go.moves | go.swaps | go.loads & ~held.load.to_d),
        ]
        if core.full_width:
            m.d.comb += issue.next_step.last.eq(1)
        else:
            m.submodules.schedule = schedule = Schedule(
                [field.digits(core.digit_bits) for field in fields]
            )
            m.d.comb += [
                schedule.field.eq(selector.field),
                schedule.advance.eq(go.multiplies & ~held.step.last),
                issue.next_step.eq(schedule.next),
                writeback.places.eq(schedule.places),
            ]
        m.d.comb += [
            responder.acknowledge.eq(decoder.accepted & ~decoder.returns),
            responder.word.eq(datapath.word),
            responder.status.eq(monitor.status),
            responder.running.eq(runner.feed.running),
            runner.word.eq(responder.response.payload),
            monitor.program_refused.eq(runner.refused),
            monitor.unknown_field.eq(selector.unknown),
            monitor.occupied.eq(issue.occupied),
            monitor.drained.eq(writeback.progress.drained),
            self.status.eq(monitor.status),
            self.done.eq(monitor.done),
        ]
        return m
