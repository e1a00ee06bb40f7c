"""Open a board's prompt, in LiteX's terminal."""

import argparse
import sys

from litegf.host.transport import serial_port
from litegf.host.transport.shell import CANCEL
from litegf.soc.serial_line import BAUD


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", help="the serial port [the one board that is plugged in]")


def run(args: argparse.Namespace) -> int:
    from litex.tools.litex_term import LiteXTerm  # slow to import

    port = args.port or serial_port.find_port()
    # This says why a port won't open, better than the terminal would.
    serial_port.SerialLink(port).close()
    if not (sys.stdin and sys.stdin.isatty()):
        raise ValueError("the console needs a terminal on standard input")
    print(f"Connected to {port} at {BAUD} baud. Ctrl-C twice leaves.", file=sys.stderr)
    terminal = LiteXTerm(
        serial_boot=False, kernel_image=None, kernel_address=None, json_images=None, safe=False
    )
    terminal.open(port, BAUD)
    terminal.console.configure()
    try:
        terminal.start()
        # The board printed its prompt long ago, and this asks for another.
        terminal.port.write(CANCEL)
        terminal.reader_thread.join()
    finally:
        terminal.console.unconfigure()
    raise ConnectionError(f"lost {port}")
