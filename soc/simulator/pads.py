"""The simulated SoC's pins, and the gateware behind those that only a simulator has."""

from typing import Any

from litex.build.generic_platform import Pins, Subsignal
from litex.build.io import CRG
from litex.build.sim import SimPlatform
from litex.gen import LiteXModule
from litex.soc.cores.uart import RS232PHY, RS232PHYModel
from litex.soc.interconnect.csr import CSRStorage
from migen import ClockDomain, Finish, If

from litegf.soc.simulator.usb_bridge import UsbBridge


def create_platform() -> SimPlatform:
    serial = [
        Subsignal(f"{side}_{name}", Pins(width))
        for side in ("source", "sink")
        for name, width in (("valid", 1), ("ready", 1), ("data", 8))
    ]
    host = [Subsignal("idle", Pins(1)), Subsignal("finish", Pins(1))]
    clocks = [(f"{domain}_clk", 0, Pins(1)) for domain in ("sys", "core")]
    return SimPlatform("SIM", [*clocks, ("serial", 0, *serial), ("host", 0, *host)])


def connect_pads(soc: Any, *, trace: bool) -> None:
    """Gives `soc` its clocks, its console, and LiteX's `sim_trace`, `sim_marker`, `sim_finish`."""
    platform = soc.platform
    soc.crg = CRG(platform.request("sys_clk"))
    if soc.preset.second_clock:
        soc.cd_core = core = ClockDomain("core")
        soc.comb += core.clk.eq(platform.request("core_clk")), core.rst.eq(soc.crg.cd_sys.rst)
    host, baud = RS232PHYModel(platform.request("serial")), soc.preset.uart_baudrate
    if baud:
        soc.usb_bridge = bridge = UsbBridge(host, soc.sys_clk_freq, baud)
        soc.add_console(RS232PHY(bridge.pins, soc.sys_clk_freq, baud), baud)
    else:
        soc.add_console(host, None)
    soc.host = _Host(platform.request("host"), soc.uart, [bridge.busy] if baud else [])
    platform.add_debug(soc, reset=int(trace))


class _Host(LiteXModule):
    def __init__(self, pads: Any, uart: Any, busy: list[Any]) -> None:
        self.waiting = CSRStorage(
            name="waiting", description="Set while firmware waits for input: the simulator sleeps."
        )
        quiet = ~uart.rx_fifo.source.valid & ~uart.tx_fifo.source.valid
        for signal in busy:
            quiet &= ~signal
        self.comb += pads.idle.eq(self.waiting.storage & quiet)
        self.sync += If(pads.finish, Finish())
