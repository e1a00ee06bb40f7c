"""Orders the steps of a job. The serial Karatsuba levels are a schedule, worked in place.

With operands A0 + z·A1 and B0 + z·B1, a level must add to the result

    z·(A0 + A1)(B0 + B1) + (1 + z)·(A0·B0 + z·A1·B1).

For the second term it divides the result by 1 + z, adds the two products, and multiplies by 1 + z.
For the first it sums the halves where A0 and B0 lay, and sums again to get those back. Every
product is thus added in one place, and no level needs memory of its own. The operands' words are
first used in rising order, so a job can begin while B still arrives.

The two lowest levels, which run most often, neither divide nor multiply. Their products are added
in each place where they belong: RESULT's ports are free while a column is being summed.
"""

from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed
from litegf.gateware.polymul.geometry import ECHOED_LEVELS, SPLIT_WORDS, Geometry
from litegf.gateware.polymul.operations import MODE_BITS, Memory, Mode
from litegf.gateware.polymul.walker import RESULT, STEP, step_signature

# The cycles of a job beyond its steps and their gaps.
JOB_OVERHEAD = 5

# Which of a level's three products is under way. A stack holds one for each level entered.
_NO_LEVEL, _MIDDLE, _HIGH, _LOW = range(4)
_BRANCH_BITS = 2


class Sequencer(wiring.Component):
    """A pulse on `multiply` or `sweep` starts a job. Its other inputs hold until `busy` falls."""

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        super().__init__(
            {
                "multiply": In(1),
                "mode": In(MODE_BITS),
                "sweep": In(1),
                "sweep_step": In(STEP),
                "everything": In(1),  # the sweep covers whole memories, whatever the length
                "top_word": In(geometry.address_bits),
                "arriving": In(1),  # a transfer still fills B
                "arrived": In(geometry.address_bits),  # and has come as far as this word
                "order": Out(step_signature(geometry)),
                "resting": In(1),
                "busy": Out(1),
                "ending": Out(1),  # the last busy cycle
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        order, last = self.order, self.order.last
        operand_base, result_base = order.operand_base, order.result_base
        max_depth = self._geometry.depth(self._geometry.max_bits)
        cyclic, accumulate = ((self.mode & flag).any() for flag in (Mode.CYCLIC, Mode.ACCUMULATE))

        # A run of ones, one for each serial level that the length calls for, or that remains.
        depth, remaining = Signal(max(max_depth, 1)), Signal(max(max_depth, 1))
        m.d.sync += depth.eq(Cat(self.top_word >= SPLIT_WORDS << i for i in range(max_depth)))
        stack = Signal(_BRANCH_BITS * len(depth))
        branch = stack[:_BRANCH_BITS]
        # _HIGH and _LOW, the branches with a factor 1 + z, have their top bit set.
        m.d.comb += order.echoes.eq(stack[_BRANCH_BITS - 1 :: _BRANCH_BITS])
        outermost = stack[_BRANCH_BITS : 2 * _BRANCH_BITS] == _NO_LEVEL
        # Of the level that is about to be entered, and of the one that is under way.
        will_divide, divides = (
            remaining[ECHOED_LEVELS - entered] if max_depth > ECHOED_LEVELS else Const(0)
            for entered in (0, 1)
        )

        # One adder moves each base by a piece, of `last` + 1 words, either way.
        move_operands, move_result, back = Signal(), Signal(), Signal()
        stride = Cat(last, 0) ^ back.replicate(len(result_base))
        for move, base in ((move_operands, operand_base), (move_result, result_base)):
            with m.If(move):
                m.d.sync += base.eq((Cat(1, base) + Cat(~back, stride))[1:])

        m.d.sync += [order.valid.eq(0), order.step.eq(0), order.waits.eq(0)]
        m.d.sync += Cat(move_operands, move_result, back).eq(0)
        piece_end = delayed(m, (operand_base + last)[: len(last)])
        piece_is_late = delayed(m, piece_end >= self.arrived)

        def run(**fields: int) -> Signal:
            m.d.sync += [order.valid.eq(1), order.step.eq(STEP.const(fields))]
            return order.finished

        def trim(memory: Memory) -> Signal:
            return run(sweep=1, source=1 << memory, targets=1 << memory, from_top=1)

        # Between two steps lie at most six other states. The gap hides them, and those registers.
        with m.FSM():
            with m.State("idle"):
                m.d.sync += [last.eq(Mux(self.everything, -1, self.top_word | depth))]
                m.d.sync += [remaining.eq(depth), self.busy.eq(self.multiply | self.sweep)]
                with m.If(self.multiply):
                    m.next = "trim a"
                with m.Elif(self.sweep):
                    m.next = "sweep"
            with m.State("sweep"):
                m.d.sync += [order.valid.eq(1), order.step.eq(self.sweep_step)]
                with m.If(order.finished):
                    m.next = "drain"

            with m.State("trim a"), m.If(trim(Memory.A)):
                with m.If(~accumulate):
                    m.next = "clear result"
                with m.Elif(cyclic):
                    m.next = "trim addend"
                with m.Else():
                    m.next = "begin"
            with m.State("clear result"), m.If(run(sweep=1, targets=RESULT)):
                m.next = "begin"
            with m.State("trim addend"), m.If(trim(Memory.RESULT)):
                m.next = "begin"
            with m.State("begin"):
                with m.If(remaining[0]):
                    m.next = "descend"
                with m.Else():
                    m.next = "trim b"
            # This needs all of B, so it is put off until the top of B is wanted.
            with m.State("trim b"):
                with m.If(trim(Memory.B)):
                    with m.If(depth[0]):
                        m.next = "enter high"
                    with m.Else():
                        m.next = "comba"
                m.d.sync += [order.waits.eq(self.arriving), order.step.halved.eq(depth[0])]

            with m.State("descend"):
                with m.If(remaining[0]):
                    m.d.sync += [remaining.eq(remaining >> 1), last.eq(last >> 1)]
                    m.d.sync += stack.eq(Cat(Const(_LOW, _BRANCH_BITS), stack))
                    with m.If(will_divide):
                        m.next = "divide"
                with m.Else():
                    m.next = "comba"
            with m.State("comba"):
                m.d.sync += order.waits.eq(self.arriving & piece_is_late)
                with m.If(run(comba=1)):
                    m.next = "return"
            with m.State("divide"), m.If(run(divide=1)):
                m.next = "descend"
            with m.State("enter high"):
                m.d.sync += [branch.eq(_HIGH), move_result.eq(1), move_operands.eq(1)]
                m.next = "descend"
            with m.State("pair"):
                with m.If(run(pair=1)):
                    m.d.sync += [branch.eq(_MIDDLE), move_result.eq(1)]
                    m.next = "descend"
                m.d.sync += order.step.restore.eq(divides)
            with m.State("unpair"), m.If(run(pair=1)):
                m.next = "ascend"
            with m.State("ascend"):
                m.d.sync += [remaining.eq(Cat(1, remaining)), last.eq(Cat(1, last))]
                m.d.sync += stack.eq(stack >> _BRANCH_BITS)
                m.next = "return"
            with m.State("return"), m.Switch(branch):
                with m.Case(_LOW):
                    with m.If(outermost):
                        m.next = "trim b"
                    with m.Else():
                        m.next = "enter high"
                with m.Case(_HIGH):
                    m.d.sync += [back.eq(1), move_result.eq(1), move_operands.eq(1)]
                    m.next = "pair"
                with m.Case(_MIDDLE):
                    m.d.sync += [back.eq(1), move_result.eq(1)]
                    m.next = "unpair"
                with m.Case(_NO_LEVEL):
                    with m.If(cyclic):
                        m.next = "fold"
                    with m.Else():
                        m.next = "drain"

            with m.State("fold"), m.If(run(fold=1)):
                m.next = "trim result"
            with m.State("trim result"), m.If(trim(Memory.RESULT)):
                m.next = "drain"

            with m.State("drain"), m.If(~self.resting):
                m.next = "last write"
            with m.State("last write"):
                m.next = "end"
            with m.State("end"):
                m.d.comb += self.ending.eq(1)
                m.d.sync += self.busy.eq(0)
                m.next = "idle"
        return m
