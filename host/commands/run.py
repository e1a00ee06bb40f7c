"""Run commands on a board's shell, over its serial port."""

import argparse

from litegf.host.client import Client
from litegf.host.transport import script
from litegf.soc import entry
from litegf.soc.options import add_baud_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    script.add_arguments(parser)
    parser.add_argument("--port", help="such as /dev/ttyUSB1 [the one board that is plugged in]")
    add_baud_argument(parser)
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="end the run after this")


def run(args: argparse.Namespace) -> int:
    if not args.script:
        raise ValueError("give -c or --script; for a console, use litegf console")
    lines = script.commands(args)
    entry.limit_time(args.timeout)
    with Client.open(args.port, baud=args.baud) as client:
        return script.run(client.shell, lines)
