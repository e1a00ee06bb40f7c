"""The command port of a core that serves one request at a time."""

from collections.abc import Mapping

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import stream, wiring

from litegf.gateware.core import Core
from litegf.gateware.expressions import delayed
from litegf.gateware.fabric.port import (
    IDENTIFY,
    REQUEST,
    STATUS,
    WORD_BITS,
    Operation,
    Status,
    StatusRegister,
)


class Frontend:
    """Registers a request, shows it to the core for one cycle, and responds in the next.

    It answers IDENTIFY, STATUS and undefined operations itself. The core drives `busy`, for the
    status, and `stall`, which holds further requests off.
    """

    operand: Value  # the request's `a`

    def __init__(self, m: Module, component: wiring.Component, core: Core) -> None:
        self._m = m
        self._answer = Signal(WORD_BITS)
        self._strobes: dict[Operation, Signal] = {}
        m.submodules.status = self._status = StatusRegister()
        self.stall = Signal()
        self.busy = self._status.busy

        request, response = component.port.request, component.port.response
        serving = Signal()
        upcoming, code = self._take(request, response, serving)
        m.d.sync += serving.eq(upcoming)
        for operation in (*core.operations, IDENTIFY, STATUS):
            self._strobes[operation] = strobe = Signal(name=operation.name)
            m.d.sync += strobe.eq(upcoming & (code == operation.code))

        with m.If(self._responds(serving)):
            m.d.sync += [response.valid.eq(1), response.payload.eq(self._answer)]
        with m.Elif(response.ready):
            m.d.sync += response.valid.eq(0)

        with m.If(serving & ~Cat(self._strobes.values()).any()):
            self.refuse(Status.UNDEFINED)
        with m.If(self._strobes[IDENTIFY]):
            self.respond(core.identity)
        with m.If(self._strobes[STATUS]):
            self.respond(self._status.value)
            m.d.comb += self._status.clear.eq(1)
        m.d.comb += component.status.eq(self._status.value)

    def serves(self, *operations: Operation) -> Value:
        """High for the one cycle in which the core acts on such a request."""
        return Cat(self._strobes[operation] for operation in operations).any()

    def respond(self, value: Value | int) -> None:
        """Sets the response, which is otherwise 0, under the enclosing conditions."""
        self._m.d.comb += self._answer.eq(value)

    def refuse(self, flags: Status) -> None:
        """Raises error flags, under the enclosing conditions."""
        bits = (bit for i, bit in enumerate(self._status.raised) if flags >> i & 1)
        self._m.d.comb += [bit.eq(1) for bit in bits]

    def _take(
        self, request: stream.Interface, response: stream.Interface, serving: Value
    ) -> tuple[Value, Value]:
        """Returns whether a request is to be served in the next cycle, and its code."""
        m = self._m
        self.operand = operand = Signal(WORD_BITS, reset_less=True)
        m.d.comb += request.ready.eq(~serving & ~self.stall & (~response.valid | response.ready))
        m.d.sync += operand.eq(request.p.a)
        return request.valid & request.ready, request.p.op

    def _responds(self, serving: Value) -> Value:
        return serving


class CheckingFrontend(Frontend):
    """The same with a cycle more, for a core whose checks are too slow to share one with its work.

    Cycle 0: the request is taken. It stays in `request` until it has been answered.
    Cycle 1: the core `checks` it, and may `reject` it.
    Cycle 2: the core `serves` it, unless it was rejected.
    Cycle 3: the response is offered.

    If the core sets `defer` in cycle 2, the response follows a later pulse on `finish` instead.
    """

    def __init__(self, m: Module, component: wiring.Component, core: Core) -> None:
        self.request = Signal(REQUEST, reset_less=True)
        self.checking, self.defer, self.finish = Signal(), Signal(), Signal()
        self._rejected = Signal(Status)
        self.offered = component.port.request.p
        self._checked = {each: Signal() for each in (*core.operations, IDENTIFY, STATUS)}
        super().__init__(m, component, core)
        m.d.sync += self._rejected.eq(0)
        for flag in Status:
            with m.If(self._rejected & flag.value):
                self.refuse(flag)

    def checks(self, *operations: Operation) -> Value:
        """High for the one cycle in which the core checks such a request."""
        return Cat(self._checked[operation] for operation in operations).any()

    def fails(self, conditions: Mapping[tuple[Operation, ...], Value]) -> Value:
        """High while the core checks a request that doesn't meet its operation's condition.

        The conditions are on `offered`, so that they have cycle 0 to themselves.
        """
        return Cat(
            self.checks(*operations) & ~delayed(self._m, condition)
            for operations, condition in conditions.items()
        ).any()

    def reject(self, flag: Status) -> None:
        """Under the enclosing conditions, the request raises `flag` and is not served."""
        self._m.d.sync += self._rejected.eq(flag)

    def serves(self, *operations: Operation) -> Value:
        return super().serves(*operations) & (self._rejected == 0)

    def _take(
        self, request: stream.Interface, response: stream.Interface, serving: Value
    ) -> tuple[Value, Value]:
        m, occupied = self._m, Signal()
        accepted = request.valid & request.ready
        self.operand = self.request.a
        m.d.comb += request.ready.eq(~occupied & ~self.stall)
        m.d.sync += self.checking.eq(accepted)
        for operation, checked in self._checked.items():
            m.d.sync += checked.eq(accepted & (request.p.op == operation.code))
        with m.If(accepted):
            m.d.sync += [self.request.eq(request.p), occupied.eq(1)]
        with m.If(response.valid & response.ready):
            m.d.sync += occupied.eq(0)
        return self.checking, self.request.op

    def _responds(self, serving: Value) -> Value:
        return serving & ~self.defer | self.finish
