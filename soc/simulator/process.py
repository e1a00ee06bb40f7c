"""A running simulator, and the socket that is its serial port."""

import os
import select
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from litegf.soc.firmware import words
from litegf.soc.simulator.addresses import Recording, take_recordings


@dataclass(frozen=True)
class Simulator:
    """What a run needs: all of it is built, and none of it is changed by a run."""

    build_dir: Path
    program_dir: Path
    images: Mapping[str, Path]  # by the memory's name
    trace: Path | None = None  # where to leave the waveform


class SimulatorProcess:
    """With `cycles_per_character`, input is paced as on a serial line, and may overrun."""

    def __init__(self, simulator: Simulator, *, cycles_per_character: int = 0) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="litegf-")
        folder = Path(self._folder.name)
        gateware = simulator.build_dir / "gateware"
        for path in (gateware / "sim_config.js", *gateware.glob("*.init")):
            shutil.copy(path, folder)
        for memory, image in simulator.images.items():
            lines = (f"{word:08x}\n" for word in words(image))
            (folder / f"sim_{memory}.init").write_text("".join(lines))
        (folder / "modules").symlink_to(simulator.program_dir / "modules")
        if simulator.trace:
            simulator.trace.parent.mkdir(parents=True, exist_ok=True)
            (folder / simulator.trace.name).symlink_to(simulator.trace.resolve())

        self._socket, far_end = socket.socketpair()
        self._log = folder / "log"
        with far_end, self._log.open("w") as log:
            self._process = subprocess.Popen(
                [simulator.program_dir / "Vsim"],
                cwd=folder,
                env={**os.environ, "LITEGF_CYCLES_PER_CHARACTER": str(cycles_per_character)},
                stdin=far_end.fileno(),
                stdout=log,
                stderr=subprocess.STDOUT,
                # Out of reach of the terminal's Ctrl-C. It ends when the socket closes.
                preexec_fn=os.setpgrp,
            )

    def __enter__(self) -> "SimulatorProcess":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def socket(self) -> socket.socket:
        return self._socket

    def read(self, timeout: float) -> bytes:
        """What has arrived; nothing only after `timeout` seconds."""
        if not select.select([self._socket], [], [], timeout)[0]:
            return b""
        with suppress(ConnectionError):
            if data := self._socket.recv(65536):
                return data
        raise ConnectionError(self.obituary() or "the firmware ended the simulation")

    def write(self, data: bytes) -> None:
        try:
            self._socket.sendall(data)
        except ConnectionError:
            raise ConnectionError(self.obituary() or "the simulation has ended") from None

    def take_recordings(self) -> list[Recording]:
        """One for each time that firmware has set and cleared `address_recorder_enable`.

        Call it while the firmware isn't recording.
        """
        return take_recordings(Path(self._folder.name))

    def obituary(self) -> str | None:
        """Once the socket has closed: why the simulator died, or None if it ended properly."""
        status = self._process.wait(timeout=10)
        if status < 0:
            return f"the simulator was killed by signal {-status}"
        if status:
            return f"the simulator failed: {self._log.read_text(errors='replace')[-500:]}"
        return None

    def close(self) -> None:
        self._socket.close()
        try:
            self._process.wait(timeout=10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._folder.cleanup()
