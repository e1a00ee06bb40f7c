"""Offers a running simulator's console as a pseudo-terminal, as a board offers a serial port."""

import os
import pty
import select
import time
import tty
from contextlib import suppress

from litegf.soc.simulator.process import SimulatorProcess

_READERS_SECONDS = 2


def serve_pty(process: SimulatorProcess) -> None:
    """Prints the device's path, and returns when the firmware ends the simulation."""
    # Holding the far end open lets programs come and go.
    near, far = pty.openpty()
    link = process.socket.fileno()
    try:
        tty.setraw(far)
        print(f"port: {os.ttyname(far)}", flush=True)
        with suppress(EOFError, ConnectionError):
            _relay({near: link, link: near})
        _wait_until_read(far)
    finally:
        os.close(near)
        os.close(far)
    if cause := process.obituary():
        raise ConnectionError(cause)


def _wait_until_read(far: int) -> None:
    """Closing a pseudo-terminal drops what is unread. There may be no program to read it."""
    deadline = time.monotonic() + _READERS_SECONDS
    while select.select([far], [], [], 0)[0] and time.monotonic() < deadline:
        time.sleep(0.01)


def _relay(source_of: dict[int, int]) -> None:
    unsent = dict.fromkeys(source_of, b"")
    for end in source_of:
        os.set_blocking(end, False)
    while True:
        readers = [source_of[end] for end, data in unsent.items() if not data]
        readable, writable, _ = select.select(readers, [end for end in unsent if unsent[end]], [])
        for end, source in source_of.items():
            if end in writable:
                data, unsent[end] = unsent[end], b""
                with suppress(BrokenPipeError):  # the simulator's last output is yet to come
                    unsent[end] = data[os.write(end, data) :]
            elif source in readable:
                unsent[end] = os.read(source, 4096)
                if not unsent[end]:
                    raise EOFError
