"""Each result bit, as a function of all operand bits, is that of the schoolbook formula.

A proof covers every operand and power-up state, for the one sequence of requests that it makes.
"""

import pytest

from litegf.gateware import clmul
from litegf.gateware.catalogue.fields import parse_fields
from litegf.gateware.fabric.port import WORD_BITS, name_registers
from litegf.gateware.gf2m import Gf2m, reducer, schedule
from litegf.gateware.gf2m import operations as gf2m
from litegf.gateware.modmul import Modmul, serial
from litegf.gateware.modmul.algorithms import ALGORITHMS
from litegf.gateware.polynomial import from_exponents, is_irreducible
from litegf.gateware.simd import Simd
from litegf.gateware.simd import operations as simd
from litegf.gateware.simd.field import Field
from tests.proofs.marks import long
from tests.proofs.schoolbook import joined, padded, pieces, product, remainder
from tests.proofs.symbolic import ZERO, Circuit, CoreCircuit, variables


def clmul_is_right(width, b_width, latency):
    circuit, (a, b) = (
        Circuit(clmul.Clmul(width, b_width, latency=latency)),
        variables(width, b_width),
    )
    circuit.set(a=a, b=b, en=1)
    for _ in range(latency):
        circuit.tick()
        circuit.set(a=[None] * width, b=[None] * b_width)
    return circuit.get("product") == product(a, b)


@pytest.mark.parametrize("shape", [(64, 64, 3), long((64, 64, 2)), long((77, 25, 0))], ids=str)
def test_clmul(shape):
    assert clmul_is_right(*shape)


def test_clmul_without_one_of_karatsubas_terms(plant):
    plant(clmul.karatsuba, "shared ^ high[half:] ^", "shared ^")
    assert not clmul_is_right(24, 24, 1)


SMALL_GF2M = Gf2m(fields=parse_fields("113"), digit=32)


def gf2m_load(circuit, loads, operand):
    starts, continues, ends = loads
    limbs = pieces(operand, gf2m.LOAD_BITS)
    for load, limb in zip([starts, *[continues] * (len(limbs) - 2), ends], limbs, strict=True):
        circuit.ask(load, *pieces(limb, WORD_BITS))


def gf2m_holds(circuit, field, value):
    register = name_registers(s=gf2m.RESULT)
    words = [circuit.ask(gf2m.READ, register, i) for i in range(field.digits())]
    return words == pieces(remainder(value, field.modulus), WORD_BITS)


def wrongly_reduced(core):
    circuit, wrong = CoreCircuit(core), []
    for number, field in enumerate(core.fields):
        (d,) = variables(2 * field.degree - 1)
        circuit.ask(gf2m.SELECT, number)
        gf2m_load(circuit, gf2m.LOADS_D, d)
        if not gf2m_holds(circuit, field, d):
            wrong.append(field.degree)
    return wrong


@pytest.mark.parametrize(
    "core",
    [
        pytest.param(Gf2m(fields=parse_fields("163,239")), id="two-fields"),
        long(Gf2m(), id="every-standard-field"),
        long(Gf2m(fields=parse_fields("113,193,233,239,409"), step=1), id="a-bit-a-cycle"),
    ],
)
def test_gf2m_reduces(core):
    assert wrongly_reduced(core) == []


@pytest.mark.long
def test_gf2m_with_a_quotient_that_lacks_its_second_fold(plant):
    plant(reducer._fold, "if shift < bits", "if shift < bits - 8")
    assert wrongly_reduced(SMALL_GF2M) == [113]


def gf2m_multiplies(core):
    circuit, (field,) = CoreCircuit(core), core.fields
    a, b = variables(field.degree, field.degree)
    gf2m_load(circuit, gf2m.LOADS_A, a)
    gf2m_load(circuit, gf2m.LOADS_B, b)
    circuit.ask(gf2m.MULTIPLY, name_registers(gf2m.RESULT, gf2m.OPERAND_A, gf2m.OPERAND_B))
    multiplies = gf2m_holds(circuit, field, product(a, b))
    circuit.ask(gf2m.SQUARE, name_registers(gf2m.RESULT, gf2m.OPERAND_A), 1)
    return multiplies and gf2m_holds(circuit, field, product(a, a))


@pytest.mark.parametrize(
    ("field", "digit"),
    [("71,6,0", 32), long("113", 32), long("163", 64), long("233", 64), long("113", None)],
)
def test_gf2m_multiplies_and_squares(field, digit):
    assert gf2m_multiplies(Gf2m(fields=parse_fields(field), digit=digit))


@pytest.mark.long
def test_gf2m_with_a_schedule_that_skips_a_step(plant):
    plant(schedule.schedule, "_fewest(digits) +", "_fewest(digits)[:-1] +")
    assert not gf2m_multiplies(SMALL_GF2M)


def wrong_simd_fields(core, moduli):
    circuit, (a, b), wrong = CoreCircuit(core), variables(WORD_BITS, WORD_BITS), []
    lanes = [product(x, y) for x, y in zip(pieces(a, 8), pieces(b, 8), strict=True)]
    for modulus in moduli:
        circuit.ask(simd.FIELD, modulus)
        if circuit.ask(simd.MUL, a, b) != joined(padded(remainder(x, modulus), 8) for x in lanes):
            wrong.append(modulus)
    return wrong


FIELDS = [modulus for modulus in range(4, 512) if is_irreducible(modulus)]


@pytest.mark.parametrize(
    ("core", "moduli"),
    [
        pytest.param(Simd(), [0x7, 0x25, 0x11B, 0x11D], id="four-fields"),
        long(Simd(), FIELDS, id="every-field"),
        long(Simd(single_cycle=True), FIELDS, id="single-cycle"),
    ],
)
def test_simd_multiplies(core, moduli):
    assert wrong_simd_fields(core, moduli) == []


@pytest.mark.long
def test_simd_with_a_residue_that_is_never_reduced(plant):
    plant(Field.configure, "(residue & self._top).any()", "(residue & self._top)[1:7].any()")
    assert wrong_simd_fields(Simd(), [0x13, 0x11B]) == [0x11B]


def modmul_is_right(core):
    circuit, (a, b) = Circuit(core.multiplier()), variables(core.degree, core.degree)
    circuit.tick(a=a, b=b, start=1)
    for _ in range(core.cycles - 1):
        circuit.tick(start=0)
    scaled = remainder([ZERO] * core.shift + circuit.get("result"), core.polynomial)
    return circuit.is_high("done") and scaled == remainder(product(a, b), core.polynomial)


def modmul_of(algorithm, digit):
    terms = (15, 8, 0) if algorithm == "rf-fiko" else (19, 5, 2, 1, 0)
    return Modmul(algorithm=algorithm, polynomial=from_exponents(terms), digit=digit)


@pytest.mark.parametrize(
    "core",
    [
        pytest.param(Modmul(), id="default"),
        *(long(Modmul(algorithm=name), id=f"{name}-127") for name in ALGORITHMS),
        *(long(modmul_of(name, 3), id=f"{name}-3-bit-digits") for name in ALGORITHMS),
    ],
)
def test_modmul(core):
    assert modmul_is_right(core)


def test_modmul_that_pads_the_wrong_end(plant):
    plant(serial.Datapath.rising, "Cat(C(0, padding), operand)", "Cat(operand, C(0, padding))")
    assert not modmul_is_right(modmul_of("montgomery", 3))
