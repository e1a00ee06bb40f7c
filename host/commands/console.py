"""Open a board's prompt, in LiteX's terminal."""

import argparse
import sys
from contextlib import closing

from litegf.host.transport import serial_port
from litegf.host.transport.shell import CANCEL
from litegf.soc.options import add_baud_argument
from litegf.soc.serial_line import BAUD, USUAL_BAUDS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", help="the serial port [the one board that is plugged in]")
    add_baud_argument(parser)


def run(args: argparse.Namespace) -> int:
    from litex.tools.litex_term import LiteXTerm  # slow to import

    port = args.port or serial_port.find_port()
    # This says why a port won't open, better than the terminal would.
    baud = BAUD if args.baud is None else args.baud
    with closing(serial_port.SerialLink(port, baud)) as link:
        if not (sys.stdin and sys.stdin.isatty()):
            raise ValueError("the console needs a terminal on standard input")
        if args.baud is None:
            try:
                baud = link.find_baud(len(USUAL_BAUDS) * serial_port.SECONDS_A_BAUD)
            except TimeoutError as error:  # it may run other firmware
                print(f"litegf: warning: {error}", file=sys.stderr)
    print(f"Connected to {port} at {baud} baud. Ctrl-C twice leaves.", file=sys.stderr)
    terminal = LiteXTerm(
        serial_boot=False, kernel_image=None, kernel_address=None, json_images=None, safe=False
    )
    terminal.open(port, baud)
    terminal.console.configure()
    try:
        terminal.start()
        # The board printed its prompt long ago, and this asks for another.
        terminal.port.write(CANCEL)
        terminal.reader_thread.join()
    finally:
        terminal.console.unconfigure()
    raise ConnectionError(f"lost {port}")
