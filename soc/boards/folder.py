"""A build's folder, which may hold the user's files too."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from litegf.soc.boards.synthesis import BITSTREAM, TOP
from litegf.soc.build.outputs import OutputFolder
from litegf.soc.build.tools import BuildError

RECORD, LITEX_LOG, IMAGE = "build.json", "litex.log", "software/image.bin"
_LOADABLE = (RECORD, f"gateware/{BITSTREAM}", f"gateware/{TOP}.bin")
_TOOL_LOGS = [f"gateware/{name}.log" for name in ("yosys", "nextpnr", "timing", "pack", "build")]
# What the tools will write, as far as it is known before they run.
_TOOL_FILES = (
    *_LOADABLE,
    *_TOOL_LOGS,
    *(f"gateware/{TOP}{end}" for end in (".ys", ".json", ".fasm", ".frames", ".config")),
)
_VARIABLES = "software/include/generated/variables.mak"
# LiteX writes the path of its folder into these.
_SCRIPT_SUFFIXES = (".mak", ".tcl", ".ys", ".sh")


class BuildFolder(OutputFolder):
    @contextmanager
    def locked(self) -> Iterator[None]:
        """Waits for any other process that builds here, or loads from here."""
        self.path.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(self.path, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)

    def discard(self) -> None:
        """Leaves nothing that could be loaded."""
        self.remove(_LOADABLE)

    def discard_once_free(self) -> None:
        if self.path.is_dir():
            with self.locked():
                self.discard()

    @contextmanager
    def workspace(self, *, replacing: tuple[str, ...]) -> Iterator[Path]:
        """An empty subfolder, where LiteX and the tools may remove and overwrite as they please.
        Its files then move here; after a failure too, for the sake of the logs."""
        self.remove([*_TOOL_FILES, IMAGE])
        with TemporaryDirectory(prefix="unfinished-", dir=self.path) as name:
            work = Path(name)
            try:
                yield work
            except BaseException as error:
                with suppress(ValueError):  # the first failure is the one to report
                    self.check_before_tools(work)
                    self._take(work, ())
                self.discard()
                if isinstance(error, BuildError):
                    error.args = (str(error).replace(name, str(self.path)),)
                raise
            self._take(work, replacing)

    def check_before_tools(self, work: Path) -> None:
        """Refuses now what would otherwise be refused after a long build."""
        self.check_copy(work)
        self.check(_TOOL_FILES)

    def _take(self, work: Path, replacing: tuple[str, ...]) -> None:
        for path in work.rglob("*"):
            if path.suffix in _SCRIPT_SUFFIXES and path.is_file():
                path.write_bytes(path.read_bytes().replace(bytes(work), bytes(self.path)))
        # The record vouches for the rest, so it comes last.
        record = (work / RECORD).read_bytes() if (work / RECORD).exists() else None
        (work / RECORD).unlink(missing_ok=True)
        self.copy_from(work, replacing=replacing)
        if record:
            with self.staged() as scratch:
                (scratch / RECORD).write_bytes(record)
        if (work / _VARIABLES).exists():
            # Users' makefiles take its time as the sign that any header may have changed.
            (self.path / _VARIABLES).touch()
