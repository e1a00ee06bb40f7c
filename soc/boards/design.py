"""What to build, and its Verilog, headers and firmware."""

import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from litegf.soc import firmware
from litegf.soc.boards.board import Board
from litegf.soc.boards.contents import Contents
from litegf.soc.boards.folder import IMAGE, LITEX_LOG
from litegf.soc.boards.synthesis import TOP
from litegf.soc.boards.system import BoardSoC, memory_banks
from litegf.soc.build import litex_versions, prerequisites
from litegf.soc.build.cache import digest, python_sources
from litegf.soc.build.tools import BuildError
from litegf.soc.presets import KIB, Preset
from litegf.soc.system import BIOS_SIZE, litex_log

SEEDS = (1, 2, 3)
_DIGITS = 12
# LiteX writes the identity into these, before the Verilog that decides it exists.
_WITH_IDENTITY = ("csr.csv", "csr.json", "csr.svd", "software/include/generated/soc.h")
_IDENTITY_MEMORY = f"gateware/{TOP}_mem.init"
_COMMENT = re.compile(r"(?ms)^\s*//.*?$|^/\*.*?\*/")


@dataclass(frozen=True, kw_only=True)
class Design:
    board: Board
    preset: Preset
    toolchain: str | None = None  # the board's first, unless given
    dsp: bool = True
    seed: int | None = None  # unless given, the first of a few that meets the clocks
    image: Path | None = None  # firmware in place of the shell

    def __post_init__(self) -> None:
        if not 0 <= (self.seed or 0) < 1 << 31:
            raise ValueError(f"--nextpnr-seed must be from 0 to {(1 << 31) - 1}")

    @property
    def toolchain_name(self) -> str:
        return self.toolchain or self.board.device.toolchains[0]

    @property
    def seeds(self) -> tuple[int, ...]:
        return SEEDS if self.seed is None else (self.seed,)

    def inputs(self) -> str:
        """Differs between builds that differ in a setting or a source file."""
        settings = (self.board.name, self.preset, self.toolchain_name, self.dsp, self.seed)
        software = [self.image] if self.image else firmware.shell_inputs(self.preset)
        return digest([repr(settings), *python_sources(), *software])


@dataclass(frozen=True)
class Gateware:
    sources: list[Path]
    identity: str  # the board, and a digest of the Verilog: new firmware leaves it alone


@dataclass(frozen=True)
class Firmware:
    contents: Contents
    checksum: int | None  # of the shell, which knows its own


def elaborate(design: Design, folder: Path) -> tuple[Gateware, Firmware]:
    """Writes Verilog, constraints, headers and the firmware's image, over whatever `folder`
    holds."""
    firmware.check_choice(design.preset, design.image)
    return generate(design, folder), _install_firmware(design, folder)


def generate(design: Design, folder: Path) -> Gateware:
    prerequisites.require(prerequisites.FIRMWARE)
    preset = design.preset
    if not design.dsp:
        preset = replace(preset, cores=tuple(core.without_dsps() for core in preset.cores))
    print("Generating the SoC ...", file=sys.stderr, flush=True)
    folder.mkdir(parents=True, exist_ok=True)
    name = f"LiteGF {design.board.name} "
    with litex_log(folder / LITEX_LOG):
        soc = BoardSoC(design.board, preset, ident=name + "0" * _DIGITS)
        builder = litex_versions.create_builder(soc, folder)
        firmware.add_library(builder)
        options = {}
        if not design.dsp and design.board.device.family == "artix7":
            options["vivado_synth_directive"] = "default -max_dsp 0"
        builder.build(run=False, build_name=TOP, **options)
    sources = [Path(source[0]) for source in soc.platform.sources]
    logic = [_COMMENT.sub("", source.read_text()) for source in sources]
    digits = digest([*logic, str(design.dsp)])[:_DIGITS]
    _identify(folder, name, digits)
    return Gateware(sources, name + digits)


def _identify(folder: Path, name: str, digits: str) -> None:
    blank = re.compile(f"(?i)(?<={re.escape(name)})0{{{_DIGITS}}}")
    for path in (folder / each for each in _WITH_IDENTITY):
        text, count = blank.subn(digits, path.read_text())
        if not count:
            raise BuildError(f"this LiteX doesn't write the SoC's identity into {path.name}")
        path.write_text(text)
    memory = folder / _IDENTITY_MEMORY
    if not bytes.fromhex(memory.read_text()).startswith(name.encode()):
        raise BuildError(f"this LiteX doesn't keep the SoC's identity in {memory.name}")
    memory.write_text(f"{name}{digits}\0".encode().hex("\n") + "\n")


def _install_firmware(design: Design, folder: Path) -> Firmware:
    """Puts it in the files that the Verilog reads its memory's contents from."""
    preset = design.preset
    if preset.bios:
        memory, size, image = "rom", BIOS_SIZE, firmware.build_bios(folder)
    else:
        memory, size = "main_ram", preset.code_kib * KIB
        image = design.image or firmware.build_shell(folder, preset)
    words = firmware.words(image)
    total = None if preset.bios or design.image else checksum(words)
    words = [*words, total or 0, *[0] * (size // 4)][: size // 4]
    spans = memory_banks(design.board, memory, size)
    contents = Contents(words, {f"{TOP}_{name}.init": span for name, span in spans.items()})
    for name, text in contents.files().items():
        (folder / "gateware" / name).write_text(text)
    (folder / IMAGE).write_bytes(image.read_bytes())
    return Firmware(contents, total)


def checksum(words: list[int]) -> int:
    """What the shell's self-test compares its own image with. 0 would mean that there is none."""
    total = 0
    for word in words:
        total = (33 * total + word) % 2**32
    return total or 1
