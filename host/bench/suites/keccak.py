"""The keccak core, full and folded, beside Keccak in C."""

from litegf.gateware.keccak import Keccak
from litegf.host.bench.area import area_row
from litegf.host.bench.lab import Lab, firmware_figures
from litegf.host.bench.table import Figure, Table, slow

# Each job's name and bytes.
_JOBS = {
    "sha3_256_32": ("SHA3-256 of", 32),
    "sha3_256_16384": ("SHA3-256 of", 16384),
    "shake256_16384": ("SHAKE256 to", 16384),
}
_MOST_CYCLES_A_BYTE = {"sha3_256_16384": 0.9}


def _figures(cycles: dict[str, int], aims: dict[str, float]) -> list[Figure]:
    figures = []
    for key, (what, size) in _JOBS.items():
        row, portable = f"{what} {size:,} bytes", cycles.get(f"{key}_c")
        figures += [
            Figure(row, cycles[key], portable_c=portable, timed=True, bits=8 * size),
            Figure(row, round(cycles[key] / size, 2), "cycles a byte", at_most=aims.get(key)),
        ]
    return figures


def hashing(lab: Lab) -> Table:
    return Table(
        "SHA-3 on `keccak`",
        _figures(lab.report("keccak"), _MOST_CYCLES_A_BYTE),
        note="The DMA engine moves the long jobs' words.",
        rows="Job",
    )


@slow
def folded_hashing(lab: Lab) -> Table:
    with lab.simulate(Keccak(folded=True)) as shell:
        figures = _figures(firmware_figures(shell, "keccak"), {})
    return Table("SHA-3 on the folded `keccak`", figures, rows="Job")


@slow
def area(lab: Lab) -> Table:
    figures = [
        *area_row("Full", lab.area(Keccak().create()), {"LUTs": 4200}),
        *area_row("Folded", lab.area(Keccak(folded=True).create()), {"LUTs": 2500}),
        Figure("Full", round(lab.frequency(Keccak().create())), "MHz", "routed", at_least=185),
    ]
    return Table("Area and clock of `keccak`", figures, rows="Build")


JOB = "Ciphers and hashes"
BENCHMARKS = [hashing, folded_hashing, area]
