"""Watches the pipeline, and gives the core's status: its errors, and whether it is busy."""

from collections.abc import Sequence

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.catalogue.fields import Field
from litegf.gateware.fabric.port import STATUS_BITS, Status, StatusRegister
from litegf.gateware.gf2m.instruction import issued_signature
from litegf.gateware.gf2m.lookup import per_field


class Monitor(wiring.Component):
    """An error reaches `status` two cycles after its work, or three for a load that is too long."""

    def __init__(self, fields: Sequence[Field], digits: int, *, place: wiring.Signature) -> None:
        self._fields = fields
        super().__init__(
            {
                "issued": In(issued_signature(digits)),
                "place": In(place),
                "field": In(len(fields)),
                "unknown_field": In(1),
                "program_refused": In(1),
                "occupied": In(1),
                "drained": In(1),
                "status": Out(STATUS_BITS),
                "done": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.register = register = StatusRegister()
        issued, place = self.issued, self.place
        held, work, planned, go = issued.held, issued.work, issued.planned, issued.go

        reads = go.answers & held.answer.word
        names_registers = reads | work.moves | work.multiplies | planned.swaps
        bad_operand = names_registers & (held.bad_register | held.bad_number)
        undefined, argument, sequence, has_read, past_end = (Signal() for _ in range(5))
        words = per_field(m, self.field, [field.digits() for field in self._fields])
        m.d.sync += [
            undefined.eq(issued.setting_up & held.undefined),
            argument.eq(
                bad_operand | go.selects & self.unknown_field | go.runs & self.program_refused
            ),
            sequence.eq(go.loads & ~place.accepted | planned.multiplies & place.unfinished),
            has_read.eq(reads),
            past_end.eq(held.word >= words),
        ]

        busy = self.occupied | ~self.drained
        was_working = Signal()
        m.d.sync += was_working.eq(~self.drained | was_working & busy)
        m.d.comb += [
            register.raised.eq(
                Mux(undefined, Status.UNDEFINED, 0)
                | Mux(argument | place.excess | has_read & past_end, Status.ARGUMENT, 0)
                | Mux(sequence, Status.SEQUENCE, 0)
            ),
            register.clear.eq(go.answers & held.answer.status),
            register.busy.eq(busy),
            self.status.eq(register.value),
            self.done.eq(was_working & ~busy),
        ]
        return m
