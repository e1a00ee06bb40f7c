"""What a simulator is built to watch. Each probe costs speed, so a plain one has none."""

from dataclasses import dataclass
from typing import Any

from litegf.soc.peripheral import instances
from litegf.soc.simulator.jumps import report_jumps


@dataclass(frozen=True, kw_only=True)
class Probes:
    profile: bool = False
    trace_commands: bool = False  # the waveform covers only the shell's timed calls
    trace_cores: tuple[str, ...] = ()  # and only these cores

    def attach(self, soc: Any) -> None:
        if self.profile:
            report_jumps(soc)
        if self.trace_commands:
            soc.add_constant("LITEGF_TRACE_COMMANDS")
        names = [instance.name for instance in instances(soc)]
        if absent := [name for name in self.trace_cores if name not in names]:
            raise ValueError(
                f"--trace-cores: this SoC has {', '.join(names)}, and no '{absent[0]}'"
            )
        soc.traced_scopes = [f"litegf_{name}_0" for name in self.trace_cores]
