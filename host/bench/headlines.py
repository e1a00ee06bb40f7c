"""The jobs that the README leads with, and what other designs take for each."""

from typing import NamedTuple

from litegf.host.bench import sources
from litegf.host.bench.units import MHZ
from litegf.targets.boards import BOARDS

_M4 = "Cortex-M4 software"


class Rival(NamedTuple):
    """Another design's result, as its authors report it."""

    source: str  # a key of `sources.SOURCES`
    kind: str
    area: str
    cycles: float | None = None
    mhz: float | None = None
    microseconds: float | None = None  # where the source gives the time itself


class Headline(NamedTuple):
    job: str
    # Where our figure is: SUITE.BENCHMARK, the row and the column. It is in cycles.
    cell: tuple[str, str, str]
    # Our area is the sum of the first rows of these suites' `area` tables.
    cores: tuple[str, ...]
    # The summary shows these: the core's own paper or the closest design, and the best.
    rivals: tuple[Rival, ...]
    # Only the topic's page shows these.
    others: tuple[Rival, ...] = ()
    kind: str = "Beside an RV32 CPU"
    # For a unit that works without the CPU: the table and the row of its area and its routed clock.
    alone: tuple[str, str] | None = None
    mhz: float = MHZ  # of the clock whose cycles those are


def _zoni(multipliers: int, area: str) -> Rival:
    size = multipliers, 36_877
    kind, time = f"{multipliers} multipliers, Artix-7", sources.ZONI_MICROSECONDS[size]
    return Rival("zoni", kind, area, sources.zoni_cycles(*size), sources.ZONI_MHZ, time)


def _hqc(
    operation: str, schoeffel: int, deshpande: int, pandey: int, horcrux: int, *, leads: bool
) -> Headline:
    hardware = "All in hardware, Artix-7"
    rivals = (
        Rival("schoeffel", "A CPU with accelerators, Artix-7", "8,000 LUTs", schoeffel, 100),
        Rival("deshpande", hardware, "15,214 LUTs", deshpande, 178),
        Rival("pandey", hardware, "", microseconds=pandey),
    )
    extension = Rival("horcrux", "RV32 with added instructions", "", horcrux)
    return Headline(
        f"HQC-1 {operation}",
        ("hqc.levels", "HQC-1", operation.capitalize()),
        ("polymul", "simd", "keccak", "hqc"),
        rivals if leads else (),
        (extension,) if leads else (*rivals, extension),
    )


def _stream_decoder(row: str, *rivals: Rival, leads: bool = False) -> Headline:
    return Headline(
        f"{row}, a stream decoder",
        ("fec.line_rate", row, "Block to block"),
        ("fec",),
        rivals if leads else (),
        () if leads else rivals,
        kind="Alone, routed on the ECP5",
        alone=("fec.decoders", row),
    )


def _p256(job: str, column: str, otbn: int, cortex_m4: int, *, leads: bool = False) -> Headline:
    """OTBN's secret scalars are blinded, which ours aren't."""
    kind = "A 256-bit coprocessor" + ", blinded" * (column != "Verify")
    best, software = Rival("otbn", kind, "", otbn), Rival("p256-m4", _M4, "none", cortex_m4)
    cell = ("signatures.prime_curves", "P-256", column)
    if leads:
        return Headline(f"P-256 {job}", cell, ("mpint",), (best,), (software,))
    return Headline(f"P-256 {job}", cell, ("mpint",), (), (best, software))


def _ed25519(job: str, row: str, cortex_m4: int) -> Headline:
    software = Rival("fujii", _M4, "none", cortex_m4)
    return Headline(f"Ed25519 {job}", ("signatures.ed25519", row, ""), ("mpint",), (), (software,))


HEADLINES = (
    Headline(
        "36,877-bit product, in the core",
        ("polymul.products", "P = 36,877", "In the core"),
        ("polymul",),
        (_zoni(3, "nearly 8,000 LUTs"), _zoni(27, "about 67,000 LUTs")),
        kind="3 multipliers, ECP5",
        mhz=(BOARDS["ulx3s"].core_clk_freq or 0) / 1e6,
    ),
    Headline(
        "Product in GF(2^233)",
        ("gf2m.products", "m = 233", "`gf2m mul`"),
        ("gf2m",),
        (
            Rival(
                "imana",
                "Beside an RV32 CPU",
                f"{sources.IMANA_LUTS:,} LUTs",
                sources.IMANA_CYCLES[233],
                sources.IMANA_MHZ,
            ),
        ),
    ),
    Headline(
        "RS(255,239) decoding, 8 errors",
        ("codes.codes", "RS(255,239) decode, 8 errors", "Warm caches"),
        ("simd",),
        (Rival("xilinx", "A stream decoder", "779 LUTs, 2 block RAMs", 255, 410),),
    ),
    _stream_decoder(
        "RS(255,239)",
        Rival("xilinx", "Closed", "779 LUTs, 2 block RAMs", 255, 410),
        Rival("litedsp", "Open, for LiteX", "1,554 LUTs", 2170),
        leads=True,
    ),
    _stream_decoder(
        "CCSDS",
        Rival("xilinx", "Closed", "1,332 LUTs, 3 block RAMs", 255, 374),
        Rival("fpga-rs-core", "Open, Artix-7", "4,142 LUTs, 1.5 RAMB36", 255, 117),
        Rival("litedsp", "Open, for LiteX", "2,596 LUTs", 3126),
    ),
    _stream_decoder(
        "RS(544,514)", Rival("fpga-rs-core", "Open, Artix-7", "5,558 LUTs, 3.5 RAMB36", 544, 113)
    ),
    _stream_decoder(
        "NAND, 512 bytes, t = 12",
        Rival("bch-verilog", "Open, Virtex-6", "1,039 slices of 4 LUTs", 532, 194),
    ),
    Headline(
        "AES-128, a block",
        ("ciphers.aes", "AES-128, encrypt a block", "Warm caches"),
        ("simd",),
        (
            Rival(
                "chen",
                "A GF processor, 28 nm",
                "11,670 gates",
                sources.CHEN_AES_CYCLES,
                sources.CHEN_MHZ,
            ),
            Rival("gmu", "An AES-GCM core", "3,303 LUTs", 11, 199),
        ),
        (
            Rival("saarinen", "RV32 with AES instructions", "", 208),
            Rival("fixsliced", "RV32 software", "none", 1429),
        ),
    ),
    Headline(
        "X25519",
        ("mpint.x25519", "X25519", ""),
        ("mpint",),
        (Rival("otbn", "A 256-bit coprocessor", "", 114_488),),
        (Rival("x25519-m4", _M4, "none", 548_873),),
    ),
    Headline(
        "CSIDH-512 action",
        ("mpint.csidh", "CSIDH-512 action, fast path", ""),
        ("mpint",),
        (
            Rival(
                "cheng",
                "RV64 with added instructions",
                "416 LUTs, the CPU's 16 DSPs",
                min(sources.CHENG_ACTION_MILLIONS) * 1e6,
            ),
            Rival("bagheri", "All in hardware, UltraScale+", "", 103e6, 200),
        ),
    ),
    _p256("verification", "Verify", 420_220, 976_000, leads=True),
    _p256("signing", "Sign", 704_126, 375_000),
    _p256("shared secret", "Shared secret", 670_089, 906_000),
    _ed25519("signing", "Sign", 496_039),
    _ed25519("verification", "Verify", 1_265_078),
    _hqc("key generation", 60_000, 15_759, 20, 2_316_000, leads=False),
    _hqc("encapsulation", 130_000, 22_423, 40, 4_357_000, leads=False),
    _hqc("decapsulation", 560_000, 37_197, 81, 7_123_000, leads=True),
)
