"""How deep the shell's stack goes on each preset."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from litegf.gateware.catalogue.curves import CURVES
from litegf.host.bench.lab import Lab
from litegf.host.bench.table import Figure, Table, slow
from litegf.host.transport.shell import Shell
from litegf.soc.presets import PRESETS, Preset
from litegf.soc.simulator.process import SimulatorProcess
from litegf.targets import sim

# Room for the guard, and for a trap or an interrupt handler at the deepest point.
MARGIN = 768
_DEEP_BENCHMARKS = ("rs", "hqc", "ecdh")
_HQC1_PK, _HQC1_SK, _HQC1_CT = ("00" * size for size in (2241, 2321, 4433))


class Depth(NamedTuple):
    used: int
    size: int
    command: str  # the first that went so deep


def deep_commands(shell: Shell) -> Iterator[str]:
    """The longest path through each library with large frames. No frame grows with its input."""
    present, info = shell.command_names(), shell.command("info")
    wide = info.get("wide_codes") == "yes"
    # Only long codes reach the decoders' stored locator.
    if "rs" in present:
        yield f"rs decode n=100,k=20,poly=11d,mask=1 {'01' * 9}{'00' * 91} 0,1"
    if "rs" in present and wide:
        yield f"rs decode kp4,n=40,k=20 {'0001' * 9}{'0000' * 31} 0,1"
    if "bch" in present:
        yield "bch decode n=255,k=63,poly=11d 1ff"
    if "bch" in present and wide:
        yield "bch decode n=1000,k=949,poly=409,fcr=0 1f"
    if "nand" in present:
        yield f"nand decode m=13,t=8 {'01' * 8}{'00' * 72} {'00' * 13}"
    names = info.get("ecdh_curves", "").split()
    if "ecdh" in present and (curve := next((c for c in CURVES if c.name in names), None)):
        x = curve.x.to_bytes((curve.degree + 7) // 8, "big")
        yield f"ecdh secret {curve.name} 3 02{x.hex()}"
    if "ecdsa" in present:
        yield f"ecdsa sign P-256 3 {'00' * 64}"
    if "link" in present and "link_frame_bytes" in info:
        frame, block = (int(info[name]) for name in ("link_frame_bytes", "fec_block_bytes"))
        yield f"link send {'01' * 32} -"  # another key, after which the IV may be 0 again
        yield f"link send {'00' * 32} {'00' * frame}"
        yield f"link receive {'00' * 32} {'00' * block}"
    if "hqc" in present:
        yield f"hqc encaps 1 {_HQC1_PK} {'00' * 16} {'00' * 16}"
    if "mldsa" in present:
        sk = shell.command(f"mldsa keygen 44 {'00' * 32}")["sk"]
        yield f"mldsa sign 44 {sk} - -"


def _every_command(shell: Shell) -> Iterator[str]:
    present = shell.command_names()
    for name in present:
        if name != "bench":
            lines = shell.command(f"help {name}").lines
            yield from re.findall(r"(?m)^example: (.*)", "\n".join(lines))
    yield from deep_commands(shell)
    if "hqc" in present:
        yield f"hqc decaps 1 {_HQC1_SK} {_HQC1_CT}"
    if "bench" in present:
        yield from (f"bench {name}" for name in _DEEP_BENCHMARKS)


def depth_after(shell: Shell, commands: Iterable[str]) -> Depth:
    def depth(command: str) -> Depth:
        info = shell.command("info")
        return Depth(int(info["stack_used"]), int(info["stack_bytes"]), command)

    depths = [depth("start-up")]
    for command in commands:
        shell.command(command)
        depths.append(depth(" ".join(command.split()[:2])))
    return max(depths, key=lambda depth: depth.used)


def deepest(preset: Preset) -> Depth:
    with Shell(SimulatorProcess(sim.build(preset)), on_progress=lambda line: None) as shell:
        return depth_after(shell, _every_command(shell))


@slow
def presets(lab: Lab) -> Table:
    lab.uses(*PRESETS.values())
    figures = []
    for name, preset in PRESETS.items():
        used, size, command = deepest(preset)
        what = f"`{name}`, in `{command}`"
        figures += [
            Figure(what, used, "bytes", at_most=size - MARGIN, column="Used"),
            Figure(what, size, "bytes", column="Size"),
        ]
    return Table(
        "The deepest stack",
        figures,
        note=(
            "After the self-test, every command's examples, and the longest paths through the "
            "libraries."
        ),
        rows="Preset",
    )


BENCHMARKS = (presets,)
