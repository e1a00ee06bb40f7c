"""The last stage: fills D, sends it through the reducer to a register, and says when it is in."""

from typing import TYPE_CHECKING

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed, wire
from litegf.gateware.gf2m import operations as ops
from litegf.gateware.gf2m.datapath import Source
from litegf.gateware.gf2m.instruction import PROGRESS, REGISTER_BITS, issued_signature
from litegf.gateware.gf2m.limbs import LIMB_BITS
from litegf.gateware.gf2m.multiplier import LATENCY

if TYPE_CHECKING:
    from litegf.gateware.gf2m.parameters import Gf2m


class WriteBack(wiring.Component):
    """It takes the signatures of the loader's `place` and the datapath's `control`, whose widths
    depend on the fields. `places` are those of the product's step of the cycle before."""

    def __init__(self, core: "Gf2m", *, place: wiring.Signature, control: wiring.Signature) -> None:
        self._core = core
        super().__init__(
            {
                "issued": In(issued_signature(core.digits)),
                "place": In(place),
                "places": In(control.members["places"].shape),
                "field": In(len(core.fields)),
                "clearing": In(REGISTER_BITS),
                "control": Out(control),
                "progress": Out(PROGRESS),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        held, go, control, progress = self.issued.held, self.issued.go, self.control, self.progress
        moves = wire(m, go.moves | go.swaps | self.issued.second_copy)
        # Bit i describes the step of i + 1 cycles ago.
        steps = Signal(LATENCY)
        m.d.sync += steps.eq(Cat(go.multiplies, steps))
        completes = delayed(m, go.multiplies & held.step.last, LATENCY)
        self._fill(m, moves, steps)
        self._route(m, completes)

        # A load of A or B, or a clear, is written at once. All else may need the reducer.
        plain_write = go.clears | go.loads & ~held.load.to_d
        ends_d = go.loads & held.load.to_d & held.load.ends
        reducing = moves | ends_d | go.multiplies | steps.any() | control.shifting
        m.d.comb += [
            control.start.eq(completes | moves | ends_d | plain_write),
            progress.multiplying.eq(steps.any()),
        ]
        # D is busy for as long as is known only once a reducer that shifts has started.
        may_shift = not all(map(self._core.keeps_pace, self._core.fields))
        m.d.sync += [
            progress.d_is_free.eq(
                ~reducing & ~(may_shift & delayed(m, completes | moves | ends_d))
            ),
            progress.drained.eq(~reducing & ~plain_write & ~control.starting),
        ]
        return m

    def _fill(self, m: Module, moves: Value, steps: Value) -> None:
        """What D takes in, and which of its digits do."""
        issued, control = self.issued, self.control
        go, load = issued.go, issued.held.load
        per_limb = LIMB_BITS // self._core.digit_bits
        # A's and B's loads fill every limb of D, and the register file takes the one that counts.
        everything = wire(m, moves | go.loads & (~load.to_d | load.starts))
        zeroes = go.clears
        if not self._core.full_width:
            zeroes |= delayed(m, go.multiplies & issued.held.step.opens, LATENCY - 1)
        zero_above_first = zeroes | go.loads & load.starts
        m.d.comb += [
            control.digits.eq(Mux(go.multiplies, issued.held.step.digits, 0)),
            control.source.eq(issued.held.source),
            control.arrives.eq(steps[-1]),
            control.places.eq(delayed(m, Mux(steps[0], self.places, 0), LATENCY - 1)),
            control.bus.eq(issued.operands),
            control.adds_bus.eq(issued.work.loads & load.to_d & ~load.starts & ~steps[-1]),
            control.enable.eq(
                Cat(
                    everything | go.loads & self.place.d_limb[i // per_limb]
                    for i in range(len(control.enable))
                )
            ),
            control.zero.eq(Cat(zeroes, zero_above_first.replicate(len(control.zero)))),
        ]

    def _route(self, m: Module, completes: Value) -> None:
        """Where D goes. That is set in every cycle, whether or not the work can go yet."""
        issued, chosen = self.issued, self.control.route
        held, work, load = issued.held, issued.work, issued.held.load

        def route(register: Value | int, limbs: Value | int, reduce: Value | int) -> None:
            m.d.comb += [
                chosen.d.eq(register),
                chosen.write.eq(limbs),
                chosen.reduce.eq(Mux(reduce, self.field, 0)),
            ]

        # A product's instruction has left by the time that the product is complete.
        with m.If(work.multiplies & held.step.last):
            m.d.sync += self.progress.product_register.eq(held.d)
        target, spoiled = (delayed(m, each, LATENCY) for each in (held.d, held.bad_register))

        with m.If(completes):
            route(target, Mux(spoiled, 0, -1), 1)
        with m.Elif(work.clears):
            route(self.clearing, -1, 0)
        with m.Elif(work.loads):
            operand = Mux(load.to_b, ops.OPERAND_B, ops.OPERAND_A)
            limbs = Mux(load.starts | load.to_d, -1, self.place.limb)
            register = Mux(load.to_d, ops.RESULT, operand)
            route(register, Mux(self.place.accepted, limbs, 0), load.to_d)
        with m.Else():
            squares = held.source[:2] == Source.SQUARE.value
            route(held.d, Mux(held.bad_register | held.bad_number, 0, -1), squares)
