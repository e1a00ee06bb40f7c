"""Runs programs as a user would, with the virtual environment active."""

import os
import select
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from litegf.soc.build import tools

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
TIME_LIMIT = 3000  # seconds; a build from a cold cache on a busy machine


def environment():
    inherited = {k: v for k, v in os.environ.items() if k not in ("MAKEFLAGS", "MAKELEVEL")}
    return {**inherited, **tools.compiler_cache(), "PATH": tools.search_path()}


def quick_verilator():
    """An environment for simulations so short that optimising their C++ would waste time."""
    flags = (f"OPT_{kind}=-O0\\ -g0" for kind in ("FAST", "SLOW", "GLOBAL"))
    return {**environment(), "MAKEFLAGS": " ".join(flags)}


def run(*command, status=0, **options):
    """The program's standard output."""
    options = {"env": environment(), "stdin": subprocess.DEVNULL, **options}
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIME_LIMIT, **options)
    assert done.returncode == status, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def printed_lines(*command, **options):
    """What firmware prints through LiteX's stdio, whose "\\n\\r" reads as two line ends."""
    return list(filter(None, run(*command, **options).splitlines()))


def copy_sources(folder):
    """The working tree's files, without the build products that could hide a missing one."""
    listing = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listing.splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


@contextmanager
def running(*command, **options):
    """A program that doesn't end by itself, on pipes."""
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": environment(), **options}
    with subprocess.Popen(command, bufsize=0, preexec_fn=os.setpgrp, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


def read_until(process, text):
    """What the program prints, up to and including `text`."""
    screen, deadline = bytearray(), time.monotonic() + TIME_LIMIT
    while not screen.endswith(text.encode()):
        ready = select.select([process.stdout], [], [], max(0, deadline - time.monotonic()))[0]
        byte = process.stdout.read(1) if ready else b""
        assert byte, f"no {text!r} after {screen[-2000:].decode(errors='replace')}"
        screen += byte
    return screen.decode(errors="replace")


@contextmanager
def simulated_port(*flags):
    """The pseudo-terminal of a simulated SoC."""
    with running("litegf", "sim", "--pty", "--timeout", str(TIME_LIMIT), *flags) as process:
        yield read_until(process, "\n").removeprefix("port: ").strip()
