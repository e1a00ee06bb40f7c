"""Encode or decode a file of any size on the SoC, with a Reed-Solomon or NAND code."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from litegf.host import soc_choice, user_files
from litegf.host.coding.bare import BareFile
from litegf.host.coding.checked import UnknownInputError
from litegf.host.coding.coder import Coder, Piece
from litegf.host.coding.formats import chosen_format
from litegf.host.transport.shell import CommandError
from litegf.soc import entry

_UNITS = {"encode": "encoder", "decode": "decoder"}
_ANSWERS = {"yes": True, "no": False}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("operation", type=str.lower, choices=_UNITS)
    parser.add_argument("code", metavar="CODE", help="such as dvb, ccsds,depth=5 or m=13,t=4")
    user_files.add_arguments(parser)
    parser.add_argument(
        "--raw", action="store_true", help="bare blocks, as other systems have: no checksums"
    )
    parser.add_argument(
        "--randomised",
        "--randomized",
        type=str.lower,
        choices=_ANSWERS,
        help="whether the bare blocks of a CCSDS code are",
    )
    parser.add_argument(
        "--packed", action="store_true", help="in bare blocks, a symbol takes just its bits"
    )
    soc_choice.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    randomised, decodes = _ANSWERS.get(args.randomised), args.operation == "decode"
    form = chosen_format(args.code, raw=args.raw, packed=args.packed, randomised=randomised)
    size = user_files.checked_size(args.input, args.output)
    form.check_size(size or 0, encoded=decodes)
    word_bytes = form.layout.block_bytes / form.layout.depth
    report = user_files.reporter(args.output)
    # Opening a FIFO may wait, so that follows the start of --timeout.
    with soc_choice.connect(args) as client, user_files.reading(args.input) as source:
        try:
            info = client.shell.fixed_info
            coder = Coder(form.layout, info, client.shell.commands)
            pieces = (form.decode if decodes else form.encode)(coder, source, size)
            progress = _with_progress(pieces, size, word_bytes if decodes else None)
            counts = _save(progress, args.input, args.output, report)
        except CommandError as error:
            raise ValueError(f"the SoC answers: {error}") from None
        except UnknownInputError as error:
            print(f"litegf: error: {error}", file=sys.stderr)
            return entry.FAILED
    for name in ("bytes", "words", *("corrected", "errors", "lost") * decodes):
        report(f"{name}: {counts[name]}")
    if decodes and isinstance(form, BareFile):
        report("verified: no, LiteGF can't verify bare blocks, as they have no checksums")
    elif decodes:
        report(f"verified: {'no' if counts['lost'] else 'yes'}")
    report(f"core: {coder.core(_UNITS[args.operation])}\ncycles: {coder.cycles}")
    if coder.cycles:
        report(f"Mbit/s: {8 * counts['bytes'] * int(info['clock_hz']) / coder.cycles / 1e6:.1f}")
    return entry.FAILED if counts["lost"] else 0


def _with_progress(
    pieces: Iterable[Piece], size: int | None, word_bytes: float | None
) -> Iterable[Piece]:
    with user_files.progress_bar(size) as bar:
        for piece in pieces:
            yield piece
            bar.update(len(piece.changes) * word_bytes if word_bytes else piece.data_bytes)


def _save(
    pieces: Iterable[Piece], source: Path, target: Path, report: Callable[[str], None]
) -> Counter[str]:
    counts = Counter[str]()
    with suppress(user_files.KeepEarlierError), user_files.writing(target, [source]) as output:
        for piece in pieces:
            user_files.write(output, piece.output)
            changed = [count for count in piece.changes if count]
            counts.update(bytes=piece.data_bytes, words=len(piece.changes), errors=sum(changed))
            counts.update(corrected=len(changed), lost=piece.changes.count(None))
            for remark in piece.remarks:
                report(remark)
        if counts["lost"] and user_files.is_earlier_output(target):
            report(f"kept: {target} is as it was. For what could be saved, choose another name")
            raise user_files.KeepEarlierError
    return counts
