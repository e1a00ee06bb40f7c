"""The command port of `mpint`: checks each request, and hands it to one of the units.

    request ─▶ held ─┬─▶ InstructionUnit ────────────────────────────────────────┬─▶ response
                     ├─────────────┬─▶ MontgomeryUnit: queue, Stepper, Datapath ─┘
                     └─▶ Runner ───┘

At the port:

    0      The request is taken.
    1      One that returns nothing is answered now. An instruction goes to its unit.
    3      Any other request has been checked. It is refused, or goes to its unit when that can.
    6      An instruction's response is offered.

A modular operation waits in the queue until its operands are ready, and then runs in the
background. The `Stepper` cuts it into steps of one multiply-accumulate each, and issues one in each
cycle. Without DSPs, every product takes several cycles more.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring

from litegf.gateware.core import Core
from litegf.gateware.expressions import delayed
from litegf.gateware.fabric.port import (
    IDENTIFY,
    REQUEST,
    STATUS,
    STATUS_BITS,
    WORD_BITS,
    Operation,
    Status,
    StatusRegister,
    is_one_of,
    named_register,
)
from litegf.gateware.mpint import operations as ops
from litegf.gateware.mpint.arithmetic import gated, piped
from litegf.gateware.mpint.instructions import Function, InstructionUnit
from litegf.gateware.mpint.montgomery import Action, MontgomeryUnit
from litegf.gateware.mpint.programs import rom
from litegf.gateware.mpint.runner import Runner

_FAST_PATH = tuple(each for each in ops.OPERATIONS if each not in ops.INSTRUCTIONS)
_SILENT = tuple(each for each in ops.OPERATIONS if not each.returns)
_STREAMING = tuple(e for e in ops.INSTRUCTIONS if e in _SILENT and e is not ops.MADDHU_INTO)
_BACKGROUND = (*ops.MODULAR, ops.RUN)
# They need the fast path to itself, and wait for that.
_EXCLUSIVE = (ops.READ, ops.WRITE, ops.LENGTH, ops.SET_FORM)
# Enough of a code to tell the instructions apart, in one LUT.
_TELLING_BITS = (0, 1, 2, 3, 5, 6)
# Enough of its code to tell a turn from the others that are answered at once, in one LUT.
_TURN_AMONG_SILENT = "--1-00--0"


class MpintComponent(wiring.Component):
    """Holds one request at a time. One that returns nothing is answered as it arrives."""

    def __init__(self, core: Core, *, limb: int, dsp: bool) -> None:
        self._identity, self._dsp = core.identity, dsp
        self._instructions = InstructionUnit(word=WORD_BITS, limb=limb, dsp=dsp)
        self._montgomery = MontgomeryUnit(dsp=dsp)
        self._runner = Runner()
        self._status = StatusRegister()
        self._held = Signal(REQUEST, reset_less=True)
        self._has_length = Signal()
        super().__init__(core.signature)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.instructions = instructions = self._instructions
        m.submodules.montgomery, m.submodules.runner = self._montgomery, self._runner
        m.submodules.status = self._status
        request, response, op = self.port.request, self.port.response, self.port.request.p.op

        blocked = Signal()  # the next request has to wait
        owed = Signal()  # the last request has had no response yet
        issuing = Signal()  # it is an instruction, and not yet in the unit
        unchecked = Signal()  # it is any other, and has just come
        queueing = Signal()  # it is background work, and not yet in its unit
        room = response.ready | ~response.valid
        m.d.comb += request.ready.eq(~blocked & room)
        self._report(m, queueing)

        instruction, (misses, elsewhere) = instructions.instruction, self._hold(m, ~blocked)
        m.d.comb += [instruction.valid.eq(issuing & ~misses), instruction.p.answer.eq(owed)]
        refused, passed = self._check(m, unchecked, issuing & misses)
        served, (answered, answer) = self._serve(m, passed)

        m.d.sync += unchecked.eq(0)
        with m.If(instruction.ready | misses):
            m.d.sync += issuing.eq(0)
        with m.If(served | refused):
            m.d.sync += queueing.eq(0)
        with m.If((served | refused | instruction.valid & instruction.ready) & ~owed):
            m.d.sync += blocked.eq(0)
        with m.If(response.ready):
            m.d.sync += response.valid.eq(0)
        with m.If(answered | instructions.result.valid | refused & owed):
            m.d.sync += [response.valid.eq(1), owed.eq(0), blocked.eq(0)]

        # A turn ends every row of a product. It needn't wait for work on other accumulators.
        disturbs = issuing & ~elsewhere
        settled = instructions.head.valid & ~disturbs & ~delayed(m, disturbs)
        turns_at_once = (op == ops.TURN.code) & settled
        early = is_one_of(op, _SILENT) | turns_at_once
        with m.If(request.valid & request.ready):
            m.d.sync += [
                issuing.eq(is_one_of(op, ops.INSTRUCTIONS)),
                unchecked.eq(~is_one_of(op, ops.INSTRUCTIONS)),
                queueing.eq(is_one_of(op, _BACKGROUND)),
                blocked.eq(~((is_one_of(op, _STREAMING) | turns_at_once) & self._dsp)),
                owed.eq(~early),
                response.valid.eq(early),
            ]

        payload = Signal(WORD_BITS, reset_less=True)
        m.d.comb += response.payload.eq(payload)
        with m.If(room):
            head = gated(instructions.head.payload, request.valid & op.matches(_TURN_AMONG_SILENT))
            late = Mux(instructions.result.valid, instructions.result.payload, answer)
            m.d.sync += payload.eq(Mux(owed, late, head))
        return m

    def _report(self, m: Module, queueing: Value) -> None:
        """Work passes from the port to the runner, and from both to the queue, with no gap."""
        status, passing = self._status, queueing | self._runner.busy
        working = delayed(m, passing | delayed(m, passing) | self._montgomery.busy)
        m.d.comb += [
            status.busy.eq(queueing | working),
            self.status.eq(status.value),
            self.done.eq(delayed(m, status.busy) & ~status.busy),
        ]

    def _hold(self, m: Module, free: Value) -> tuple[Value, Value]:
        """Keeps a request, and decodes it as an instruction. Returns whether that names an
        accumulator out of range, and whether it surely leaves accumulator 0 alone."""
        request, instruction = self.port.request.p, self._instructions.instruction.p
        function, keep = Signal(Function), Signal()
        exchanges, wide, narrow = Signal(), Signal(), Signal()
        with m.Switch(Cat(request.op[bit] for bit in _TELLING_BITS)):
            for operation in ops.INSTRUCTIONS:
                with m.Case("".join(operation.pattern[-1 - bit] for bit in _TELLING_BITS)[::-1]):
                    m.d.comb += [
                        function.eq(Function[operation.name.removesuffix("_into").upper()]),
                        keep.eq(not operation.returns or operation in (ops.EXCHANGE, ops.TURN)),
                        exchanges.eq(operation is ops.EXCHANGE),
                        wide.eq(operation.count > 2),
                        narrow.eq(operation.count == 2),
                    ]
        own = gated(request.op, wide) | request.op[0] & narrow
        index = (own | gated(request.a, exchanges))[: len(instruction.index)]
        elsewhere = wide & request.op[: len(index)].any()
        with m.If(self.port.request.valid & free):
            m.d.sync += self._held.eq(request)
            decoded = (function, index, keep, exchanges, elsewhere)
            function, index, keep, exchanges, elsewhere = (piped(m, each) for each in decoded)
            beyond = piped(m, _reaches(request.a, ops.ACCUMULATORS))
        m.d.comb += [instruction.function.eq(function), instruction.index.eq(index)]
        m.d.comb += [instruction.keep.eq(keep), instruction.a.eq(self._held.a)]
        m.d.comb += instruction.b.eq(self._held.b)
        return exchanges & beyond, elsewhere

    def _check(self, m: Module, unchecked: Value, misses: Value) -> tuple[Value, Value]:
        """Two cycles after `unchecked`: whether the request is refused, and whether it passes."""
        a, b = self._held.a, self._held.b
        registers = Cat(_reaches(named_register(a, each), ops.REGISTERS) for each in range(3))
        out_of_range = {
            ops.MODULAR: a[24:].any() | registers.any(),
            (ops.READ, ops.WRITE): _reaches(a, (ops.INVERSE + 1) * ops.WORDS),
            (ops.LENGTH,): (a[:4] == 0) | _reaches(a, ops.MAX_DIGITS + 1),
            (ops.SET_FORM,): _reaches(a, len(ops.Form)),
            (ops.SCALAR,): _reaches(a, ops.WORDS),
            (ops.RUN,): _reaches(a, len(rom().programs)) | b[ops.COUNT_BITS + 1 :].any(),
        }
        beyond = Cat(self._holds(m, *group) & piped(m, bad) for group, bad in out_of_range.items())
        unfit = piped(m, self._montgomery.top != ops.FORM_DIGITS - 1)
        causes = {
            Status.UNDEFINED: ~self._holds(m, *_FAST_PATH, IDENTIFY, STATUS),
            Status.ARGUMENT: beyond.any(),
            Status.COLLISION: self._holds(m, *_FAST_PATH) & delayed(m, self._runner.busy),
            Status.SEQUENCE: self._holds(m, *_BACKGROUND) & ~self._has_length & ~beyond[0]
            | self._holds(m, ops.SET_FORM) & unfit,
        }
        checking, missed = delayed(m, unchecked), delayed(m, misses)
        flags = Cat(causes.get(Status(1 << bit), 0) for bit in range(STATUS_BITS))
        m.d.sync += self._status.raised.eq(gated(flags, checking) | Mux(missed, Status.ARGUMENT, 0))
        return delayed(m, checking & flags.any() | missed), checking & ~flags.any()

    def _serve(self, m: Module, passes: Value) -> tuple[Value, tuple[Value, Value]]:
        """Whether the held request leaves for its unit; and whether it has an answer, and which."""
        held, montgomery, runner = self._held, self._montgomery, self._runner
        command, access, word = montgomery.command, montgomery.access, montgomery.word
        modular, exclusive = self._holds(m, *ops.MODULAR), self._holds(m, *_EXCLUSIVE)
        passed = Signal()
        served = passed & Mux(modular, command.ready, ~(exclusive & montgomery.busy))
        m.d.sync += passed.eq(passes | passed & ~served)

        def serves(*operations: Operation) -> Value:
            """A cycle late, which is the last that the request is held for."""
            return delayed(m, served & self._holds(m, *operations))

        m.d.comb += [
            access.valid.eq(serves(ops.READ, ops.WRITE)),
            access.p.write.eq(self._holds(m, ops.WRITE)),
            access.p.high.eq(held.a[0]),
            access.p.address.eq(held.a[1:9]),
            access.p.word.eq(held.b),
            runner.start.eq(serves(ops.RUN)),
            runner.store.eq(serves(ops.SCALAR)),
            runner.a.eq(held.a),
            runner.b.eq(held.b),
            self._status.clear.eq(serves(STATUS)),
        ]
        with m.If(serves(ops.LENGTH)):
            m.d.sync += [montgomery.top.eq(held.a[:4] - 1), montgomery.form.eq(ops.Form.ANY)]
            m.d.sync += self._has_length.eq(1)
        with m.If(access.valid & access.p.write & piped(m, held.a[4:9] == ops.MODULUS)):
            m.d.sync += montgomery.form.eq(ops.Form.ANY)
        with m.If(serves(ops.SET_FORM)):
            m.d.sync += montgomery.form.eq(held.a)
        self._queue(m, passed & modular)

        identifies, reports = serves(IDENTIFY), self._status.clear
        answer = gated(word.payload, word.valid) | gated(self._status.value, reports)
        answer |= Mux(identifies, self._identity, 0)
        return served, (delayed(m, word.valid | identifies | reports), piped(m, answer))

    def _queue(self, m: Module, requested: Value) -> None:
        """A request never meets a program's command, as it is refused while one runs."""
        held, command, programmed = self._held, self._montgomery.command, self._runner.command
        action = Signal(Action, reset_less=True)
        with m.Switch(held.op):
            for operation in ops.MODULAR:
                with m.Case(operation.code):
                    m.d.sync += action.eq(Action[operation.name.upper()])
        m.d.comb += [command.valid.eq(requested | programmed.valid)]
        m.d.comb += programmed.ready.eq(command.ready)
        with m.If(programmed.valid):
            m.d.comb += command.p.eq(programmed.p)
        with m.Else():
            m.d.comb += [command.p.action.eq(action), command.p.choice.eq(held.b)]
            m.d.comb += [command.p[n].eq(named_register(held.a, i)) for i, n in enumerate("dxy")]

    def _holds(self, m: Module, *operations: Operation) -> Value:
        """From the second cycle in which a request is held."""
        return piped(m, is_one_of(self._held.op, operations))


def _reaches(value: Value, limit: int) -> Value:
    """value >= limit, without a long carry chain."""
    bits = (limit - 1).bit_length()
    return value[bits:].any() | value[:bits].matches(*range(limit, 1 << bits))
