"""Find the fastest build of a multiplier that fits a device or a budget."""

import argparse
import os
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from litegf.gateware import polynomial
from litegf.gateware.catalogue.fields import parse_fields
from litegf.gateware.registry import CORES
from litegf.host import sizes
from litegf.host.explore import report, spaces
from litegf.host.explore.budget import DEVICES, USABLE_PERCENT, Budget
from litegf.host.explore.search import best, search, with_clocks
from litegf.host.explore.workers import route, synthesise
from litegf.host.synth import FAMILIES
from litegf.soc.boards.artix7 import installation
from litegf.soc.boards.board import XC7A50T
from litegf.soc.build.outputs import check_file, write_file
from litegf.soc.entry import FAILED
from litegf.soc.options import add_core_options, given_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    cores = parser.add_subparsers(dest="core", required=True)
    for name in ("polymul", "gf2m", "modmul"):
        options = cores.add_parser(
            name, allow_abbrev=False, epilog=f"A {name} option that is given is not varied."
        )
        add = options.add_argument
        if name == "polymul":
            sizes.add_argument(options, "the operands' bits", required=True)
        else:
            several = "; or several, as 163,233/127,1,0" if name == "gf2m" else ""
            add(
                "--field",
                required=True,
                help=f"exponents, as 233,74,0, or a standard degree{several}",
            )
        add("--device", help=f"all its block RAM and {USABLE_PERCENT}%% of its LUTs: {DEVICES}")
        add("--luts", type=int, metavar="N", help="at most this many, whatever the device")
        add("--block-rams", type=float, metavar="N", help="likewise, in RAMB36 or DP16KD")
        add("--family", choices=FAMILIES, help="[the device's, or else artix7]")
        add("--route", action="store_true", help="route those that fit, and choose by time")
        add(
            "--top",
            type=int,
            default=2,
            metavar="N",
            help="synthesise until N builds fit; 0 goes by estimates alone [2]",
        )
        add("--jobs", type=int, metavar="N", help="builds at once [one a processor]")
        add("--csv", type=Path, metavar="FILE", help="write every candidate here")
        add("--json", type=Path, metavar="FILE", help="write every candidate here")
        add("--plot", type=Path, metavar="FILE", help="draw the Pareto front: .svg, .png or .pdf")
        add_core_options(options, CORES[name]())


def run(args: argparse.Namespace) -> int:
    for name, least in (("top", 0), ("jobs", 1)):
        if (value := getattr(args, name)) is not None and value < least:
            raise ValueError(f"--{name} must be {least} or more, not {value}")
    for name in ("luts", "top", "jobs"):
        if abs(getattr(args, name) or 0) > sys.maxsize:
            raise ValueError(f"--{name} is out of range: the most is {sys.maxsize}")
    if args.plot and args.plot.suffix not in report.PLOT_SUFFIXES:
        raise ValueError(f"{args.plot} must end in one of {', '.join(report.PLOT_SUFFIXES)}")
    for path in filter(None, (args.csv, args.json, args.plot)):
        check_file(path)
    if args.route and not args.top:
        raise ValueError("--route needs builds to route: leave out --top 0")
    budget, space, jobs = _budget(args), _space(args), args.jobs or os.cpu_count() or 1
    if budget.family == "ecp5":
        space = [candidate.on_ecp5() for candidate in space]
    elif args.route:
        installation.find(XC7A50T)  # says what it fetches, which a worker can't
    candidates = search(space, budget, partial(synthesise, jobs=jobs), top=args.top)
    if args.route:
        candidates = with_clocks(candidates, budget, partial(route, jobs=jobs))

    for path, write in ((args.csv, report.to_csv), (args.json, report.to_json)):
        if path:
            write_file(path, write(candidates, budget))
    if args.plot:
        with TemporaryDirectory(prefix="litegf-") as scratch:
            drawn = Path(scratch, args.plot.name)
            report.plot(candidates, budget, drawn)
            write_file(args.plot, drawn.read_bytes())
    print(report.table(candidates, budget))
    winner = best(candidates, budget)
    if winner is None:
        print(f"litegf: no build of {args.core} was found to fit in {budget}", file=sys.stderr)
        return FAILED
    basis = "" if winner.synthesised else ", by estimate"
    print(f"The best of {len(candidates)} in {budget}{basis}:\n{winner.flags}")
    return 0


def _budget(args: argparse.Namespace) -> Budget:
    limits = {n: getattr(args, n) for n in ("luts", "block_rams") if getattr(args, n) is not None}
    if args.device is None and args.luts is None:
        raise ValueError("give a --device, such as xc7a35t, or a budget of --luts")
    if args.device is None:
        return Budget(family=args.family or "artix7", **limits)
    budget = Budget.of_device(args.device)
    if args.family not in (None, budget.family):
        raise ValueError(f"{args.device} is of the family {budget.family}, not {args.family}")
    return replace(budget, **limits)


def _space(args: argparse.Namespace) -> list[spaces.Candidate]:
    fixed = given_options(CORES[args.core](), args)
    if args.core == "polymul":
        return spaces.polymul(*sizes.chosen(args), **fixed)
    if args.core == "gf2m":
        return spaces.gf2m(*parse_fields(args.field), **fixed)
    if args.field.isdecimal():
        return spaces.modmul(parse_fields(args.field)[0].modulus, **fixed)
    modulus = 0 if "/" in args.field else polynomial.parse_exponents(args.field)
    if not modulus & 1:
        raise ValueError("modmul is built for one field: give its degree, or exponents down to 0")
    return spaces.modmul(modulus, **fixed)
