"""The PLL's settings, and its lock detector and loop filter, which depend on the multiplier."""

import math
from typing import Any

from litex.soc.cores.clock import S7PLL

from litegf.soc.boards.artix7.fasm import Fasm
from litegf.soc.boards.timing import Clocks
from litegf.soc.build.tools import BuildError

MARGIN = 2e-3
PHASE_ERROR_NS = 0.12  # allowed for, between two of its outputs
# Upstream's nextpnr writes the values for this multiplier, whatever the design's is.
_USUAL_MULTIPLIER, _MOST_MULTIPLIER = 8, 64
_SLOWEST_COMPARISON = 19e6  # DS181's least input to the phase detector

# What Vivado programs, as openXC7 read it from bitstreams. Each holds up to the next multiplier.
_LOOP_FILTERS = {
    **{8: 0x3B4, 9: 0x3F4, 10: 0x3DC, 11: 0x3EC, 12: 0x3F4, 13: 0x3CC, 14: 0x394, 15: 0x3D4},
    **{19: 0x1D8, 23: 0x170, 26: 0x304, 34: 0x108, 37: 0x0A0, 40: 0x0D0, 41: 0x0A0, 54: 0x130},
    61: 0x090,
}
_LOCK_DELAYS = {8: 22, 9: 25, 10: 28, 11: 31}
_LOCK_COUNTS = {
    **{8: 1000, 11: 900, 12: 825, 13: 750, 14: 700, 15: 650, 16: 625, 17: 575, 18: 550, 19: 525},
    **{20: 500, 21: 475, 22: 450, 23: 425, 24: 400, 26: 375, 27: 350, 29: 325, 31: 300, 34: 275},
    37: 250,
}
_SATURATION_AND_UNLOCK_COUNTS = 1001 << 10 | 1


class Pll(S7PLL):
    """Takes the least multiplier from 8 up, where LiteX would take the greatest."""

    def __init__(self) -> None:
        super().__init__(speedgrade=-1)
        # nextpnr's default is one degree.
        self.params["p_CLKFBOUT_PHASE"] = 0

    def compute_config(self) -> dict[str, Any]:
        self.divclk_divide_range = (1, int(self.clkin_freq // _SLOWEST_COMPARISON) + 1)
        for multiplier in range(_USUAL_MULTIPLIER, _MOST_MULTIPLIER):
            self.clkfbout_mult_frange = (multiplier, multiplier + 1)
            try:
                return super().compute_config()
            except ValueError:
                continue
        self.clkfbout_mult_frange = (_MOST_MULTIPLIER, _MOST_MULTIPLIER + 1)
        return super().compute_config()


def tables(multiplier: int) -> dict[str, int]:
    """The FASM's lock detector and loop filter."""

    def entry(table: dict[int, int]) -> int:
        return table[max(least for least in table if least <= multiplier)]

    delay, count = entry(_LOCK_DELAYS), entry(_LOCK_COUNTS)
    lock = delay << 35 | delay << 30 | count << 20 | _SATURATION_AND_UNLOCK_COUNTS
    return {"LKTABLE[39:0]": lock, "TABLE[9:0]": entry(_LOOP_FILTERS)}


def settle(fasm: Fasm, board_hz: int, clocks: Clocks) -> None:
    """Gives each PLL the tables for its multiplier, and checks that its counters make `clocks`."""
    made = []
    for site in fasm.sites(r"PLLE2_ADV", "IN_USE"):
        multiplier = _count(fasm, f"{site}.CLKFBOUT_CLKOUT1", f"{site}.CLKFBOUT_CLKOUT2")
        divider = _count(fasm, f"{site}.DIVCLK_DIVCLK", f"{site}.DIVCLK_DIVCLK")
        for name, value in tables(multiplier).items():
            fasm[f"{site}.{name}"] = value
        for output in (f"{site}.CLKOUT{number}_CLKOUT" for number in range(6)):
            if fasm.get(f"{output}1_OUTPUT_ENABLE[0]"):
                made.append(
                    board_hz * multiplier / divider / _count(fasm, output + "1", output + "2")
                )
    wanted = list(filter(None, clocks))
    pairs = zip(made or [board_hz], wanted, strict=False)
    if len(made or [board_hz]) != len(wanted) or not all(
        math.isclose(hertz, asked, rel_tol=MARGIN) for hertz, asked in pairs
    ):
        found = " and ".join(f"{hertz / 1e6:g}" for hertz in made or [board_hz])
        raise BuildError(f"nextpnr configured clocks of {found} MHz, which were not asked for")


def _count(fasm: Fasm, times: str, flags: str) -> int:
    if fasm.get(f"{flags}_NO_COUNT[0]"):
        return 1
    # A time of 64 is written as 0.
    return sum(fasm.get(f"{times}_{level}_TIME[5:0]") or 64 for level in ("HIGH", "LOW"))
