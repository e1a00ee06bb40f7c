"""Build a board's bitstream, and load it."""

import argparse
import os
import sys
import time

from litegf.host.transport import serial_port
from litegf.host.transport.shell import CommandError, Shell
from litegf.soc.boards import command
from litegf.soc.boards.report import Report
from litegf.soc.build.tools import BuildError
from litegf.soc.serial_line import BAUD
from litegf.targets.boards import BOARDS

# The ULX3S's one USB channel is JTAG while it loads, and its serial port comes back afterwards.
PORT_WAIT_SECONDS = 3.0
# openFPGALoader returns while the FPGA is still reading its flash, which should take 6 to 10 s.
ANSWER_WAIT_SECONDS = 30.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--board", choices=BOARDS, required=True)
    parser.add_argument("--port", help="the console to check after loading [the one found]")
    command.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    loaded = command.run(BOARDS[args.board], args)
    if not (loaded and loaded.runs_shell):
        return 0
    try:
        port = _wait_for_port(args.port)
        link = serial_port.SerialLink(port, getattr(args, "uart_baudrate", BAUD))
    except ConnectionError as error:
        if args.port:
            raise
        print(f"litegf: warning: loaded, but not checked: {error}", file=sys.stderr)
        return 0
    _confirm(link, port, loaded)
    print(f"{port} runs this build, and passes its self-test. `litegf console` opens its prompt.")
    return 0


def _wait_for_port(named: str | None) -> str:
    deadline = time.monotonic() + PORT_WAIT_SECONDS
    while time.monotonic() < deadline:
        if os.path.exists(named) if named else serial_port.board_ports():
            break
        time.sleep(0.1)
    return named or serial_port.find_port()


def _confirm(link: serial_port.SerialLink, port: str, loaded: Report) -> None:
    try:
        with Shell(link, timeout=ANSWER_WAIT_SECONDS) as shell:
            info = shell.command("info")
            for key, built in (("build", loaded.identity), ("firmware", loaded.firmware)):
                if (running := info.get(key)) != built:
                    raise BuildError(f"after loading {key} '{built}', {port} runs '{running}'")
            shell.command("selftest")
    except CommandError as error:
        raise BuildError(
            f"the board fails its self-test: {error}. Try --no-dsp, or a lower --sys-clk-freq"
        ) from None
    except (TimeoutError, ConnectionError) as error:
        raise BuildError(
            f"loaded, but {port} doesn't answer: {error}. Close other programs that use the port, "
            "and see that LEDs 0 and 1 blink (on the Arty, LD4 and LD5). "
            "On the Arty, take jumper JP2 off, and fit JP1 to boot from flash"
        ) from None
