"""The flag --bits: a list of operand lengths for `polymul`."""

import argparse
import re

from litegf.gateware.polymul.parameters import MAX_BITS


def add_argument(parser: argparse.ArgumentParser, purpose: str, *, required: bool = False) -> None:
    parser.add_argument(
        "--bits",
        nargs="+",
        action="extend",
        required=required,
        metavar="P",
        help=f"{purpose}: one length, or a list such as 7547,17669,36877",
    )


def chosen(args: argparse.Namespace) -> tuple[int, ...]:
    """In rising order, each once."""
    sizes = set()
    for word in " ".join(args.bits or ()).split():
        word = word.strip(",").replace("_", "")
        joined = word.replace(",", "")
        if re.fullmatch(r"\d{1,3},\d{3}", word) and int(joined) <= MAX_BITS:
            apart = word.replace(",", " ")
            raise ValueError(f"--bits {word} may be one length or two: write {joined}, or {apart}")
        for number in filter(None, word.split(",")):
            if not (re.fullmatch(r"\d{1,9}", number) and 2 <= int(number) <= MAX_BITS):
                raise ValueError(f"--bits takes lengths from 2 to {MAX_BITS}, not '{number}'")
            sizes.add(int(number))
    if args.bits and not sizes:
        raise ValueError("--bits needs a length")
    return tuple(sorted(sizes))
