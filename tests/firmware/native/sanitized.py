"""The shell and the decoders as host programs, under the sanitizers, over a C model of `simd`."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from litegf.gateware.simd import Simd
from litegf.soc.firmware import SOURCES
from tests.firmware.native.build import (
    GCC,
    HERE,
    SANITIZED,
    compile_for_host,
    planted,
    run_sanitized,
)

# As on a SoC, it is a multiple of a cache line but not of the editor's buffer.
ARENA_BYTES = 4000
_GCC = [*GCC, "-g1", "-Wall", "-Wextra", "-Werror", f"-DARENA_BYTES={ARENA_BYTES}"]


@cache
def _object(source, sanitized):
    command = [*_GCC, *(SANITIZED if sanitized else []), "-c", source, "-o", "part.o"]
    if source.parent == SOURCES / "shell/commands":
        above = (SOURCES / "features.mak").read_text().partition(f"feature,{source.stem},")[0]
        command.append("-DSHELL_JOB=SHELL_JOB_" + re.findall(r"JOB := (\w+)", above)[-1])
    return str(compile_for_host(Simd(), [command]) / "part.o")


@dataclass(frozen=True)
class Program:
    checked: tuple[Path, ...]
    unchecked: tuple[Path, ...]  # models and references, which sanitizers would only slow down
    link_flags: tuple[str, ...] = ()

    def run(self, *arguments, input=b"", **variables):
        objects = [_object(path, path in self.checked) for path in self.checked + self.unchecked]
        link = ["gcc", *SANITIZED, *self.link_flags, *objects, "-o", "program"]
        program = compile_for_host(Simd(), [link]) / "program"
        return run_sanitized(program, *arguments, input=input, **variables)

    def planted(self, name, right, wrong, folder):
        """The same program, with a bug in a copy of one source."""
        return replace(self, checked=planted(self.checked, name, right, wrong, folder))


def _sources(folder, names):
    return tuple(folder / f"{name}.c" for name in names.split())


_CODES = (
    *sorted(SOURCES.glob("lib/codes/**/*.c")),
    *_sources(SOURCES, "drivers/simd support/secret"),
)
DECODERS = Program(
    checked=(*_CODES, *sorted(SOURCES.glob("lib/hqc/reed_*.c")), SOURCES / "drivers/fec.c"),
    unchecked=_sources(
        HERE, "simd_model fuzz fuzz_rs fuzz_bch fuzz_hqc fuzz_rs16 fuzz_nand fuzz_fec"
    ),
)
SHELL = Program(
    checked=(
        *_CODES,
        *sorted(SOURCES.glob("shell/terminal/*.c")),
        *_sources(SOURCES / "shell/runtime", "arguments entries reply run timing vocabulary"),
        *_sources(SOURCES / "shell", "blocks code_arguments"),
        *_sources(SOURCES / "shell/commands", "bch gf help nand rs"),
        *_sources(HERE, "machine cmd_take"),
    ),
    unchecked=_sources(HERE, "simd_model"),
    link_flags=(f"-Wl,--defsym=shell_arena_end=shell_arena_start+{ARENA_BYTES}",),
)
