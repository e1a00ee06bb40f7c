"""The gf2m core at its port, against gf2x and galois."""

import random

import pytest

from litegf.gateware.catalogue.curves import CURVES
from litegf.gateware.catalogue.fields import (
    PAPER_FIELDS,
    STANDARD_FIELDS,
    parse_fields,
    show_fields,
)
from litegf.gateware.fabric.port import IDENTIFY, OPERATION_BITS, STATUS, Status, name_registers
from litegf.gateware.gf2m import Field, Gf2m
from litegf.gateware.gf2m import operations as ops
from litegf.host.testbench import Testbench
from tests import openssl
from tests.gf2m_model import WORD, Program, element, load

# Odd shapes: one digit, whole limbs, t = 1, t = m − 1, and a step that leaves a remainder.
ODD = parse_fields("2,1,0/7,6,0/64,4,3,1,0/65,47,0/127,1,0/128,7,2,1,0/97,33,0")
CORES = {
    "default": Gf2m(),
    "odd": Gf2m(fields=ODD, step=5, digit=32),
}
LONG_CORES = {
    "paper": Gf2m(fields=PAPER_FIELDS, step=1),
    "full-width": Gf2m(fields=(STANDARD_FIELDS[233],), digit=None),
    "full-width-odd": Gf2m(fields=(*ODD, STANDARD_FIELDS[113]), step=5, digit=None),
    "233": Gf2m(fields=(STANDARD_FIELDS[233],)),
    "odd-folded": Gf2m(fields=ODD),
    "tiny": Gf2m(fields=ODD[:1], step=1),
    "narrow": Gf2m(digit=32, step=100),
    "step-8": Gf2m(step=8),
    "large": Gf2m(fields=parse_fields("1279,216,0")),
}


@pytest.fixture(
    params=[
        *(pytest.param(core, id=name) for name, core in CORES.items()),
        *(pytest.param(core, id=name, marks=pytest.mark.long) for name, core in LONG_CORES.items()),
    ]
)
def bench(request):
    with Testbench(request.param) as bench:
        yield bench


def each_field(bench, seed=0):
    program = Program(bench.core, seed)
    for field in bench.core.fields:
        program.select(field)
        program.fill()
        program.check(bench)
        yield program


def cycles(bench, requests):
    bench.wait()
    start = bench.cycles
    bench.run(requests)
    bench.wait()
    return bench.cycles - start


def test_the_papers_encodings():
    codes = {op.name: divmod(op.code, 128) for op in Gf2m.operations}
    for funct3, operand in enumerate("ab"):
        for funct7, suffix in enumerate(["s", "", "e"]):
            assert codes[f"ffload{operand}{suffix}"] == (funct3, funct7)
    assert codes["ffmul"] == (2, 0)
    assert (ops.FFMUL.count, Gf2m.funct3) == (128, range(3))


def test_the_papers_instructions(bench):
    for program in each_field(bench):
        for _ in range(30):
            for register in program.rng.choice([(0, 1), (1, 0), (0,), (1,)]):
                program.load(register, element(program.rng, program.field.degree))
            program.ffmul()
        program.check(bench)


def test_galois_agrees():
    import galois

    with Testbench(Gf2m()) as bench:
        for program in each_field(bench):
            program.ffmul()
            words = bench.run(program.requests)
            program.check(bench)
            a, b, f = (galois.Poly.Int(x) for x in (*program.values[:2], program.field.modulus))
            assert sum(word << 32 * i for i, word in enumerate(words)) == int(a * b % f)


def test_operands_may_interleave_and_stop_short(bench):
    for program in each_field(bench):
        m = program.field.degree
        a, b = program.values[:2] = program.rng.getrandbits(m), program.rng.getrandbits(m)
        for pair in zip(load(ops.LOADS_A, a, m), load(ops.LOADS_B, b, m), strict=True):
            for request in pair:
                program.send(*request)
        program.ffmul()
        program.values[0] = 3
        for request in load(ops.LOADS_A, 3, 2):
            program.send(*request)
        program.ffmul()
        program.check(bench)


def test_the_reducer_on_every_bit(bench):
    """It is linear, so this covers every input."""
    for program in each_field(bench):
        for bit in range(2 * program.field.degree - 1):
            program.reduce(1 << bit)
            program.read(ops.RESULT)
        program.check(bench)


@pytest.mark.parametrize("stall", [0, 0.3, 0.8])
def test_random_programs(bench, stall):
    for program in each_field(bench, seed=int(10 * stall)):
        for seed in range(5):
            program.improvise(100)
            program.read_all()
            program.fill()
            program.check(bench, stall=stall, seed=seed)


def test_registers_start_at_zero_and_are_cleared(bench):
    program = Program(bench.core)
    program.read_all()
    for field in reversed(bench.core.fields):
        program.fill()
        program.multiply(3, 4, 5)
        program.select(field)
        program.read_all()
        program.fill()
        program.multiply(3, 4, 5)
        program.clear()
        program.read_all()
        program.ffmul()
    program.check(bench)


def test_reset_at_any_cycle(bench):
    for after in range(40):
        doomed = Program(bench.core, after)
        doomed.select(bench.core.fields[-1])
        doomed.fill()
        doomed.improvise(after % 7)
        doomed.multiply(3, 4, 5) if after % 3 else doomed.square(3, 4, 9)
        bench.interrupt(doomed.requests, after=after)
        program = Program(bench.core, after)
        program.read_all()
        program.improvise(20)
        program.read_all()
        program.check(bench)


def test_predicted_cycles(bench):
    core = bench.core

    def each(*requests):
        return (cycles(bench, requests * 8) - cycles(bench, requests * 4)) / 4 / len(requests)

    for program in each_field(bench):
        field = program.field
        assert each((ops.MULTIPLY, name_registers(3, 3, 4), 0)) == core.multiply_cycles(field)
        assert each((ops.MULTIPLY, name_registers(3, 4, 5), 0)) == core.multiply_cycles(
            field, dependent=False
        )
        assert each((ops.SQUARE, name_registers(3, 4), 7)) - each(
            (ops.SQUARE, name_registers(3, 4), 1)
        ) == 6 * core.square_cycles(field)
        assert each((ops.ADD, name_registers(3, 3, 4), 0)) == 3
        assert each(*load(ops.LOADS_A, 1, field.degree)) == 1
        assert each((ops.SWAP, name_registers(0, 3, 4), 1)) == 4
        assert cycles(bench, [(ops.READ, 0, 0)]) == cycles(bench, [(ops.READ, 0, 0)]) + 1
        assert each((ops.READ, 0, 0)) == 1


def test_the_longest_waits_keep_within_the_bound_and_come_near_it(bench):
    """The bound is proved only for one field and a few squarings."""
    core, waits = bench.core, []
    for program in each_field(bench):
        for request in [
            (ops.SQUARE, name_registers(3, 4), (1 << ops.COUNT_BITS) - 1),
            *((op, name_registers(3, 4, 5)) for op in (ops.INVERT, ops.HALF_TRACE, ops.AFFINE)),
            *((op, program.field.degree) for op in (ops.LADDER, ops.KOBLITZ_LADDER)),
        ]:
            bench.issue(ops.MULTIPLY, name_registers(4, 4, 5))
            bench.issue(*request)
            start = bench.cycles
            bench.issue(ops.READ, name_registers(s=3))
            waits.append(bench.cycles - start - 2)  # its request and its response take one each
    assert (0.9 if core.step else 0.98) * core.wait_bound < max(waits) <= core.wait_bound


def test_inverses_and_half_traces(bench):
    for program in each_field(bench):
        for value in (0, 1, *(element(program.rng, program.field.degree) for _ in range(3))):
            d, s, t = program.rng.sample(range(ops.REGISTERS), 3)
            program.set(s, value)
            program.multiply(t, d, t)
            program.invert(d, s, t)
            program.half_trace(s, d)
            program.read_all()
            program.check(bench, stall=0.3 * (value % 2))


def scalar_product(bench, curve, scalar, ladder):
    """The generator's multiple in SEC 1's encoding, and the cycles that it took."""
    program = Program(bench.core, scalar)
    program.select(curve.field)
    program.fill()
    inputs = {ops.SCALAR: scalar, ops.X: curve.x, ops.Y: curve.y, ops.ROOT: curve.fourth_root_of_b}
    for register, value in inputs.items():
        program.set(register, value)
    program.check(bench)
    taken = cycles(bench, [(ladder, curve.order.bit_length(), 0), (ops.AFFINE, 0, 0)])
    encoding = b"\4"
    for register in (ops.X1, ops.Z1):
        reads = [(ops.READ, name_registers(s=register), i) for i in range(curve.field.digits())]
        value = sum(word << 32 * i for i, word in enumerate(bench.run(reads)))
        encoding += value.to_bytes(curve.size, "big")
    assert not bench.errors()
    return encoding, taken


def test_scalar_products_are_openssls_in_constant_time(bench):
    for curve in (curve for curve in CURVES if curve.field in bench.core.fields):
        scalars = [1, 2, curve.order - 1, random.Random(curve.order).randrange(curve.order)]
        wanted = [openssl.public_key(curve, scalar) for scalar in scalars]
        for ladder in [ops.LADDER, ops.KOBLITZ_LADDER][: 1 + (curve.b == 1)]:
            products, times = zip(
                *(scalar_product(bench, curve, scalar, ladder) for scalar in scalars), strict=True
            )
            assert list(products) == wanted
            assert len(set(times)) == 1


def test_a_program_with_a_bad_operand_raises_a_flag_and_changes_nothing(bench):
    for program in each_field(bench):
        for op, operand in [
            *((ops.INVERT, name_registers(*x)) for x in ((3, 3, 4), (3, 4, 3), (3, 4, 4))),
            *((op, name_registers(3, 4, 16)) for op in (ops.INVERT, ops.HALF_TRACE)),
            (ops.HALF_TRACE, name_registers(3, 3)),
            (ops.LADDER, program.field.degree + 1),
            (ops.KOBLITZ_LADDER, 1 << 31),
        ]:
            assert bench.run([(op, operand, 0), (STATUS, 0, 0)]) == [0, Status.ARGUMENT]
        program.read_all()
        program.check(bench)


def test_reset_during_a_program(bench):
    for after in range(90):
        op = ops.PROGRAMS[after % len(ops.PROGRAMS)]
        bench.interrupt([(op, name_registers(2, 0, after % 5 == 0), 0)], after=after)
        program = Program(bench.core, after)
        program.read_all()
        program.set(3, 2)
        program.invert(4, 3, 5)
        program.read_all()
        program.check(bench)


def test_a_swap_takes_the_same_time_either_way(bench):
    def timed(condition):
        product = (ops.MULTIPLY, name_registers(3, 3, 5), 0)
        return cycles(bench, [product, (ops.SWAP, name_registers(0, 3, 4), condition), product])

    assert timed(0) == timed(1)


def test_done_pulses_once_when_the_work_ends(bench):
    bench.wait()
    bench.tick(2)
    before = bench.done_pulses
    bench.issue(ops.SQUARE, name_registers(3, 4), 20)
    assert Status.BUSY in bench.status
    assert bench.done_pulses == before
    bench.wait()
    assert bench.issue(IDENTIFY) == bench.core.identity
    bench.tick(5)
    assert bench.done_pulses == before + 1


def test_bad_arguments_raise_a_flag_and_change_nothing(bench):
    for program in each_field(bench):
        words = program.field.digits()
        on_registers = (ops.READ, ops.ADD, ops.MULTIPLY, ops.SQUARE, ops.SWAP)
        for request in [
            *(
                (op, name_registers(3, 4, 5) | 1 << bit, 1)
                for op in on_registers
                for bit in (4, 15, 31)
            ),
            (ops.SQUARE, name_registers(3, 4), 1 << ops.COUNT_BITS | 1),
            *((ops.READ, name_registers(s=3), word) for word in (words, 127, 128, 1 << 31)),
            *((ops.SELECT, number, 0) for number in (len(bench.core.fields), 32, 1 << 31)),
        ]:
            assert bench.run([request, (STATUS, 0, 0)]) == [0, Status.ARGUMENT], request
        program.read_all()
        program.check(bench)
        assert bench.run([(ops.FFMUL.code + words, 0, 0), (STATUS, 0, 0)]) == [0, Status.ARGUMENT]


def test_an_operand_that_is_too_long_raises_a_flag(bench):
    for program in each_field(bench):
        m = program.field.degree
        for loads, bits in ((ops.LOADS_A, m), (ops.LOADS_B, m), (ops.LOADS_D, 2 * m - 1)):
            for bit in (bits - 1, bits, bits + 1, bits | 63, bits + 64, 64 * 70):
                flags = bench.run([*load(loads, 1 << bit, bit + 1), (STATUS, 0, 0)])[-1]
                assert flags == (Status.ARGUMENT if bit >= bits else 0), (m, bit)


def test_loads_out_of_order_raise_a_flag(bench):
    program = next(each_field(bench))
    for loads in (ops.LOADS_A, ops.LOADS_B, ops.LOADS_D):
        for op in loads[1:]:
            bench.issue(op)
            assert bench.errors() == Status.SEQUENCE
    bench.run(
        [(ops.LOADS_D[0], 1, 0), (ops.SQUARE, name_registers(3, 3), 0), (ops.LOADS_D[2], 0, 0)]
    )
    assert bench.errors() == Status.SEQUENCE
    program.read_all()
    program.check(bench)
    bench.run([(ops.LOADS_A[0], 1, 0), (ops.FFMUL, 0, 0)])
    assert bench.errors() == Status.SEQUENCE


def test_undefined_operations_raise_a_flag_and_change_nothing(bench):
    program = next(each_field(bench))
    defined = {code for op in (*Gf2m.operations, IDENTIFY, STATUS) for code in op.codes}
    for code in set(range(1 << OPERATION_BITS)) - defined:
        assert bench.run([(code, WORD, WORD), (STATUS, 0, 0)]) == [0, Status.UNDEFINED]
    program.read_all()
    program.check(bench)


def test_no_sequence_hangs_it(bench):
    rng = random.Random(1)
    codes = [op.code for op in (*Gf2m.operations, IDENTIFY, STATUS)] + [3, 0x1FF]
    operands = [0, 1, 2, 0x030001, 0x010004, 1 << 31]
    for stall in (0, 0.5):
        noise = [(rng.choice(codes), *rng.choices(operands, k=2)) for _ in range(5000)]
        bench.run(noise, stall=stall, patience=bench.core.wait_bound + 100)
    bench.run([(ops.SELECT, 0, 0), (ops.CLEAR, 0, 0), (STATUS, 0, 0)])
    program = Program(bench.core)
    program.improvise(50)
    program.check(bench)


def test_fields_read_back_as_typed():
    for text in ("233", "409,113", "233/127,1,0"):
        assert show_fields(parse_fields(text)) == text
    assert all(field.irreducible for field in STANDARD_FIELDS.values())


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: parse_fields("234"), "no standard field has degree 234"),
        (lambda: parse_fields("9,4,2,0"), "not a trinomial or a pentanomial"),
        (lambda: parse_fields("4423,271,0"), "highest degree"),
        (lambda: parse_fields("x"), "not a list of exponents"),
        (lambda: Gf2m(fields=(Field((6, 4, 0)),)), "reducible"),
        (lambda: Gf2m(fields=parse_fields("233/233,74,0")), "twice"),
        (lambda: Gf2m(fields=()), "1 to 16 fields"),
        (lambda: Gf2m(step=0), "step"),
        (lambda: Gf2m(digit=48), "32 or 64"),
        (lambda: Gf2m(fields=parse_fields("1279,216,0"), digit=None), "up to degree 571"),
    ],
)
def test_bad_parameters(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
