"""Run a LiteX target, unchanged, with cores added to its SoC."""

import argparse
import sys
import traceback

from litegf.gateware.registry import CORES
from litegf.soc import firmware
from litegf.soc.add import target
from litegf.soc.add.additions import Additions
from litegf.soc.build.tools import BuildError
from litegf.soc.entry import FAILED
from litegf.soc.options import add_core_options, add_shell_options, flag, name_list, named_cores

_EXAMPLE = "litegf add --cores simd,fec digilent_arty --build --load"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s --cores CORES [options] TARGET [the target's own flags]"
    parser.epilog = f"For example: {_EXAMPLE}"
    parser.add_argument(
        "target",
        metavar="TARGET",
        help="litex_sim, a target of litex-boards, or your own file or module. "
        "All that follows is its own, --help too",
    )
    parser.add_argument("flags", nargs=argparse.REMAINDER, help=argparse.SUPPRESS).required = False
    parser.add_argument("--cores", type=name_list, action="extend", help=f"of {','.join(CORES)}")
    parser.add_argument("--no-dma", dest="dma", action="store_false", help="the CPU moves all data")
    parser.add_argument("--no-bios-command", action="store_true", help="for a ROM that is full")
    add_shell_options(parser)
    parser.set_defaults(omit=(), shell_sources=())
    for core in CORES.values():
        add_core_options(parser, core())


def run(args: argparse.Namespace) -> int:
    if not args.cores:
        raise ValueError(f"give --cores before the target, as in: {_EXAMPLE}")
    program = target.find(args.target)
    cores = named_cores(args.cores, args)
    ours = {flag(core, option) for core in cores for option in core.settings()}
    if late := [word for word in args.flags if word.partition("=")[0] in ours]:
        raise ValueError(f"{late[0]} goes before the target, as all after it is the target's own")
    firmware.check_shell_options(args.omit, args.shell_sources)
    additions = Additions(
        cores=cores,
        dma=args.dma,
        bios_command=not args.no_bios_command,
        omit=("bench", *args.omit),
        shell_sources=args.shell_sources,
    )
    try:
        with additions.in_place():
            program.run(args.flags)
    except SystemExit as ending:
        if ending.code or {"-h", "--help"} & set(args.flags):
            raise
    except (BuildError, BrokenPipeError):
        raise
    except ModuleNotFoundError as error:
        raise ValueError(f"{args.target} needs {error.name}, which isn't installed") from None
    except Exception:
        # LiteX logs the cause of its own errors, and then hides their tracebacks in this way.
        if sys.stderr:
            traceback.print_exc()
        return FAILED
    if not additions.builders:
        raise ValueError(f"{args.target} made no LiteX Builder, so no core was added")
    if not additions.built:
        print("litegf: the target built nothing: the cores come with its --build", file=sys.stderr)
    return 0
