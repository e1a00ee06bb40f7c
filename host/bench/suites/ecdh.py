"""Binary-curve ECDH on both back ends, beside Chen's Tables 7 and 9."""

from dataclasses import replace

from litegf.gateware.catalogue.curves import CURVES, Curve
from litegf.gateware.simd import Simd
from litegf.host.bench.headlines import Headline, Peer
from litegf.host.bench.lab import Lab, firmware_figures
from litegf.host.bench.sources import CHEN_INVERSE, Source
from litegf.host.bench.table import Figure, Table, slow
from litegf.host.transport.shell import Shell

_K233 = next(curve for curve in CURVES if curve.nist_name == "K-233")
_PAPER_CYCLES = 774_562
# With the generator, and with a peer's point.
_TARGETS = {"K-233": (18_500, 22_000), "B-571": (145_000, None)}


def _figures(shell: Shell, curve: Curve, *, on_gf2m: bool) -> list[Figure]:
    name = curve.nist_name or curve.name
    command = f"ecdh {name} {curve.order - curve.order // 3:x}"
    key = shell.command(command)
    shared = shell.command(f"{command} {key['x']} {key['y']}")
    own_limit, peer_limit = _TARGETS.get(name, (None, None)) if on_gf2m else (None, None)
    paper, portable = None, None
    if curve == _K233:
        paper = None if on_gf2m else _PAPER_CYCLES
        portable = firmware_figures(shell, "ecdh")["ecdh_k233_c"]
    return [
        Figure(
            name,
            key.cycles,
            paper=paper,
            portable_c=portable,
            at_most=own_limit,
            column="Generator",
            timed=True,
        ),
        Figure(
            name, shared.cycles, at_most=peer_limit, column="A peer's point, validated", timed=True
        ),
    ]


def speed(lab: Lab) -> Table:
    info = lab.shell.command("info")
    backend = info["ecdh_backend"]
    return Table(
        f"ECDH on `{backend}`",
        [
            figure
            for curve in CURVES
            if curve.name in info["ecdh_curves"].split()
            for figure in _figures(lab.shell, curve, on_gf2m=backend == "gf2m")
        ],
        note="Both coordinates, for a scalar of full size.",
        rows="Curve",
    )


@slow
def chens_route(lab: Lab) -> Table:
    with lab.simulate(Simd()) as shell:
        cycles = firmware_figures(shell, "gf2m_simd")
        ladder = [
            replace(figure, what=f"K-233: {figure.column.lower()}", column="")
            for figure in _figures(shell, _K233, on_gf2m=False)
        ]
    return Table(
        "GF(2^233) and ECDH on `simd`'s carry-less product",
        [
            Figure(
                "Product",
                cycles["gf2m_simd_mul"],
                paper=439,
                portable_c=cycles["gf2m_simd_mul_c"],
                at_most=439,
            ),
            Figure(
                "Square", cycles["gf2m_simd_sqr"], paper=136, portable_c=cycles["gf2m_simd_sqr_c"]
            ),
            Figure("Sum", cycles["gf2m_simd_add"], paper=66),
            Figure("Inverse", cycles["gf2m_simd_inv"], paper=CHEN_INVERSE),
            *ladder,
        ],
        paper="chen",
        note=(
            "`--cores simd`. The paper's scalar has 113 bits, half of ours, and its method is not "
            "constant-time."
        ),
        rows="Job",
    )


JOB, PAPER = "Binary fields and curves", "chen"
BENCHMARKS = (speed, chens_route)
_REBEIRO = Source("Rebeiro et al.", "CHES 2012.", second_hand=True)
HEADLINES = (
    Headline(
        job="K-233 scalar product",
        timed_in="times.binary",
        cell=("ecdh.speed", "K-233", "Generator"),
        again=lambda lab: lab.shell.command("ecdh K-233 3").cycles,
        cores=("gf2m",),
        peers=(Peer(_REBEIRO, "Virtex-5", "18,097 LUTs", 12.3),),
    ),
)
