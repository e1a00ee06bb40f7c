"""A build from start to end. Its record is written last, and nothing is loaded without one."""

import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from litegf.soc import firmware
from litegf.soc.boards import nextpnr
from litegf.soc.boards.artix7 import hazards
from litegf.soc.boards.artix7.toolchain import OpenXc7
from litegf.soc.boards.board import Device
from litegf.soc.boards.contents import Contents
from litegf.soc.boards.design import Design, Firmware, Gateware, elaborate, generate
from litegf.soc.boards.folder import RECORD, BuildFolder
from litegf.soc.boards.netlist import Netlist
from litegf.soc.boards.report import RESOURCE_NAMES, Report
from litegf.soc.boards.synthesis import BITSTREAM, NETLIST, TOP, synthesize
from litegf.soc.boards.timing import Clocks, Routing, Timing
from litegf.soc.boards.trellis import Trellis
from litegf.soc.boards.vivado import Vivado
from litegf.soc.build import yosys
from litegf.soc.build.cache import require_plain_path
from litegf.soc.build.tools import BuildError, PlacementError
from litegf.soc.resources import Resources

Toolchain = OpenXc7 | Trellis | Vivado

_FEWER_CORES = "choose a smaller --preset, fewer --cores, or smaller options for them"
_REMEDIES = (_FEWER_CORES, _FEWER_CORES, "lower --code-kib or --data-kib", "add --no-dsp")


def find_toolchain(device: Device, name: str | None = None, *, fetch: bool = True) -> Toolchain:
    """Raises BuildError if any of it is missing, and can't or mustn't be fetched."""
    name = name or device.toolchains[0]
    if name not in device.toolchains:
        raise ValueError(f"{name} can't build for {device.part}: use {device.toolchains[0]}")
    if name == "openxc7":
        return OpenXc7(device, fetch=fetch)
    return Vivado() if name == "vivado" else Trellis()


def bitstream(folder: Path) -> Path:
    return folder / "gateware" / BITSTREAM


def build(
    design: Design, folder: Path, *, synth_only: bool = False, show: Callable[[str], None] = print
) -> Report:
    """Builds in `folder`, unless it holds this build already. `show` gets the table of area and
    frequency, even when these fail the build."""
    output, device = _open(design, folder), design.board.device
    try:
        toolchain = None if synth_only else find_toolchain(device, design.toolchain)
    except (BuildError, ValueError):
        output.discard_once_free()
        raise
    with output.locked():
        try:
            report = _finished(design, output.path, toolchain)
        except BaseException:
            output.discard()
            raise
        if report:
            output.restrict()
            print(f"{output.path} is up to date.", file=sys.stderr)
            show(report.table(device))
            return report
        with output.workspace(replacing=("gateware",)) as work:
            elaborated = elaborate(design, work)
            output.check_before_tools(work)
            report = _build(design, work, *elaborated, toolchain, show)
            report.save(work / RECORD)
        return report


def export(design: Design, folder: Path) -> None:
    """All but synthesis, with the libraries that other firmware links against."""
    output = _open(design, folder)
    with output.locked(), output.workspace(replacing=("gateware", "software")) as work:
        if design.image or design.preset.bios or design.preset.full_vexriscv:
            elaborate(design, work)
        else:
            # Memories that were chosen for a user's firmware may be too small for the shell.
            generate(design, work)
        firmware.build_libraries(work)


def _open(design: Design, folder: Path) -> BuildFolder:
    require_plain_path(folder.resolve(), "choose another --output-dir")
    return BuildFolder(folder.resolve(), sources=[design.image] if design.image else [])


def _tools(toolchain: Toolchain | None) -> list[str]:
    synthesiser = [] if isinstance(toolchain, Vivado) else [yosys.version()]
    return synthesiser + ([toolchain.version] if toolchain else [])


def _finished(design: Design, folder: Path, toolchain: Toolchain | None) -> Report | None:
    report = Report.load(folder / RECORD)
    if not report or report.inputs != design.inputs():
        return None
    if toolchain and not (report.tools == _tools(toolchain) and bitstream(folder).exists()):
        return None
    return report


def _build(
    design: Design,
    folder: Path,
    gateware: Gateware,
    software: Firmware,
    toolchain: Toolchain | None,
    show: Callable[[str], None],
) -> Report:
    clocks, device = Clocks.of(design.preset), design.board.device
    report = Report(
        identity=gateware.identity,
        inputs=design.inputs(),
        firmware=f"{software.checksum:08x}" if software.checksum else None,
        part=device.part,
        clock_hz=clocks.sys,
        core_clock_hz=clocks.core,
        runs_shell=bool(software.checksum),
        tools=_tools(toolchain),
        total=Resources(),
        cores={},
    )
    try:
        if isinstance(toolchain, Vivado):
            timing = toolchain.run(folder / "gateware", clocks)
            names = [core.name for core in design.preset.cores]
            report.total, report.cores = toolchain.area(folder / "gateware", names)
            _check_timing(report, timing)
        else:
            _run_open_tools(
                design, folder / "gateware", gateware, software.contents, toolchain, report
            )
    finally:
        if report.total.luts:
            show(report.table(device))
    if toolchain and not (bitstream(folder).exists() and bitstream(folder).stat().st_size):
        raise BuildError(f"the tools wrote no bitstream: see the logs in {folder / 'gateware'}")
    return report


def _run_open_tools(
    design: Design,
    folder: Path,
    gateware: Gateware,
    contents: Contents,
    toolchain: OpenXc7 | Trellis | None,
    report: Report,
) -> None:
    """Synthesis and routing come from the cache where they can. They hold no firmware."""
    device, preset = design.board.device, design.preset
    memories = {path.name: path.read_text() for path in sorted(folder.glob("*.init"))}
    synthesised = synthesize(
        device,
        gateware.identity,
        gateware.sources,
        memories | contents.files(stand_ins=True),
        dsp=design.dsp,
        apart=[f"litegf_{name}" for name in preset.in_second_clock],
    )
    for name in (yosys.LOG, f"{TOP}.ys"):
        shutil.copyfile(synthesised / name, folder / name)
    netlist = Netlist.read(synthesised / NETLIST, TOP)
    report.total, report.ram_shapes = netlist.area(), netlist.ram_shapes()
    report.cores = netlist.area_by_core(core.name for core in preset.cores)
    _check_fit(report.total, device)
    if design.toolchain_name == "openxc7":
        hazards.check(netlist)
    netlist.fill(contents)
    netlist.write(folder / NETLIST)
    if toolchain:
        constraints = (folder / f"{TOP}.{toolchain.constraints}").read_text()
        clocks = Clocks.of(preset)
        route = partial(toolchain.route, synthesised / NETLIST, constraints, clocks)
        routed, timing = _routing(route, design.seeds, clocks)
        for log in {routed / nextpnr.LOG, timing.log}:
            shutil.copyfile(log, folder / log.name)
        _check_timing(report, replace(timing, log=folder / timing.log.name))
        toolchain.pack(routed, folder, netlist, contents, clocks)


def _routing(route: Callable[[int], Routing], seeds: Sequence[int], clocks: Clocks) -> Routing:
    """The first seed's, unless that misses narrowly and another meets the clocks."""
    first = route(seeds[0])
    if first.timing.misses_narrowly(clocks):
        for failed, seed in pairwise(seeds):
            print(f"Seed {failed} fails. Trying --nextpnr-seed {seed}.", file=sys.stderr)
            with suppress(PlacementError):
                if not (other := route(seed)).timing.failure(clocks):
                    return other
    return first


def _check_fit(total: Resources, device: Device) -> None:
    rows = zip(RESOURCE_NAMES, astuple(total), astuple(device.capacity), _REMEDIES, strict=True)
    excesses = [
        f"the design needs {used:,g} {name} and {device.part} has {capacity:,g}: {remedy}"
        for name, used, capacity, remedy in rows
        if used > capacity
    ]
    if excesses:
        raise BuildError("; ".join(excesses))


def _check_timing(report: Report, timing: Timing) -> None:
    report.routed_mhz, report.routed_core_mhz = timing.mhz, timing.core_mhz
    if failure := timing.failure(Clocks(report.clock_hz, report.core_clock_hz)):
        raise PlacementError(f"timing fails: {failure}")
