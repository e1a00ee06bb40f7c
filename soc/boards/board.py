"""What the flow needs to know of a board and its FPGA."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from litegf.soc.options import with_preset_options
from litegf.soc.presets import Preset, preset_on
from litegf.soc.resources import Resources


@dataclass(frozen=True)
class Device:
    family: Literal["artix7", "ecp5"]
    part: str  # as the open tools name it
    idcode: int  # on JTAG, without the revision in its top four bits
    capacity: Resources

    @property
    def toolchains(self) -> tuple[str, ...]:
        """The default comes first."""
        return ("openxc7", "vivado") if self.family == "artix7" else ("trellis",)


# By the number in the part's name.
ARTIX_7_CAPACITIES = {
    12: Resources(8_000, 16_000, 20, 40),
    15: Resources(10_400, 20_800, 25, 45),
    25: Resources(14_600, 29_200, 45, 80),
    35: Resources(20_800, 41_600, 50, 90),
    50: Resources(32_600, 65_200, 75, 120),
    75: Resources(47_200, 94_400, 105, 180),
    100: Resources(63_400, 126_800, 135, 240),
    200: Resources(134_600, 269_200, 365, 740),
}

XC7A35T = Device("artix7", "xc7a35tcsg324-1", 0x362D093, ARTIX_7_CAPACITIES[35])
XC7A50T = Device("artix7", "xc7a50tcsg324-1", 0x362C093, ARTIX_7_CAPACITIES[50])
XC7A100T = Device("artix7", "xc7a100tcsg324-1", 0x3631093, ARTIX_7_CAPACITIES[100])
XC7A200T = Device("artix7", "xc7a200tsbg484-1", 0x3636093, ARTIX_7_CAPACITIES[200])
LFE5U_85F = Device("ecp5", "LFE5U-85F-6BG381C", 0x1113043, Resources(83_640, 83_640, 208, 156))


@dataclass(frozen=True, kw_only=True)
class Board:
    name: str
    device: Device
    platform: Callable[[], Any]  # makes litex-boards' platform
    loader_name: str  # openFPGALoader's `--board`
    preset: str  # the default, a key of PRESETS
    reset_pin: str
    reset_level: int  # while the button is pressed
    high_pins: tuple[str, ...] = ()

    def chosen_preset(self, args: Namespace) -> Preset:
        return with_preset_options(preset_on(args.preset or self.preset, self.name), args)
