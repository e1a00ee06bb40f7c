"""How each command's --help is laid out."""

import argparse
from collections.abc import Collection, Iterable
from functools import partial
from typing import Any

from litegf.gateware.registry import CORES


class Parser(argparse.ArgumentParser):
    """Its help leaves out the flags that begin as one of `unlisted` does, and the options of the
    cores that a --cores before it leaves out. They are still read."""

    def __init__(self, *, unlisted: Collection[str] = (), **options: Any) -> None:
        options |= {"allow_abbrev": False, "add_help": False, "formatter_class": _Formatter}
        super().__init__(**options)
        self.unlisted = unlisted
        self.add_argument("-h", "--help", action=_Help, nargs=0, help="show this help")


def _options_of_other_cores(cores: Collection[str]) -> list[str]:
    return [f"--{name}-" for name in CORES if name not in cores]


_NEEDS_THE_SHELL = ("--bios", "--shell-sources")
# The SoC's flags that can't matter to a command.
UNLISTED = {
    "code": (*_NEEDS_THE_SHELL, *_options_of_other_cores(("simd", "fec"))),
    "validate": _NEEDS_THE_SHELL,
}


class _Help(argparse.Action):
    def __call__(self, parser: Any, args: Any, values: Any, option: Any = None) -> None:
        others = _options_of_other_cores(getattr(args, "cores", None) or CORES)
        parser.formatter_class = partial(_Formatter, unlisted=(*parser.unlisted, *others))
        parser.print_help()
        parser.exit()


class _Formatter(argparse.HelpFormatter):
    def __init__(self, prog: str, unlisted: tuple[str, ...] = ()) -> None:
        super().__init__(prog, max_help_position=32)
        self._unlisted = unlisted

    def add_usage(
        self,
        usage: str | None,
        actions: Iterable[argparse.Action],
        groups: Any,
        prefix: str | None = None,
    ) -> None:
        """Only what must be given: the options follow anyway, and an error is easier to find."""
        actions = list(actions)
        needed = [action for action in actions if action.required or not action.option_strings]
        if needed != actions:
            needed.insert(0, argparse.Action(["options"], "", nargs=0))
        super().add_usage(usage, needed, [], prefix)

    def add_argument(self, action: argparse.Action) -> None:
        if not any(flag.startswith(self._unlisted) for flag in action.option_strings):
            super().add_argument(action)
