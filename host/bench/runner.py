"""Runs the benchmarks in `host/bench/suites/`, and labels what they return."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace

from litegf.gateware.core import Core
from litegf.host.bench import catalogue, chosen, provenance
from litegf.host.bench.digests import Survey
from litegf.host.bench.lab import Benchmark, Lab, Lacking, measured_preset
from litegf.host.bench.table import Table
from litegf.host.transport.shell import CommandError
from litegf.soc.options import changed_flags
from litegf.soc.presets import default_preset

# How the shell refuses work that its SoC or its firmware is too small for.
_LACKING = re.compile(r"this SoC has no|unknown (command|benchmark)|memory")


class Runner:
    def __init__(self, lab: Lab, sizes: Sequence[int] = ()) -> None:
        self._lab, self._sizes, self._commit = lab, sizes, provenance.commit()
        self._surveys: dict[str, Survey] = {}

    def is_current(self, table: Table) -> bool:
        return bool(table.digest) and table.digest == self._survey(table.name).digest

    def measure(self, name: str) -> Table | None:
        """None if the SoC lacks what it measures, and is one that may."""
        print(f"# {name}", file=sys.stderr, flush=True)
        lab = self._lab
        lab.subjects.clear()
        try:
            survey = self._survey(name)
            table = _labelled(self._benchmark(name), lab)
        except (CommandError, KeyError, Lacking) as error:
            absent = isinstance(error, KeyError)  # `info` and `bench` list only what is there
            cause = f"this SoC doesn't report {error}" if absent else str(error)
            may_lack = lab.board or lab.cores != measured_preset().cores
            if not (may_lack and (absent or _LACKING.search(cause))):
                raise ValueError(cause) from error
            print(f"# {name} is skipped: {cause}", file=sys.stderr, flush=True)
            return None
        suite, _, benchmark = name.partition(".")
        return replace(
            table,
            suite=suite,
            benchmark=benchmark,
            commit=self._commit,
            tools=provenance.tool_versions(),
            # A table that used more than its survey saw can never count as current.
            digest=survey.digest if lab.subjects <= survey.subjects else "",
        )

    def _survey(self, name: str) -> Survey:
        if name not in self._surveys:
            self._surveys[name] = Survey(self._lab, self._benchmark(name))
        return self._surveys[name]

    def _benchmark(self, name: str) -> Benchmark:
        added = chosen.benchmarks(self._lab.cores, self._sizes, quick=False)
        return added.get(name) or catalogue.benchmarks(name.partition(".")[0])[name]


def _labelled(benchmark: Benchmark, lab: Lab) -> Table:
    uses = lab.shell_uses
    table = replace(benchmark(lab), on_soc=lab.shell_uses > uses)
    if table.on_soc and lab.board:
        figures = [
            replace(f, method="board") if f.method == "simulated" else f for f in table.figures
        ]
        return replace(table, figures=figures)
    if table.on_soc and lab.cores != default_preset().cores:
        # The aims are for the default SoC.
        figures = [replace(f, at_most=None, at_least=None) for f in table.figures]
        note = f"{table.note} {_described(lab.cores)}".lstrip()
        changed = any(map(changed_flags, lab.cores))
        return replace(table, note=note, figures=figures if changed else table.figures)
    return table


def _described(cores: Sequence[Core]) -> str:
    flags = " ".join(filter(None, map(changed_flags, cores)))
    alone = ", ".join(f"`{core.name}`" for core in cores)
    parts = [f"{alone} alone"] * (len(cores) < len(default_preset().cores))
    return f"On a SoC with {', and '.join(parts + [f'`{flags}`'] * bool(flags))}."
