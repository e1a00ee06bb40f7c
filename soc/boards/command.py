"""The command line that `litegf build` and every board's target share."""

import argparse
from pathlib import Path

from litegf.soc import entry
from litegf.soc.boards import flow, loader
from litegf.soc.boards.board import Board
from litegf.soc.boards.folder import BuildFolder
from litegf.soc.boards.report import Report
from litegf.soc.build import outputs, prerequisites
from litegf.soc.options import add_preset_options
from litegf.soc.presets import PRESETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", choices=PRESETS, help="cores and memory sizes [the board's]")
    parser.add_argument("--load", action="store_true", help="load the bitstream into the FPGA")
    parser.add_argument("--flash", action="store_true", help="write it to the board's flash")
    parser.add_argument(
        "--toolchain", choices=["openxc7", "vivado", "trellis"], help="[the board's open one]"
    )
    stop = parser.add_mutually_exclusive_group()
    stop.add_argument("--synth-only", action="store_true", help="stop after yosys, with the area")
    stop.add_argument(
        "--no-compile-gateware",
        action="store_true",
        help="stop before yosys: leave Verilog, headers and libraries, to build firmware against",
    )
    parser.add_argument("--no-dsp", action="store_true", help="use no DSP blocks, even in the CPU")
    parser.add_argument(
        "--nextpnr-seed",
        type=int,
        metavar="N",
        help="only this placement; else 1, and after a near miss 2 and 3",
    )
    parser.add_argument("--firmware", type=Path, metavar="BIN", help="run this, not the shell")
    parser.add_argument("--output-dir", type=Path, help="[build/BOARD]")
    parser.add_argument("--csr-csv", type=Path, metavar="FILE", help="write the register map here")
    add_preset_options(parser)


def run(board: Board, args: argparse.Namespace, *, build: bool = True) -> Report | None:
    """Returns the build that the board now runs, if it was loaded or flashed."""
    folder = (args.output_dir or Path("build", board.name)).resolve()
    if args.load or args.flash:
        if args.synth_only or args.no_compile_gateware:
            raise ValueError("--synth-only and --no-compile-gateware make no bitstream to load")
        prerequisites.require(prerequisites.LOADER)
    copies_map = args.csr_csv and args.csr_csv.resolve() != folder / "csr.csv"
    if copies_map:
        outputs.check_file(args.csr_csv)
    if build:
        _build(board, args, folder)
    if copies_map:
        outputs.write_file(args.csr_csv, (folder / "csr.csv").read_bytes())
    report = loader.load(board, folder, flash=True) if args.flash else None
    return loader.load(board, folder) if args.load else report


def _build(board: Board, args: argparse.Namespace, folder: Path) -> None:
    try:
        design = flow.Design(
            board=board,
            preset=board.chosen_preset(args),
            toolchain=args.toolchain,
            dsp=not args.no_dsp,
            seed=args.nextpnr_seed,
            image=args.firmware,
        )
    except ValueError:
        BuildFolder(folder).discard_once_free()
        raise
    if args.no_compile_gateware:
        flow.export(design, folder)
    else:
        flow.build(design, folder, synth_only=args.synth_only)


def command_line(board: Board) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=f"LiteGF on {board.name}.", allow_abbrev=False)
    parser.add_argument("--build", action="store_true", help="build the bitstream")
    add_arguments(parser)
    return parser


def main(board: Board) -> int:
    """A target's entry point, in the manner of litex-boards."""
    parser = command_line(board)

    def work() -> int:
        args = parser.parse_args()
        build = args.build or args.synth_only or args.no_compile_gateware
        if not (build or args.load or args.flash):
            parser.error("give --build, --load or --flash")
        if loaded := run(board, args, build=build):
            print(f"loaded: {loaded.identity}")
        return 0

    return entry.guarded(work)
