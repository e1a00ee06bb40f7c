"""A board's console, over its USB serial port."""

import os
import time
from contextlib import suppress
from itertools import cycle

import serial
from serial.tools import list_ports

from litegf.host.transport.shell import CANCEL, PROMPT
from litegf.soc.serial_line import BAUD, USUAL_BAUDS

# USB vendor and product. The FT2232H's first channel is JTAG, and its second the console.
FT2232H = (0x0403, 0x6010)  # Arty and Nexys A7
FT231X = (0x0403, 0x6015)  # ULX3S
BRIDGES = (FT2232H, FT231X)
ACCESS_HINT = "join the group that owns it (sudo usermod -aG dialout $USER) and log in again"
# A prompt takes 20 ms at 9600 baud, and a USB chip may hold it for 16 more.
SECONDS_A_BAUD = 0.15


class SerialLink:
    """A shell's `Link`. Raises ConnectionError if the port won't open, or goes away."""

    def __init__(self, port: str, baud: int = BAUD) -> None:
        if os.path.exists(port) and not os.access(port, os.R_OK | os.W_OK):
            raise ConnectionError(f"you may not open {port}: {ACCESS_HINT}")
        if not 0 < baud < 1 << 31:
            raise ValueError(f"a speed of {baud} baud is out of range")
        try:
            self._serial = serial.Serial(port, baud, exclusive=True)
        except serial.SerialException as error:
            raise ConnectionError(f"can't open {port}: {error.__context__ or error}") from None
        # On Linux, an FTDI chip then holds a reply's end for 1 ms, not 16.
        with suppress(ValueError, NotImplementedError):
            self._serial.set_low_latency_mode(True)

    def find_baud(self, timeout: float) -> int:
        """Goes through the usual speeds until a shell answers, and stays at that one."""
        deadline = time.monotonic() + timeout
        for baud in cycle(USUAL_BAUDS):
            if self._answers_at(baud):
                break
            if time.monotonic() > deadline:
                raise TimeoutError(
                    "no prompt came at any usual speed: if the board was built with another "
                    "--uart-baudrate, give that as --baud"
                )
        return baud

    def _answers_at(self, baud: int) -> bool:
        try:
            self._serial.baudrate = baud
        except (ValueError, serial.SerialException):  # the port lacks that speed
            return False
        self.write(CANCEL)
        heard, deadline = b"", time.monotonic() + SECONDS_A_BAUD
        while PROMPT not in heard and time.monotonic() < deadline:
            heard += self.read(SECONDS_A_BAUD)
        return PROMPT in heard

    def read(self, timeout: float) -> bytes:
        try:
            if self._serial.timeout != timeout:
                self._serial.timeout = timeout
            return self._serial.read(self._serial.in_waiting or 1)
        except OSError as error:
            raise ConnectionError(f"lost {self._serial.port}: {error}") from None

    def write(self, data: bytes) -> None:
        try:
            self._serial.write(data)
        except OSError as error:
            raise ConnectionError(f"lost {self._serial.port}: {error}") from None

    def close(self) -> None:
        self._serial.close()


def board_ports() -> list[str]:
    """The console of each plugged-in device that has a supported board's USB bridge."""
    consoles = {}
    for port in sorted(list_ports.comports()):
        if (port.vid, port.pid) in BRIDGES:
            # A location is `bus-port:configuration.interface` on Linux, and `bus-port` on macOS.
            device, _, interface = (port.location or port.device).partition(":")
            if (port.vid, port.pid) == FT231X or not interface.endswith(".0"):
                consoles[device] = port.device
    return list(consoles.values())


def find_port() -> str:
    """The console of the one board that is plugged in."""
    ports = board_ports()
    if not ports:
        raise ConnectionError("no board's serial port was found: plug it in, or name the port")
    if len(ports) > 1:
        raise ConnectionError(f"several boards are plugged in: name one of {', '.join(ports)}")
    return ports[0]
