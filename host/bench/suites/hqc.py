"""HQC at its three levels, and where its cycles go."""

from litegf.gateware.hqc import Hqc
from litegf.gateware.keccak import Keccak
from litegf.gateware.polymul import Polymul
from litegf.gateware.simd import Simd
from litegf.host.bench.area import area_row
from litegf.host.bench.headlines import Headline, Peer
from litegf.host.bench.lab import Lab, firmware_figures
from litegf.host.bench.sources import Source
from litegf.host.bench.table import Figure, Table, slow

OPERATIONS = {"keygen": "Key generation", "encaps": "Encapsulation", "decaps": "Decapsulation"}
TARGETS = {"hqc1_keygen": 43_000, "hqc1_encaps": 61_000, "hqc1_decaps": 107_000}


def _levels(cycles: dict[str, int], targets: dict[str, int]) -> list[Figure]:
    """Each level that this SoC has room for."""
    return [
        Figure(f"HQC-{n}", cycles[key], at_most=targets.get(key), column=title, timed=True)
        for n in (1, 3, 5)
        for name, title in OPERATIONS.items()
        if (key := f"hqc{n}_{name}") in cycles
    ]


def levels(lab: Lab) -> Table:
    return Table("HQC", _levels(lab.report("hqc"), TARGETS), rows="Level")


def memory(lab: Lab) -> Table:
    buffers = lab.report("hqc")["hqc1_buffer_bytes"]
    stack = int(lab.shell.command("info")["stack_used"])
    figures = [
        Figure("Keys, ciphertext and secret", buffers, "bytes"),
        Figure("Those and the stack", buffers + stack, "bytes", at_most=13 * 1024),
    ]
    return Table("HQC-1's RAM", figures)


@slow
def without_its_core(lab: Lab) -> Table:
    with lab.simulate(Polymul(), Simd(), Keccak()) as shell:
        figures = _levels(firmware_figures(shell, "hqc"), {})
    return Table("HQC without the `hqc` core", figures, rows="Level")


@slow
def area(lab: Lab) -> Table:
    core, row = Hqc(), "For every level"
    figures = [
        *area_row(row, lab.area(core.create()), {"LUTs": 1400}),
        Figure(row, round(lab.frequency(core.create())), "MHz", "routed", at_least=185),
    ]
    return Table("Area and clock of `hqc`", figures, rows="Build")


JOB = "HQC and long products"
BENCHMARKS = [levels, memory, without_its_core, area]


_PANDEY = Source("Pandey et al.", "Cryptology ePrint Archive 2026/592. We read only its abstract.")
_DESHPANDE = Source(
    "Deshpande et al.", "Cryptology ePrint Archive 2022/1183, for an earlier revision of HQC."
)
_SCHOEFFEL = Source(
    "Schöffel et al.", "arXiv:2301.04888, from Deshpande et al.'s table 13.", second_hand=True
)
HEADLINES = (
    Headline(
        job="HQC-1 decapsulation",
        timed_in="times.hqc",
        cell=("hqc.levels", "HQC-1", OPERATIONS["decaps"]),
        again=lambda lab: lab.report("hqc")["hqc1_decaps"],
        cores=("polymul", "simd", "keccak", "hqc"),
        peers=(
            Peer(_PANDEY, "Artix-7", microseconds=81),
            Peer(_DESHPANDE, "Artix-7", "15,214 LUTs", 37_197 / 178),
            Peer(_SCHOEFFEL, "beside a CPU", "8,000 LUTs", 560_000 / 100),
        ),
    ),
)
