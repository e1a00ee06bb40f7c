"""Which cores a SoC carries, and how much memory."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from litegf.gateware.catalogue.fields import PAPER_FIELDS, STANDARD_FIELDS
from litegf.gateware.core import Core
from litegf.gateware.registry import CORES
from litegf.soc.serial_line import check_baud

KIB = 1024


@dataclass(frozen=True, kw_only=True)
class Preset:
    cores: tuple[Core, ...]
    code_kib: int  # `main_ram`, which holds the firmware
    data_kib: int  # `sram`: variables, the shell's arena and the stack
    code_kib_without_cfu: int | None = None  # where the longer code of bus accesses needs more
    cpu_type: str = "vexriscv"
    cpu_variant: str | None = None  # unless given, VexRiscv's `full` and another CPU's `standard`
    cfu: bool = True
    buffered_cfu: bool = False  # where a core in the CPU's clock lies across the chip from it
    dma: bool = True  # it has the engine if a core has streams; else the CPU feeds them
    bios: bool = False  # start in the LiteX BIOS, which loads firmware over the serial port
    omit: tuple[str, ...] = ()  # the shell's features that are left out, to save memory
    shell_sources: tuple[Path, ...] = ()  # a user's C files and headers, with more commands
    power_on_test: bool = True
    sys_clk_freq: int = 50_000_000
    uart_baudrate: int | None = None  # unless given, a board has BAUD and the simulator no line
    core_clk_freq: int | None = None  # a multiple of that, for the cores with `own_clock`
    with_the_cpu: tuple[str, ...] = ()  # those of them that this part can't run so fast

    def __post_init__(self) -> None:
        if not self.cores:
            raise ValueError(f"a SoC needs at least one core: {', '.join(CORES)}")
        for name in ("code_kib", "data_kib"):
            if not 16 <= getattr(self, name) <= 4096:
                raise ValueError(f"{name} is {getattr(self, name)}; it must be from 16 to 4096")
        for hertz in (self.sys_clk_freq, self.core_clk_freq):
            if hertz is not None and not 1e6 <= hertz <= 400e6:
                raise ValueError(f"a clock of {hertz} Hz is outside 1 to 400 MHz")
        if self.uart_baudrate is not None:
            check_baud(self.uart_baudrate, self.sys_clk_freq)
        if self.core_clk_freq and self.core_clk_freq % self.sys_clk_freq:
            examples = (f"{ratio * self.sys_clk_freq / 1e6:.9g}e6" for ratio in (1, 2))
            raise ValueError(
                "--core-clk-freq must be a whole multiple of --sys-clk-freq, such as "
                f"{' or '.join(examples)}, not {self.core_clk_freq / 1e6:.9g}e6"
            )

    @property
    def second_clock(self) -> int | None:
        """The frequency of the `core` domain. At the CPU's own, a crossing would only cost."""
        used = self.core_clk_freq != self.sys_clk_freq and any(map(self._gains, self.cores))
        return self.core_clk_freq if used else None

    def domain_of(self, core: Core) -> str:
        return "core" if self.second_clock and self._gains(core) else "sys"

    def _gains(self, core: Core) -> bool:
        return core.own_clock and core.name not in self.with_the_cpu

    @property
    def in_second_clock(self) -> list[str]:
        """The names of the cores there, and the DMA engine's if their streams take it along."""
        cores = [core for core in self.cores if self.domain_of(core) != "sys"]
        return [core.name for core in cores] + ["dma"] * any(core.streams for core in cores)

    @property
    def full_vexriscv(self) -> bool:
        """The CPU that may have a CFU, and has `mcycle`. With others the timer counts cycles."""
        return self.cpu_type == "vexriscv" and self.cpu_variant in (None, "full", "full+cfu")


def default_preset() -> Preset:
    """The default simulated SoC: every core at full size."""
    cores = sorted((core() for core in CORES.values()), key=lambda core: core.number)
    return Preset(cores=tuple(cores), code_kib=512, data_kib=256, power_on_test=False)


def _core(name: str, **options: Any) -> Core:
    return CORES[name](**options)


# One multiplier, and operands as long as HQC-1's.
_HQC_1_BITS = 17_669
_SMALL_POLYMUL = _core("polymul", max_bits=_HQC_1_BITS, levels="ssss")

# What boards carry. `standard` fits an XC7A50T, and those before it an XC7A35T.
_CONTENTS = {
    "small": Preset(
        cores=(_SMALL_POLYMUL, _core("gf2m", fields=(STANDARD_FIELDS[233],)), _core("simd")),
        code_kib=96,
        data_kib=48,
        code_kib_without_cfu=104,
        omit=("bench", "nand", "sha2", "wide"),
    ),
    "hqc": Preset(
        cores=(
            _core("polymul", max_bits=_HQC_1_BITS),
            _core("simd"),
            _core("keccak", folded=True),
            _core("hqc", max_bits=_HQC_1_BITS),
        ),
        code_kib=96,
        data_kib=48,
        code_kib_without_cfu=100,  # the last of a 35T's block RAM
        omit=("bench", "completion", "history", "nand", "sha2", "unrolled", "wide"),
    ),
    "link": Preset(
        cores=(
            _core("fec", code="ccsds", depth=5),
            _core("aesgcm"),
            _core("channel", code="ccsds", depth=5),
        ),
        code_kib=72,
        data_kib=64,
        omit=("bench", "unrolled"),
    ),
    "secure": Preset(
        cores=(
            _SMALL_POLYMUL,
            _core("simd"),
            _core("mpint"),
            _core("keccak", folded=True),
            _core("sha2"),
        ),
        code_kib=112,
        data_kib=32,
        omit=("bench", "bch", "binary", "nand", "rs"),
    ),
    "pq": Preset(
        cores=(_core("mpint"), _core("keccak"), _core("lattice"), _core("sha2")),
        code_kib=96,
        data_kib=32,
        omit=("bench", "binary", "csidh"),
    ),
    "standard": Preset(
        cores=(_core("polymul"), _core("gf2m", fields=PAPER_FIELDS), _core("simd")),
        code_kib=128,
        data_kib=64,
        code_kib_without_cfu=144,
        omit=("bench",),
    ),
    "full": Preset(
        cores=tuple(c for c in default_preset().cores if c.name not in ("lattice", "channel")),
        code_kib=336,
        data_kib=96,
        code_kib_without_cfu=352,
    ),
}

# On Artix-7. `full` is spread too widely for the others' clocks.
_CPU_HERTZ = dict.fromkeys(_CONTENTS, 80_000_000) | {"full": 75_000_000}
PRESETS = {
    name: replace(_CONTENTS[name], sys_clk_freq=hertz, core_clk_freq=2 * hertz)
    for name, hertz in _CPU_HERTZ.items()
}

# An ECP5-85F has 416 KiB of block RAM, of which the CPU and the cores take about 82.
_TOO_MUCH_FOR_ECP5 = (
    *("completion", "ecdsa", "ed25519", "fec", "history"),
    *("link", "nand", "sha2", "unrolled", "wide"),
)
_ON_THE_ULX3S = _CONTENTS | {
    "standard": replace(_CONTENTS["standard"], core_clk_freq=100_000_000, with_the_cpu=("gf2m",)),
    "full": replace(
        _CONTENTS["full"],
        cores=tuple(
            _core("aesgcm", tower=True) if core.name == "aesgcm" else core
            for core in _CONTENTS["full"].cores
            if core.name != "sha2"
        ),
        buffered_cfu=True,
        code_kib=256,
        code_kib_without_cfu=None,
        data_kib=76,
        omit=_TOO_MUCH_FOR_ECP5,
    ),
}


def preset_on(name: str, board: str | None) -> Preset:
    return (_ON_THE_ULX3S if board == "ulx3s" else PRESETS)[name]
