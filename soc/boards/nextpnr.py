"""Running nextpnr, and reading its log, which every version words alike."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path

from litegf.soc.boards.timing import Clocks, Timing
from litegf.soc.build import tools

LOG = "nextpnr.log"

_CLOCK = re.compile(r"Max frequency for clock +'(.+)': ([\d.]+) MHz \((PASS|FAIL) at ([\d.]+)")
_CROSSING = re.compile(r"Max delay \w+edge (\S+) +-> \w+edge (\S+?) *: ([\d.]+) ns")
# The router counts them, and openXC7's repair then says how many remain.
_HOLDS = re.compile(r"(\d+) (?:Hold/min time violations|hold violation\(s\) remain)")
_CONTESTED = re.compile(r"iter=\d+ wires=\d+ overused=(\d+)")
_LATE = re.compile(r"iter=\d+ .*tmgfail=(\d+)")
# Each step, by a line that starts it.
_STEPS = {
    "": "packing",
    "Device utilisation:": "placing",
    "Running simulated annealing placer": "refining the placement",
    "Info: Routing": "routing",
    "Running router2": "routing",
    "Routing complete": "timing",
    "Router2 time": "timing",
}
# The ECP5's router counts the connections routed with and without a conflict, and those left.
_ARCS = re.compile(r"(?m)^Info: +\d+ \| +(\d+) +(\d+) \| +\d+ +\d+ \| +(\d+)\|")
_ARCS_LATE = "arcs ripped up due to negative slack"
# The router would go on for ever. This many passes with no new best mean that it is stuck.
_FRUITLESS_PASSES = 60
_TOO_DENSE = "The design is too dense: try another --nextpnr-seed, or fewer --cores."


class BeyondRepairError(tools.BuildError):
    """The router would go on for hours, over connections that stay late."""


def options(clocks: Clocks, seed: int) -> list[str]:
    # Without --freq, a clock that nextpnr can't derive passes at 12 MHz. With the fastest, it can
    # only fail wrongly. Failure is allowed so that the caller can report the figure.
    return f"--freq {clocks.fastest / 1e6:g} --seed {seed} --timing-allow-fail".split()


def run(
    command: Sequence[str | Path],
    folder: Path,
    env: Mapping[str, str] | None = None,
    *,
    repair: Sequence[str] = (),
) -> None:
    """`repair` is the option to route late connections again, until they are in time."""
    try:
        whole = [*command, *repair]
        tools.run("Placing and routing", whole, cwd=folder, log=LOG, env=env, progress=progress)
    except BeyondRepairError:
        if not repair:
            raise
        run(command, folder, env)  # for the frequency and the path
    except tools.ToolError as error:
        cause = _cause((folder / LOG).read_text(errors="replace"), error.status)
        raise tools.BuildError(f"{error}\n{cause}") from None


def progress(log: str) -> str:
    """Raises BuildError once the router is stuck."""
    step = _step(log)
    if step == "routing" and (passes := [int(wires) for wires in _CONTESTED.findall(log)]):
        left = f"routing: pass {len(passes)} left {passes[-1]:,} wires contested"
        if late := [int(connections) for connections in _LATE.findall(log)]:
            left += f", and {late[-1]:,} connections late"
        if _is_stuck([sum(pair) for pair in zip_longest(passes, late, fillvalue=0)]):
            if any(late[-_FRUITLESS_PASSES:]):
                raise BeyondRepairError("some connections stay too slow")
            raise tools.PlacementError(
                f"after {len(passes)} passes the router is stuck, with {passes[-1]:,} wires that "
                f"several nets need. {_TOO_DENSE}"
            )
        return left
    if step == "routing" and (arcs := _ARCS.findall(log)):
        # In a crowded chip, each of 50 repairs can uproot a good part of the design.
        first, repairs, _ = log.partition(_ARCS_LATE)
        if repairs and _arcs_routed(log) > 2 * _arcs_routed(first):
            raise BeyondRepairError("some connections stay too slow")
        return f"routing: {int(arcs[-1][2]):,} connections left"
    return step


def _arcs_routed(log: str) -> int:
    return max((int(a) + int(b) for a, b, _ in _ARCS.findall(log)), default=0)


def _is_stuck(faults: list[int]) -> bool:
    return faults[-1] > 0 and len(faults) - faults.index(min(faults)) > _FRUITLESS_PASSES


def _step(log: str) -> str:
    return _STEPS[max(_STEPS, key=lambda line: log.find(line))]


def _cause(log: str, status: int) -> str:
    step = _step(log)
    if status == -9:
        return f"nextpnr was killed while {step}, as happens when memory runs out."
    if status < 0 or re.search("terminate called|Assertion failure", log):
        return f"nextpnr crashed while {step}. That is its own fault, whatever the design's size."
    if step == "packing":
        return "nextpnr refused the design before placing it, so no other seed will help."
    return _TOO_DENSE


def timing(log: Path, clocks: Clocks) -> Timing:
    # Each clock is reported after placement too, and the last report stands.
    text = log.read_text(errors="replace")
    timed = {found[1]: found for found in _CLOCK.finditer(text)}.values()
    if not timed:
        raise tools.BuildError(f"nextpnr timed no clock, so the design may not work: see {log}")
    # nextpnr picks any of a net's names, so the core clock is known by its constraint.
    core = [f for f in timed if math.isclose(1e6 * float(f[4]), clocks.core or 0, rel_tol=0.01)]
    others = [found for found in timed if found not in core]
    crossings = {(start, end): float(ns) for start, end, ns in _CROSSING.findall(text)}
    return Timing(
        mhz=min(float(found[2]) for found in others or timed),
        core_mhz=min((float(found[2]) for found in core), default=None),
        crossing_ns=max(crossings.values(), default=0),
        met=all(found[3] == "PASS" for found in timed),
        log=log,
        # --timing-allow-fail makes these mere warnings, although no slower clock cures them.
        hold_violations=int(next(reversed(_HOLDS.findall(text)), 0)),
    )
