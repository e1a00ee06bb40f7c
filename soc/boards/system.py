"""The SoC on a board's pins: clock, reset, serial port and LEDs."""

from typing import Any

from litex.gen import LiteXModule
from litex.soc.cores.clock import ECP5PLL
from litex.soc.cores.uart import RS232PHY
from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect.csr import CSRField, CSRStorage
from migen import Cat, ClockDomain, Signal
from migen.genlib.resetsync import AsyncResetSynchronizer

from litegf.soc.boards.artix7.pll import MARGIN, Pll
from litegf.soc.boards.banks import BankedRam, banks
from litegf.soc.boards.board import Board
from litegf.soc.boards.timing import Clocks
from litegf.soc.build.litex_versions import request_reset
from litegf.soc.presets import Preset
from litegf.soc.serial_line import BAUD
from litegf.soc.system import LiteGFSoC


class BoardSoC(LiteGFSoC):
    def __init__(self, board: Board, preset: Preset, *, ident: str) -> None:
        self._board = board
        platform = board.platform()
        super().__init__(platform, preset, ident=ident)
        self.crg = _ClockAndReset(platform, board, Clocks.of(preset))
        baud = preset.uart_baudrate or BAUD
        self.add_console(RS232PHY(platform.request("serial"), preset.sys_clk_freq, baud), baud)
        pads = Cat(platform.request("user_led", number) for number in range(4))
        self.leds = Leds(pads, self.crg.board_hz, preset.sys_clk_freq)
        self.comb += [platform.request(pin).eq(1) for pin in board.high_pins]

    def add_ram(
        self, name: str, origin: int, size: int, contents: Any = (), mode: str = "rwx"
    ) -> None:
        """LiteX calls this for each of the CPU's memories."""
        spans, init = memory_banks(self._board, name, size), list(contents or ())
        writes_late = self._board.device.family == "ecp5" and "w" in mode
        if len(spans) == 1 and not writes_late:
            super().add_ram(name, origin, size, init, mode)
            return
        ram = BankedRam(spans, init, writes_late=writes_late)
        self.bus.add_slave(name, ram.bus, SoCRegion(origin=origin, size=size, mode=mode))
        self.add_module(name, ram)


def memory_banks(board: Board, name: str, size: int) -> dict[str, range]:
    """The ECP5's tools waste no block RAM on a memory in one piece."""
    spans = banks(name, size)
    return spans if board.device.family == "artix7" and len(spans) > 1 else {name: range(size // 4)}


class _ClockAndReset(LiteXModule):
    """`sys` is the board's own clock if that is what was asked for, and else a PLL's: openXC7's
    MMCMs have failed to lock. With a core clock, both come from that one PLL."""

    def __init__(self, platform: Any, board: Board, clocks: Clocks) -> None:
        self.rst = Signal(name="soc_reset")
        self.cd_sys = ClockDomain("sys")
        self.cd_board = ClockDomain("board", reset_less=True)
        self.board_hz = round(1e9 / platform.default_clk_period)
        clock = platform.request(platform.default_clk_name)
        reset = self.rst | (request_reset(platform, board.reset_pin) == board.reset_level)
        self.comb += self.cd_board.clk.eq(clock)
        if clocks == Clocks(self.board_hz):
            self.comb += self.cd_sys.clk.eq(clock)
            self.specials += AsyncResetSynchronizer(self.cd_sys, reset)
            return

        self.pll = pll = Pll() if board.device.family == "artix7" else ECP5PLL()
        self.comb += pll.reset.eq(reset)
        pll.register_clkin(clock, self.board_hz)
        domains = {self.cd_sys: clocks.sys}
        if clocks.core:
            self.cd_core = ClockDomain("core")
            domains[self.cd_core] = clocks.core
            # Both domains leave reset in step, and this register may be copied near its loads.
            core_reset = Signal(name="core_reset", reset=1, reset_less=True)
            self.sync.core += core_reset.eq(self.cd_sys.rst)
            self.comb += self.cd_core.rst.eq(core_reset)
        try:
            for domain, hertz in domains.items():
                pll.create_clkout(domain, hertz, margin=MARGIN, with_reset=domain is self.cd_sys)
                domain.clk.attr.add("keep")  # constraints name it
            pll.finalize()
        except (ValueError, AssertionError):
            wanted = " and ".join(f"{hertz / 1e6:g}" for hertz in domains.values())
            flags = "--sys-clk-freq or --core-clk-freq" if clocks.core else "--sys-clk-freq"
            raise ValueError(
                f"{board.name}'s PLL can't make {wanted} MHz from "
                f"{self.board_hz / 1e6:g} MHz: choose a rounder {flags}"
            ) from None
        # The SoC's reset goes from `sys` to the PLL.
        if not clocks.core:
            platform.add_false_path_constraint(self.cd_sys.clk, pll.clkin)
        elif board.device.family == "artix7":
            # LiteX's would take in all the PLL's clocks, and so leave the crossings untimed.
            platform.add_platform_command(
                "set_false_path -from [get_clocks -of [get_nets {sys}]] "
                "-to [get_clocks -of [get_ports {board}]]",
                sys=self.cd_sys.clk,
                board=clock,
            )


class Leds(LiteXModule):
    """A heartbeat from the board's clock and one from the SoC's, so that a PLL which doesn't
    lock shows; then the self-test's outcome."""

    def __init__(self, pads: Any, board_hz: int, sys_hz: int) -> None:
        self.outcome = CSRStorage(
            name="outcome",
            fields=[
                CSRField("passed", description="Lights LED 2."),
                CSRField("failed", description="Lights LED 3."),
            ],
            description="The outcome of the power-on self-test, which the firmware writes.",
        )
        beats = []
        for domain, hertz in (("board", board_hz), ("sys", sys_hz)):
            counter = Signal(hertz.bit_length(), name=f"{domain}_heartbeat")
            statements = getattr(self.sync, domain)
            statements += counter.eq(counter + 1)
            beats.append(counter[-1])
        self.comb += pads.eq(Cat(*beats, self.outcome.fields.passed, self.outcome.fields.failed))
