"""The simulator's pseudo-terminal, with a socket in the simulator's place."""

import os
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from litegf.soc.simulator import serial_port


@pytest.mark.parametrize("typed", [b"", b"late"])
def test_a_slow_reader_gets_the_last_output(monkeypatch, typed):
    ours, simulator = socket.socketpair()
    near, far = os.openpty()
    reader = os.dup(far)
    monkeypatch.setattr(serial_port.pty, "openpty", lambda: (near, far))
    monkeypatch.setattr(serial_port, "_READERS_SECONDS", 60)
    output, seen = bytes(range(256)) * 400, b""
    with ours, ThreadPoolExecutor() as pool, open(reader, "r+b", buffering=0) as terminal:
        with simulator:
            simulator.sendall(output)
        terminal.write(typed)
        served = pool.submit(
            serial_port.serve_pty, SimpleNamespace(socket=ours, obituary=lambda: None)
        )
        time.sleep(0.2)
        while len(seen) < len(output):
            seen += (piece := terminal.read(1000))
            assert piece, f"it ended after {len(seen)} bytes"
        served.result()
    assert seen == output
