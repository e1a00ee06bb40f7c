"""Finds the checks in this folder.

A file lists its checks in `CHECKS`. Each is named for a shell command, and gives one random case of
it. Where a SoC that has the command may still be unable to run it on a core, the file's `USABLE`
maps its name to a function of `info`.
"""

from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules
from random import Random

from litegf.host import validation
from litegf.host.client import Client
from litegf.host.validation.case import Answers, Info

_FILES = [
    vars(import_module(found.name))
    for found in iter_modules(validation.__path__, f"{validation.__name__}.")
    if found.name != __name__
]
CHECKS: dict[str, Callable[[Client, Info, Random], Answers]] = {
    check.__name__: check for file in _FILES for check in file.get("CHECKS", ())
}
_USABLE = {name: usable for file in _FILES for name, usable in file.get("USABLE", {}).items()}


def available(soc: Client) -> list[str]:
    """The checks whose commands this SoC has, and runs on a core if there is one for them."""
    info = soc.info()
    present = soc.shell.command_names()
    useless = {name for name, usable in _USABLE.items() if not usable(info)}
    return [name for name in CHECKS if name in present and name not in useless]
