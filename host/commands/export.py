"""Write a core, or the custom-instruction unit, as stand-alone Verilog."""

import argparse
from pathlib import Path

from litegf.gateware.registry import CORES
from litegf.host.export import export_cfu, export_core
from litegf.soc.options import add_core_options, chosen_cores, name_list, with_options

_INSTRUCTION_CORES = [name for name, core in CORES.items() if core.funct3]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="core", required=True)
    for name, core in CORES.items():
        options = kinds.add_parser(name, allow_abbrev=False)
        options.add_argument("--interface", choices=["wishbone", "stream"], default="wishbone")
        add_core_options(options, core())
    cfu = kinds.add_parser("cfu", help="the module for LiteX's --cpu-cfu", allow_abbrev=False)
    cfu.add_argument("--cores", default=",".join(_INSTRUCTION_CORES), help="[%(default)s]")
    for name in _INSTRUCTION_CORES:
        add_core_options(cfu, CORES[name]())
    for name, options in kinds.choices.items():
        default = Path("build/export", name)
        options.add_argument("--output-dir", type=Path, default=default, help="[%(default)s]")


def run(args: argparse.Namespace) -> int:
    if args.core == "cfu":
        names = set(name_list(args.cores))
        if not names or not names <= set(_INSTRUCTION_CORES):
            raise ValueError(
                f"--cores takes those with instructions: {','.join(_INSTRUCTION_CORES)}"
            )
        offered = [CORES[name]() for name in _INSTRUCTION_CORES]
        export_cfu(chosen_cores(offered, names, args), args.output_dir)
    else:
        core = with_options(CORES[args.core](), args)
        export_core(core, args.output_dir, wishbone=args.interface == "wishbone")
    print(f"Wrote {args.output_dir}")
    return 0
