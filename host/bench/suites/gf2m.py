"""The `gf2m` core's own figures, beside Imaña's."""

from collections import Counter
from collections.abc import Iterator

from litegf.gateware.catalogue.curves import CURVES
from litegf.gateware.catalogue.fields import PAPER_FIELDS, STANDARD_FIELDS, parse_fields
from litegf.gateware.gf2m import Field, Gf2m
from litegf.gateware.gf2m import operations as ops
from litegf.host.bench.area import area_row
from litegf.host.bench.headlines import Headline, Peer
from litegf.host.bench.lab import Lab
from litegf.host.bench.sources import PAPERS
from litegf.host.bench.table import Figure, Table, slow, unlisted
from litegf.host.testbench import Testbench
from litegf.host.transport.shell import Reply, Shell

_PAPER = Gf2m(fields=PAPER_FIELDS, step=1)
_K233 = next(curve for curve in CURVES if curve.nist_name == "K-233")
_TARGETS = {113: 72, 193: 100, 233: 105, 409: 175}
_IMANA_CYCLES = {113: 216, 193: 260, 233: 277, 409: 353}
_IMANA_MHZ, _IMANA_LUTS = 25, 8786


def _fields(shell: Shell) -> Iterator[tuple[Field, str, str, int]]:
    """Each with its row, the end of its names in `bench gf2m`, and its degree if it is a standard
    field, or else 0: the papers' figures and the aims are for those alone."""
    fields = parse_fields("/".join(shell.command("info")["gf2m_fields"].split()))
    seen: Counter[int] = Counter()
    for field in fields:
        m = field.degree
        seen[m] += 1
        key = f"{m}_{seen[m]}" if seen[m] > 1 else str(m)
        if STANDARD_FIELDS.get(m) == field:
            yield field, f"m = {m}", key, m
        else:
            yield field, f"F = {field}", key, 0


def _run(shell: Shell, operation: str, field: Field) -> Reply:
    operands = [f"{(1 << field.degree) // divisor:x}" for divisor in (3, 7)]
    count = 2 if operation in ("add", "mul") else 1
    return shell.command(f"gf2m {operation} {field} {' '.join(operands[:count])}")


def products(lab: Lab) -> Table:
    cycles, figures = lab.report("gf2m"), []
    for field, size, key, m in _fields(lab.shell):
        reply = _run(lab.shell, "mul", field)
        paper, portable = _IMANA_CYCLES.get(m), cycles[f"gf2m_mul_c_{key}"]
        figures += [
            Figure(
                size,
                reply.cycles,
                paper=paper,
                portable_c=portable,
                at_most=_TARGETS.get(m),
                column="`gf2m mul`",
            ),
            Figure(size, int(reply["cold_cycles"]), column="Cold caches"),
        ]
    return Table(
        "Products in GF(2^m)",
        figures,
        paper="imana",
        note=(
            f"Portable C is an unrolled comb. The paper's CPU is a VeeR EL2 at {_IMANA_MHZ} MHz."
        ),
        rows="Field",
    )


def squares_and_inverses(lab: Lab) -> Table:
    cycles, figures = lab.report("gf2m"), []
    for field, size, key, m in _fields(lab.shell):
        square, inverse = (_run(lab.shell, name, field).cycles for name in ("sqr", "inv"))
        figures += [
            Figure(size, square, portable_c=cycles[f"gf2m_sqr_c_{key}"], column="`gf2m sqr`"),
            Figure(
                size,
                inverse,
                portable_c=cycles.get(f"gf2m_inv_c_{key}"),
                at_most=1000 if m == 233 else None,
                column="`gf2m inv`",
                timed=True,
            ),
        ]
    return Table("Squares and inverses in GF(2^m)", figures, rows="Field")


@unlisted
def between_registers(lab: Lab) -> Table:
    cycles = lab.report("gf2m")
    figures = [
        Figure(
            size,
            (cycles[f"gf2m_{kind}_20_{key}"] - cycles[f"gf2m_{kind}_4_{key}"]) / 16,
            at_most=24 if m == 233 else None,
            column=kind.capitalize(),
        )
        for _, size, key, m in _fields(lab.shell)
        for kind in ("dependent", "independent")
    ]
    note = "One product of a long run. A dependent product needs the result of the one before."
    return Table("Products between `gf2m`'s registers", figures, note=note, rows="Field")


@slow
def paper_speed(lab: Lab) -> Table:
    with lab.simulate(_PAPER) as shell:
        figures = [
            Figure(
                f"m = {field.degree}",
                _run(shell, "mul", field).cycles,
                paper=_IMANA_CYCLES[field.degree],
                column="`gf2m mul`",
            )
            for field in PAPER_FIELDS
        ]
    return Table(
        "The paper's seven instructions and one-bit reducer",
        figures,
        paper="imana",
        note="`--gf2m-fields 113,193,233,409 --gf2m-step 1`.",
        rows="Field",
    )


@slow
def area(lab: Lab) -> Table:
    every, trinomials, alone = (
        lab.area(core.create())
        for core in (Gf2m(), Gf2m(fields=PAPER_FIELDS), Gf2m(fields=(STANDARD_FIELDS[233],)))
    )
    paper = {"LUTs": _IMANA_LUTS, "flip-flops": 2638}
    return Table(
        "Area of `gf2m`",
        [
            *area_row("All eight fields", every, {"LUTs": 9000}),
            *area_row("The four trinomials", trinomials, {"LUTs": 6000}, paper),
            *area_row("m = 233 alone", alone, {"LUTs": 4200}),
        ],
        paper="imana",
        note="The paper's figures are what its multiplier adds to the CPU.",
        rows="Build",
    )


@slow
def routed_alone(lab: Lab) -> Table:
    builds = {
        "The four trinomials": Gf2m(fields=PAPER_FIELDS),
        "m = 233 at full width": Gf2m(fields=(_K233.field,), digit=None),
    }
    routed = {
        name: (lab.area(core.create()), lab.frequency(core.create()))
        for name, core in builds.items()
    }
    lab.uses(*builds.values())
    figures = []
    for name, core in builds.items():
        (used, mhz), cycles = routed[name], _scalar_product_cycles(core)
        luts, microseconds = (14_000, 20) if core.full_width else (None, None)
        figures += [
            Figure(name, used.luts, "LUTs", "synthesised", at_most=luts),
            Figure(name, int(mhz), "MHz", "routed"),
            Figure(name, cycles, column="K-233"),
            Figure(
                name, round(cycles / mhz, 1), "µs", "routed", at_most=microseconds, column="K-233"
            ),
        ]
    note = (
        "The scalar product is `koblitz_ladder` and `affine`, with the operands in registers. "
        "Rashid et al. take 20.6 µs in 13,267 LUTs, on Virtex-7; we have that at second hand. "
        "In `standard`, with a board's flow, the four trinomials meet 160 MHz."
    )
    return Table("`gf2m` routed alone, and K-233 in the core", figures, note=note, rows="Build")


def _scalar_product_cycles(core: Gf2m) -> int:
    """No operand changes the count, so the registers may be empty."""
    with Testbench(core) as bench:
        bench.issue(ops.SELECT, core.fields.index(_K233.field))
        bench.wait()
        start = bench.cycles
        bench.run([(ops.KOBLITZ_LADDER, _K233.order.bit_length(), 0), (ops.AFFINE, 0, 0)])
        bench.wait()
        return bench.cycles - start


JOB, PAPER = "Binary fields and curves", "imana"
BENCHMARKS = (products, squares_and_inverses, between_registers, paper_speed, area, routed_alone)
HEADLINES = (
    Headline(
        job="Product in GF(2^233)",
        timed_in="times.binary",
        cell=("gf2m.products", "m = 233", "`gf2m mul`"),
        again=lambda lab: _run(lab.shell, "mul", STANDARD_FIELDS[233]).cycles,
        cores=("gf2m",),
        peers=(
            Peer(
                PAPERS["imana"],
                "beside a CPU",
                f"{_IMANA_LUTS:,} LUTs",
                _IMANA_CYCLES[233] / _IMANA_MHZ,
            ),
        ),
    ),
)
