"""`gf2m`'s programs on unknown operands: they end, in a time that no operand changes, and a `clear`
leaves nothing of them."""

from itertools import product

import pytest

from litegf.gateware.catalogue.fields import parse_fields
from litegf.gateware.fabric.port import STATUS, WORD_BITS, name_registers
from litegf.gateware.gf2m import Gf2m, programs
from litegf.gateware.gf2m import operations as ops
from litegf.gateware.gf2m.microcode import MOVES, PRODUCT_LATENCY, Micro
from litegf.gateware.gf2m.runner import Runner
from tests.proofs.marks import long
from tests.proofs.symbolic import ZERO, CoreCircuit, constant

DEGREE = 4
FIELDS = parse_fields("4,3,0")
SMALL = Gf2m(fields=FIELDS, digit=None)


def residue(core, element):
    """The flip-flops and memory bits that are unknown after each program and a `clear`.

    The circuit fails if it is ever unknown whether the port is ready, or the core busy."""
    circuit, found = CoreCircuit(core), []
    for program in ops.PROGRAMS:
        circuit.ask(ops.LOADS_A[0], element + [ZERO] * (WORD_BITS - DEGREE))
        circuit.ask(ops.LOADS_A[-1])
        for register in range(1, ops.ROOT + 1):
            circuit.ask(ops.SQUARE, name_registers(register))
        on_registers = program in (ops.INVERT, ops.HALF_TRACE)
        circuit.ask(program, name_registers(3, 4, 5) if on_registers else DEGREE)
        circuit.ask(ops.CLEAR)
        assert circuit.ask(STATUS) == constant(0, WORD_BITS)
        for _ in range(PRODUCT_LATENCY):
            circuit.tick()
        found.append(circuit.unknown_registers())
    return found


def keeps_no_secret(core):
    return residue(core, [None] * DEGREE) == residue(core, [ZERO] * DEGREE)


@pytest.mark.parametrize(
    "core",
    [
        pytest.param(SMALL, id="full-width"),
        long(Gf2m(fields=FIELDS, digit=32), id="digits"),
        long(Gf2m(fields=FIELDS, digit=32, step=1), id="shifting"),
    ],
)
def test_programs_take_constant_time_and_are_wiped(core):
    assert keeps_no_secret(core)


@pytest.mark.parametrize("core", [SMALL, Gf2m()], ids=["full-width", "default"])
def test_each_ends_in_a_move_as_the_ports_proof_assumes(core):
    degrees = [field.degree for field in core.fields]
    for degree, length, program in product(degrees, (0, 3), ops.PROGRAMS):
        *_, last = core.rom.trace(program.name, length=length, **programs.inputs(degrees, degree))
        assert Micro.decode(last).action in MOVES


@pytest.mark.long
def test_a_bit_of_the_scalar_that_stays_behind(plant):
    plant(Runner._scalar, "last.eq(0), differ.eq(0)", "last.eq(0)")
    assert not keeps_no_secret(SMALL)


@pytest.mark.long
def test_a_wait_that_depends_on_the_scalar(plant):
    plant(Runner._translate, "flips.eq(", "feed.lasts.eq(paced & condition), flips.eq(")
    with pytest.raises(AssertionError, match="depends on an operand"):
        keeps_no_secret(SMALL)
