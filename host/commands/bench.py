"""Measure cycles, area and frequency, beside the papers' figures."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from litegf.gateware.core import Core
from litegf.gateware.polymul import Polymul
from litegf.gateware.registry import CORES
from litegf.host import sizes
from litegf.host.bench import chosen, files, formats, layout
from litegf.host.bench.catalogue import SUITES, benchmarks, merged, paper_of
from litegf.host.bench.lab import Lab, measured_preset
from litegf.host.bench.runner import Runner
from litegf.host.bench.sources import PAPERS
from litegf.host.bench.table import Table
from litegf.host.client import Client
from litegf.soc.build.outputs import check_file, write_file
from litegf.soc.build.tools import BuildError
from litegf.soc.entry import FAILED
from litegf.soc.options import (
    add_baud_argument,
    add_core_options,
    changed_flags,
    name_list,
    with_preset_options,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "suites",
        nargs="*",
        metavar="SUITE",
        help=f"of {', '.join(SUITES)}, or one table as in simd.area "
        "[all, or those of the cores that are given options]",
    )
    parser.add_argument("--paper", choices=PAPERS, help="only the suites that answer this paper")
    sizes.add_argument(parser, "measure polymul's products")
    parser.add_argument("--quick", action="store_true", help="skip synthesis and long runs")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--port", help="a board's serial port, in place of the simulated SoC")
    add_baud_argument(parser)
    source.add_argument(
        "--from",
        dest="saved",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="read what --json wrote, in place of measuring",
    )
    parser.add_argument(
        "--update",
        type=Path,
        metavar="FILE",
        help="merge each table into this JSON file as it comes; the other outputs then get all "
        "of the file's figures",
    )
    parser.add_argument(
        "--resume", action="store_true", help="measure only what is stale in --update's file"
    )
    parser.add_argument("--stale", action="store_true", help="list that, and measure nothing")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="also write the figures here")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures here")
    parser.add_argument(
        "--page",
        type=Path,
        metavar="FILE.md",
        help="also write a page of figures, with the papers' and the method's in FILE/",
    )
    parser.add_argument(
        "--cores", type=name_list, default=argparse.SUPPRESS, help="simulate only these"
    )
    for core in CORES.values():
        add_core_options(parser, core())


def run(args: argparse.Namespace) -> int:
    cores = with_preset_options(measured_preset(), args).cores
    _check_choice(args, cores)
    _check_sizes(args, cores)
    kept = args.update.read_bytes() if args.update and args.update.is_file() else None
    tables = files.read_tables(args.update) if kept else []
    read = merged(table for path in args.saved or () for table in files.read_tables(path))
    read = [table for table in read if _wanted(table.name, args)]
    names = [] if args.saved else _benchmarks(args, cores)
    if not (read or names):
        raise ValueError("that choice leaves no figures")
    _check_outputs(args, kept)
    current: list[Table] = []
    failures = []

    def keep(table: Table) -> None:
        nonlocal tables, kept
        tables = merged([*tables, table])
        current.append(table)
        if args.update:
            before, kept = kept, formats.to_json(tables).encode()
            write_file(args.update, kept, updating=before)
        print(layout.markdown(table), flush=True)

    for table in read:
        keep(table)
    board = None if args.port is None else Client.open(args.port, baud=args.baud).shell
    with closing(Lab(board, cores)) as lab:
        runner = Runner(lab, sizes.chosen(args))
        if args.resume or args.stale:
            current += [t for t in tables if t.name in names and runner.is_current(t)]
            names = [name for name in names if name not in {table.name for table in current}]
            print(f"# {len(current)} current; stale: {' '.join(names) or 'none'}", file=sys.stderr)
        if args.stale:
            sys.stdout.writelines(f"{name}\n" for name in names)
            return 0
        for name in names:
            try:
                measured = runner.measure(name)
            except (ValueError, BuildError) as error:  # the other tables may take hours
                failures.append(f"{name} failed: {error}")
            else:
                if measured:
                    keep(measured)
    if tables:
        _write(args, tables)
    missed = [aim for table in current for aim in layout.missed_aims(table)]
    sys.stderr.writelines(f"{aim}\n" for aim in missed)
    if failures or not tables:
        raise ValueError("\n".join(failures) or "that choice leaves no figures")
    return FAILED if missed and not args.saved else 0


def _write(args: argparse.Namespace, tables: Sequence[Table]) -> None:
    if args.csv:
        write_file(args.csv, formats.to_csv(tables))
    if args.json:
        write_file(args.json, formats.to_json(tables))
    if args.page:
        files.write_pages(tables, args.page)


def _check_choice(args: argparse.Namespace, cores: Sequence[Core]) -> None:
    if cores != measured_preset().cores and (args.saved or args.port or args.update):
        raise ValueError("the cores' options can't go with --from, --port or --update")
    for name in args.suites:
        suite = name.partition(".")[0]
        if suite not in SUITES:
            raise ValueError(f"there is no suite '{suite}'; the suites are {', '.join(SUITES)}")
        if name not in (suite, chosen.SIZES, chosen.CLOCK) and name not in (
            known := benchmarks(suite)
        ):
            raise ValueError(f"there is no table '{name}'; that suite has {', '.join(known)}")
    for flag in ("quick", "resume", "stale"):
        if getattr(args, flag) and args.saved:
            raise ValueError(f"--{flag} chooses what to measure, and --from measures nothing")
        if getattr(args, flag) and flag != "quick" and not args.update:
            raise ValueError(f"--{flag} needs --update, which names the figures so far")


def _check_sizes(args: argparse.Namespace, cores: Sequence[Core]) -> None:
    if not args.bits:
        return
    longest = max(sizes.chosen(args))
    if args.saved or args.update:
        raise ValueError("--bits can't go with --from or --update")
    limits = [core.max_bits for core in cores if isinstance(core, Polymul)]
    if not (limits and _wanted(chosen.SIZES, args)):
        raise ValueError("--bits is for polymul, which that choice leaves out")
    if longest > limits[0] and not args.port:
        raise ValueError(f"polymul has room for {limits[0]} bits: add --polymul-max-bits {longest}")


def _check_outputs(args: argparse.Namespace, kept: bytes | None) -> None:
    """Refuses now what would otherwise fail after the measuring."""
    named = [path.resolve() for path in (args.update, args.csv, args.json, args.page) if path]
    if twice := [path for path in named if named.count(path) > 1]:
        raise ValueError(f"{twice[0]} is named for two outputs")
    if args.update:
        check_file(args.update, updating=kept)
    if args.csv:
        check_file(args.csv)
    if args.json:
        check_file(args.json)
    if args.page and not args.page.suffix:
        raise ValueError(f"the page needs a suffix, as in {args.page}.md: a folder takes the rest")
    if args.page:
        files.check_pages(args.page)


def _wanted(name: str, args: argparse.Namespace) -> bool:
    suite = name.rpartition(".")[0]
    with_suite = name != chosen.CLOCK and (not args.suites or suite in args.suites)
    return (with_suite or name in args.suites) and args.paper in (None, paper_of(suite))


def _benchmarks(args: argparse.Namespace, cores: Sequence[Core]) -> list[str]:
    changed = [core.name for core in cores if changed_flags(core)]
    suites = changed if (changed or args.bits) and not (args.suites or args.paper) else SUITES
    every = [name for suite in suites for name in benchmarks(suite, quick=args.quick)]
    every += chosen.benchmarks(cores, sizes.chosen(args), quick=args.quick)
    return [name for name in every if _wanted(name, args)]
