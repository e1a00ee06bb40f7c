"""One core in a LiteX SoC: its CSRs, its bus, its streams and its clock domain."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from amaranth.lib import wiring
from amaranth.lib.wiring import In
from litex.gen import LiteXModule
from litex.soc.interconnect.csr import CSRField, CSRStatus
from litex.soc.interconnect.csr_eventmanager import EventManager, EventSourcePulse
from litex.soc.interconnect.stream import Endpoint
from migen import Signal
from migen.genlib.cdc import MultiReg, PulseSynchronizer

from litegf.gateware.core import Core
from litegf.gateware.fabric.adapters.wishbone import bus_signature
from litegf.gateware.fabric.port import STATUS_BITS, STATUS_MEANINGS, WORD_BITS
from litegf.gateware.fabric.stream import Stream
from litegf.soc.component import bus_nets, stream_nets, word_bus
from litegf.soc.crossing import BusCrossing, StreamCrossing


class CoreInstance(LiteXModule):
    """What `add_core` returns. Each of the core's streams is an attribute of the stream's name: a
    LiteX endpoint in the core's clock domain. The CSRs, the bus and the interrupt are in `sys`."""

    def __init__(self, core: Core, name: str, domain: str, in_step: bool) -> None:
        self.core, self.name, self.domain, self.in_step = core, name, domain, in_step
        self.bus = word_bus()
        self.identity = CSRStatus(
            WORD_BITS,
            name="identity",
            reset=core.identity,
            description='Read-only: ASCII "GF", the core\'s number, the version of the port.',
        )
        self.status = CSRStatus(
            name="status",
            fields=[
                CSRField(str(flag.name).lower(), description=text)
                for flag, text in STATUS_MEANINGS.items()
            ],
            description="Read-only. The `status` operation clears the error flags.",
        )
        self.ev = EventManager()
        self.ev.done = EventSourcePulse(name="done", description="Background work has ended.")
        self.ev.finalize()
        self._flags = Signal(STATUS_BITS, name=f"{name}_flags")
        self.comb += [field.eq(self._flags[field.offset]) for field in self.status.fields.fields]

        self._taken: set[str] = set()
        # Internal: each with its nets, by the name of its stream.
        self.converters: dict[str, tuple[wiring.Component, dict[str, Any]]] = {}
        self._nets = self._control_nets()
        for stream in core.streams:
            endpoint = Endpoint(list(stream.fields.items()), name=f"{name}_{stream.name}")
            setattr(self, stream.name, endpoint)
            self._nets |= stream_nets(stream, endpoint)

    def endpoint(self, stream: str, domain: str = "sys", *, narrow: bool = False) -> Endpoint:
        """The named stream's endpoint in any clock domain, behind a FIFO if the core is in another.

        With `narrow`, a stream of several lanes moves a symbol at a time, as the DMA needs.
        A stream has one other end, so it can be asked for once.
        """
        streams = {declared.name: declared for declared in self.core.streams}
        if stream not in streams:
            raise ValueError(
                f"{self.name} has no stream '{stream}'; it has {', '.join(streams) or 'none'}"
            )
        if stream in self._taken:
            raise ValueError(f"{self.name}'s stream '{stream}' is connected already")
        own, declared = getattr(self, stream), streams[stream]
        if narrow and declared not in self.core.narrow.streams:
            own, declared = self._converted(declared)
        self._taken.add(stream)
        if domain == self.domain:
            return own

        incoming = declared.flow == In
        sender, receiver = (domain, self.domain) if incoming else (self.domain, domain)
        layout = list(declared.fields.items())
        fifo = StreamCrossing(layout, sender, receiver, f"{self.name}_{stream}")
        self.add_module(name=f"{stream}_crossing", module=fifo)
        self.comb += fifo.source.connect(own) if incoming else own.connect(fifo.sink)
        return fifo.sink if incoming else fifo.source

    def _converted(self, wide: Stream) -> tuple[Endpoint, Stream]:
        converter = self.core.create_converter(wide.name)
        (narrow,) = (each for each in self.core.narrow.streams if each.name == wide.name)
        endpoint = Endpoint(list(narrow.fields.items()), name=f"{self.name}_{wide.name}_narrow")
        outer, inner = ("sink", "source") if wide.flow == In else ("source", "sink")
        nets = stream_nets(replace(narrow, name=outer), endpoint)
        nets |= stream_nets(replace(wide, name=inner), getattr(self, wide.name))
        self.converters[wide.name] = converter, nets
        return endpoint, narrow

    @property
    def nets(self) -> Mapping[str, Any]:
        """Internal: a signal in the core's domain for each port of its `Peripheral`."""
        return self._nets

    def _control_nets(self) -> dict[str, Any]:
        bus, flags, done = self.bus, self._flags, self.ev.done.trigger
        if self.domain != "sys":
            bus = word_bus()
            self.bus_crossing = BusCrossing(self.bus, bus, self.domain, in_step=self.in_step)
            flags = Signal(STATUS_BITS, name=f"{self.name}_far_flags")
            self.specials += MultiReg(flags, self._flags)
            self.done_crossing = PulseSynchronizer(self.domain, "sys")
            self.comb += done.eq(self.done_crossing.o)
            done = self.done_crossing.i
        nets = bus_nets("bus", bus_signature(self.core.window), bus)
        return {"status": flags, "done": done, **nets}
