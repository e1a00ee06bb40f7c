"""The `litegf` command."""

import argparse
from collections.abc import Sequence
from importlib import import_module

from litegf.soc import entry

COMMANDS = (
    "sim",
    "build",
    "add",
    "console",
    "run",
    "code",
    "link",
    "image",
    "validate",
    "doctor",
    "export",
    "synth",
    "explore",
    "bench",
)


def command_line() -> argparse.ArgumentParser:
    from litegf.host.help import UNLISTED, Parser  # slow to import

    parser = Parser(prog="litegf", description="Finite-field cores for LiteX.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"litegf.host.commands.{name}")
        command = commands.add_parser(
            name,
            help=module.__doc__,
            description=module.__doc__,
            unlisted=UNLISTED.get(name, ()),
        )
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    entry.begin()
    parser = command_line()

    def work() -> int:
        args = parser.parse_args(argv)
        return args.run(args)

    return entry.guarded(work)
