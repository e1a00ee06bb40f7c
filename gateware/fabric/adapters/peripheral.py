"""A core with its bus adapter: the unit that a SoC instantiates."""

from amaranth import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.core import Core
from litegf.gateware.fabric.adapters.arbiter import Arbiter
from litegf.gateware.fabric.adapters.wishbone import WishboneAdapter, bus_signature
from litegf.gateware.fabric.in_step import Skid
from litegf.gateware.fabric.port import STATUS_BITS, WORD_BITS, PortSignature


class Peripheral(wiring.Component):
    """The core's streams pass through. With `direct`, it also has a port for the dispatcher of
    custom instructions. `in_step` says that it is in the fast clock."""

    def __init__(self, core: Core, *, direct: bool = False, in_step: bool = False) -> None:
        self._core, self._in_step = core, in_step
        members = {
            "bus": In(bus_signature(core.window)),
            "status": Out(STATUS_BITS),
            "done": Out(1),
        }
        members |= {stream.name: stream.flow(stream.signature) for stream in core.streams}
        if direct:
            members["direct"] = In(PortSignature())
        super().__init__(members)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.core = core = self._core.create()
        m.submodules.adapter = adapter = WishboneAdapter(self._core.window)
        wiring.connect(m, wiring.flipped(self.bus), adapter.bus)
        if self._core.window:
            wiring.connect(m, adapter.window, core.window)
        for stream in self._core.streams:
            wiring.connect(
                m, wiring.flipped(getattr(self, stream.name)), getattr(core, stream.name)
            )
        if "direct" in self.signature.members:
            m.submodules.arbiter = arbiter = Arbiter()
            wiring.connect(m, wiring.flipped(self.direct), arbiter.direct)
            wiring.connect(m, adapter.port, arbiter.bus)
            wiring.connect(m, arbiter.core.request, core.port.request)
            response = core.port.response
            if self._in_step:
                # The crossing's `ready` comes too late to move a core's whole pipeline.
                m.submodules.skid = skid = Skid(WORD_BITS)
                wiring.connect(m, response, skid.sink)
                response = skid.source
            wiring.connect(m, response, arbiter.core.response)
        else:
            wiring.connect(m, adapter.port, core.port)
        m.d.sync += [self.status.eq(core.status), self.done.eq(core.done)]
        return m
