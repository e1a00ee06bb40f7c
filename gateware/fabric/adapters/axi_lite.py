"""A core with its bus adapter, as an AXI4-Lite slave."""

from amaranth import Module, Mux, ResetSignal, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litegf.gateware.core import Core
from litegf.gateware.fabric.adapters.peripheral import Peripheral
from litegf.gateware.fabric.adapters.wishbone import WORD_BYTES, region_size
from litegf.gateware.fabric.port import WORD_BITS

PREFIX = "s_axi_"
OKAY, SLVERR = 0b00, 0b10


def _ports(address_bits: int) -> dict[str, wiring.Member]:
    address = {"valid": In(1), "ready": Out(1), "addr": In(address_bits), "prot": In(3)}
    response = {"valid": Out(1), "ready": In(1), "resp": Out(2)}
    channels = {
        "aw": address,
        "w": {"valid": In(1), "ready": Out(1), "data": In(WORD_BITS), "strb": In(WORD_BYTES)},
        "b": response,
        "ar": address,
        "r": {**response, "data": Out(WORD_BITS)},
    }
    return {
        f"{PREFIX}{channel}{name}": member
        for channel, members in channels.items()
        for name, member in members.items()
    }


class AxiLitePeripheral(wiring.Component):
    """`Peripheral`, with byte addresses on AXI4-Lite in place of its Wishbone bus.

    It serves one access at a time, and takes the address and the data only as that ends, so it
    needn't store them. Reads and writes can't starve each other: a response that is waiting keeps
    the next access of its own kind back for a cycle at least.

    A register takes whole words. A write of some of its bytes does nothing, and gets SLVERR.
    """

    def __init__(self, core: Core) -> None:
        self._core, self._inner = core, Peripheral(core)
        members = dict(self._inner.signature.members)
        del members["bus"]
        super().__init__(_ports(exact_log2(region_size(core.window))) | members)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.peripheral = inner = self._inner
        m.d.comb += [self.status.eq(inner.status), self.done.eq(inner.done)]
        for stream in self._core.streams:
            outside = wiring.flipped(getattr(self, stream.name))
            wiring.connect(m, outside, getattr(inner, stream.name))

        bus = inner.bus
        active, writing, written, read = Signal(), Signal(), Signal(), Signal()
        address = Mux(writing, self.s_axi_awaddr, self.s_axi_araddr)
        m.d.comb += [
            bus.cyc.eq(active),
            bus.stb.eq(active),
            bus.adr.eq(address[exact_log2(WORD_BYTES) :]),
            # A master may leave a channel undefined while it is idle.
            bus.dat_w.eq(Mux(writing, self.s_axi_wdata, 0)),
            bus.sel.eq(self.s_axi_wstrb),
            self.s_axi_awready.eq(bus.ack & writing),
            self.s_axi_wready.eq(bus.ack & writing),
            self.s_axi_arready.eq(bus.ack & ~writing),
            # No response is offered in a reset, even before its first clock edge.
            self.s_axi_bvalid.eq(written & ~ResetSignal()),
            self.s_axi_rvalid.eq(read & ~ResetSignal()),
            self.s_axi_rresp.eq(OKAY),
        ]

        with m.If(written & self.s_axi_bready):
            m.d.sync += written.eq(0)
        with m.If(read & self.s_axi_rready):
            m.d.sync += [read.eq(0), self.s_axi_rdata.eq(0)]  # it may be a secret
        with m.If(bus.ack):
            m.d.sync += active.eq(0)
            with m.If(writing):
                m.d.sync += written.eq(1)
            with m.Else():
                m.d.sync += [read.eq(1), self.s_axi_rdata.eq(bus.dat_r)]
        with m.Elif(~active & self.s_axi_awvalid & self.s_axi_wvalid & ~written):
            strobes = self.s_axi_wstrb
            takes = strobes.all() | (self.s_axi_awaddr[-1] if self._core.window else 0)
            # One that is refused goes on as the read of a register, which changes nothing.
            m.d.sync += [active.eq(1), writing.eq(1), bus.we.eq(takes)]
            m.d.sync += self.s_axi_bresp.eq(Mux(takes | ~strobes.any(), OKAY, SLVERR))
        with m.Elif(~active & self.s_axi_arvalid & ~read):
            m.d.sync += [active.eq(1), writing.eq(0), bus.we.eq(0)]
        return m
