"""The flags of a command that works on a simulated SoC or on a board."""

import argparse
from dataclasses import replace

from litegf.host.client import Client
from litegf.host.transport.shell import Shell
from litegf.soc import entry
from litegf.soc.options import add_baud_argument
from litegf.soc.presets import default_preset
from litegf.soc.simulator.process import SimulatorProcess
from litegf.targets import sim


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_port_arguments(parser)
    sim.add_soc_arguments(parser)


def add_port_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", help="a board's serial port [the simulator]")
    add_baud_argument(parser)
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="end the run after this")


def connect(args: argparse.Namespace) -> Client:
    """Starts the clock of --timeout, which leaves out the build."""
    preset = sim.chosen_preset(args)
    if args.port is None:
        if preset.bios:
            raise ValueError("this command needs the shell, which --bios replaces")
        simulator = sim.build(preset)
        entry.limit_time(args.timeout)
        return Client(Shell(SimulatorProcess(simulator), checksums=True))
    if replace(preset, uart_baudrate=None) != default_preset():
        raise ValueError("SoC options are for the simulator: a board on --port is built already")
    entry.limit_time(args.timeout)
    return Client.open(args.port, baud=preset.uart_baudrate if args.baud is None else args.baud)
