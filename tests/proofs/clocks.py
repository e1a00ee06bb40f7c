"""A component with two clocks in step, as the model checker can take it."""

from amaranth import DomainRenamer, EnableInserter, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In

from litegf.gateware.fabric.in_step import FAST


class OneClock(wiring.Component):
    """All is in the fast clock. `edge` marks the cycles that end with an edge of the slow one: any
    but two in a row."""

    def __init__(self, component):
        self._component, self.edge = component, Signal()
        super().__init__({**component.signature.members, "wants_edge": In(1)})

    def elaborate(self, platform):
        m, had_edge = Module(), Signal(init=1)
        m.d.comb += self.edge.eq(self.wants_edge & ~had_edge)
        m.d.sync += had_edge.eq(self.edge)
        slowed = EnableInserter(self.edge)(self._component)
        m.submodules.inner = DomainRenamer({FAST: "sync"})(slowed)
        outer = self.signature.flatten(self)
        inner = self._component.signature.flatten(self._component)
        for (_, member, ours), (_, _, theirs) in zip(outer, inner, strict=False):
            m.d.comb += theirs.eq(ours) if member.flow == In else ours.eq(theirs)
        return m
