"""Compiles the firmware against the headers of a LiteX build."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from litex.soc.cores.cpu import CPUS

import litegf.firmware
from litegf.soc.build import litex_versions, software, tools
from litegf.soc.build.cache import cached, require_plain_path
from litegf.soc.build.outputs import OutputFolder
from litegf.soc.presets import KIB, Preset

__all__ = ["add_library"]

SOURCES = Path(litegf.firmware.__file__).resolve().parent


class TooLargeError(tools.BuildError):
    def __init__(self, region: str, missing_bytes: int) -> None:
        self.region, self.missing_kib = region, -(-missing_bytes // KIB)
        super().__init__(f"the firmware needs {self.missing_kib} KiB more of {region}")


def runs_on(cpu: Any) -> bool:
    """Whether the library and the shell suit this CPU of LiteX's, or its class."""
    return getattr(cpu, "family", None) == "riscv" and cpu.data_width != 64


def features() -> list[str]:
    """The words that `omit` takes."""
    return sorted(
        re.findall(r"(?m)^\$\(call feature,(\w+),", (SOURCES / "features.mak").read_text())
    )


def check_shell(preset: Preset) -> None:
    """Raises at once what would otherwise stop `build_shell`."""
    cpu = CPUS.get(preset.cpu_type)  # the SoC refuses a name that LiteX lacks
    if cpu and not runs_on(cpu):
        raise ValueError("the shell needs a 32-bit RISC-V CPU: add --firmware or --bios")
    require_plain_path(SOURCES, "install LiteGF in another folder")
    check_shell_options(preset.omit, preset.shell_sources)


def check_shell_options(omit: Sequence[str], sources: Sequence[Path]) -> None:
    _check_sources(sources)
    if unknown := sorted(set(omit) - set(features())):
        raise ValueError(f"can't omit '{unknown[0]}'; choose from {', '.join(features())}")


def _check_sources(sources: Sequence[Path]) -> None:
    """They are copied into one folder, and `make` is given their names."""
    for source in sources:
        if not re.fullmatch(r"(?a)\w[\w.-]*\.[ch]", source.name):
            raise ValueError(
                f"--shell-sources takes names like mine.c and mine.h, not '{source.name}'"
            )
        if not source.is_file():
            raise ValueError(f"--shell-sources: there is no file {source}")
        if [other.name for other in sources].count(source.name) > 1:
            raise ValueError(f"--shell-sources has two files named {source.name}")


def build_shell(build_dir: Path, preset: Preset, extra_sources: Sequence[Path] = ()) -> Path:
    """The shell's image, `shell.bin`, with `shell.elf` beside it.

    `extra_sources` are C files that register further commands.
    """
    check_shell(preset)
    try:
        return compile_shell(build_dir, preset.omit, [*preset.shell_sources, *extra_sources])
    except TooLargeError as error:
        regions = {"main_ram": ("code", preset.code_kib), "sram": ("data", preset.data_kib)}
        kind, size = regions[error.region]
        raise tools.BuildError(
            f"the firmware needs {size + error.missing_kib} KiB of {kind} memory and "
            f"the SoC has {size}: raise --{kind}-kib, or drop --cores or --omit features"
        ) from None


def compile_shell(build_dir: Path, omit: Sequence[str], added: Sequence[Path]) -> Path:
    """As `build_shell`, for any SoC."""

    def build(folder: Path) -> None:
        software.prepare(build_dir, folder)
        for source in added:
            shutil.copy(source, folder)
        command = [
            *("make", software.JOBS, "-f", f"{SOURCES}/Makefile", "BUILD_DIR=."),
            *software.WITHOUT_BIOS_OPTIONS,
            # Relative paths let ccache serve every build that has the same headers.
            "BUILDINC_DIRECTORY=software/include",
            f"OMIT={' '.join(omit)}",
            f"EXTRA_SOURCES={' '.join(source.name for source in added if source.suffix == '.c')}",
        ]
        try:
            tools.run(
                "Compiling the firmware", command, cwd=folder, log="log", env=tools.compiler_cache()
            )
        except tools.BuildError as error:
            if overflow := re.search(r"region `(\w+)' overflowed by (\d+) bytes", str(error)):
                raise TooLargeError(overflow[1], int(overflow[2])) from None
            raise

    files = [*source_files(), *added]
    settings = [*software.inputs(build_dir), *omit]
    return cached("firmware", [*files, *settings], build) / "shell.bin"


def shell_inputs(preset: Preset) -> list[Path]:
    return [*source_files(), *preset.shell_sources]


def source_files() -> list[Path]:
    sources = sorted(p for p in SOURCES.rglob("*") if p.suffix in (".c", ".h", ".S", ".ld", ".mak"))
    return [*sources, SOURCES / "Makefile"]


def check_choice(preset: Preset, image: Path | None) -> None:
    """Refuses at once what the SoC could not start in: `image`, the BIOS, or else the shell."""
    if preset.shell_sources and (image or preset.bios):
        raise ValueError("--shell-sources adds to the shell, which --firmware and --bios replace")
    if not image:
        if not preset.bios:
            check_shell(preset)
        return
    if image.stat().st_size > preset.code_kib * KIB:
        raise ValueError(f"{image} is larger than the SoC's {preset.code_kib} KiB: see --code-kib")
    if image.read_bytes().startswith(b"\x7fELF"):
        raise ValueError(f"{image} is an ELF file: give the .bin that objcopy makes from it")
    if preset.bios:
        raise ValueError("with --bios, load firmware with litex_term (in the simulator, on --pty)")


def build_bios(build_dir: Path) -> Path:
    """The LiteX BIOS's image."""
    return software.bios(build_dir)


def add_library(builder: Any) -> None:
    """Makes a LiteX Builder compile the drivers and libraries as `liblitegf.a`, and offer them
    to every Makefile that is written as that of LiteX's demo is."""
    if software.LIBRARY in builder.software_libraries:
        return
    litex_versions.use_whole_libc(builder)
    builder.add_software_package(software.LIBRARY, str(SOURCES / software.LIBRARY))
    builder.add_software_library(software.LIBRARY)
    lines = [f"CPUFLAGS += -I{SOURCES}"]
    if runs_on(builder.soc.cpu):
        # Its linker script had no place for small constants, which then misaligned the data.
        lines.append("demo.elf: CFLAGS += -msmall-data-limit=0")
    litex_versions.add_make_lines(builder, lines)


def export_software(build_dir: Path, folder: Path) -> None:
    """Leaves in a user's `folder` what firmware is built against: headers and libraries."""
    folder = folder.resolve()
    require_plain_path(folder, "choose another --output-dir")
    output = OutputFolder(folder)
    with output.staged(replacing=["software"]) as scratch:
        shutil.copytree(build_dir / "software/include", scratch / "software/include")
        for path in build_dir.glob("csr.*"):
            shutil.copy(path, scratch)
        variables = scratch / software.VARIABLES
        if str(build_dir) not in (text := variables.read_text()):
            raise tools.BuildError(f"LiteX's {variables.name} doesn't name its folder, {build_dir}")
        variables.write_text(text.replace(str(build_dir), str(folder)))
        # Refuses before the libraries are compiled what it can already tell.
        output.check(str(p.relative_to(scratch)) for p in scratch.rglob("*") if p.is_file())
        build_libraries(build_dir, scratch)
    # Users' makefiles take its time as the sign that any header may have changed.
    (folder / software.VARIABLES).touch()


def build_libraries(build_dir: Path, folder: Path | None = None) -> None:
    """Puts LiteX's libraries and liblitegf in `folder`, or in `build_dir`. Either must be
    LiteGF's own, as files are overwritten."""
    library = software.packages(build_dir, [software.LIBRARY], source_files())
    for built in (software.runtime(build_dir), software.litex_libraries(build_dir), library):
        software.copy_products(built, folder or build_dir)


def words(image: Path) -> list[int]:
    data = image.read_bytes()
    return [int.from_bytes(data[i : i + 4], "little") for i in range(0, len(data), 4)]
