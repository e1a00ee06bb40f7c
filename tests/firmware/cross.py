"""Compiles for the CPU against the header of any set of cores, with no gateware to build."""

import shlex
import subprocess
from dataclasses import replace

from litegf.gateware.fabric.dma.header import NO_DMA, DmaPlacement
from litegf.gateware.fabric.dma.layout import Layout, Region, attached_name
from litegf.gateware.header import Placement, c_headers
from litegf.soc.build import software
from litegf.soc.firmware import SOURCES

_PRINT_COMMANDS = """
include software/include/generated/variables.mak
include $(SOC_DIRECTORY)/software/common.mak
commands:
\t@echo $(TARGET_PREFIX)gcc $(CFLAGS)
\t@echo $(TARGET_PREFIX)g++ $(CXXFLAGS)
"""


class Toolchain:
    """The generated headers of the build in `build_dir`, copied to `folder`, for other cores."""

    def __init__(self, build_dir, folder, cores, *, cfu):
        self.folder = folder
        include = folder / "software/include"
        software.prepare(build_dir, folder)
        placements = [
            Placement(core, f"{0x9000_0000 + (core.number << 24):#x}", cfu and bool(core.funct3))
            for core in cores
        ]
        streams = tuple(
            replace(stream, name=attached_name(core.name, stream.name))
            for core in cores
            for stream in core.narrow.streams
        )
        memory = Region.inside(0x4000_0000, 1 << 20, writable=True)
        layout = Layout(streams=streams, regions=(memory,))
        dma = DmaPlacement(layout, "0x80000000") if streams else NO_DMA
        for name, text in c_headers(placements, dma).items():
            (include / "generated" / name).write_text(text)
        printed = self.run("make", "-sf-", f"BUILDINC_DIRECTORY={include}", input=_PRINT_COMMANDS)
        # LiteX's own commands, as a user's firmware has them.
        self.c, self.cpp = (
            [*shlex.split(line), f"-I{SOURCES}", "-Wextra", "-Werror"]
            for line in printed.splitlines()
        )

    def run(self, *command, input=None):
        done = subprocess.run(command, cwd=self.folder, input=input, capture_output=True, text=True)
        assert not done.returncode and not done.stderr, done.stderr[:2000]
        return done.stdout
