"""The command port of `polymul`: checks each request, and hands it to the unit that serves it.

    request ─▶ Frontend ─┬─▶ Sequencer ─▶ Walker ─▶ Datapath ◀─▶ ┌───────┐
                         ├─▶ BitUnit ◀─────────────────────────▶ │       │
                         └─▶ ┌───────┐                           │ Store │
    sink, source ◀─────────▶ │ Mover │ ◀───────────────────────▶ │       │
                             └───────┘                           │       │
    window ◀───────────────────────────────────────────────────▶ └───────┘

At the port:

    0      The request is taken.
    1      Its operands are checked.
    2      It is served: a job starts in the background, or a bit is fetched to be edited.
    3      The response is offered. An edit's response waits for the bit's old value.

The sequencer cuts a job into steps, such as one sum or one small product. The walker cuts a step
into micro-operations on single words, and issues one in each cycle. Counted from its issue:

    1      The store is given its addresses.
    5      Its words enter the multiplier.
    10     Their product meets the accumulator.
    11     The accumulator meets a word of RESULT.
    12     The store is given their sum.

`geometry.py` names those stages. Idle cycles between steps let each read what the last one wrote.
"""

from amaranth import Module, Signal, Value
from amaranth.lib import wiring

from litegf.gateware.core import Core
from litegf.gateware.expressions import delayed
from litegf.gateware.fabric.frontend import CheckingFrontend
from litegf.gateware.fabric.port import Operation, Status
from litegf.gateware.polymul import operations as ops
from litegf.gateware.polymul.bits import BitUnit
from litegf.gateware.polymul.datapath import Datapath
from litegf.gateware.polymul.geometry import Geometry
from litegf.gateware.polymul.mover import Mover
from litegf.gateware.polymul.operations import MEMORY_BITS, MODE_BITS, Memory, Mode
from litegf.gateware.polymul.sequencer import Sequencer
from litegf.gateware.polymul.store import MEMORIES, Store
from litegf.gateware.polymul.walker import RESULT, Walker

_NEVER_REFUSED = (ops.CYCLES, ops.MOVING, ops.STOP)
_COMMANDS = tuple(operation for operation in ops.OPERATIONS if operation not in _NEVER_REFUSED)
_FRESH_STARTS = (ops.LENGTH, ops.WIPE)  # which close a transfer that was left open
_TRANSFERS = (ops.RECEIVE, ops.SEND)
_SWEEPS = (ops.COPY, ops.ADD, ops.CLEAR, ops.WIPE)  # jobs of one pass over a memory


class PolymulUnit(wiring.Component):
    def __init__(self, core: Core, geometry: Geometry) -> None:
        self._core = core
        self._geometry = geometry
        super().__init__(core.signature)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        geometry = self._geometry
        front = CheckingFrontend(m, self, self._core)
        m.submodules.store = store = Store(geometry)
        m.submodules.bits = bits = BitUnit(geometry)
        m.submodules.mover = mover = Mover(geometry)
        m.submodules.sequencer = sequencer = Sequencer(geometry)
        m.submodules.walker = walker = Walker(geometry)
        m.submodules.datapath = datapath = Datapath(geometry)
        wiring.connect(m, sequencer.order, walker.order)
        wiring.connect(m, datapath.store, store.wide)
        wiring.connect(m, wiring.flipped(self.sink), mover.sink)
        wiring.connect(m, mover.source, wiring.flipped(self.source))

        top_bit = Signal(geometry.position_bits)  # P - 1
        busy = front.busy
        m.d.comb += [
            bits.top_bit.eq(top_bit),
            sequencer.top_word.eq(delayed(m, top_bit[geometry.offset_bits :])),
            sequencer.resting.eq(walker.resting),
            sequencer.arriving.eq(delayed(m, mover.receiving)),
            sequencer.arrived.eq(mover.arrived),
            mover.yields.eq(datapath.pairs_soon),
            walker.top_word.eq(sequencer.top_word),
            datapath.top_offset.eq(top_bit),
            datapath.op.eq(walker.op),
            datapath.en.eq(sequencer.busy),
        ]
        m.d.sync += self.done.eq(sequencer.ending)
        window_collides = self._share_narrow_side(m, store, bits, mover, busy)
        with m.If(window_collides):
            front.refuse(Status.COLLISION)

        held, has_length = front.request, Signal()
        misfits = front.fails(self._conditions(front.offered, top_bit))
        follows = front.checks(ops.MULTIPLY) & (held.a & Mode.FOLLOW).any() & mover.into_b
        with m.If(front.checks(*_COMMANDS)):
            with m.If(busy | mover.busy & ~follows & ~front.checks(*_FRESH_STARTS)):
                front.reject(Status.COLLISION)
            with m.Elif(~has_length & ~front.checks(*_FRESH_STARTS, *_TRANSFERS)):
                front.reject(Status.SEQUENCE)
            with m.Elif(misfits):
                front.reject(Status.ARGUMENT)
        with m.If(front.checking & ~busy):
            self._describe_job(m, held, sequencer, bits)

        m.d.comb += [
            bits.number.eq(held.b),
            bits.edit.eq(front.serves(ops.FLIP_BIT, ops.SET_BIT)),
            bits.gather.eq(front.serves(ops.PERMUTE)),
            mover.receive.eq(front.serves(ops.RECEIVE)),
            mover.send.eq(front.serves(ops.SEND)),
            mover.stop.eq(front.serves(ops.STOP, *_FRESH_STARTS)),
            mover.first.eq(held.a),
            mover.last.eq(held.b),
            front.defer.eq(bits.edit),
            front.finish.eq(bits.edited),
        ]
        m.d.sync += [
            sequencer.multiply.eq(front.serves(ops.MULTIPLY)),
            sequencer.sweep.eq(front.serves(*_SWEEPS) | bits.gathered),
            sequencer.everything.eq(front.serves(ops.WIPE)),
            mover.wiping.eq(busy & sequencer.sweep_step.targets.all()),
        ]
        with m.If(front.serves(ops.LENGTH)):
            m.d.sync += [top_bit.eq(held.a - 1), has_length.eq(1)]

        # Wide enough for every product of words, or every bit, and the steps around them.
        elapsed = Signal(max(2 * geometry.address_bits, geometry.position_bits, 6) + 2)
        starts = front.serves(ops.MULTIPLY, ops.PERMUTE, *_SWEEPS)
        m.d.sync += busy.eq(starts | busy & ~sequencer.ending)
        counts = delayed(m, busy & ~walker.starved)
        with m.If(delayed(m, starts)):
            m.d.sync += elapsed.eq(0)
        with m.Elif(counts):
            m.d.sync += elapsed.eq(elapsed + 1)

        with m.If(front.serves(ops.CYCLES)):
            front.respond(elapsed)
        with m.If(bits.edited):
            front.respond(bits.old_bit)
        with m.If(front.serves(*_TRANSFERS) | front.serves(ops.MOVING) & mover.busy):
            front.respond(1)
        return m

    def _share_narrow_side(
        self, m: Module, store: Store, bits: BitUnit, mover: Mover, busy: Value
    ) -> Value:
        """Gives it to the window while the core is idle. Returns whether an access is refused."""
        window, for_window, (for_mover, for_bits) = self.window, store.window, store.units
        wiring.connect(m, bits.store, for_bits)
        wiring.connect(m, mover.store, for_mover)
        m.d.comb += [
            store.chosen.eq(bits.busy),
            store.claimed.eq(bits.claims | mover.claims),
            for_window.r_en.eq(window.r_en),
            for_window.r_addr.eq(window.addr),
            for_window.w_en.eq(window.w_en),
            for_window.w_addr.eq(window.addr),
            for_window.w_data.eq(window.w_data),
            window.r_data.eq(for_window.r_data),
        ]
        return (busy | bits.busy | mover.busy) & (window.r_en | window.w_en.any())

    def _conditions(self, request: Value, top_bit: Value) -> dict[tuple[Operation, ...], Value]:
        a, b = request.a, request.b
        target, source = a[:MEMORY_BITS], a[MEMORY_BITS : 2 * MEMORY_BITS]
        small = a[2 * MEMORY_BITS :] == 0
        one_memory = small & (source == 0) & (target < MEMORIES)
        two_memories = small & (source < MEMORIES) & (target < MEMORIES)
        below_p = (b[len(top_bit) :] == 0) & (b[: len(top_bit)] <= top_bit)
        length = a[: len(top_bit) + 1]
        place = self._geometry.stream_address_bits
        return {
            (ops.LENGTH,): (a[len(length) :] == 0)
            & (length != 0)
            & (length <= self._geometry.max_bits),
            (ops.MULTIPLY,): small & (a[MODE_BITS : 2 * MEMORY_BITS] == 0),
            (ops.COPY,): two_memories,
            (ops.ADD,): one_memory & (target != Memory.RESULT),
            (ops.CLEAR,): one_memory,
            (ops.PERMUTE,): two_memories & (source != target) & below_p,
            (ops.FLIP_BIT, ops.SET_BIT): one_memory & below_p,
            _TRANSFERS: ((a | b)[place:] == 0) & (a[:place] <= b[:place]),
        }

    def _describe_job(self, m: Module, held: Value, sequencer: Sequencer, bits: BitUnit) -> None:
        """Sets the registers that the units read for as long as a job lasts."""
        target, source = held.a[:MEMORY_BITS], held.a[MEMORY_BITS : 2 * MEMORY_BITS]
        sweep = sequencer.sweep_step
        m.d.sync += [
            sequencer.mode.eq(held.a),
            bits.set.eq(held.op == ops.SET_BIT.code),
            bits.source.eq(target),
            bits.target.eq(target),
            sweep.eq(0),
            sweep.sweep.eq(1),
            sweep.targets.eq(1 << target),
        ]
        with m.Switch(held.op):
            with m.Case(ops.COPY.code):
                m.d.sync += sweep.source.eq(1 << source)
            with m.Case(ops.ADD.code):
                m.d.sync += [
                    sweep.source.eq(1 << target),
                    sweep.targets.eq(RESULT),
                    sweep.add.eq(1),
                ]
            with m.Case(ops.WIPE.code):
                m.d.sync += sweep.targets.eq(-1)
            with m.Case(ops.PERMUTE.code):
                # The sweep that follows the gather trims its stray bits.
                m.d.sync += [
                    bits.source.eq(source),
                    sweep.source.eq(1 << target),
                    sweep.from_top.eq(1),
                ]
