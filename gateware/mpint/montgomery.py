"""The fast path: queues modular operations, and starts each as soon as its operands are ready."""

from enum import Enum
from itertools import pairwise

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.mpint.arithmetic import piped
from litegf.gateware.mpint.corrector import ACCESS
from litegf.gateware.mpint.datapath import Datapath, interval
from litegf.gateware.mpint.operations import ENTRIES, FORM, MAX_DIGITS, MODULUS
from litegf.gateware.mpint.steps import JOB, Stepper

# Commands that wait behind the next.
QUEUE = 3
# The fewest cycles from one job's start to the next's.
SPACING = 4
# A job may start with this many before it in the pipeline.
_OVERLAP = 4

# Where the order of jobs is decided, the whole table goes by this name, which no operation may use.
_TABLE = MODULUS


class Action(Enum):
    """One for each modular operation, and two that only programs have."""

    MUL = 0
    SQR = 1
    ADD = 2
    SUB = 3
    COPY = 4
    SWAP = 5
    SELECT = 6
    STASH = 7
    RECALL = 8
    SCALE = 9  # MUL, for a y of one digit
    SQR_EITHER = 10  # the square of what SELECT would give


# `choice` may be secret: it is a condition in bit 0, or the number of an entry.
COMMAND = data.StructLayout({"action": Action, "d": 5, "x": 5, "y": 5, "choice": range(ENTRIES)})

# What a job writes and reads, as far as is public.
_NAMES = data.StructLayout({"d": 5, "x": 5, "y": 5})


class MontgomeryUnit(wiring.Component):
    """`top` and `form` may change, and `access` be valid, only while the unit isn't `busy`, which
    it is from the second cycle after it takes a command.

    A read's payload must stay until its `word` comes.
    """

    def __init__(self, *, dsp: bool) -> None:
        self._dsp = dsp
        super().__init__(
            {
                "top": In(range(MAX_DIGITS)),
                "form": In(FORM),
                "command": In(stream.Signature(COMMAND)),
                "busy": Out(1),
                "access": In(stream.Signature(ACCESS, always_ready=True)),
                "word": Out(stream.Signature(WORD_BITS, always_ready=True)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.stepper = stepper = Stepper()
        m.submodules.datapath = datapath = Datapath(dsp=self._dsp)
        wiring.connect(m, stepper.step, datapath.step)
        wiring.connect(m, wiring.flipped(self.access), datapath.access)
        wiring.connect(m, datapath.word, wiring.flipped(self.word))
        m.d.comb += [stepper.top.eq(self.top), stepper.tick.eq(self._tick(m))]
        m.d.sync += [stepper.special.eq(self.form.as_value().any()), datapath.form.eq(self.form)]

        job, names = Signal(JOB, reset_less=True), Signal(_NAMES, reset_less=True)
        waiting, started = Signal(), Signal()
        start = stepper.job.valid & stepper.job.ready
        m.d.comb += stepper.job.p.eq(job)
        m.d.sync += started.eq(start)

        # A swap is two moves. The second reads its source before the first has overwritten it.
        first_of_swap, second_of_swap = Signal(), Signal()
        free = ~waiting | started & ~first_of_swap
        command, queued = self._queue(m, free)
        with m.If(free):
            m.d.sync += [waiting.eq(queued[-1]), first_of_swap.eq(command.action == Action.SWAP)]
            m.d.sync += second_of_swap.eq(0)
            self._plan(m, command, job, names)
        with m.Elif(started):
            m.d.sync += [first_of_swap.eq(0), second_of_swap.eq(1)]
            m.d.sync += [job.d.eq(names.y), names.d.eq(names.y), job.x.eq(job.y)]

        # A job waits only for those in the pipeline whose results it reads. Only register numbers
        # decide, so the timing says nothing of values, conditions or entries.
        in_flight = Signal(_OVERLAP + 2)  # a 1 for each job, from the lowest bit
        written = [Signal(5, reset_less=True, name=f"written_{age}") for age in range(_OVERLAP)]
        with m.If(started):
            m.d.sync += [older.eq(newer) for newer, older in pairwise([names.d, *written])]
        with m.If(started & ~datapath.released):
            m.d.sync += in_flight.eq(Cat(1, in_flight))
        with m.Elif(datapath.released & ~started):
            m.d.sync += in_flight.eq(in_flight >> 1)

        reads, compared = piped(m, Cat((names.x == d) | (names.y == d) for d in written)), Signal()
        may_start = second_of_swap | ~(Cat(reads, 1) & in_flight).any()
        m.d.sync += [
            compared.eq(waiting & ~start & ~started),
            stepper.job.valid.eq(compared & may_start & ~start),
            self.busy.eq(queued.any() | waiting | in_flight[0] | datapath.draining),
        ]
        return m

    def _tick(self, m: Module) -> Value:
        """The cycles in which the multiplier can take a step."""
        cycles = interval(dsp=self._dsp)
        if cycles == 1:
            return Const(1)
        phase = Signal(cycles, init=1)
        m.d.sync += phase.eq(Mux(self.busy, phase.rotate_left(1), 1))
        return phase[0]

    def _queue(self, m: Module, taken: Value) -> tuple[data.View, Value]:
        """The first command, and which places are full. One fills only when it is empty."""
        full = Signal(QUEUE)
        command, offered = self.command.p, self.command.valid
        m.d.comb += self.command.ready.eq(~full[0])
        for place, leaves in zip(full, [*~full[1:], taken], strict=True):
            with m.If(~place):
                command = piped(m, command)
            m.d.sync += place.eq(Mux(place, ~leaves, offered))
            offered = place
        return command, full

    def _plan(self, m: Module, command: data.View, job: data.View, names: data.View) -> None:
        d, x, y, condition = command.d, command.x, command.y, command.choice[0]
        entry, either = Cat(command.choice, Const(1, 1)), Mux(condition, y, x)

        def is_one_of(*actions: Action) -> Value:
            return command.action.matches(*actions)

        squares = (Action.SQR, Action.SQR_EITHER)
        m.d.sync += [
            job.product.eq(is_one_of(Action.MUL, Action.SCALE, *squares)),
            job.square.eq(is_one_of(*squares)),
            job.short.eq(is_one_of(Action.SCALE) & self.form.folds),
            job.adds.eq(is_one_of(Action.ADD, Action.SUB)),
            job.subtract.eq(is_one_of(Action.SUB)),
            job.corrected.eq(~is_one_of(Action.SWAP, Action.SELECT, Action.STASH, Action.RECALL)),
        ]
        m.d.sync += [job.d.eq(d), job.x.eq(x), job.y.eq(y)]
        m.d.sync += [names.d.eq(d), names.x.eq(x), names.y.eq(y)]
        with m.Switch(command.action):
            with m.Case(Action.SQR, Action.COPY):
                m.d.sync += [job.y.eq(x), names.y.eq(x)]
            with m.Case(Action.SUB):
                m.d.sync += [job.x.eq(y), job.y.eq(x)]
            with m.Case(Action.SWAP):
                m.d.sync += [job.x.eq(either), job.y.eq(Mux(condition, x, y))]
                m.d.sync += [job.d.eq(x), names.d.eq(x)]
            with m.Case(Action.SELECT, Action.SQR_EITHER):
                m.d.sync += [job.x.eq(either), job.y.eq(either)]
            with m.Case(Action.STASH):
                m.d.sync += [job.d.eq(entry), names.d.eq(_TABLE), names.y.eq(x)]
            with m.Case(Action.RECALL):
                m.d.sync += [job.x.eq(entry), names.x.eq(_TABLE), names.y.eq(_TABLE)]
