"""Write a core, or the custom-instruction unit, as stand-alone Verilog."""

import argparse
import re
import shlex
from pathlib import Path

from litegf.gateware.registry import CORES
from litegf.host.export import bench
from litegf.host.export.files import export_cfu, export_core
from litegf.host.export.interfaces import INTERFACES
from litegf.soc.options import add_core_options, chosen_cores, name_list, with_options

_INSTRUCTION_CORES = [name for name, core in CORES.items() if core.funct3]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="core", required=True)
    for name, core in CORES.items():
        options = kinds.add_parser(name, allow_abbrev=False)
        options.add_argument(
            "--interface",
            type=_interface,
            choices=INTERFACES,
            default="wishbone",
            help="of the command port [%(default)s]",
        )
        add_core_options(options, core())
    cfu = kinds.add_parser("cfu", help="the module for LiteX's --cpu-cfu", allow_abbrev=False)
    cfu.add_argument(
        "--cores", type=name_list, default=",".join(_INSTRUCTION_CORES), help="[%(default)s]"
    )
    for name in _INSTRUCTION_CORES:
        add_core_options(cfu, CORES[name]())
    for name, options in kinds.choices.items():
        default = Path("build/export", name)
        options.add_argument("--output-dir", type=Path, default=default, help="[%(default)s]")


def run(args: argparse.Namespace) -> int:
    if args.core == "cfu":
        names = set(args.cores)
        if not names or not names <= set(_INSTRUCTION_CORES):
            raise ValueError(
                f"--cores takes those with instructions: {','.join(_INSTRUCTION_CORES)}"
            )
        offered = [CORES[name]() for name in _INSTRUCTION_CORES]
        module = export_cfu(chosen_cores(offered, names, args), args.output_dir)
    else:
        core = with_options(CORES[args.core](), args)
        module = export_core(core, args.output_dir, args.interface)
    print(f"Wrote {args.output_dir}")
    folder = shlex.quote(str(args.output_dir))
    for simulator, command in bench.commands(module).items():
        print(f"To test it in {simulator}:\n  (cd {folder} && {command})")
    return 0


def _interface(text: str) -> str:
    """AXI4-Lite has several spellings."""
    name = text.lower()
    return "axi-lite" if re.fullmatch(r"axi4?[-_ ]?lite", name) else name
