"""The command port of `lattice`, and the three units that take turns at its polynomials.

    `sink` or `put` ─▶ Unpacker ─▶ Store ─▶ Packer ─▶ `source` or `get`
                                    ▲ ▼
                                 Arithmetic

Cycle 0: the request is taken.
Cycle 1: an order's operands are checked.
Cycle 2: it is served, or refused.
Cycle 3: the response is offered, and an order joins the queue.

No request waits for an order, so the CPU can run `keccak` meanwhile. No pace or address depends on
a coefficient, but for the places that a sampler's rejections decide.
"""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring

from litegf.gateware.core import Core
from litegf.gateware.expressions import delayed
from litegf.gateware.fabric.frontend import CheckingFrontend
from litegf.gateware.fabric.port import Status
from litegf.gateware.lattice import operations as ops
from litegf.gateware.lattice import orders
from litegf.gateware.lattice.arithmetic import Arithmetic
from litegf.gateware.lattice.modular import staged
from litegf.gateware.lattice.packer import Packer
from litegf.gateware.lattice.store import Store
from litegf.gateware.lattice.unpacker import Unpacker


class LatticeUnit(wiring.Component):
    def __init__(self, core: Core) -> None:
        self._core = core
        self._queue, self._store = orders.Queue(), Store()
        self._arithmetic, self._unpacker, self._packer = Arithmetic(), Unpacker(), Packer()
        super().__init__(core.signature)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        front = CheckingFrontend(m, self, self._core)
        m.submodules.queue, m.submodules.store = queue, store = self._queue, self._store
        m.submodules.arithmetic = arithmetic = self._arithmetic
        m.submodules.unpacker, m.submodules.packer = unpacker, packer = self._unpacker, self._packer

        order = queue.order
        computes = staged(m, ~(order.inputs | order.outputs | order.wipe))
        units: tuple[wiring.Component, ...] = arithmetic, unpacker, packer
        for unit, chosen in zip(units, (computes, order.inputs, order.outputs), strict=True):
            m.d.comb += [unit.order.eq(order), unit.start.eq(delayed(m, queue.soon & chosen))]
        m.d.comb += [
            store.wipe.eq(queue.soon & order.wipe),
            queue.finish.eq(Cat(store.wiped, *(unit.finish for unit in units)).any()),
            front.busy.eq(queue.busy),
        ]
        m.d.sync += self.done.eq(delayed(m, queue.busy) & ~queue.busy)
        self._take_orders(m, front)
        self._share_store(m)
        self._move_words(m, front)

        verdict = Signal(len(ops.Verdict))
        with m.If(front.serves(ops.VERDICT)):
            front.respond(verdict)
        found = Cat(packer.large, unpacker.out_of_range, unpacker.too_few)  # as in `Verdict`
        m.d.sync += verdict.eq(Mux(front.serves(ops.VERDICT), 0, verdict) | found)
        with m.If(queue.stopping):
            m.d.sync += verdict.eq(0)
        return m

    def _take_orders(self, m: Module, front: CheckingFrontend) -> None:
        queue, request = self._queue, front.request
        ordered = delayed(m, front.checking & (request.op[orders.CODE_BITS :] == 0))
        faulty = staged(m, Cat(orders.faults(request))).any()
        m.d.comb += [
            queue.push.eq(delayed(m, ordered & ~faulty & ~queue.level[-1])),
            queue.entry.eq(staged(m, Cat(orders.entry(request)))),
            queue.stop.eq(front.serves(ops.STOP)),
        ]
        with m.If(ordered & faulty):
            front.refuse(Status.ARGUMENT)
        with m.If(ordered & queue.level[-1]):
            front.refuse(Status.COLLISION)

    def _share_store(self, m: Module) -> None:
        store, order = self._store, self._queue.order
        arithmetic, unpacker, packer = self._arithmetic, self._unpacker, self._packer
        m.d.comb += [
            store.read_at.eq(arithmetic.read_at),
            store.crossed.eq(order.transform),
            store.factor_index.eq(arithmetic.factor_index),
            store.write_at.eq(arithmetic.write_at),
            store.writes.eq(arithmetic.writes | unpacker.writes),
            store.to_factor.eq(order.to_factor),
            store.written.eq(arithmetic.written),
            store.wipe_to.eq(order.d),
            arithmetic.read.eq(store.read),
            arithmetic.factor.eq(store.factor),
            packer.word.eq(store.read[0]),
            packer.wiping.eq(delayed(m, store.wiping)),
        ]
        with m.If(order.outputs):
            m.d.comb += store.read_at[0].index.eq(packer.index)
        with m.If(order.inputs):
            m.d.comb += store.write_at[0].index.eq(unpacker.index)
        with m.If(staged(m, order.inputs)):
            m.d.comb += store.written[0].eq(unpacker.word)

    def _move_words(self, m: Module, front: CheckingFrontend) -> None:
        queue, sink, source = self._queue, self.sink, self.source
        taken, given, putting = self._unpacker.input, self._packer.output, front.serves(ops.PUT)
        offered = given.valid & ~queue.stopping
        waits, first = offered & ~given.p.given, Signal(init=1)
        wanted = Mux(given.p.given, source.ready, front.serves(ops.GET))
        m.d.comb += [
            self._unpacker.stopping.eq(queue.stopping),
            taken.valid.eq(putting | sink.valid),
            taken.payload.eq(Mux(putting, front.operand, sink.p.data)),
            sink.ready.eq(taken.ready & ~putting),
            source.valid.eq(offered & given.p.given),
            source.payload.eq(Cat(given.p.data, first, given.p.last)),
            given.ready.eq(wanted | queue.stopping),
        ]
        with m.If(given.valid & given.ready):
            m.d.sync += first.eq(given.p.last)

        with m.If(putting):
            front.respond(taken.ready)
        with m.If(front.serves(ops.PROGRESS)):
            front.respond(queue.level | waits << ops.WORD_WAITS_BIT)
        with m.If(front.serves(ops.GET)):
            with m.If(waits):
                front.respond(source.p.data)
            with m.Else():
                front.refuse(Status.SEQUENCE)
