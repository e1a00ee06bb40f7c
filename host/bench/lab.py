"""What a benchmark measures with."""

import os
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace

from amaranth.lib import wiring

from litegf.gateware.core import Core
from litegf.host import synth
from litegf.host.bench.table import Table
from litegf.host.client import TIMEOUT
from litegf.host.transport.shell import Shell
from litegf.soc.options import name_list, with_preset_options
from litegf.soc.presets import Preset, default_preset
from litegf.soc.resources import Resources
from litegf.soc.simulator.process import SimulatorProcess
from litegf.targets import sim

# A simulated SoC, a core on its test bench, a board, or all the sources of a package, as "soc".
Subject = Preset | Core | Shell | str


def measured_preset() -> Preset:
    """The default SoC. LITEGF_CORES=simd,gf2m narrows it, for quick work on those cores."""
    if names := name_list(os.environ.get("LITEGF_CORES", "")):
        return with_preset_options(default_preset(), Namespace(cores=names))
    return default_preset()


def firmware_figures(shell: Shell, name: str) -> dict[str, int]:
    """What the shell's `bench NAME` reports."""
    reply = shell.command(f"bench {name}")
    if len(reply) != len(reply.lines):
        raise ValueError(f"`bench {name}` gives two of its figures one name")
    return {key: int(value) for key, value in reply.items()}


class Lacking(Exception):
    """The SoC doesn't carry what a benchmark measures."""


class Lab:
    """Everything is measured through it, which tells `digests.py` what a table depends on."""

    def __init__(self, board: Shell | None = None, cores: Sequence[Core] = ()) -> None:
        self.board, self.cores = board, tuple(cores) or measured_preset().cores
        self.shell_uses = 0  # tells which benchmarks ran on the SoC
        self.subjects: set[Subject | int] = set()  # a synthesis counts as a new number
        self._shell = board
        self._reports: dict[str, dict[str, int]] = {}

    def uses(self, *subjects: Subject) -> None:
        """For a benchmark that simulates several things, or builds by itself. It names them all
        first, though after any `area` or `frequency`."""
        self.subjects.update(subjects)

    def area(self, component: wiring.Component) -> Resources:
        self.subjects.add(len(self.subjects))
        return self._area(component)

    def frequency(self, component: wiring.Component) -> float:
        self.subjects.add(len(self.subjects))
        return self._frequency(component)

    @property
    def shell(self) -> Shell:
        """The board, or else a simulated SoC with `cores`."""
        self.uses(self.board or _with_cores(self.cores))
        self.shell_uses += 1
        if self._shell is None:
            self._shell = self.simulate(*self.cores)
        return self._shell

    def report(self, name: str) -> dict[str, int]:
        """The shell's `bench NAME`, which runs once however many tables draw on it."""
        shell = self.shell
        if name not in self._reports:
            self._reports[name] = firmware_figures(shell, name)
        return self._reports[name]

    def simulate(self, *cores: Core) -> Shell:
        """Another simulated SoC, with just these cores. Close it with `with`."""
        return self.start(_with_cores(cores))

    def start(self, preset: Preset) -> Shell:
        """The same, for any preset."""
        self.uses(preset)
        return Shell(SimulatorProcess(sim.build(preset)), timeout=TIMEOUT, checksums=True)

    def close(self) -> None:
        if self._shell:
            self._shell.close()

    def _area(self, component: wiring.Component) -> Resources:
        return synth.area(component)

    def _frequency(self, component: wiring.Component) -> float:
        return synth.frequency(component)


Benchmark = Callable[[Lab], Table]


def _with_cores(cores: Sequence[Core]) -> Preset:
    return replace(default_preset(), cores=tuple(sorted(cores, key=lambda core: core.number)))
