"""The clocks that a build asks for, and what a router made of them."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from litegf.soc.presets import Preset

# Wide enough for a routing whose repair was given up, which loses a few per cent more.
_NARROW = 0.9


class Clocks(NamedTuple):
    """In hertz, by the name of their domain."""

    sys: int
    core: int | None = None

    @classmethod
    def of(cls, preset: Preset) -> "Clocks":
        return cls(preset.sys_clk_freq, preset.second_clock)

    @property
    def fastest(self) -> int:
        return self.core or self.sys


@dataclass(frozen=True, kw_only=True)
class Timing:
    mhz: float  # of `sys`
    core_mhz: float | None = None  # None also if the router timed no such clock
    crossing_ns: float = 0  # the slowest path between clocks that the router left unchecked
    met: bool  # every constraint, by the router's own account
    log: Path  # has the critical path
    hold_violations: int = 0

    def misses_narrowly(self, clocks: Clocks) -> bool:
        """Whether it fails by less than one placement differs from another."""
        reached = ((self.mhz, clocks.sys), (self.core_mhz or 0, clocks.core or 0))
        near = all(1e6 * mhz >= _NARROW * hertz for mhz, hertz in reached)
        crosses = not clocks.core or _NARROW * self.crossing_ns <= 1e9 / clocks.core
        return bool(self.failure(clocks)) and near and crosses

    def failure(self, clocks: Clocks) -> str | None:
        """Why the design may not work."""
        if self.hold_violations:
            return (
                f"hold violations remain ({self.hold_violations}), which no slower clock cures. "
                f"Try another --nextpnr-seed. They are in {self.log}"
            )
        retry = (
            f"or try another --nextpnr-seed or fewer --cores. The critical path is in {self.log}"
        )
        if clocks.core:
            lower = f"Lower --core-clk-freq ({clocks.sys / 1e6:g}e6 gives one clock), {retry}"
            if self.core_mhz is None:
                return (
                    f"no path was timed at the core clock's {clocks.core / 1e6:g} MHz: {self.log}"
                )
            if self.core_mhz < clocks.core / 1e6:
                return (
                    f"the core clock reaches {self.core_mhz:.1f} MHz, and it is "
                    f"{clocks.core / 1e6:g} MHz. {lower}"
                )
            if self.crossing_ns > 1e9 / clocks.core:
                return (
                    f"a path between the clocks takes {self.crossing_ns:.1f} ns, which is more "
                    f"than a cycle of the core clock. {lower}"
                )
        if self.mhz < clocks.sys / 1e6 or not self.met:
            return (
                f"the design reaches {self.mhz:.1f} MHz, and its clock is "
                f"{clocks.sys / 1e6:g} MHz. Lower --sys-clk-freq, {retry}"
            )
        return None


class Routing(NamedTuple):
    folder: Path  # in the cache, with the router's output and its log
    timing: Timing
