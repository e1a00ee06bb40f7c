"""What a build may use."""

import math
import re
from dataclasses import dataclass

from litegf.soc.boards.board import ARTIX_7_CAPACITIES
from litegf.soc.resources import Resources

# Flip-flops and DSPs never run out before the LUTs do.
ARTIX_7 = {size: (part.luts, part.block_rams) for size, part in ARTIX_7_CAPACITIES.items()}
DEVICES = ", ".join(f"xc7a{size}t" for size in ARTIX_7)
# A design that takes more of a device's LUTs seldom routes.
USABLE_PERCENT = 90


@dataclass(frozen=True)
class Budget:
    luts: float = math.inf
    block_rams: float = math.inf

    def __post_init__(self) -> None:
        if not self.luts > 0:
            raise ValueError(f"a budget needs more than {self.luts} LUTs")
        if not self.block_rams >= 0:
            raise ValueError(f"a budget can't have {self.block_rams:g} block RAMs")

    @classmethod
    def of_device(cls, part: str) -> "Budget":
        """The package and the speed grade may follow, as in xc7a35tcsg324-1."""
        match = re.match(r"xc7a(\d+)t", part.lower())
        if not match or int(match[1]) not in ARTIX_7:
            raise ValueError(f"there is no device '{part}'; the devices are {DEVICES}")
        luts, block_rams = ARTIX_7[int(match[1])]
        return cls(luts * USABLE_PERCENT // 100, block_rams)

    def holds(self, area: Resources, scale: float = 1) -> bool:
        return area.luts * scale <= self.luts and area.block_rams * scale <= self.block_rams

    def __str__(self) -> str:
        limits = ((self.luts, "LUTs"), (self.block_rams, "RAMB36"))
        return " and ".join(f"{most:,.10g} {unit}" for most, unit in limits if most < math.inf)
