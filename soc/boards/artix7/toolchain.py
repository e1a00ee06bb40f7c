"""From a netlist to a bitstream.

LiteX's own `openxc7` toolchain is not used. It gives nextpnr no frequency, lets timing fail,
writes a malformed clock constraint, and knows only the command line from before 1.0.
"""

import gzip
import json
import re
from dataclasses import replace
from pathlib import Path

from litegf.soc.boards import nextpnr
from litegf.soc.boards.artix7 import analysis, buffers, dsp, frames, installation, pins, pll
from litegf.soc.boards.artix7.delays import Delays
from litegf.soc.boards.artix7.fasm import Fasm
from litegf.soc.boards.artix7.routes import Routes
from litegf.soc.boards.board import Device
from litegf.soc.boards.contents import Contents
from litegf.soc.boards.netlist import Netlist
from litegf.soc.boards.synthesis import BITSTREAM, TOP
from litegf.soc.boards.timing import Clocks, Routing, Timing
from litegf.soc.build import tools
from litegf.soc.build.cache import cached

FASM, FRAMES = f"{TOP}.fasm", f"{TOP}.frames"
_XDC, _TIMING_LOG = f"{TOP}.xdc", "timing.log"
_KEPT = _SDF, _ROUTED = f"{TOP}.sdf", "routed.json"
# Of the constraints that LiteX writes for Vivado, those that nextpnr reads.
_UNDERSTOOD = re.compile(r"(?m)^(?:set_property|create_clock) .*\[get_ports \S+\]$")
_BOARD_PERIOD = re.compile(r"create_clock .*-period ([\d.]+) \[get_ports")


class OpenXc7:
    constraints = "xdc"

    def __init__(self, device: Device, *, fetch: bool = True) -> None:
        self._part = device.part
        self.tools = installation.find(device, fetch=fetch)
        self.version = self.tools.version

    def route(self, netlist: Path, constraints: str, clocks: Clocks, seed: int) -> Routing:
        lines = _UNDERSTOOD.findall(constraints)
        if clocks.core:
            # Not every version derives a PLL's clocks, and --freq can stand for only one.
            lines += [
                f"create_clock -period {1e9 / hertz:.3f} [get_nets {domain}_clk]"
                for domain, hertz in clocks._asdict().items()
            ]
        options = [
            *f"--device {self._part} -o xdc={_XDC} -o fasm={FASM}".split(),
            *("--sdf", _SDF, "--write", _ROUTED),
            # The default placer crowds the multipliers' XOR trees until they hardly route.
            *("--placer", "static"),
            *(("-o", "hold-fix") if self.tools.repairs_holds else ()),
            *nextpnr.options(clocks, seed),
        ]

        # The cores' clock is near its limit, which a few detours among many thousands can break.
        repair = ["--router2-tmg-ripup"] if clocks.core else []

        def build(folder: Path) -> None:
            (folder / _XDC).write_text("\n".join(lines) + "\n")
            found = self.tools
            files = map(str, (found.router, "--chipdb", found.chipdb, "--json", netlist))
            command = [*found.launcher, *files, *options]
            nextpnr.run(command, folder, found.environment, repair=repair)
            for name in _KEPT:
                (folder / f"{name}.gz").write_bytes(gzip.compress((folder / name).read_bytes(), 1))
                (folder / name).unlink()

        folder = cached("routed", [netlist, *lines, *options, *repair, self.version], build)
        return Routing(folder, self._timing(folder, netlist, clocks))

    def delays(self, routed: Path) -> Delays:
        sdf, design = (gzip.decompress((routed / f"{name}.gz").read_bytes()) for name in _KEPT)
        return Delays(sdf.decode(), Routes(design.decode(), self.tools.xray, self._part))

    def _timing(self, routed: Path, netlist: Path, clocks: Clocks) -> Timing:
        """nextpnr's, lowered by the paths through DSPs, and with the right hold times."""

        def build(folder: Path) -> None:
            cells = Netlist.read(netlist, TOP)
            known = self.delays(routed)
            known.complete(cells, self.tools.xray)
            domains = analysis.analyse(known)
            (folder / _TIMING_LOG).write_text("".join(map(_described, domains.items())))
            early = sum(len(domain.early) for domain in domains.values())
            core = domains.pop(f"{cells.driver('core_clk')}/O").period_ns if clocks.core else 0
            others = max(domain.period_ns for domain in domains.values())
            (folder / "figures.json").write_text(json.dumps([others, core, early]))

        timing = nextpnr.timing(routed / nextpnr.LOG, clocks)
        method = [
            Path(__file__).with_name(f"{name}.py") for name in ("analysis", "delays", "routes")
        ]
        folder = cached("timing", [routed.name, *method], build)
        period, core_period, early = json.loads((folder / "figures.json").read_text())
        # Either count takes in every real violation.
        holds = min(early, timing.hold_violations)
        mhz, core_mhz = _within(timing.mhz, period), timing.core_mhz
        core_mhz = core_mhz and _within(core_mhz, core_period)
        decides = holds or (mhz, core_mhz) != (timing.mhz, timing.core_mhz)
        log = folder / _TIMING_LOG if decides else timing.log
        crossing = timing.crossing_ns + pll.PHASE_ERROR_NS
        return replace(
            timing, mhz=mhz, core_mhz=core_mhz, crossing_ns=crossing, hold_violations=holds, log=log
        )

    def pack(
        self, routed: Path, folder: Path, netlist: Netlist, contents: Contents, clocks: Clocks
    ) -> None:
        part, xray = self._part, self.tools.xray
        fasm, constraints = Fasm.parse((routed / FASM).read_text()), (routed / _XDC).read_text()
        directions = {name: port["direction"] for name, port in netlist.module["ports"].items()}
        pins.check(fasm, constraints, directions, xray / part / "package_pins.csv")
        pll.settle(fasm, round(1e9 / float(_BOARD_PERIOD.findall(constraints)[0])), clocks)
        buffers.check(fasm)
        dsp.settle(fasm)
        fill(fasm, contents)
        (folder / FASM).write_text(fasm.text())
        (folder / FRAMES).write_text(frames.assemble(fasm, xray, part))
        command = [
            *self.tools.launcher,
            *map(str, (self.tools.packer, "--part_file", xray / part / "part.yaml")),
            *("--part_name", part, "--frm_file", FRAMES, "--output_file", BITSTREAM),
        ]
        tools.run("Packing", command, cwd=folder, log="pack.log")


def fill(fasm: Fasm, contents: Contents) -> None:
    """Puts the firmware in place of its stand-in."""
    for site in fasm.sites(r"RAMB18_Y\d", "IN_USE"):
        for plane, count in (("INIT", 64), ("INITP", 8)):
            names = [f"{site}.{plane}_{row:02X}[255:0]" for row in range(count)]
            rows = contents.replace_rows([fasm.get(name, 0) for name in names], 256)
            fasm.update(zip(names, rows, strict=True))
    contents.check_all_replaced(FASM)


def _within(mhz: float, period_ns: float) -> float:
    return min(mhz, round(1000 / period_ns, 2)) if period_ns else mhz


def _described(entry: tuple[str, analysis.Domain]) -> str:
    clock, domain = entry
    lines = [f"{clock}: paths through DSPs take {domain.period_ns:.3f} ns."]
    lines += [*domain.slowest, f"Inputs that may miss their hold time: {len(domain.early)}"]
    return "\n".join([*lines, *domain.early, "", ""])
