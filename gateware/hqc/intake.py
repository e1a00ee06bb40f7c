"""Takes the jobs' input into one register, from `sink` or from `put`."""

from amaranth import Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed, wire
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.hqc.operations import MAX_WEIGHT

# What a unit that takes input has. A word passes when it `wants` one and one is `offered`, and is
# in `input` from the next cycle until the unit wants another.
TAKER = {
    "expects": Out(1),  # its job may yet want a word
    "wants": Out(1),
    "offered": In(1),
    "input": In(WORD_BITS),
}


class Intake(wiring.Component):
    """After `reverse` it first stacks up `count` words, and then offers them, the last first.

    While `wiping`, it zeroes a place of that stack in each cycle.
    """

    def __init__(self, sink: stream.Signature) -> None:
        super().__init__(
            {
                **{name: member.flip() for name, member in TAKER.items()},
                "sink": In(sink),
                "put": In(1),
                "operand": In(WORD_BITS),  # holds from `put` to `answered`
                "answered": Out(1),
                "unwanted": Out(1),  # goes with `answered`
                "reverse": In(1),
                "count": In(range(MAX_WEIGHT + 1)),
                "wiping": In(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.stack = stack = Memory(
            shape=WORD_BITS, depth=MAX_WEIGHT + 1, init=[], attrs={"no_rw_check": 1}
        )
        write, read = stack.write_port(), stack.read_port()
        putting, reversing, stacking, unstacking = (Signal() for _ in range(4))
        top, at_bottom = Signal.like(self.count), Signal()
        comes = wire(m, putting | self.sink.valid)
        is_open = wire(m, Mux(reversing, stacking, self.wants))
        pushes = wire(m, stacking & comes)
        pops = delayed(m, unstacking & self.wants | self.wiping)
        m.d.comb += [
            self.sink.ready.eq(is_open & ~putting),
            self.offered.eq(Mux(reversing, unstacking, comes)),
            self.unwanted.eq(putting & ~Mux(reversing, stacking, self.expects)),
            self.answered.eq(putting & is_open | self.unwanted),
            write.en.eq(delayed(m, pushes | self.wiping)),
            write.addr.eq(delayed(m, top)),
            write.data.eq(self.input),
            read.addr.eq(top),
        ]
        m.d.sync += [
            putting.eq(self.put | putting & ~self.answered),
            # By then the last word has been written, and read again.
            unstacking.eq(reversing & ~stacking & delayed(m, reversing & ~stacking)),
        ]
        with m.If(self.wiping):
            m.d.sync += self.input.eq(0)
        with m.Elif(stacking | self.wants):
            outside = Mux(putting, self.operand, self.sink.p.data)
            m.d.sync += self.input.eq(Mux(unstacking, read.data, outside))

        with m.If(self.reverse):
            m.d.sync += [top.eq(self.count), at_bottom.eq(self.count == 1)]
            m.d.sync += [reversing.eq(1), stacking.eq(1)]
        with m.Elif(pushes & ~at_bottom):
            m.d.sync += [top.eq(top - 1), at_bottom.eq(top == 2)]
        with m.Elif(pushes):
            m.d.sync += stacking.eq(0)
        with m.Elif(pops):
            m.d.sync += top.eq(top + 1)
        with m.If(~self.reverse & ~self.expects):
            m.d.sync += [reversing.eq(0), stacking.eq(0)]
        return m
