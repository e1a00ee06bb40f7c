"""Finds a LiteX target by the name that a user gives, and runs it as Python would."""

import os
import pkgutil
import runpy
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path

from litegf.gateware.registry import CORES
from litegf.soc.build.cache import folder_of

_SIMULATOR = "litex_sim"
_BOARDS = "litex_boards.targets"


@dataclass(frozen=True)
class Target:
    name: str  # a file's path, or a module
    is_file: bool = False

    def run(self, flags: Sequence[str]) -> None:
        sys.argv = [self.name, *flags]
        if self.is_file:
            sys.path.insert(0, str(Path(self.name).resolve().parent))
            runpy.run_path(self.name, run_name="__main__")
        else:
            runpy.run_module(self.name, run_name="__main__", alter_sys=True)


def find(name: str) -> Target:
    """A file, `litex_sim`, a target of litex-boards, or any other module, in that order."""
    if Path(name).is_file():
        return Target(name, is_file=True)
    boards = [each.name for each in pkgutil.iter_modules([folder_of("litex_boards") / "targets"])]
    known = {_SIMULATOR: f"litex.tools.{_SIMULATOR}", **{n: f"{_BOARDS}.{n}" for n in boards}}
    plain = name.lower().replace("-", "_")
    if plain in known:
        return Target(known[plain])
    if os.sep in name or name.endswith(".py"):
        raise ValueError(f"there is no file {name}{_suggestion(Path(plain).stem, known)}")
    if set(plain.split(",")) <= {*CORES, ""}:
        raise ValueError(f"'{name}' is no target: give --cores a list without spaces, as simd,fec")
    sys.path.insert(0, os.getcwd())  # as `python -m` does
    if _is_module(name):
        return Target(name)
    raise ValueError(
        f"'{name}' is not {_SIMULATOR}, a target of litex-boards, a file or a module"
        f"{_suggestion(plain.rpartition('.')[2], known)}"
    )


def _is_module(name: str) -> bool:
    """One that can be run, which a mere folder is not."""
    try:
        found = find_spec(name)
        if found and found.submodule_search_locations is not None:
            found = find_spec(f"{name}.__main__")
    except (ImportError, ValueError):
        return False
    return found is not None


def _suggestion(name: str, known: dict[str, str]) -> str:
    near = [each for each in known if name in each][:5] or get_close_matches(
        name, known, cutoff=0.7
    )
    return f"; did you mean {' or '.join(near)}?" if name and near else ""
