"""The SoC that every target shares: VexRiscv, block RAM, a console and the cores."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from litex.soc.cores.cpu import CPUS
from litex.soc.cores.uart import UART

from litegf.soc.build import litex_versions
from litegf.soc.console import LOSS_MARK, LossMarker
from litegf.soc.dma import add_dma
from litegf.soc.peripheral import CFU_CPU, add_core, add_dispatcher
from litegf.soc.presets import KIB, Preset
from litegf.soc.serial_line import buffer_depths

BIOS_SIZE = 32 * KIB
MAIN_RAM = 0x4000_0000


class LiteGFSoC(litex_versions.SoC):
    """A target adds `sys`, and `core` if the preset has a second clock, and calls `add_console`."""

    def __init__(self, platform: Any, preset: Preset, *, ident: str) -> None:
        self.preset = preset
        cpu = _cpu(preset)
        cfu = cpu == CFU_CPU
        super().__init__(
            platform,
            clk_freq=preset.sys_clk_freq,
            **cpu,
            cpu_reset_address=None if preset.bios else MAIN_RAM,
            integrated_rom_size=BIOS_SIZE if preset.bios else 0,
            integrated_sram_size=preset.data_kib * KIB,
            integrated_main_ram_size=preset.code_kib * KIB,
            integrated_main_ram_init=[] if preset.bios else [0],
            with_uart=False,
            timer_uptime=not preset.full_vexriscv,
            ident=ident,
        )
        if cfu:
            add_dispatcher(self, buffered=preset.buffered_cfu)
        instances = []
        for core in preset.cores:
            domain, direct = preset.domain_of(core), cfu and bool(core.funct3)
            instances.append(
                add_core(self, core, cfu=direct, domain=domain, in_step=domain != "sys")
            )
        if streaming := [instance for instance in instances if instance.core.streams]:
            add_dma(self, *streaming, bus_master=preset.dma)
        self.add_constant("LITEGF_CORE_CLOCK_FREQUENCY", preset.second_clock or preset.sys_clk_freq)
        if preset.power_on_test:
            self.add_constant("LITEGF_POWER_ON_TEST")

    def add_console(self, phy: Any, baud: int | None) -> None:
        """Without `baud`, `phy` is no serial line, and holds back what there is no room for."""
        self.uart_phy = phy
        receive_depth, send_depth = buffer_depths(baud)
        self.uart = UART(rx_fifo_depth=receive_depth, tx_fifo_depth=send_depth)
        if baud:
            self.add_constant("LITEGF_INPUT_BUFFER", receive_depth)
        self.loss_marker = LossMarker()
        self.comb += [
            phy.source.connect(self.loss_marker.sink),
            self.loss_marker.source.connect(self.uart.sink),
            self.uart.source.connect(phy.sink),
        ]
        if self.irq.enabled:
            self.irq.add("uart")
        else:
            self.add_constant("UART_POLLING")
        self.add_constant("LITEGF_LOSS_MARK", LOSS_MARK)


def _cpu(preset: Preset) -> dict[str, str]:
    """SoCCore's arguments for the preset's CPU."""
    if preset.full_vexriscv:
        wanted = preset.cfu and preset.cpu_variant != "full"
        if wanted and (preset.cpu_variant or any(core.funct3 for core in preset.cores)):
            return CFU_CPU
        return {"cpu_type": "vexriscv", "cpu_variant": "full"}
    if preset.cpu_type not in CPUS:
        raise ValueError(f"LiteX has no CPU '{preset.cpu_type}'")
    variants, variant = CPUS[preset.cpu_type].variants, preset.cpu_variant or "standard"
    if variant not in variants:
        raise ValueError(f"{preset.cpu_type} has no variant '{variant}': {', '.join(variants)}")
    return {"cpu_type": preset.cpu_type, "cpu_variant": variant}


@contextmanager
def litex_log(path: Path) -> Iterator[None]:
    """Sends LiteX's running commentary to a file, and undoes its changes of folder."""
    root, folder = logging.getLogger(), Path.cwd()
    handlers = root.handlers
    with path.open("a") as log, redirect_stdout(log):
        root.handlers = [logging.StreamHandler(log)]
        try:
            yield
        finally:
            root.handlers = handlers
            os.chdir(folder)
