"""Carries Wishbone accesses and streams between the SoC's clock and a core's own."""

from litex.gen import LiteXModule
from litex.soc.interconnect import wishbone
from litex.soc.interconnect.stream import AsyncFIFO, Endpoint
from migen import (
    Cat,
    ClockDomain,
    ClockDomainsRenamer,
    ClockSignal,
    If,
    Module,
    ResetSignal,
    Signal,
)
from migen.genlib.cdc import MultiReg

# With fewer, a FIFO couldn't pass a word in every cycle.
_PLACES = 8


class BusCrossing(LiteXModule):
    """One access at a time goes from `near`, in `sys`, to `far`, in `domain`.

    Each side flips a bit when it has done its part. The address and the data stand still meanwhile.
    The two bits are never reset: a reset of one side alone would look like a flip to the other.

    Unless the clocks are `in_step`, each side reads the other's bit through two flip-flops. If they
    are, a write is acknowledged at once, and so takes no longer than it does with one clock.
    """

    def __init__(
        self, near: wishbone.Interface, far: wishbone.Interface, domain: str, *, in_step: bool
    ) -> None:
        asked, asked_there, answered, answered_here = (
            Signal(name=name, reset_less=True)
            for name in ("asked", "asked_there", "answered", "answered_here")
        )
        request = Cat(near.adr, near.dat_w, near.sel, near.we)
        held_request = Signal(len(request), name="held_request", reset_less=True)
        held_answer = Signal(len(far.dat_r), name="held_answer", reset_less=True)

        # After a reset or a bus timeout, the access that is under way is nobody's.
        awaited = Signal(name="awaited")
        wanted, free = near.cyc & near.stb, asked == answered_here
        self.sync += If(~wanted | near.ack, awaited.eq(0)).Elif(
            free & ~awaited, awaited.eq(1), asked.eq(~asked), held_request.eq(request)
        )
        if in_step:
            self.comb += asked_there.eq(asked), answered_here.eq(answered)
            answer = Signal(len(held_answer), name="answer", reset_less=True)
            self.sync += near.ack.eq(wanted & ~near.ack & free & (awaited | near.we))
            self.sync += answer.eq(held_answer)
            self.comb += near.dat_r.eq(answer)
        else:
            self.specials += MultiReg(asked, asked_there, domain), MultiReg(answered, answered_here)
            self.comb += near.ack.eq(awaited & free), near.dat_r.eq(held_answer)

        pending = asked_there != answered
        self.comb += [
            Cat(far.adr, far.dat_w, far.sel, far.we).eq(held_request),
            far.cyc.eq(pending),
            far.stb.eq(pending),
        ]
        far_clock = getattr(self.sync, domain)
        far_clock += If(pending & far.ack, answered.eq(~answered), held_answer.eq(far.dat_r))


class StreamCrossing(LiteXModule):
    """A FIFO from `sink`, in the clock domain `sender`, to `source`, in `receiver`.

    It wipes itself: after a pause and after a reset, it fills every place with zeros that the far
    side drops. A reset of either side empties it.
    """

    def __init__(
        self, layout: list[tuple[str, int]], sender: str, receiver: str, name: str
    ) -> None:
        self.sink, self.source = Endpoint(layout), Endpoint(layout)
        self.writer = writer = _Side(sender, f"{name}_write")
        self.reader = reader = _Side(receiver, f"{name}_read")
        writer.listen_to(reader)
        reader.listen_to(writer)
        renamed = ClockDomainsRenamer({"write": writer.domain.name, "read": reader.domain.name})
        self.fifo = fifo = renamed(AsyncFIFO([*layout, ("filler", 1)], _PLACES))

        # Counts as many idle cycles as there are places, and then as many fillers.
        idle = Signal(max=2 * _PLACES + 1, name=f"{name}_idle")
        pausing, filling = idle < _PLACES, (idle >= _PLACES) & (idle < 2 * _PLACES)
        write_clock = getattr(self.sync, writer.domain.name)
        write_clock += If(self.sink.valid | writer.still, idle.eq(0)).Elif(
            pausing | filling & fifo.sink.ready, idle.eq(idle + 1)
        )
        self.comb += [
            If(self.sink.valid, self.sink.connect(fifo.sink, omit={"valid", "ready"})),
            fifo.sink.filler.eq(~self.sink.valid),
            fifo.sink.valid.eq((self.sink.valid | filling) & ~writer.still),
            self.sink.ready.eq(fifo.sink.ready & ~writer.still),
            fifo.source.connect(self.source, omit={"valid", "ready", "filler"}),
            self.source.valid.eq(fifo.source.valid & ~fifo.source.filler & ~reader.still),
            fifo.source.ready.eq(self.source.ready | fifo.source.filler),
        ]


class _Side(Module):
    """Resets one pointer of a FIFO, as `domain`, only while both sides stand `still`.

    A reset may be shorter than a cycle of the other clock. So it becomes a request, which stands
    until the other side agrees. Nothing here is ever reset.
    """

    def __init__(self, clock: str, name: str) -> None:
        self.domain = ClockDomain(name)
        self.clock_domains += self.domain
        self.still, self.asks, self.agrees, self._asked, self._agreed, due, clears = (
            Signal(name=f"{name}_{part}", reset_less=True)
            for part in ("still", "asks", "agrees", "asked", "agreed", "due", "clears")
        )
        self.comb += self.domain.clk.eq(ClockSignal(clock)), self.domain.rst.eq(clears)
        reset, edge = ResetSignal(clock), getattr(self.sync, name)
        edge += [
            due.eq(reset | due & ~(self.asks & self._agreed)),
            # A new request waits until the last agreement has been withdrawn.
            self.asks.eq(due & (self.asks | ~self._agreed)),
            self.agrees.eq(self._asked),
            clears.eq(self._agreed | self._asked),
            self.still.eq(reset | due | self._agreed | self._asked),
        ]

    def listen_to(self, other: "_Side") -> None:
        self.specials += [
            MultiReg(other.asks, self._asked, self.domain.name),
            MultiReg(other.agrees, self._agreed, self.domain.name),
        ]
