"""ML-KEM and ML-DSA at each level, the core beneath them, and a signed boot on their preset."""

from dataclasses import replace

from litegf.gateware.lattice import Lattice
from litegf.host.bench.area import area_row
from litegf.host.bench.lab import Lab, firmware_figures
from litegf.host.bench.table import Figure, Table, slow
from litegf.soc.presets import PRESETS

# The preset itself has no room for `bench`. Its memories take the same cycles at any size.
SOC = replace(PRESETS["pq"], code_kib=512, data_kib=256, omit=(), power_on_test=False)
_NOTE = (
    f"On `pq` with more memory, from empty caches, in cycles of its {SOC.sys_clk_freq / 1e6:g} MHz."
)
_COLUMNS = {
    "keygen": "Key generation",
    "encaps": "Encapsulation",
    "decaps": "Decapsulation",
    "sign": "Signing",
    "verify": "Verification",
}
_MOST_CYCLES = {
    "mlkem768_keygen": 14_400,
    "mlkem768_encaps": 17_600,
    "mlkem768_decaps": 21_600,
    "mldsa65_keygen": 72_000,
    "mldsa65_sign": 280_000,
    "mldsa65_verify": 72_000,
}
_IMAGES = {
    "p256": "P-256",
    "ed25519": "Ed25519",
    "mldsa65": "ML-DSA-65",
    "ed25519_sha512": "Ed25519, with SHA-512 for SHA-256",
}


def _row(level: str) -> str:
    return f"ML-{level[2:5].upper()}-{level[5:]}"


def _figures(cycles: dict[str, int]) -> list[Figure]:
    return [
        Figure(_row(level), count, at_most=_MOST_CYCLES.get(key), column=_COLUMNS[operation])
        for key, count in cycles.items()
        for level, operation in [key.split("_")]
    ]


@slow
def mlkem(lab: Lab) -> Table:
    with lab.start(SOC) as shell:
        figures = _figures(firmware_figures(shell, "mlkem"))
    return Table("ML-KEM", figures, note=_NOTE, rows="Level")


@slow
def mldsa(lab: Lab) -> Table:
    cycles: dict[str, int] = {}
    with lab.start(SOC) as shell:
        for level in (44, 65, 87):
            cycles |= firmware_figures(shell, f"mldsa{level}")
    note = f"{_NOTE} Signing is the mean of 100 short messages at level 65, and else of 20."
    return Table("ML-DSA", _figures(cycles), note=note, rows="Level")


@slow
def signed_image(lab: Lab) -> Table:
    with lab.start(SOC) as shell:
        cycles = firmware_figures(shell, "image")
    figures = [
        Figure(row, round(1e6 * cycles[key] / SOC.sys_clk_freq), "µs", at_most=2500)
        for key, row in _IMAGES.items()
    ]
    note = "On `pq` with more memory, from empty caches. It includes the hashes of image and key."
    return Table("Checking a signed image of 64 KiB", figures, note=note, rows="Signature")


@slow
def area(lab: Lab) -> Table:
    row, most = "For both schemes", {"LUTs": 5000, "DSPs": 8, "RAMB36": 8}
    figures = [
        *area_row(row, lab.area(Lattice().create()), most),
        Figure(row, round(lab.frequency(Lattice().create())), "MHz", "routed", at_least=185),
    ]
    return Table("Area and clock of `lattice`", figures, rows="Build")


JOB = "ML-KEM and ML-DSA"
BENCHMARKS = [mlkem, mldsa, signed_image, area]
