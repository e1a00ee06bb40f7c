"""The SoC in LiteX's Verilator simulator."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from litegf.soc import entry, firmware
from litegf.soc.build import cache, prerequisites
from litegf.soc.options import add_preset_options, name_list, with_preset_options
from litegf.soc.presets import PRESETS, Preset, default_preset
from litegf.soc.simulator.addresses import add_recorder
from litegf.soc.simulator.build import VerilatorOptions, compile_simulator, elaborate, verilog
from litegf.soc.simulator.pads import connect_pads, create_platform
from litegf.soc.simulator.probes import Probes
from litegf.soc.simulator.process import Simulator, SimulatorProcess
from litegf.soc.simulator.profile import Report
from litegf.soc.simulator.resting import resting_verilog
from litegf.soc.simulator.serial_port import serve_pty
from litegf.soc.simulator.terminal import interact
from litegf.soc.simulator.traps import watch_for_traps
from litegf.soc.simulator.waveform import check_waveform
from litegf.soc.system import LiteGFSoC
from litegf.targets.boards import BOARDS

_UNTRACED, _NO_PROBES = VerilatorOptions(), Probes()


class SimSoC(LiteGFSoC):
    def __init__(self, preset: Preset, *, trace: bool = False) -> None:
        super().__init__(create_platform(), preset, ident="LiteGF simulation")
        connect_pads(self, trace=trace)
        watch_for_traps(self)
        if preset.full_vexriscv:
            add_recorder(self)


def build(
    preset: Preset,
    options: VerilatorOptions = _UNTRACED,
    *,
    image: Path | None = None,
    extra_sources: Sequence[Path] = (),
    trace_dir: Path = Path("build/sim"),
    probes: Probes = _NO_PROBES,
) -> Simulator:
    """Builds what the cache lacks. `image` replaces the shell; `extra_sources` add to it."""
    firmware.check_choice(preset, image)
    waveform = trace_dir / ("sim.fst" if options.trace_fst else "sim.vcd")
    if options.trace:
        check_waveform(waveform)
    if probes.trace_commands and (image or preset.bios):
        raise ValueError("--trace-commands needs the shell: call sim_trace_enable_write in yours")
    build_dir = _elaborate(preset, options, probes)
    if preset.bios:
        images = {"rom": firmware.build_bios(build_dir)}
    else:
        images = {"main_ram": image or firmware.build_shell(build_dir, preset, extra_sources)}
    program_dir = compile_simulator(build_dir, options)
    trace = waveform if options.trace else None
    return Simulator(build_dir, program_dir, images, trace, probes.profile)


def digest(preset: Preset) -> str:
    """Of all that decides the shell's cycles: the Verilog, its memories' contents and the clocks.
    It needs no simulator."""
    build_dir = _elaborate(preset, _UNTRACED)
    memories = [*sorted(build_dir.glob("gateware/*.init")), firmware.build_shell(build_dir, preset)]
    clocks = repr((preset.sys_clk_freq, preset.second_clock))
    return cache.digest([*verilog(build_dir), *memories, clocks])


def _elaborate(preset: Preset, options: VerilatorOptions, probes: Probes = _NO_PROBES) -> Path:
    prerequisites.require(prerequisites.SIMULATION)

    def create() -> SimSoC:
        soc = SimSoC(preset, trace=options.trace and not probes.trace_commands)
        probes.attach(soc)
        if not options.trace:  # a waveform shows the gateware as it is on a board
            soc.platform.litegf_converter = resting_verilog
        return soc

    return elaborate(create, repr((preset, probes)), options)


def add_soc_arguments(parser: argparse.ArgumentParser) -> None:
    """The flags that `chosen_preset` reads."""
    parser.add_argument("--board", choices=BOARDS, help="this board's cores, memories and clocks")
    parser.add_argument("--preset", choices=PRESETS, help="this preset's, on any board")
    add_preset_options(parser)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="end the run after this")
    parser.add_argument(
        "--firmware", "--ram-init", type=Path, metavar="BIN", help="run this instead of the shell"
    )
    parser.add_argument("--output-dir", type=Path, default=Path("build/sim"), help="[%(default)s]")
    parser.add_argument(
        "--no-compile-gateware",
        action="store_true",
        help="don't run: leave headers and libraries in --output-dir, to build firmware against",
    )
    parser.add_argument(
        "--pty", action="store_true", help="put the console on a pseudo-terminal, like a board's"
    )
    parser.add_argument("--profile", action="store_true", help="print the cycles by function")
    parser.add_argument(
        "--profile-file", type=Path, metavar="FILE", help="and write them here, for a flame graph"
    )
    group = parser.add_argument_group("Verilator options", argument_default=argparse.SUPPRESS)
    group.add_argument("--trace", action="store_true", help="write a waveform, sim.vcd")
    group.add_argument("--trace-fst", action="store_true", help="write it as sim.fst")
    group.add_argument("--trace-start", type=_picoseconds, metavar="PS", help="from this time")
    group.add_argument("--trace-end", type=_picoseconds, metavar="PS", help="up to this time")
    group.add_argument("--trace-commands", action="store_true", help="only while one computes")
    group.add_argument("--trace-cores", type=name_list, metavar="CORES", help="only these")
    group.add_argument("--threads", type=int, help="simulation threads")
    group.add_argument("--opt-level", choices=["O0", "O1", "O2", "O3", "Os"], help="of the C++")
    add_soc_arguments(parser)


def start(args: argparse.Namespace) -> SimulatorProcess:
    given = {f.name: getattr(args, f.name) for f in fields(VerilatorOptions) if f.name in args}
    given["trace"] = any(name.startswith("trace") for name in vars(args))
    probes = Probes(
        profile=args.profile or bool(args.profile_file),
        trace_commands="trace_commands" in args,
        trace_cores=getattr(args, "trace_cores", ()),
    )
    simulator = build(
        chosen_preset(args),
        VerilatorOptions(**given),
        image=args.firmware,
        trace_dir=args.output_dir,
        probes=probes,
    )
    if simulator.trace:
        print(f"Writing {simulator.trace}", file=sys.stderr)
    entry.limit_time(args.timeout)
    return SimulatorProcess(simulator)


def run(args: argparse.Namespace) -> int:
    if args.no_compile_gateware:
        firmware.export_software(_elaborate(chosen_preset(args), _UNTRACED), args.output_dir)
        return 0
    report = Report(args.profile_file, args.firmware)
    process = start(args)
    try:
        with process:
            (serve_pty if args.pty else interact)(process)
    finally:
        # Firmware that never ends is stopped by Ctrl-C or --timeout, and still has a profile.
        report.add("the run", process.take_profile())
        report.save()
    return 0


def chosen_preset(args: argparse.Namespace) -> Preset:
    if args.board:
        return BOARDS[args.board].chosen_preset(args)
    return with_preset_options(PRESETS[args.preset] if args.preset else default_preset(), args)


def _picoseconds(text: str) -> int:
    try:
        return int(float(text))
    except (ValueError, OverflowError):
        raise argparse.ArgumentTypeError(f"'{text}' is not a time such as 2e9") from None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add_arguments(parser)
    return entry.guarded(lambda: run(parser.parse_args()))


if __name__ == "__main__":
    sys.exit(main())
