"""The first stage: evaluates each word at the code's roots, a byte in every cycle."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.fec.bch.plan import BYTE_BITS, CENTRE, Plan
from litegf.gateware.fec.framing import moves, packets
from litegf.gateware.linear import combine, map_each, split


def syndromes_stream(plan: Plan) -> stream.Signature:
    """S1, S3 and so on, and the word's last row. The even syndromes are squares of these."""
    fields = {"odd": plan.radius * plan.basis.bits, "row": range(plan.rows)}
    return stream.Signature(data.StructLayout(fields))


class Syndromes(wiring.Component):
    """Horner's rule, eight bits at a time. The result is offered in the cycle after `last`.

    Only `last` tells where the filling behind the parity is. So the bits are delayed by as many as
    that has, and the filling never arrives.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        words = packets({"data": BYTE_BITS, "row": (plan.rows - 1).bit_length()})
        super().__init__({"sink": In(words), "source": Out(syndromes_stream(plan))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        plan, code, sink, source = self._plan, self._plan.code, self.sink, self.source
        bits, powers = plan.basis.bits, range(1, 2 * plan.radius, 2)

        delayed, newest = (
            Signal(plan.back_bits),
            map_each([plan.bit_order], sink.p.data ^ plan.blank),
        )
        recent = Cat(newest, delayed)
        byte = Signal(BYTE_BITS)
        m.d.comb += byte.eq(recent[plan.back_bits :])

        # Each bit counts as a power of x, with x^0 at the centre of the word's last byte.
        places = [plan.back_bits - CENTRE + bit for bit in range(BYTE_BITS)]
        added = [
            _weighted(byte, [code.power(2, j * place) for place in places], bits) for j in powers
        ]
        opens, kept = Signal(init=1), Signal.like(source.p.odd)
        m.d.comb += [
            sink.ready.eq(~source.valid | source.ready),
            kept.eq(Mux(opens, 0, source.p.odd)),
        ]
        shifted = plan.basis.scale_each([code.power(2, BYTE_BITS * j) for j in powers], kept)

        with m.If(source.ready):
            m.d.sync += source.valid.eq(0)
        with m.If(moves(sink)):
            m.d.sync += [
                source.p.odd.eq(
                    Cat(a ^ b for a, b in zip(split(shifted, bits), added, strict=True))
                ),
                source.p.row.eq(sink.p.row),
                source.valid.eq(sink.p.last),
                opens.eq(sink.p.last),
                delayed.eq(Mux(sink.p.last, 0, recent)),
            ]
        return m


def _weighted(byte: Signal, weights: list[int], bits: int) -> Value:
    """The sum of the weights whose bit of `byte` is 1."""
    return combine([Const(weight, bits) for weight in weights], byte)
