"""All that differs between the versions of LiteX."""

import inspect
import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from litex.soc.integration.builder import Builder
from litex.soc.integration.soc_core import SoCCore

from litegf.soc.build.cache import folder_of
from litegf.soc.build.tools import BuildError

# As each names itself. LiteX's master branch keeps the number of its last tag.
TRIED = ("2024.12", "2025.12", "2026.4")


def describe() -> str:
    """The installed LiteX, for `litegf doctor`."""
    check_picolibc()
    found = f"{version('litex')}, in {folder_of('litex')}"
    if version("litex") in TRIED:
        return found
    return f"{found}. This version is untried: LiteGF is tested with {', '.join(TRIED)}"


def check_picolibc() -> None:
    """picolibc moved its headers in 1.8.11, and each LiteX looks for them in one place only."""
    rules = (folder_of("litex") / "soc/software/common.mak").read_text()
    wants_old = "$(PICOLIBC_DIRECTORY)/newlib/" in rules
    sources = folder_of("pythondata_software_picolibc") / "data"
    if not (sources / ("newlib/libc/include" if wants_old else "libc/include")).is_dir():
        raise BuildError(
            f"this LiteX needs picolibc {'before 1.8.11' if wants_old else '1.8.11 or later'}, "
            f"which {sources} doesn't hold: install the pythondata-software-picolibc "
            "that goes with it, as LiteX's litex_setup.py does"
        )


class SoC(SoCCore):
    """LiteX's SoC, with a register in the CSR bus: it spans the chip, and no timed job uses it."""

    def add_csr_bridge(self, name: str, origin: int, **unused: bool) -> None:
        # The third argument is `register` up to 2025.12, and `with_register` after.
        super().add_csr_bridge(name, origin, True)


def create_builder(soc: SoCCore, folder: Path) -> Builder:
    """One that writes Verilog, headers and the maps of registers, and compiles nothing."""
    check_picolibc()
    # LiteX's master would take over this process's output for a log of its own.
    quiet = {"build_log": False} if "build_log" in inspect.signature(Builder).parameters else {}
    return Builder(
        soc,
        output_dir=str(folder),
        csr_svd=str(folder / "csr.svd"),
        compile_software=False,
        **quiet,
    )


def use_whole_libc(builder: Any) -> None:
    """After 2025.12, LiteX compiles only the C functions that its BIOS calls, unless told."""
    if hasattr(builder, "libc_mode"):
        builder.libc_mode = "full"


def link_whole(builder: Any, library: str) -> None:
    """After 2025.12, the BIOS takes only what it calls from a library, and so no command."""
    chooses = "always_link" in inspect.signature(builder.add_software_library).parameters
    builder.add_software_library(library, **({"always_link": True} if chooses else {}))


def add_make_lines(builder: Any, lines: Sequence[str]) -> None:
    """To the end of `variables.mak`. No version has a public way."""
    contents = builder._get_variables_contents
    builder._get_variables_contents = lambda: "\n".join([contents(), *lines, ""])


def simulator_compiler() -> str:
    """GCC 15 and later default to C23, which LiteX 2024.12's simulator is not written in."""
    return f"{os.environ.get('CC', 'gcc')} -std=gnu17"


def request_reset(platform: Any, name: str) -> Any:
    """After 2025.12, litex-boards adds `_n` to the name of a reset pin that is active low."""
    pin = platform.request(name, loose=True)
    return platform.request(f"{name}_n") if pin is None else pin
