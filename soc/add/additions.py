"""What a target's SoC gains, at the moment that the target asks LiteX to build it."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from litex.build.sim import SimPlatform
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc import SoC

from litegf.gateware.core import Core
from litegf.soc import firmware
from litegf.soc.add.bios import add_bios_command
from litegf.soc.build import litex_versions, prerequisites, tools
from litegf.soc.build.cache import require_plain_path
from litegf.soc.build.outputs import OutputFolder
from litegf.soc.dma import add_dma, dma_of
from litegf.soc.instance import CoreInstance
from litegf.soc.peripheral import add_core, add_dispatcher, instances
from litegf.soc.presets import KIB

_SHELL_FILES = ("shell.bin", "shell.elf")


@dataclass(kw_only=True)
class Additions:
    cores: tuple[Core, ...]
    dma: bool
    bios_command: bool
    omit: tuple[str, ...]
    shell_sources: tuple[Path, ...]
    builders: list[Any] = field(default_factory=list)  # each that the target has made
    built: list[Any] = field(default_factory=list)  # each SoC that has the cores

    @contextmanager
    def in_place(self) -> Iterator[None]:
        """A target has no hook for this, so meanwhile LiteX's own classes call here."""
        create, build, add_cpu = Builder.__init__, Builder.build, SoC.add_cpu

        def created(builder: Any, *args: Any, **options: Any) -> None:
            create(builder, *args, **options)
            self.builders.append(builder)

        def building(builder: Any, *args: Any, **options: Any) -> Any:
            if builder.soc not in self.built:
                with _as_build_errors():
                    self._add_to(builder)
                self.built.append(builder.soc)
            return build(builder, *args, **options)

        def adding_cpu(soc: Any, *args: Any, **options: Any) -> None:
            # As in CFU_CPU: the dispatcher will take the place of this file.
            if "cfu" in options.get("variant", "") and not options.get("cfu"):
                options["cfu"] = os.devnull
            add_cpu(soc, *args, **options)

        with (
            patch.multiple(Builder, __init__=created, build=building),
            patch.object(SoC, "add_cpu", adding_cpu),
            patch.dict(os.environ, PATH=tools.search_path()),
        ):
            yield

    def _add_to(self, builder: Any) -> None:
        soc = builder.soc
        if soc.finalized:
            raise ValueError(
                "the target finalises its SoC before it builds, so nothing can be added"
            )
        added = self._add_gateware(soc)
        _say(f"added {', '.join(instance.name for instance in added)}")
        if isinstance(soc.platform, SimPlatform):
            os.environ["CC"] = litex_versions.simulator_compiler()
        if firmware.runs_on(soc.cpu):
            self._add_software(builder, added)
        else:
            _no_shell(
                builder, "like the library and the BIOS's command, it needs a 32-bit RISC-V CPU"
            )

    def _add_software(self, builder: Any, added: list[CoreInstance]) -> None:
        soc = builder.soc
        firmware.add_library(builder)
        if self.bios_command:
            add_bios_command(builder, added)
        if builder.compile_software:
            prerequisites.require(prerequisites.FIRMWARE)
            litex_versions.check_picolibc()
            require_plain_path(firmware.SOURCES, "install LiteGF in another folder")
            require_plain_path(Path(builder.software_dir), "choose another --output-dir")
        if "main_ram" not in soc.bus.regions:
            _no_shell(builder, "it needs main RAM, such as --integrated-main-ram-size 0x40000")
        elif not hasattr(soc, "uart"):
            _no_shell(builder, "it needs a UART")
        else:
            # The shell counts cycles with this, on a CPU that can't.
            if not hasattr(soc, "timer0"):
                soc.add_timer()
            soc.timer0.add_uptime()
            if builder.compile_software:
                _output(builder).check(_SHELL_FILES)
                self._compile_shell_before_gateware(builder)
            else:
                _no_shell(builder, "the target compiles no software")

    def _add_gateware(self, soc: Any) -> list[CoreInstance]:
        if had := {core.name for core in self.cores} & {each.name for each in instances(soc)}:
            raise ValueError(f"the target has {min(had)} already: leave it out of --cores")
        # A target that brings a CFU of its own keeps it.
        cfu = bool(soc.litegf.cpu_nets) or any(s[0] == os.devnull for s in soc.platform.sources)
        if cfu:
            add_dispatcher(soc)
        added = [add_core(soc, core, cfu=cfu and bool(core.funct3)) for core in self.cores]
        if streaming := [instance for instance in added if instance.core.streams]:
            dma = dma_of(soc) or add_dma(soc, bus_master=self.dma, name=_free_name(soc))
            for instance in streaming:
                dma.attach(instance)
        return added

    def _compile_shell_before_gateware(self, builder: Any) -> None:
        """By then the headers exist. The gateware may take an hour, and a simulator never ends."""
        build_gateware = builder.soc.build

        def build(*args: Any, **options: Any) -> Any:
            with _as_build_errors():
                self._compile_shell(builder)
            return build_gateware(*args, **options)

        builder.soc.build = build

    def _compile_shell(self, builder: Any) -> None:
        try:
            # The target's --include-dir may be anywhere.
            with TemporaryDirectory(prefix="litegf-") as usual:
                shutil.copytree(builder.include_dir, Path(usual, "software/include"))
                image = firmware.compile_shell(Path(usual), self.omit, self.shell_sources)
        except firmware.TooLargeError as error:
            kib = builder.soc.bus.regions[error.region].size // KIB
            sizes = f"{kib + error.missing_kib} KiB of {error.region} and the SoC has {kib}"
            _no_shell(builder, f"it needs {sizes}. Enlarge that, or --omit features")
            return
        output = _output(builder)
        with output.staged() as scratch:
            for name in _SHELL_FILES:
                shutil.copy(image.with_name(name), scratch)
        _say(f"the shell is {output.path / image.name}, for litex_term --kernel")


def _output(builder: Any) -> OutputFolder:
    return OutputFolder(Path(builder.output_dir))


def _no_shell(builder: Any, reason: str) -> None:
    _output(builder).remove(_SHELL_FILES)  # those of the SoC that was built here before
    _say(f"no shell: {reason}")


def _free_name(soc: Any) -> str:
    return "litegf_dma" if hasattr(soc, "dma") or "dma" in soc.bus.regions else "dma"


@contextmanager
def _as_build_errors() -> Iterator[None]:
    """Tells LiteGF's refusals from the target's own exceptions, which keep their tracebacks."""
    try:
        yield
    except ValueError as error:
        raise tools.BuildError(str(error)) from None


def _say(text: str) -> None:
    print(f"litegf: {text}", file=sys.stderr, flush=True)
