"""Finding and running the outside programs that a build needs."""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

LOG_TAIL_LINES = 25
_SECONDS_A_LINE = 60  # of progress, where there is no terminal


class BuildError(Exception):
    """A build can't start or has failed. The message says why, and what to change."""


class PlacementError(BuildError):
    """This placement doesn't route, or misses a clock. Another seed's may do."""


class ToolError(BuildError):
    """A program ended with this status. A negative one is the signal that ended it."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def search_path() -> str:
    """PATH with this environment's scripts first: LiteX runs meson and ninja by name."""
    return os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


def find(program: str) -> str | None:
    return shutil.which(program, path=search_path())


def versions(*programs: str) -> list[str]:
    """What each says of itself, for the key of what it builds."""
    runs = ([find(program) or program, "--version"] for program in programs)
    return [subprocess.run(run, capture_output=True, text=True).stdout for run in runs]


def compiler_cache() -> dict[str, str]:
    """The environment that puts ccache, if installed, under Verilator's and LiteX's makefiles."""
    ccache = find("ccache") or ""
    return {"OBJCACHE": ccache, "CCACHE": ccache, "CCACHE_NOHASHDIR": "1"}


def run(
    title: str,
    command: Sequence[str | Path],
    *,
    cwd: Path,
    log: str,
    env: Mapping[str, str] | None = None,
    progress: Callable[[str], str] = lambda log: "",
) -> None:
    """Runs `command` with its output in the file `log`. Shows the time that it has taken, and what
    `progress` makes of the log so far. `progress` may raise, to end the run."""
    # An outer make would hand its job server and its variables to LiteX's makefiles.
    inherited = {k: v for k, v in os.environ.items() if k not in ("MAKEFLAGS", "MAKELEVEL")}
    log_path = cwd / log
    with (
        log_path.open("w") as output,
        subprocess.Popen(
            command,
            cwd=cwd,
            env={**inherited, "PATH": search_path(), **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            preexec_fn=os.setpgrp,
        ) as process,
    ):
        try:
            _wait(title, process, lambda: progress(log_path.read_text(errors="replace")))
        except BaseException:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    if process.returncode:
        tail = log_path.read_text(errors="replace").splitlines()[-LOG_TAIL_LINES:]
        message = "\n".join([f"{title} failed; {log_path} ends with:", *tail])
        raise ToolError(message, process.returncode)


def _wait(title: str, process: subprocess.Popen[bytes], status: Callable[[], str]) -> None:
    # A terminal shows a running clock, and a log a line a minute.
    with tqdm(desc=title, bar_format="{desc} ... {elapsed}{postfix}", disable=None) as clock:
        start, lines = time.monotonic(), 0
        while process.poll() is None:
            if not clock.disable:
                clock.set_postfix_str(status())
            elif time.monotonic() - start >= lines * _SECONDS_A_LINE:
                detail = f" {lines} min, {status()}".rstrip(", ") if lines else ""
                print(f"{title} ...{detail}", file=sys.stderr, flush=True)
                lines += 1
            with suppress(subprocess.TimeoutExpired):
                process.wait(timeout=1)
