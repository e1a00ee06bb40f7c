"""The mpint core: Cheng's study on this CPU, the fast path, X25519 and CSIDH-512."""

from litegf.gateware.mpint import Mpint
from litegf.host.bench.area import area_row
from litegf.host.bench.headlines import Headline, Peer
from litegf.host.bench.lab import Lab
from litegf.host.bench.sources import Source
from litegf.host.bench.table import Figure, Table, slow
from litegf.soc.presets import PRESETS

# One CSIDH-512 shared secret, with every exponent from -5 to 5, and the field operations that it
# takes. The tests count them by running the library, and check the secret against sibc.
EXPONENTS = [index % 11 - 5 for index in range(74)]
PEER = 6
_ACTION = "CSIDH-512 action"
SECRET = int(
    "264f5f2ac15292c77eba077898f662355dc27a77939f336ab9a3e2f5514a3fea"
    "c7bf3c1d205a98fd81d621e7deeb99d0c389c10fa51c0703de22361f15516f3a",
    16,
)
OPERATIONS = {
    "mul": 597_017,
    "sqr": 217_167,
    "add": 347_381,
    "sub": 269_814,
    "copy": 30_397,
    "swap": 16_888,
    "select": 189_540,
    "stash": 2_144,
    "recall": 2_112,
}
# The study doesn't time these, which are no slower than their stand-ins.
_PRICED_AS = {"select": "swap", "stash": "copy", "recall": "copy"}

_VARIANTS = {
    "full_isa": "Full radix, RV32IM",
    "full_ise": "Full radix, instructions",
    "reduced_isa": "Reduced radix, RV32IM",
    "reduced_ise": "Reduced radix, instructions",
}
# The poster's cycles, in the order of _VARIANTS.
_CHENG_ACTION_MILLIONS = (701.0, 502.9, 736.2, 411.1)
_POSTER = {
    "product": ("Integer product", (608, 371, 625, 303)),
    "square": ("Integer square", (440, 371, 398, 216)),
    "montgomery_reduce": ("Montgomery reduction", (730, 469, 818, 389)),
    "fast_reduce": ("Fast reduction", (107, 107, 112, 104)),
    "add": ("F_p sum", (163, 163, 148, 132)),
    "sub": ("F_p difference", (143, 143, 139, 123)),
    "mul": ("F_p product", (1446, 954, 1561, 799)),
    "sqr": ("F_p square", (1279, 951, 1334, 712)),
}


def _millions(cycles: float) -> float:
    return round(cycles / 1e6, 1)


def _best(cycles: dict[str, int], kind: str) -> str:
    """The variant of that kind, `isa` or `ise`, with the quicker F_p product."""
    names = [name for name in _VARIANTS if name.endswith(kind) and f"{name}_mul" in cycles]
    return min(names, key=lambda name: cycles[f"{name}_mul"], default="")


def _present(cycles: dict[str, int]) -> dict[str, int]:
    """The variants that this SoC has, each with its place in the poster's figures."""
    return {name: index for index, name in enumerate(_VARIANTS) if f"{name}_mul" in cycles}


def fast_path(lab: Lab) -> Table:
    cycles = lab.report("mpint")
    plain = _best(cycles, "isa")
    figures = [
        Figure(
            f"{_POSTER[key][0]}, 511 bits",
            cycles[f"fast_{key}"],
            paper=min(_POSTER[key][1]),
            portable_c=cycles[f"{plain}_{key}"],
            at_most=200 if key == "mul" else None,
            timed=True,
        )
        for key in ("mul", "sqr", "add", "sub")
    ]
    swap = "Conditional swap, 511 bits"
    figures += [
        Figure(swap, cycles["fast_swap"], portable_c=cycles[f"{plain}_swap"], timed=True),
        *(
            Figure(f"F_p product, {bits} bits", cycles[f"fast_mul_{bits}"], timed=True)
            for bits in (128, 256, 384)
        ),
    ]
    note = (
        "From register to register, beside the poster's best. Portable C is here tuned RV32IM "
        "assembly."
    )
    return Table("The fast path of `mpint`", figures, "cheng", note, rows="Operation")


def x25519(lab: Lab) -> Table:
    cycles = lab.shell.command(f"x25519 {'5a' * 32}").cycles
    return Table("X25519", [Figure("X25519", cycles, at_most=60_800, timed=True)], rows="Job")


@slow
def csidh(lab: Lab) -> Table:
    preset = PRESETS["secure"]
    with lab.start(preset) as shell:
        reply = shell.command(f"csidh {','.join(map(str, EXPONENTS))} {PEER:x}")
    if reply.number() != SECRET:
        raise ValueError("csidh gave a wrong shared secret")
    microseconds = round(1e6 * reply.cycles / preset.sys_clk_freq)
    figures = [
        Figure(_ACTION, _millions(reply.cycles), "M cycles", paper=min(_CHENG_ACTION_MILLIONS)),
        Figure(_ACTION, microseconds, "µs", at_most=850_000),
    ]
    note = (
        "One shared secret, with validation, on `secure` and in its CPU's cycles. Random points "
        "move it by a few per cent."
    )
    return Table("CSIDH-512", figures, "cheng", note, rows="Job")


def study(lab: Lab) -> Table:
    cycles = lab.report("mpint")
    figures = [
        Figure(what, cycles[f"{name}_{key}"], paper=poster[index], column=_VARIANTS[name])
        for key, (what, poster) in _POSTER.items()
        for name, index in _present(cycles).items()
    ]
    note = "The poster's CPU has 64 bits, so it needs a quarter of the word products."
    return Table("Cheng's study on VexRiscv", figures, "cheng", note, rows="Operation")


def study_outcome(lab: Lab) -> Table:
    cycles, figures = lab.report("mpint"), []
    plain, extended = _best(cycles, "isa"), _best(cycles, "ise")
    products = _POSTER["mul"][1]
    for name, index in _present(cycles).items():
        each = {key: cycles[f"{name}_{_PRICED_AS.get(key, key)}"] for key in OPERATIONS}
        action = sum(count * each[key] for key, count in OPERATIONS.items())
        figures += [
            Figure(
                _VARIANTS[name],
                _millions(action),
                "M cycles",
                "derived",
                _CHENG_ACTION_MILLIONS[index],
                column="CSIDH-512 action",
                timed=True,
            ),
            Figure(
                _VARIANTS[name],
                round(cycles[f"{plain}_mul"] / cycles[f"{name}_mul"], 2),
                "×",
                "derived",
                round(products[0] / products[index], 2),
                at_least=2 if name == extended else None,
                column="Gain in the F_p product",
            ),
        ]
    note = (
        "An action is its counted field operations times their cycles. A gain is over the best "
        "variant without the instructions."
    )
    if extended:
        holds = (plain, extended) == ("full_isa", "reduced_ise")
        note += (
            " The poster finds that full radix wins without the instructions, and reduced radix "
            f"with them. That {'holds' if holds else 'does not hold'} here."
        )
    return Table("What the study comes to", figures, "cheng", note, rows="Variant")


@slow
def area(lab: Lab) -> Table:
    figures = []
    for name, core in (("With DSPs", Mpint()), ("Without DSPs", Mpint(dsp=False))):
        limits = {"LUTs": 3000 if core.dsp else 4000, "DSPs": 16 if core.dsp else 0}
        figures += area_row(name, lab.area(core.create()), limits)
    megahertz = round(lab.frequency(Mpint().create()))
    figures.append(Figure("With DSPs", megahertz, "MHz", "routed", at_least=160))
    return Table("Area and clock of `mpint`", figures, rows="Build")


JOB, PAPER = "Prime fields and signatures", "cheng"
BENCHMARKS = (fast_path, x25519, csidh, study, study_outcome, area)


@slow
def _action(lab: Lab) -> float:
    return 1e6 * csidh(lab).figures[0].value


_SASDRICH = Source("Sasdrich and Güneysu", "ARC 2014.", second_hand=True)
OTBN = Source("OTBN", "`hw/ip/otbn/doc/otbn_intro.md` in github.com/lowRISC/opentitan.")
_BAGHERI = Source(
    "Bagheri et al.", "arXiv:2508.11082, for generating a key. We read only its abstract."
)
HEADLINES = (
    Headline(
        job="X25519",
        timed_in="times.prime",
        cell=("mpint.x25519", "X25519", ""),
        again=lambda lab: x25519(lab).figures[0].value,
        cores=("mpint",),
        peers=(
            Peer(_SASDRICH, "Zynq-7020", microseconds=390),
            Peer(OTBN, "a coprocessor", cycles=114_488),
        ),
    ),
    Headline(
        job=_ACTION,
        timed_in="mpint.csidh",
        cell=("mpint.csidh", _ACTION, ""),
        again=_action,
        cores=("mpint",),
        peers=(Peer(_BAGHERI, "UltraScale+", microseconds=103e6 / 200),),
    ),
)
