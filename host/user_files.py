"""The INPUT and OUTPUT of a command that turns one file into another. Either may be a pipe."""

import argparse
import os
import stat
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from tqdm import tqdm

from litegf.soc.build.outputs import check_file, written_file

_STDIN, _STDOUT = Path("/dev/stdin"), Path("/dev/stdout")


class KeepEarlierError(Exception):
    """Drops the draft."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name, standard, number in (("input", _STDIN, 0), ("output", _STDOUT, 1)):
        parser.add_argument(
            name,
            type=partial(_path, standard, number),
            metavar=name.upper(),
            help=f"- is standard {name}",
        )


def _path(standard: Path, number: int, text: str) -> Path:
    names = ("-", f"/dev/fd/{number}", f"/proc/self/fd/{number}")
    return standard if text in names else Path(text)


def checked_size(source: Path, target: Path) -> int | None:
    """What is left of the input, unless it is a pipe or a device."""
    state = source.stat()
    if stat.S_ISREG(state.st_mode) and target.exists() and source.samefile(target):
        raise ValueError(f"{target} is the input too: choose another name")
    check_file(target)
    if stat.S_ISFIFO(state.st_mode):
        return None
    with reading(source) as file:
        return state.st_size - file.tell() if stat.S_ISREG(state.st_mode) else None


def reading(path: Path) -> BinaryIO:
    # Opened by its name, standard input would start over, and a socket would be refused.
    return open(0, "rb", closefd=False) if path == _STDIN else path.open("rb")


def writing(path: Path, sources: Sequence[Path]) -> AbstractContextManager[BinaryIO]:
    return open(1, "wb", closefd=False) if path == _STDOUT else written_file(path, sources=sources)


def write(file: BinaryIO, data: bytes) -> None:
    """With no buffer, which closing would try to flush into a full pipe after --timeout."""
    while data:
        data = data[os.write(file.fileno(), data) :]


def is_earlier_output(path: Path) -> bool:
    return path != _STDOUT and path.is_file() and not path.is_symlink() and path.stat().st_size > 0


def reporter(target: Path) -> Callable[[str], None]:
    """Prints a line, where it can't join the data."""
    return partial(tqdm.write, file=sys.stderr if target == _STDOUT else None)


def progress_bar(size: int | None) -> tqdm:
    return tqdm(total=size, unit="B", unit_scale=True, disable=not sys.stderr.isatty())
