"""A tiny core that exercises the port, the window, the streams and the adapters."""

from dataclasses import dataclass, replace

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from litegf.gateware.core import Core, option
from litegf.gateware.fabric.port import IDENTIFY, STATUS, Operation, Status, StatusRegister, Window
from litegf.gateware.fabric.steps import Request
from litegf.gateware.fabric.stream import Stream

SUBTRACT = Operation("subtract", 0, "a - b")
DELAY = Operation("delay", 1, "b, after a cycles")


@dataclass(frozen=True, kw_only=True)
class Probe(Core):
    name = "probe"
    number = 31
    operations = (SUBTRACT, DELAY)
    funct3 = range(7, 8)

    width: int = option(32, "window width")
    stream_bits: int = option(0, "the width of the streams, or 0 for none")
    step: int = option(1, "what is added to each word of a stream")

    @property
    def window(self):
        return Window(size=256, width=self.width)

    @property
    def streams(self):
        sideband = (("mark", 2),)
        sink = Stream("sink", In, self.stream_bits, "Any words", sideband)
        source = Stream("source", Out, self.stream_bits, "Each of them, plus `step`", sideband)
        return (sink, source) if self.stream_bits else ()

    def constants(self):
        return {"step": self.step}

    def vectors(self):
        yield Request(SUBTRACT, 7, 2, gives=5)

    def create(self):
        return ProbeUnit(self)


class Echo(Probe):
    """A probe whose sideband is one flag, as the DMA engine takes."""

    funct3 = range(0)

    @property
    def streams(self):
        return tuple(replace(stream, sideband=(("mark", 1),)) for stream in super().streams)


class ProbeUnit(wiring.Component):
    def __init__(self, core):
        self.core = core
        super().__init__(core.signature)

    def elaborate(self, platform):
        m = Module()
        m.submodules.flags = flags = StatusRegister()
        request, response = self.port.request, self.port.response
        wait, holding = Signal(8), Signal()
        m.d.comb += [
            response.valid.eq(holding & (wait == 0)),
            request.ready.eq(~holding | response.valid & response.ready),
            self.status.eq(flags.value),
            self.done.eq(wait == 1),
        ]
        m.d.sync += wait.eq(Mux(wait == 0, 0, wait - 1))
        with m.If(request.ready):
            m.d.sync += holding.eq(request.valid)
        with m.If(request.ready & request.valid), m.Switch(request.p.op):
            with m.Case(SUBTRACT.code):
                m.d.sync += response.payload.eq(request.p.a - request.p.b)
            with m.Case(DELAY.code):
                m.d.sync += [response.payload.eq(request.p.b), wait.eq(request.p.a)]
            with m.Case(IDENTIFY.code):
                m.d.sync += response.payload.eq(self.core.identity)
            with m.Case(STATUS.code):
                m.d.sync += response.payload.eq(flags.value)
                m.d.comb += flags.clear.eq(1)
            with m.Default():
                m.d.comb += flags.raised.eq(Status.UNDEFINED)

        if self.core.streams:
            sink, source = self.sink, self.source
            m.d.comb += sink.ready.eq(~source.valid | source.ready)
            with m.If(sink.ready):
                m.d.sync += [source.valid.eq(sink.valid), source.payload.eq(sink.payload)]
                m.d.sync += source.p.data.eq(sink.p.data + self.core.step)

        width = self.core.width
        m.submodules.memory = memory = Memory(shape=width, depth=256 * 8 // width, init=[])
        write, read = memory.write_port(granularity=8), memory.read_port()
        m.d.comb += [
            write.addr.eq(self.window.addr),
            write.en.eq(self.window.w_en),
            write.data.eq(self.window.w_data),
            read.addr.eq(self.window.addr),
            self.window.r_data.eq(read.data),
        ]
        return m
