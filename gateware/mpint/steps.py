"""Cuts a job into steps for the datapath. Each step adds x·y + addend to its column's sum.

A product takes three passes of product scanning, so that no step waits for a quotient digit:

    PRODUCT   T = x·y
    QUOTIENT  Q = T·(-1/P) mod R
    REDUCE    (T + Q·P) / R, where each column's first step has a digit of T as its addend

The low half of T + Q·P is known to be zero, so REDUCE starts two columns below the middle and
rounds. A modulus of a special form needs PRODUCT alone, whose digits go through the `Reducer`.
The other jobs take one LINEAR pass, with a step for each digit: x·1 + y.

There are three stages, which move together as a column ends: the place in the job, the column that
comes next, and the step.
"""

from enum import Enum

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.mpint.operations import INVERSE, MAX_DIGITS, MODULUS

# Steps from the last one of a column until its digit can be read back from the scratch memory.
READ_BACK = 9

# The registers, P and its inverse come first, and then the table's entries.
PLACE_BITS = 6
ADDRESS = data.StructLayout({"digit": 3, "place": PLACE_BITS})

# The scratch memory holds the columns of T, and then the digits of Q.
SCRATCH_BITS = 5

JOB = data.StructLayout(
    {
        "product": 1,
        "square": 1,
        "short": 1,  # a product by the lowest digit of y, for a special form
        "adds": 1,  # y, in a LINEAR pass
        "subtract": 1,  # y − x, as only x can be inverted
        "corrected": 1,  # P may have to be added or subtracted
        "d": PLACE_BITS,
        "x": PLACE_BITS,
        "y": PLACE_BITS,
    }
)


class Left(Enum):
    """The first factor: the digit from the X memory in one of three forms, or a scratch digit."""

    PLAIN = 0
    DOUBLED = 1
    INVERTED = 2
    SCRATCH = 3


# What goes with a column's digit from the accumulator on. It is all zeros for one that doesn't.
TAG = data.StructLayout(
    {
        "special": 1,  # of a product that the reducer takes
        "chained": 1,  # and not its first
        "result": 1,
        "final": 1,  # ends the job
        "corrected": 1,
        "subtract": 1,
    }
)

# What a step does once it has its product. It is all zeros in a cycle without a step.
EFFECT = data.StructLayout(
    {
        "clear": 1,  # starts a sum
        "borrows": 1,  # with `clear`: at 1, to complete a negation
        "rounds": 1,  # with `clear`: at a half of the third column's unit
        "shift": 1,  # starts the next column of a sum
        "stores": 1,  # the sum's low digit goes to the scratch memory
        "tag": TAG,
    }
)

STEP = data.StructLayout(
    {
        "x": ADDRESS,
        "y": ADDRESS,
        "left": Left,
        "scratch": SCRATCH_BITS,  # where the first factor is, if there
        "by_digit": 1,  # the second factor is from the Y memory
        "by_one": 1,  # it is 1. With neither, it is 0
        "adds_digit": 1,  # the addend is from the Y memory
        "adds_column": 1,  # it is this column of T
        "column": SCRATCH_BITS,  # also where the digit is stored
        "d": PLACE_BITS,
        "effect": EFFECT,
    }
)

_PASS = data.StructLayout(
    dict.fromkeys(("product", "first_pause", "quotient", "second_pause", "reduce", "linear"), 1)
)
_DIGIT = range(MAX_DIGITS)
_COLUMN = range(2 * MAX_DIGITS)
# What follows from the length. It is looked up, as synthesis would share adders with the steps.
_PLAN = data.StructLayout(
    {
        "top": _DIGIT,
        "single": 1,
        "below_middle": _DIGIT,  # REDUCE's first column
        "reducing": _COLUMN,  # and how many follow it
        "pauses": data.ArrayLayout(data.StructLayout({"needed": 1, "more": _DIGIT}), 2),
    }
)


def _triangle(digits: int) -> int:
    return digits * (digits + 1) // 2


def pauses(digits: int) -> tuple[int, int]:
    """Idle steps before QUOTIENT and REDUCE: short operands leave too few to cover READ_BACK."""
    return max(0, READ_BACK - _triangle(digits) - 1), max(0, READ_BACK - (2 * digits - 1))


def product_steps(digits: int, *, square: bool, special: bool = False) -> int:
    product = (_triangle(digits) if square else digits**2) + 1
    return product if special else product + 2 * _triangle(digits) + digits + sum(pauses(digits))


def _plan(digits: int) -> data.Const:
    below_middle = max(0, digits - 2)
    return _PLAN.const(
        {
            "top": digits - 1,
            "single": digits == 1,
            "below_middle": below_middle,
            "reducing": 2 * digits - 1 - below_middle,
            "pauses": [{"needed": n > 0, "more": max(0, n - 1)} for n in pauses(digits)],
        }
    )


class Stepper(wiring.Component):
    """Moves in cycles with `tick`. A job's first step comes three ticks after it is taken.

    `top`, the index of the last digit, and `special` may change only between jobs.
    """

    def __init__(self) -> None:
        self._job, self._running = Signal(JOB, reset_less=True), Signal()
        self._pass = Signal(_PASS, reset_less=True)
        self._column = Signal(_COLUMN, reset_less=True)
        # The digits of the column's first step. i + j is the column.
        self._i, self._j = Signal(_DIGIT, reset_less=True), Signal(_DIGIT, reset_less=True)
        self._opens, self._last = Signal(reset_less=True), Signal(reset_less=True)  # its pass
        self._high = Signal(reset_less=True)  # it is above `top`
        self._finishing = Signal(init=1)  # the job, if there is one
        self._plan = Signal(_PLAN, reset_less=True)
        super().__init__(
            {
                "top": In(_DIGIT),
                "special": In(1),
                "tick": In(1),
                "job": In(stream.Signature(JOB)),
                "step": Out(stream.Signature(STEP, always_ready=True)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        with m.Switch(self.top):
            for digits in range(1, MAX_DIGITS + 1):
                with m.Case(digits - 1):
                    m.d.sync += self._plan.eq(_plan(digits))

        # The column that comes next, and the one under way. `more` counts steps after the first.
        coming, current = (Signal(STEP, reset_less=True, name=n) for n in ("coming", "current"))
        coming_more, more = Signal(_DIGIT), Signal(_DIGIT)
        coming_valid, valid, ends = Signal(), Signal(), Signal(init=1)
        # A square's column of an even number ends with a digit's product by itself.
        coming_diagonal, diagonal = Signal(reset_less=True), Signal(reset_less=True)

        moves = self.tick & ends
        m.d.comb += self.job.ready.eq(moves & self._finishing)
        self._walk(m, moves)
        with m.If(moves):
            pausing = self._pass.first_pause | self._pass.second_pause
            m.d.sync += coming_valid.eq(self._running & ~pausing)
            m.d.sync += coming_diagonal.eq(self._job.square & self._pass.product & ~self._column[0])
            self._describe(m, coming, coming_more)
            m.d.sync += [current.eq(coming), valid.eq(coming_valid), diagonal.eq(coming_diagonal)]
            m.d.sync += [more.eq(coming_more), ends.eq(coming_more == 0)]
        with m.Elif(self.tick):
            m.d.sync += [more.eq(more - 1), ends.eq(more == 1)]
            m.d.sync += [current.x.digit.eq(current.x.digit + 1)]
            m.d.sync += [current.y.digit.eq(current.y.digit - 1), current.adds_column.eq(0)]
            effect = current.effect
            m.d.sync += Cat(effect.clear, effect.rounds, effect.shift).eq(0)

        step = self.step.p
        m.d.comb += [self.step.valid.eq(valid & self.tick), step.eq(current)]
        m.d.comb += step.scratch[:3].eq(current.x.digit)
        with m.If(~ends):
            m.d.comb += [step.effect.stores.eq(0), step.effect.tag.eq(0)]
        with m.Elif(diagonal):
            m.d.comb += step.left.eq(Left.PLAIN)
        return m

    def _walk(self, m: Module, moves: Value) -> None:
        """Goes through a job's passes, and their columns."""
        plan, now, i, j = self._plan, self._pass, self._i, self._j
        top, single = plan.top, plan.single
        remaining = Signal(_COLUMN, reset_less=True)  # columns after this one
        closes = Signal(reset_less=True)  # this pass is the job's last

        def begin(name: str, after: Value | int, last: Value | int, final: Value | int = 0) -> None:
            first = plan.below_middle if name == "reduce" else 0
            m.d.sync += [now.eq(_PASS.const({name: 1})), self._opens.eq(1), self._high.eq(0)]
            m.d.sync += [self._column.eq(first), i.eq(0), j.eq(first)]
            m.d.sync += [remaining.eq(after), self._last.eq(last), closes.eq(final)]
            m.d.sync += self._finishing.eq(last & final)

        with m.If(moves & self._finishing):
            m.d.sync += [self._running.eq(self.job.valid), self._job.eq(self.job.p)]
            with m.If(self.job.p.product):
                begin("product", Cat(Const(1, 1), top), 0, self.special)
            with m.Else():
                begin("linear", top, single, 1)
            with m.If(~self.job.valid):
                m.d.sync += self._finishing.eq(1)
        with m.Elif(moves & ~self._last):
            m.d.sync += [self._column.eq(self._column + 1), remaining.eq(remaining - 1)]
            m.d.sync += [self._last.eq(remaining == 1), self._opens.eq(0)]
            m.d.sync += self._finishing.eq(closes & (remaining == 1))
            with m.If(j == top):
                m.d.sync += [i.eq(i + 1), self._high.eq(1)]
            with m.Else():
                m.d.sync += j.eq(j + 1)
        with m.Elif(moves):
            with m.If(now.product & plan.pauses[0].needed):
                begin("first_pause", 0, 1)
            with m.Elif(now.product | now.first_pause):
                begin("quotient", top, single)
            with m.Elif(now.quotient & plan.pauses[1].needed):
                begin("second_pause", 0, 1)
            with m.Else():
                begin("reduce", plan.reducing, 0, 1)

    def _describe(self, m: Module, step: data.View, more: Value) -> None:
        """Sets the first step of the present column, but with the effect of its last as well."""
        job, now, i, j, high = self._job, self._pass, self._i, self._j, self._high
        special, modular = now.product & self.special, now.quotient | now.reduce
        # A product's top column has only carries.
        empty = (now.product | now.reduce) & self._last | job.short & high
        effect, tag = step.effect, step.effect.tag
        m.d.sync += [
            step.x.digit.eq(Mux(now.linear | job.short, j, i)),
            step.y.digit.eq(Mux(job.short, 0, j)),
            step.x.place.eq(job.x),
            step.y.place.eq(Mux(now.quotient, INVERSE, Mux(now.reduce, MODULUS, job.y))),
            step.scratch.eq(now.reduce << SCRATCH_BITS - 1),
            step.by_digit.eq(~now.linear & ~empty),
            step.by_one.eq(now.linear),
            step.adds_digit.eq(job.adds),
            step.adds_column.eq(now.reduce),
            step.column.eq(Cat(self._column, now.quotient)),
            step.d.eq(job.d),
            effect.clear.eq(self._opens),
            effect.borrows.eq(self._opens & job.subtract),
            effect.rounds.eq(self._opens & now.reduce & ~self._plan.single),
            effect.shift.eq(~self._opens),
            effect.stores.eq(now.product | now.quotient),
            tag.special.eq(special),
            tag.chained.eq(special & ~self._opens),
            tag.result.eq(now.linear | (special | now.reduce) & high),
            tag.final.eq(self._finishing),
            tag.corrected.eq(job.corrected),
            tag.subtract.eq(job.subtract),
        ]
        with m.If(modular):
            m.d.sync += step.left.eq(Left.SCRATCH)
        with m.Elif(job.square):
            m.d.sync += step.left.eq(Left.DOUBLED)
        with m.Else():
            m.d.sync += step.left.eq(Mux(job.subtract, Left.INVERTED, Left.PLAIN))

        span = (j - i)[:3]
        with m.If(~self._running | now.linear | job.short | empty):
            m.d.sync += more.eq(0)
        with m.Elif(now.first_pause | now.second_pause):
            m.d.sync += more.eq(Mux(now.first_pause, *(each.more for each in self._plan.pauses)))
        with m.Else():
            m.d.sync += more.eq(Mux(job.square & now.product, span >> 1, span))
